//! `/v1/catalogue`, for a client that has to know what the game is before it plays.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Call;
use crate::rejection::Rejection;
use crate::route::Handler;
use crate::wire::Catalogue;

/// The names and the `data` of everything in the rules. It reads and writes no save.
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
        let rules = call.rules(0).await?;
        Ok(CatalogueReply { catalogue: Catalogue::of(&rules)? })
    }
}
