//! The five game calls, and a batch of them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wellspring_core::wells::{Accrual, Command, Game, Played, Refusal, Rules, Save};
use wellspring_core::{Amount, Timestamp};
use wellspring_store::{Change, Decision, Item, Outcome};

use crate::json::Object;
use crate::log::Wallet;
use crate::problem::Problem;
use crate::wire::{self, Coord, Current, Done, GameReply};
use crate::{ApiError, Call, Committed, Endpoint, Failure, Rulebook};

const BATCH_COMMANDS_MAX: usize = 50;

/// Gets the game as it stands now, starting one if there is none.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GetUpdatedState {}

#[derive(Serialize, JsonSchema)]
pub struct UpdatedState {
    #[serde(flatten)]
    game: GameReply,
    rules: wire::Rules,
}

impl Endpoint for GetUpdatedState {
    const PATH: &'static str = "/v1/get-updated-state";
    const HEEDS_BASE_VERSION: bool = false;
    type Reply = UpdatedState;

    async fn handle(self, call: &mut Call<'_>) -> Result<UpdatedState, Failure> {
        let seed = fastrand::u64(..);
        let look = |save: &mut Save, rules: &Rules, now| {
            Ok(Decision::write_if(save.look(rules, now, seed)?, ()))
        };
        let Turn { game, rules, .. } = take_turn(call, look).await?;
        Ok(UpdatedState { game, rules: rules.wells().into() })
    }
}

/// Buys a well of the first level and puts it on a free tile.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PlaceWell {
    coord: Object<Coord>,
}

impl Endpoint for PlaceWell {
    const PATH: &'static str = "/v1/place-well";
    type Reply = GameReply;

    async fn handle(self, call: &mut Call<'_>) -> Result<GameReply, Failure> {
        play_one(call, Command::Place { coord: self.coord.0.into() }).await
    }
}

/// Moves the well on `drag` to the free tile `drop`, at no cost.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MoveWell {
    drag: Object<Coord>,
    drop: Object<Coord>,
}

impl Endpoint for MoveWell {
    const PATH: &'static str = "/v1/move-well";
    type Reply = GameReply;

    async fn handle(self, call: &mut Call<'_>) -> Result<GameReply, Failure> {
        play_one(call, Command::Move { drag: self.drag.0.into(), drop: self.drop.0.into() }).await
    }
}

/// Pays to turn two wells of one level into one of the next, which stands on `drop`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MergeWells {
    drag: Object<Coord>,
    drop: Object<Coord>,
}

impl Endpoint for MergeWells {
    const PATH: &'static str = "/v1/merge-wells";
    type Reply = GameReply;

    async fn handle(self, call: &mut Call<'_>) -> Result<GameReply, Failure> {
        play_one(call, Command::Merge { drag: self.drag.0.into(), drop: self.drop.0.into() }).await
    }
}

/// Ends the game. There is none until the next call to get the updated state.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Reset {}

impl Endpoint for Reset {
    const PATH: &'static str = "/v1/reset";
    type Reply = Done;

    async fn handle(self, call: &mut Call<'_>) -> Result<Done, Failure> {
        // This writes even with no game to end: without a receipt, a late repeat would end the next.
        let reset = |save: &mut Save, _: &Rules, _| {
            save.reset();
            Ok(Decision::Write(()))
        };
        take_turn(call, reset).await.map(|_| Done {})
    }
}

/// Applies commands in order, in one write. It stops at the first refusal and keeps what came before.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Batch {
    #[schemars(length(max = BATCH_COMMANDS_MAX))]
    commands: Vec<Object<BatchCommand>>,
}

/// `place-well` needs `coord`. The others need `drag` and `drop`.
// Not an enum, because serde loses track of where an error is inside a tagged one.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(extend("anyOf" = [
    { "required": ["coord"], "properties": { "type": { "const": "place-well" }, "coord": { "type": "object" } } },
    { "required": ["drag", "drop"], "properties": {
        "type": { "enum": ["move-well", "merge-wells"] }, "drag": { "type": "object" }, "drop": { "type": "object" }
    } },
]))]
struct BatchCommand {
    r#type: CommandType,
    coord: Option<Object<Coord>>,
    drag: Option<Object<Coord>>,
    drop: Option<Object<Coord>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum CommandType {
    PlaceWell,
    MoveWell,
    MergeWells,
}

#[derive(Serialize, JsonSchema)]
pub struct BatchReply {
    #[serde(flatten)]
    game: GameReply,
    /// How many commands were applied.
    applied: usize,
    /// Why the one after those was not.
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<Problem>,
}

impl Endpoint for Batch {
    const PATH: &'static str = "/v1/batch";
    type Reply = BatchReply;

    async fn handle(self, call: &mut Call<'_>) -> Result<BatchReply, Failure> {
        if self.commands.len() > BATCH_COMMANDS_MAX {
            return Err(ApiError::malformed(
                "commands",
                format!("a batch has at most {BATCH_COMMANDS_MAX}"),
            )
            .into());
        }
        let commands =
            self.commands.iter().enumerate().map(|(index, command)| command.0.check(index));
        let commands: Vec<Command> = commands.collect::<Result<_, _>>()?;

        let play = |save: &mut Save, rules: &Rules, now| match save.play(rules, now, &commands)? {
            Played { refusal: Some(Refusal::NoGame), .. } => Err(Refusal::NoGame.into()),
            played => Ok(Decision::write_if(played.applied > 0, played)),
        };
        let Turn { game, outcome: Played { applied, refusal }, .. } = take_turn(call, play).await?;
        Ok(BatchReply {
            game,
            applied,
            refusal: refusal.map(|refusal| Problem::from(&refusal.into())),
        })
    }
}

impl BatchCommand {
    fn check(&self, index: usize) -> Result<Command, ApiError> {
        let required = |name, coord: Option<Object<Coord>>| {
            let missing =
                || ApiError::malformed(format!("commands[{index}].{name}"), "it is missing");
            coord.map(|coord| coord.0.into()).ok_or_else(missing)
        };
        let (drag, drop) = (required("drag", self.drag), required("drop", self.drop));
        Ok(match self.r#type {
            CommandType::PlaceWell => Command::Place { coord: required("coord", self.coord)? },
            CommandType::MoveWell => Command::Move { drag: drag?, drop: drop? },
            CommandType::MergeWells => Command::Merge { drag: drag?, drop: drop? },
        })
    }
}

async fn play_one(call: &mut Call<'_>, command: Command) -> Result<GameReply, Failure> {
    let play =
        |save: &mut Save, rules: &Rules, now| match save.play(rules, now, &[command])?.refusal {
            Some(refusal) => Err(refusal.into()),
            None => Ok(Decision::Write(())),
        };
    Ok(take_turn(call, play).await?.game)
}

struct Turn<O> {
    outcome: O,
    game: GameReply,
    rules: Arc<Rulebook>,
}

/// Commits `decide` on the player's game, and describes the game whether or not it was accepted.
async fn take_turn<O: Outcome>(
    call: &mut Call<'_>,
    decide: impl Fn(&mut Save, &Rules, Timestamp) -> Result<Decision<O>, ApiError>,
) -> Result<Turn<O>, Failure> {
    let player = call.player()?;
    let commit = call.commit(&player, |item: &mut Item<Save>, rules, now| {
        decide(&mut item.document, rules.wells(), now)
    });
    let Committed { result, current, now, change, rules } = commit.await?;

    let collected = change.as_ref().and_then(collected_by);
    let game = GameReply::new(&current, &rules, now, collected)?;
    let balance =
        |item: &Item<Save>| item.document.game.as_ref().map_or(Amount::ZERO, Game::balance);
    call.log.wallet = match &change {
        Some(Change { before, after }) => {
            let produced = collected.map_or(Amount::ZERO, |accrual| accrual.earned);
            Some(Wallet::changed("water", balance(before), produced, balance(after)))
        }
        None => game.balance().map(|balance| Wallet::unchanged("water", balance)),
    };
    match result {
        Ok(outcome) => Ok(Turn { outcome, game, rules }),
        Err(error) => Err(Failure { error, current: Some(Box::new(Current::Game(game))) }),
    }
}

fn collected_by(Change { before, after }: &Change<Item<Save>>) -> Option<Accrual> {
    let (before, after) = (before.document.game.as_ref()?, after.document.game.as_ref()?);
    Some(before.owed(after.snapshot().settled_at))
}
