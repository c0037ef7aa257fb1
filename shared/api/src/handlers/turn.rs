//! One turn at a player's game, whichever route asks: bring it up to now, decide, commit and log.

use std::sync::Arc;

use wellspring_core::engine::{Effect, Number, Place};
use wellspring_core::wells::{Accrual, Stranded, WATER};
use wellspring_core::{Amount, GameRules, SavedGame, Timestamp, Visit};
use wellspring_store::{Decision, Item, Outcome, StoreError, Unit};

use crate::call::Ended;
use crate::log::{Deal, Ledger, Wallet};
use crate::rejection::Error;
use crate::wire::Decimal;
use crate::{ApiError, Call, Past, Rulebook};

pub const COMMANDS_MAX: usize = 50;
const FAILED_FORMULAS_LOGGED: usize = 5;

/// What a decision works on.
pub struct Sitting<'r> {
    pub visit: Visit<'r>,
    pub rules: &'r GameRules,
    /// For what is beside the game. The visit is recorded in it afterwards.
    pub saved: &'r mut SavedGame,
    pub now: Timestamp,
    is_behind: bool,
    deals: Vec<Deal>,
}

/// A turn that reached a verdict.
pub struct Turn<O, T> {
    pub result: Result<O, Error>,
    /// What the decision had to show, unless the verdict came from a receipt.
    pub shown: Option<T>,
    /// What this call's write paid the wells.
    pub collected: Option<Accrual>,
    /// As this call wrote it or, if it wrote nothing, as it is stored.
    pub decided_version: u64,
    /// Those of `shown`. A write that followed this call's can have made `rules` newer.
    pub shown_under: Arc<Rulebook>,
    pub current: Item<SavedGame>,
    pub now: Timestamp,
    pub rules: Arc<Rulebook>,
}

/// An outcome, and all else that its decision found out. A receipt keeps only the outcome.
struct Decided<O, T> {
    outcome: O,
    findings: Option<Findings<T>>,
}

struct Findings<T> {
    shown: T,
    collected: Accrual,
    ledger: Option<Ledger>,
    failed_formulas: Vec<String>,
    was_halted: bool,
}

enum Stop {
    Error(Error),
    /// A decision cannot wait for the table, so it is made again once these have been read.
    PastUnknown,
}

pub fn check_length(field: &str, length: usize) -> Result<(), ApiError> {
    if length > COMMANDS_MAX {
        return Err(ApiError::malformed(field, format!("a batch has at most {COMMANDS_MAX}")));
    }
    Ok(())
}

pub async fn take<O: Outcome, T>(
    call: &mut Call<'_>,
    decide: impl Fn(&mut Sitting<'_>) -> Result<(Decision<O>, T), Error>,
) -> Result<Turn<O, T>, ApiError> {
    let (player, is_published) = (call.player()?, call.app.rules.is_published());
    let seed = call.app.tokens.first_dice(player);
    let decide = |item: &mut Item<SavedGame>, rulebook: &Rulebook, now| {
        let past = Past::cached(rulebook, item, now).ok_or(Stop::PastUnknown)?;
        let (rules, revision) = (rulebook.game()?, is_published.then_some(rulebook.revision()));
        item.enrol(now);
        let saved = &mut item.document;
        let mut visit = saved.visit(&past.eras(), rules, now, seed);
        visit.engine.arrive();
        // A player who only looks has still come back, and `stats` has nothing else to go by.
        let is_new_day = saved.follows_history(rules) && saved.activity.note_call(now);
        let is_behind = is_new_day || saved.is_behind(&visit, now, revision);
        let mut sitting = Sitting { visit, rules, saved, now, is_behind, deals: Vec::new() };

        let (decision, shown) = decide(&mut sitting).map_err(Stop::Error)?;
        let writes = matches!(decision, Decision::Write(_));
        let (Decision::Write(outcome) | Decision::Leave(outcome)) = decision;
        if writes {
            sitting.saved.record(&mut sitting.visit, revision);
        }
        let findings = Some(sitting.into_findings(shown, rulebook, &past));
        Ok(Decision::write_if(writes, Decided { outcome, findings }))
    };

    loop {
        let Ended { result, current, now, change, rules, decided_under } =
            call.commit_or(&player, &decide).await?;
        let (result, findings) = match result {
            Ok(Decided { outcome, findings }) => (Ok(outcome), findings),
            Err(Stop::Error(error)) => (Err(error), None),
            Err(Stop::PastUnknown) => {
                call.past(&rules, &current, now).await?;
                continue;
            }
        };
        let decided = change.as_ref().map_or(&current, |change| &change.after);
        let mut turn = Turn {
            result,
            shown: None,
            collected: None,
            decided_version: decided.header().version(),
            shown_under: if findings.is_some() { decided_under } else { Arc::clone(&rules) },
            current,
            now,
            rules,
        };
        if let Some(Findings { shown, collected, ledger, failed_formulas, was_halted }) = findings {
            (call.log.failed_formulas, call.log.production_halted) = (failed_formulas, was_halted);
            turn.shown = Some(shown);
            if let Some(change) = change {
                let [before, after] =
                    [&change.before, &change.after].map(|item| item.document.water());
                turn.collected = before.and(after).and(Some(collected));
                let produced = turn.collected.map_or(Amount::ZERO, |accrual| accrual.earned);
                let [before, after] = [before, after].map(Option::unwrap_or_default);
                call.log.ledger = ledger;
                call.log.wallet = (!turn.rules.wells().levels().is_empty())
                    .then(|| Wallet::changed(WATER, before, produced, after));
            }
        }
        return Ok(turn);
    }
}

/// A stored game brought up to `now`, to show and not to write.
pub async fn revisit<'r>(
    call: &mut Call<'_>,
    item: &Item<SavedGame>,
    rules: &'r Rulebook,
    now: Timestamp,
) -> Result<Visit<'r>, ApiError> {
    let past = call.past(rules, item, now).await?;
    let seed = call.app.tokens.first_dice(call.player()?);
    Ok(item.document.visit(&past.eras(), rules.game()?, now, seed))
}

impl Sitting<'_> {
    /// Starts a game if there is none, and says whether just looking has to be stored.
    pub fn look(&mut self) -> Result<bool, Stranded> {
        self.visit.check()?;
        Ok(self.visit.start(fastrand::u64(..)) || self.is_behind)
    }

    /// Puts a deal in the log.
    pub fn note(&mut self, action: &str, times: Option<Number>, effect: &Effect) {
        let (action, changed) = (action.to_owned(), effect.changed.clone().into());
        let deal = Deal { action, times: times.map(Decimal), changed };
        if !self.deals.last_mut().is_some_and(|last| last.absorb(&deal)) {
            self.deals.push(deal);
        }
    }

    fn into_findings<T>(self, shown: T, rules: &Rulebook, past: &Past) -> Findings<T> {
        let game = &self.visit.engine;
        let by_time = &game.absence().changed;
        let changed = by_time.keys().chain(self.deals.iter().flat_map(|deal| deal.changed.ids()));
        let balances = changed.filter_map(|id| Some((id.clone(), game.amount(id)?))).collect();
        let failures =
            game.failed_formulas().into_iter().take(FAILED_FORMULAS_LOGGED).map(|failure| {
                let rules = failure.era.and_then(|era| past.rulebook(era)).unwrap_or(rules);
                let place = Place::of(failure.offset, rules.text());
                format!("revision {}, {place}: {}", rules.revision(), failure.cause)
            });
        Findings {
            shown,
            collected: self.visit.accrual(),
            failed_formulas: failures.collect(),
            was_halted: game.was_halted(),
            // The wallet says all that there is to say of the sample.
            ledger: (!self.rules.is_sample_only()).then(|| Ledger {
                by_time: by_time.clone().into(),
                balances,
                deals: self.deals,
            }),
        }
    }
}

impl<O: Outcome, T> Outcome for Decided<O, T> {
    fn pack(&self) -> Vec<u8> {
        self.outcome.pack()
    }

    fn unpack(bytes: &[u8]) -> Result<Self, StoreError> {
        Ok(Self { outcome: O::unpack(bytes)?, findings: None })
    }
}

impl From<ApiError> for Stop {
    fn from(error: ApiError) -> Self {
        Self::Error(error.into())
    }
}
