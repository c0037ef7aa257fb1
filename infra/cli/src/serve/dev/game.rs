//! `/_dev/game`: replacing the signed-in player's wells.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wellspring_api::wire::{GameReply, GivenState};
use wellspring_api::{ApiError, Call, Committed, Endpoint, Failure};
use wellspring_core::SavedGame;
use wellspring_store::{Decision, Item, Unit};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ReplaceGame(GivenState);

impl Endpoint for ReplaceGame {
    const PATH: &'static str = "/_dev/game";
    type Reply = GameReply;

    async fn handle(self, call: &mut Call<'_>) -> Result<GameReply, Failure> {
        let player = call.player()?;
        let commit = call.commit(&player, |item: &mut Item<SavedGame>, rules, _| {
            let rules = rules
                .game()?
                .wells()
                .ok_or_else(|| ApiError::malformed("state", "these rules have no wells"))?;
            item.document.replace_wells(self.0.to_game(rules)?);
            Ok(Decision::Write(()))
        });
        let Committed { result, current, now, rules, .. } = commit.await?;
        result?;
        let mut visit = current.document.visit(&[], rules.game()?, now, [0; 16]);
        Ok(GameReply::of(&mut visit, current.header().version(), &rules, None)?)
    }
}
