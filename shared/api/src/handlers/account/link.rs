//! Letting an outside identity sign in as a player who exists already.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wellspring_store::{Decision, Linking, StoreError};

use super::active_account;
use crate::call::Ended;
use crate::handlers::sign_in::identify;
use crate::rejection::{Error, Rejection};
use crate::route::Handler;
use crate::{ApiError, Call, json};

const LINKS_MAX: usize = 8;

/// Links an outside identity to this player, who keeps their game. If the identity has another
/// player, nothing changes.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("required" = ["idToken"]))]
pub struct Link {
    /// From one of the outside issuers that the deployment is set up with.
    #[serde(
        default,
        deserialize_with = "json::optional_text",
        skip_serializing_if = "Option::is_none"
    )]
    #[schemars(with = "String", length(min = 1))]
    id_token: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Linked {
    /// The issuer of each identity that is linked to this player.
    linked: Vec<String>,
}

impl Handler for Link {
    const PATH: &'static str = "/v1/account/link";
    const HEEDS_BASE_VERSION: bool = false;
    type Reply = Linked;

    async fn handle(self, call: &mut Call<'_>) -> Result<Linked, Rejection> {
        let (bearer, account) = (call.bearer()?, active_account(call).await?);
        bearer.check_epoch(&account)?;
        let token = self.id_token.ok_or_else(|| ApiError::missing("idToken"))?;
        let identity = identify(call, &token).await?;
        let store = &call.app.store;
        let owner = store.owner_of_identity(identity.issuer, &identity.subject, &mut call.budget);
        let key @ (player, owner) = match owner.await {
            // It is the identity that is used up, and not the caller who is gone.
            Err(StoreError::Deleted) => return Err(Error::IdentityUsedUp.into()),
            owner => (bearer.player, owner?.player),
        };

        let link = |linking: &mut Linking, _: &_, _| {
            bearer.check_epoch(linking.account())?;
            if owner == player || linking.is_linked(key) {
                Ok(Decision::Leave(()))
            } else if linking.is_taken() {
                Err(Error::IdentityTaken)
            } else if linking.account().linked_issuers().len() >= LINKS_MAX {
                Err(Error::TooManyLinks { limit: LINKS_MAX })
            } else {
                linking.link(key, identity.issuer);
                Ok(Decision::Write(()))
            }
        };
        let Ended { result, current, .. } = call.commit_or(&key, link).await?;
        result?;
        Ok(Linked { linked: current.account().linked_issuers() })
    }
}
