//! `/v1/play`, the one route of any game that a rules file describes.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wellspring_core::SavedGame;
use wellspring_core::engine::{self, Played};
use wellspring_store::{Decision, Item, Unit};

use super::turn::{self, COMMANDS_MAX, Sitting, Turn};
use crate::json::Object;
use crate::problem::Problem;
use crate::rejection::{Error, Rejection, Standing};
use crate::route::Handler;
use crate::wire::{
    Amounts, Catalogue, Command, Decimal, Game, Notice, Odds, PlayState, Price, Round, Times,
};
use crate::{ApiError, Call};

/// Applies commands in order, in one write, and starts a game if there is none. It stops at the
/// first refusal and keeps what came before. With no commands it is a look.
// Only the commands are serialised, since a retry may ask to be shown other things.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Play {
    #[schemars(length(max = COMMANDS_MAX))]
    commands: Option<Vec<Object<Command>>>,
    /// Actions to price as the game stands after the commands.
    #[serde(skip_serializing)]
    #[schemars(length(max = COMMANDS_MAX))]
    quotes: Option<Vec<Object<Order>>>,
    /// Whether to price the actions and the pieces that are locked too.
    #[serde(skip_serializing)]
    locked: Option<bool>,
    /// Whether to give the odds of every loot table.
    #[serde(skip_serializing)]
    odds: Option<bool>,
    /// Whether to give the length and the reward of each timer that is not running.
    #[serde(skip_serializing)]
    rounds: Option<bool>,
    /// With `false`, notices go on waiting. It is for a request whose reply nobody will see.
    #[serde(skip_serializing)]
    notices: Option<bool>,
    /// The `tag` of the catalogue that the client has, or `""`. The reply has any newer one.
    #[serde(skip_serializing)]
    catalogue_tag: Option<String>,
}

/// An action to price. A number of times is priced whether or not the player can pay.
#[derive(Deserialize, JsonSchema)]
struct Order {
    action: String,
    #[serde(default)]
    times: Times,
}

#[derive(Serialize, JsonSchema)]
pub struct PlayReply {
    #[serde(flatten)]
    state: PlayState,
    /// How many commands were applied.
    applied: usize,
    /// Why the one after those was not.
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<Problem>,
    #[serde(flatten)]
    extras: Extras,
}

#[derive(Default, Serialize, JsonSchema)]
struct Extras {
    /// One for each command that was applied. A replay has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    results: Option<Vec<CommandResult>>,
    /// What time gave since the game was last written. A replay has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    absence: Option<Absence>,
    /// What has been done to the game from outside it, oldest first. Each is in one reply, and
    /// again only in a replay.
    #[serde(skip_serializing_if = "Option::is_none")]
    notices: Option<Vec<Notice>>,
    /// One for each that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    quotes: Option<Vec<Quote>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    locked: Option<BTreeMap<String, Price>>,
    /// For each loot table, what its next roll could give.
    #[serde(skip_serializing_if = "Option::is_none")]
    odds: Option<BTreeMap<String, Vec<Odds>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rounds: Option<BTreeMap<String, Round>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    catalogue: Option<Catalogue>,
}

#[derive(Serialize, JsonSchema)]
struct CommandResult {
    /// How many deals were done.
    times: Decimal,
    /// Amounts of resources, numbers of pieces, lengths of timers and rolls of loot, with all that the loot gave.
    gave: Amounts,
}

#[derive(Serialize, JsonSchema)]
struct Absence {
    /// The time of that write.
    since: u64,
    earned: Amounts,
}

#[derive(Serialize, JsonSchema)]
struct Quote {
    /// How many the price is for, which is fewer than were asked for if no more are possible.
    times: Decimal,
    #[serde(flatten)]
    price: Price,
    /// If not even one is possible, the name of the refusal.
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<&'static str>,
}

impl Handler for Play {
    const PATH: &'static str = "/v1/play";
    type Reply = PlayReply;

    fn only_looks(&self) -> bool {
        self.commands.iter().all(Vec::is_empty)
    }

    async fn handle(self, call: &mut Call<'_>) -> Result<PlayReply, Rejection> {
        turn::check_length("commands", self.commands.as_ref().map_or(0, Vec::len))?;
        turn::check_length("quotes", self.quotes.as_ref().map_or(0, Vec::len))?;
        let commands = self.commands.iter().flatten().enumerate();
        let commands: Vec<_> =
            commands.map(|(index, command)| command.0.check(index)).collect::<Result<_, _>>()?;
        let mut turn = turn::take(call, |sitting| self.decide(&commands, sitting)).await?;
        let played = match &turn.result {
            Ok(played) => *played,
            Err(error) => return Err(reject(call, error.clone(), &turn).await),
        };
        call.log.refusal = played.refusal.map(|refusal| Error::Deal(refusal).kind().name);
        let (game, extras) = if let Some(shown) = turn.shown.take() {
            shown
        } else {
            let (game, extras) = revisit(call, &turn, |game| self.show(game, false)).await?;
            (game, Extras { notices: Notice::list(&turn.current.document.notices.told), ..extras })
        };
        let rules = &turn.shown_under;
        let outdated_tag = self.catalogue_tag.filter(|tag| *tag != rules.tag());
        let catalogue = outdated_tag.map(|_| Catalogue::of(rules)).transpose()?;
        Ok(PlayReply {
            state: PlayState::new(game, turn.decided_version, rules.revision()),
            applied: played.applied,
            refusal: played.refusal.map(|refusal| Problem::from(&Error::Deal(refusal))),
            extras: Extras { catalogue, ..extras },
        })
    }
}

impl Play {
    fn decide(
        &self,
        commands: &[(engine::Command, &str)],
        sitting: &mut Sitting<'_>,
    ) -> Result<(Decision<Played>, (Game, Extras)), Error> {
        let tells = self.notices.unwrap_or(true);
        let look_writes = sitting.look()? || (tells && !sitting.saved.notices.waiting.is_empty());
        let (mut results, mut refusal) = (Vec::new(), None);
        for (command, name) in commands {
            match sitting.visit.engine.apply(command) {
                Ok(effect) => {
                    sitting.note(name, Some(effect.times), &effect);
                    results.push(CommandResult {
                        times: Decimal(effect.times),
                        gave: effect.gave.into(),
                    });
                }
                Err(refused) => {
                    refusal = Some(refused);
                    break;
                }
            }
        }
        let played = Played::new(results.len(), refusal);
        let writes = played.applied > 0 || (look_writes && refusal.is_none());

        let earned = Amounts::from(sitting.visit.engine.absence().gave.clone());
        let absence =
            (!earned.is_empty()).then(|| Absence { since: sitting.visit.since.ms(), earned });
        let (game, extras) = self.show(&mut sitting.visit.engine, writes);
        let results = (played.applied > 0).then_some(results);
        let notices = writes.then(|| Notice::list(sitting.saved.notices.reply(tells))).flatten();
        let extras = Extras { results, absence, notices, ..extras };
        Ok((Decision::write_if(writes, played), (game, extras)))
    }

    fn show(&self, game: &mut engine::Game<'_>, is_written: bool) -> (Game, Extras) {
        let quote =
            |Object(Order { action, times }): &Object<Order>| match game.quote(action, times.0) {
                Ok((times, price)) => {
                    Quote { times: Decimal(times), price: price.into(), refusal: None }
                }
                Err(refusal) => Quote {
                    times: Decimal::default(),
                    price: Price::default(),
                    refusal: Some(Error::Deal(refusal).kind().name),
                },
            };
        let quotes = self.quotes.as_ref().map(|orders| orders.iter().map(quote).collect());
        let view = view(game, is_written);
        let locked = self
            .locked
            .unwrap_or(false)
            .then(|| game.locked().into_iter().map(|(id, price)| (id, price.into())).collect());
        let odds = self.odds.unwrap_or(false).then(|| {
            game.odds()
                .into_iter()
                .map(|(id, odds)| (id, odds.into_iter().map(Odds::from).collect()))
                .collect()
        });
        let rounds = self
            .rounds
            .unwrap_or(false)
            .then(|| game.rounds().into_iter().map(|(id, round)| (id, round.into())).collect());
        (view, Extras { quotes, locked, odds, rounds, ..Extras::default() })
    }
}

/// A call that is not written has not ended the absence, so what it shows may not come true.
fn view(game: &mut engine::Game<'_>, is_written: bool) -> Game {
    let mut view = game.view();
    if !is_written && game.must_be_saved() {
        view.steady_until = view.time;
    }
    view.into()
}

/// `error`, with the game as it stands unless the fault is the server's.
pub(super) async fn reject<O, T>(
    call: &mut Call<'_>,
    error: Error,
    turn: &Turn<O, T>,
) -> Rejection {
    if error.kind().status.is_server_error() {
        return error.into();
    }
    match revisit(call, turn, |game| view(game, false)).await {
        Ok(game) => {
            let state =
                PlayState::new(game, turn.current.header().version(), turn.rules.revision());
            Rejection::showing(error, Standing::Play(state))
        }
        Err(fault) => fault.into(),
    }
}

/// The game in `item` as it stands now, for a route that takes no turn at it.
pub(crate) async fn state_of(
    call: &mut Call<'_>,
    item: &Item<SavedGame>,
) -> Result<PlayState, ApiError> {
    let rules = call.rules(item.header().rules_revision()).await?;
    let now = call.clock.max(item.header().written_at());
    let mut game = turn::revisit(call, item, &rules, now).await?.engine;
    game.arrive();
    Ok(PlayState::new(view(&mut game, false), item.header().version(), rules.revision()))
}

/// Looks at the stored game, for a turn that made no decision of its own.
async fn revisit<O, T, S>(
    call: &mut Call<'_>,
    turn: &Turn<O, T>,
    show: impl FnOnce(&mut engine::Game<'_>) -> S,
) -> Result<S, ApiError> {
    let mut game = turn::revisit(call, &turn.current, &turn.rules, turn.now).await?.engine;
    game.arrive();
    Ok(show(&mut game))
}
