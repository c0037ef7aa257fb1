//! The calls that only the sample has, and a batch of them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wellspring_core::Amount;
use wellspring_core::wells::{Command, Played, Refusal, WATER};
use wellspring_store::{Decision, Outcome, Unit};

use super::turn::{self, COMMANDS_MAX, Sitting};
use crate::json::Object;
use crate::log::Wallet;
use crate::problem::Problem;
use crate::rejection::{Error, Rejection, Standing};
use crate::route::Handler;
use crate::wire::{self, Coord, Current, GameReply};
use crate::{ApiError, Call, Rulebook};

/// Gets the game as it stands now, starting one if there is none.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct GetUpdatedState {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdatedState {
    #[serde(flatten)]
    game: GameReply,
    rules: wire::Rules,
    /// True while `/v1/play` has `notices` for this player.
    #[serde(skip_serializing_if = "Option::is_none")]
    has_notices: Option<bool>,
}

impl Handler for GetUpdatedState {
    const PATH: &'static str = "/v1/get-updated-state";
    const HEEDS_BASE_VERSION: bool = false;
    type Reply = UpdatedState;

    async fn handle(self, call: &mut Call<'_>) -> Result<UpdatedState, Rejection> {
        let look = |sitting: &mut Sitting<'_>| Ok(Decision::write_if(sitting.look()?, ()));
        let Turn { game, rules, has_notices, .. } = take_turn(call, look).await?;
        Ok(UpdatedState {
            game,
            rules: rules.wells().into(),
            has_notices: has_notices.then_some(true),
        })
    }
}

/// Buys a well of the first level and puts it on a free tile.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PlaceWell {
    coord: Object<Coord>,
}

impl Handler for PlaceWell {
    const PATH: &'static str = "/v1/place-well";
    type Reply = GameReply;

    async fn handle(self, call: &mut Call<'_>) -> Result<GameReply, Rejection> {
        play_one(call, Command::Place { coord: self.coord.0.into() }).await
    }
}

/// Moves the well on `drag` to the free tile `drop`, at no cost.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MoveWell {
    drag: Object<Coord>,
    drop: Object<Coord>,
}

impl Handler for MoveWell {
    const PATH: &'static str = "/v1/move-well";
    type Reply = GameReply;

    async fn handle(self, call: &mut Call<'_>) -> Result<GameReply, Rejection> {
        play_one(call, Command::Move { drag: self.drag.0.into(), drop: self.drop.0.into() }).await
    }
}

/// Pays to turn two wells of one level into one of the next, which stands on `drop`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MergeWells {
    drag: Object<Coord>,
    drop: Object<Coord>,
}

impl Handler for MergeWells {
    const PATH: &'static str = "/v1/merge-wells";
    type Reply = GameReply;

    async fn handle(self, call: &mut Call<'_>) -> Result<GameReply, Rejection> {
        play_one(call, Command::Merge { drag: self.drag.0.into(), drop: self.drop.0.into() }).await
    }
}

/// Applies commands in order, in one write. It stops at the first refusal and keeps what came before.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Batch {
    #[schemars(length(max = COMMANDS_MAX))]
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

impl Handler for Batch {
    const PATH: &'static str = "/v1/batch";
    type Reply = BatchReply;

    async fn handle(self, call: &mut Call<'_>) -> Result<BatchReply, Rejection> {
        turn::check_length("commands", self.commands.len())?;
        let commands =
            self.commands.iter().enumerate().map(|(index, command)| command.0.check(index));
        let commands: Vec<Command> = commands.collect::<Result<_, _>>()?;

        let play = |sitting: &mut Sitting<'_>| {
            let played = play(sitting, &commands)?;
            Ok(Decision::write_if(played.applied > 0, played))
        };
        let Turn { game, outcome: Played { applied, refusal }, .. } = take_turn(call, play).await?;
        Ok(BatchReply {
            game,
            applied,
            refusal: refusal.map(|refusal| Problem::from(&Error::from(refusal))),
        })
    }
}

impl BatchCommand {
    fn check(&self, index: usize) -> Result<Command, ApiError> {
        let required = |name, coord: Option<Object<Coord>>| {
            let missing = || ApiError::missing(format!("commands[{index}].{name}"));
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

async fn play_one(call: &mut Call<'_>, command: Command) -> Result<GameReply, Rejection> {
    let play = |sitting: &mut Sitting<'_>| match play(sitting, &[command])?.refusal {
        Some(refusal) => Err(refusal.into()),
        None => Ok(Decision::Write(())),
    };
    Ok(take_turn(call, play).await?.game)
}

/// Applies `commands` in order, stopping at the first refusal.
fn play(sitting: &mut Sitting<'_>, commands: &[Command]) -> Result<Played, Error> {
    sitting.visit.check()?;
    if !sitting.visit.is_started() {
        return Err(Refusal::NoGame.into());
    }
    for (applied, &command) in commands.iter().enumerate() {
        let name = match command {
            Command::Place { .. } => "place-well",
            Command::Move { .. } => "move-well",
            Command::Merge { .. } => "merge-wells",
        };
        match sitting.visit.play(command) {
            Ok(effect) => sitting.note(name, None, &effect),
            Err(refusal) => return Ok(Played { applied, refusal: Some(refusal) }),
        }
    }
    Ok(Played { applied: commands.len(), refusal: None })
}

pub(super) struct Turn<O> {
    outcome: O,
    game: GameReply,
    rules: Arc<Rulebook>,
    has_notices: bool,
}

/// Commits `decide` on the player's wells, and describes them whether or not it was accepted.
async fn take_turn<O: Outcome>(
    call: &mut Call<'_>,
    decide: impl Fn(&mut Sitting<'_>) -> Result<Decision<O>, Error>,
) -> Result<Turn<O>, Rejection> {
    let on_wells = |sitting: &mut Sitting<'_>| {
        sitting.rules.wells().ok_or(Error::WellsOff)?;
        Ok((decide(sitting)?, ()))
    };
    let turn = turn::take(call, on_wells).await?;
    describe(call, turn).await
}

pub(super) async fn describe<O>(
    call: &mut Call<'_>,
    turn: turn::Turn<O, ()>,
) -> Result<Turn<O>, Rejection> {
    turn.rules.game()?.wells().ok_or(Error::WellsOff)?;
    let (version, rules) = (turn.current.header().version(), turn.rules.clone());
    let mut visit = turn::revisit(call, &turn.current, &rules, turn.now).await?;
    let game = GameReply::of(&mut visit, version, &rules, turn.collected)?;
    let unchanged = |balance: Amount| Wallet::unchanged(WATER, balance);
    call.log.wallet = call.log.wallet.or(game.balance().map(unchanged));
    let has_notices = !turn.current.document.notices.waiting.is_empty();
    match turn.result {
        Ok(outcome) => Ok(Turn { outcome, game, rules, has_notices }),
        Err(error) => Err(Rejection::showing(error, Standing::Current(Current::Game(game)))),
    }
}
