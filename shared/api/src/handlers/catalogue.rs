//! `/v1/catalogue`, for a client that has to know what the game is before it plays.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wellspring_core::SavedGame;
use wellspring_store::{Decision, Item};

use crate::rejection::Rejection;
use crate::route::Handler;
use crate::wire::Catalogue;
use crate::{Call, Committed, Rulebook};

/// The names and the `data` of everything in the rules. It neither starts nor changes a game.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GetCatalogue {}

#[derive(Serialize, JsonSchema)]
pub struct CatalogueReply {
    catalogue: Catalogue,
}

impl Handler for GetCatalogue {
    const PATH: &'static str = "/v1/catalogue";
    const HEEDS_BASE_VERSION: bool = false;
    type Reply = CatalogueReply;

    async fn handle(self, call: &mut Call<'_>) -> Result<CatalogueReply, Rejection> {
        // The save is read only because a ban or a deletion applies on every route.
        let look = |_: &mut Item<SavedGame>, _: &Rulebook, _| Ok(Decision::Leave(()));
        let Committed { result, rules, .. } = call.commit(&call.player()?, look).await?;
        result?;
        Ok(CatalogueReply { catalogue: Catalogue::of(&rules)? })
    }
}
