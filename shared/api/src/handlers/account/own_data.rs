//! The JSON that a client keeps for its player, such as settings and tutorial flags.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wellspring_store::{Decision, Item, OwnData, Unit};

use super::active_account;
use crate::call::Ended;
use crate::rejection::{Error, Rejection, Standing};
use crate::route::Handler;
use crate::wire::VersionedData;
use crate::{ApiError, Call, json};

const DATA_BYTES_MAX: usize = 8 * 1024;
/// Well within what JSON parsers take, even inside an export.
const DEPTH_MAX: usize = 32;

/// Gets the JSON that `set-data` stored.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GetData {}

impl Handler for GetData {
    const PATH: &'static str = "/v1/account/get-data";
    const HEEDS_BASE_VERSION: bool = false;
    type Reply = VersionedData;

    async fn handle(self, call: &mut Call<'_>) -> Result<VersionedData, Rejection> {
        active_account(call).await?;
        let item: Item<OwnData> = call.app.store.load(&call.player()?, &mut call.budget).await?;
        Ok(VersionedData::of(&item)?)
    }
}

/// Replaces this player's own data, unless another device has changed it since it was read.
// The members are checked by hand, so that a banned player hears of that first, as on every route.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["data", "version"]))]
pub struct SetData {
    /// Any JSON, up to 8,192 bytes without its spaces and 32 levels deep.
    #[serde(default, deserialize_with = "json::present", skip_serializing_if = "Option::is_none")]
    data: Option<Value>,
    /// The `version` that was read, which is 0 at first.
    #[serde(
        default,
        deserialize_with = "json::present_whole",
        skip_serializing_if = "Option::is_none"
    )]
    #[schemars(with = "i64", transform = json::unbounded)]
    version: Option<i64>,
}

impl Handler for SetData {
    const PATH: &'static str = "/v1/account/set-data";
    const HEEDS_BASE_VERSION: bool = false;
    type Reply = VersionedData;

    async fn handle(self, call: &mut Call<'_>) -> Result<VersionedData, Rejection> {
        active_account(call).await?;
        let data = self.data.ok_or_else(|| ApiError::missing("data"))?;
        let version = self.version.ok_or_else(|| ApiError::missing("version"))?;
        if depth(&data) > DEPTH_MAX {
            return Err(ApiError::malformed("data", format!("it is over {DEPTH_MAX} deep")).into());
        }
        let text = json::render(&data);
        if text.len() > DATA_BYTES_MAX {
            return Err(Error::DataTooLarge { limit: DATA_BYTES_MAX }.into());
        }

        let replace = |item: &mut Item<OwnData>, _: &_, _| {
            if u64::try_from(version) != Ok(item.header().version()) {
                return Err(Error::DataStale);
            }
            item.document.json.clone_from(&text);
            Ok(Decision::Write(()))
        };
        let Ended { result, current, .. } = call.commit_or(&call.player()?, replace).await?;
        let stored = VersionedData::of(&current)?;
        match result {
            Ok(()) => Ok(stored),
            Err(error) => Err(Rejection::showing(error, Standing::Data(stored))),
        }
    }
}

/// The parser has limited how far this can recurse.
fn depth(value: &Value) -> usize {
    match value {
        Value::Array(members) => 1 + members.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
