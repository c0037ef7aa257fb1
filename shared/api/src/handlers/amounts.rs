//! `/_dev/amounts`, with which a designer tries a late game. No function serves it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wellspring_core::engine::{Number, Refusal};
use wellspring_store::Decision;

use super::turn::{self, Sitting};
use crate::rejection::Rejection;
use crate::route::Handler;
use crate::wire::Done;
use crate::{ApiError, Call};

/// Amounts of resources, as numbers or as text, by id. All of them are set, or none.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct SetAmounts(BTreeMap<String, Value>);

impl Handler for SetAmounts {
    const PATH: &'static str = "/_dev/amounts";
    type Reply = Done;

    async fn handle(self, call: &mut Call<'_>) -> Result<Done, Rejection> {
        let set = |sitting: &mut Sitting<'_>| {
            sitting.look()?;
            for (id, amount) in &self.0 {
                let effect = sitting.visit.engine.set_amount(id, number(id, amount)?);
                sitting.note("set", None, &effect.map_err(|refusal| explain(id, refusal))?);
            }
            Ok((Decision::Write(()), ()))
        };
        turn::take(call, set).await?.result?;
        Ok(Done {})
    }
}

fn number(id: &str, amount: &Value) -> Result<Number, ApiError> {
    let text = amount.as_str().map_or_else(|| amount.to_string(), str::to_owned);
    text.trim().parse().map_err(|error| ApiError::malformed(id, format!("{error}")))
}

fn explain(id: &str, refusal: Refusal) -> ApiError {
    let cause = match refusal {
        Refusal::UnknownId => "the rules have no such resource".into(),
        Refusal::NotAllowed => "an amount cannot be negative, and Water is whole".into(),
        refusal => refusal.to_string(),
    };
    ApiError::malformed(id, cause)
}
