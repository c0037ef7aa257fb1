//! A player's account: keeping it, seeing it and deleting it.

mod link;
mod name;
mod own_data;
mod sign_out;

pub use link::Link;
pub use name::{SetDisplayName, UNNAMED, check_name};
pub use own_data::{GetData, SetData};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use sign_out::{SignOut, SignOutOthers};
use wellspring_store::{
    Account, Decision, Document, Item, SalvagedPlayer, Status, StoreError, Unit,
};

use crate::auth::RecoveryCode;
use crate::rejection::Rejection;
use crate::route::Handler;
use crate::wire::{Done, PlayerData};
use crate::{ApiError, Call, headers};

/// Makes a code that signs this player in on another device. It replaces any earlier code.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct CreateRecoveryCode {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewRecoveryCode {
    /// It cannot be shown again, and works until it is replaced.
    recovery_code: String,
}

impl Handler for CreateRecoveryCode {
    const PATH: &'static str = "/v1/account/create-recovery-code";
    const HEEDS_BASE_VERSION: bool = false;
    type Reply = NewRecoveryCode;

    async fn handle(self, call: &mut Call<'_>) -> Result<NewRecoveryCode, Rejection> {
        let bearer = call.bearer()?;
        let code = RecoveryCode::for_request(
            &call.app.tokens,
            bearer,
            headers::idempotency_key(call.headers)?,
        );
        let replace = |item: &mut Item<Account>, _: &_, _| {
            bearer.check_epoch(&item.document)?;
            item.document.recovery_code = Some(code.digest());
            Ok(Decision::Write(()))
        };
        let committed = call.commit(&bearer.player, replace).await?;
        committed.result?;
        // A repeat must not hand out a code that has been voided or replaced since.
        bearer.check_epoch(&committed.current.document)?;
        if committed.current.document.recovery_code != Some(code.digest()) {
            return Err(ApiError::KeyReused.into());
        }
        Ok(NewRecoveryCode { recovery_code: code.reveal() })
    }
}

/// Gets this player's account, game and progress, in full.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Export {}

impl Handler for Export {
    const PATH: &'static str = "/v1/account/export";
    const HEEDS_BASE_VERSION: bool = false;
    type Reply = PlayerData;

    async fn handle(self, call: &mut Call<'_>) -> Result<PlayerData, Rejection> {
        let id = call.player()?;
        let player: SalvagedPlayer = call.app.store.load(&id, &mut call.budget).await?;
        player.header().status().require_active()?;
        let rules = call.rules(player.readable().game.header().rules_revision()).await?;
        let past = call.past(&rules, &player.readable().game, call.clock).await?;
        Ok(PlayerData::salvaged(id, &player, &rules, &past, call.clock))
    }
}

/// Deletes this player's game, progress, own data, leaderboard entries, links and sessions, for good.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Delete {}

impl Handler for Delete {
    const PATH: &'static str = "/v1/account/delete";
    const HEEDS_BASE_VERSION: bool = false;
    type Reply = Done;

    async fn handle(self, call: &mut Call<'_>) -> Result<Done, Rejection> {
        let bearer = call.bearer()?;
        let erase = |player: &mut SalvagedPlayer, _: &_, _| {
            // An account that cannot be read has no epoch, and must not stop its deletion.
            if !player.is_lost(Account::KIND) {
                bearer.check_epoch(&player.readable().account.document)?;
            }
            player.set_status(Status::Deleted);
            Ok(Decision::Write(()))
        };
        match call.commit(&bearer.player, erase).await.and_then(|committed| committed.result) {
            // The second case is a retry, whose first attempt did what was asked.
            Ok(()) | Err(ApiError::Store(StoreError::Deleted)) => Ok(Done {}),
            Err(error) => Err(error.into()),
        }
    }
}

/// For a route whose own items are not told of a ban.
async fn active_account(call: &mut Call<'_>) -> Result<Account, ApiError> {
    let item: Item<Account> = call.app.store.load(&call.player()?, &mut call.budget).await?;
    item.header().status().require_active()?;
    Ok(item.document)
}
