//! A game in play: brought up to now, given commands, and saved.

use std::cell::Cell;

use super::restart::Forget;
use super::rules::{LADDER, Rules, Thing};
use super::state::State;
use super::{Amounts, Command, Number, Refusal, Save, work};
use crate::grid::Tile;
use crate::{Era, Id, Timestamp};

pub struct Game<'r> {
    pub(super) state: State<'r>,
    absence: Effect,
    was_halted: bool,
    was_capped: bool,
    /// What commands and quotes may still take.
    work_left: u64,
    earlier_failures: Vec<FailedFormula>,
    earlier_rolls: u64,
    earlier_forfeited: Number,
}

/// What a command or an absence did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// How many deals were done.
    pub times: Number,
    /// Amounts of resources, numbers of pieces, lengths of timers and rolls of loot.
    pub gave: Amounts,
    /// How far each resource rose or fell, whatever the cause.
    pub changed: Amounts,
}

/// A formula that failed while a game was played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FailedFormula {
    /// The index of the earlier era whose rules it is in, or `None` for today's.
    pub era: Option<usize>,
    /// In bytes of that rules file.
    pub offset: usize,
    pub cause: String,
}

/// Gives how many deals it did.
type Change<'c, 'r> = dyn Fn(&mut State<'r>) -> Result<Number, Refusal> + 'c;

impl<'r> Game<'r> {
    /// Brings `save` up to `now`: through each of the `past` eras, and then under `rules`.
    ///
    /// The absence goes on until the player [arrives](Self::arrive).
    pub fn resume(mut save: Save, past: &[Era<&Rules>], rules: &'r Rules, now: Timestamp) -> Self {
        let (mut absence, mut earlier_failures) = (Effect::default(), Vec::new());
        let (mut allowed, mut was_halted, mut earlier_rolls) = (work::ABSENCE, false, 0);
        let (mut before, was_capped) = (None::<&Rules>, save.offline_cap.is_some());
        let mut earlier_forfeited = Number::ZERO;
        for (index, era) in past.iter().enumerate() {
            let mut state = State::open(save, before, era.rules, &mut absence);
            was_halted |= state.live_until(era.until.min(now), &mut allowed, &mut absence);
            earlier_failures.extend(state.failed_formulas(Some(index)));
            earlier_rolls += state.rolls;
            earlier_forfeited = earlier_forfeited + state.forfeited;
            (save, before) = (state.save(), Some(era.rules));
            if !era.rules.watches_calls() && save.offline_cap.is_none() {
                // Looks were not written then, so the player may well have been here all along.
                save.called_at = save.settled_at;
            }
        }
        let mut state = State::open(save, before, rules, &mut absence);
        was_halted |= state.live_until(now, &mut allowed, &mut absence);
        Self {
            state,
            absence,
            was_halted,
            was_capped,
            work_left: work::COMMANDS,
            earlier_failures,
            earlier_rolls,
            earlier_forfeited,
        }
    }

    /// Marks a call by the player, which ends their absence. It comes before their commands.
    pub fn arrive(&mut self) {
        self.state.arrive();
        let cap = self.state.rules.offline_cap.as_ref();
        self.state.rest.offline_cap = cap.map(|cap| self.state.amount_or_zero(cap));
    }

    /// Lets time pass until the player's next call, with no need to save and resume.
    pub fn wait_until(&mut self, now: Timestamp) {
        self.was_halted |= self.state.live_until(now, &mut { work::ABSENCE }, &mut self.absence);
        self.renew_work();
        self.carry_on();
    }

    /// A refusal leaves the game as it was.
    pub fn apply(&mut self, command: &Command) -> Result<Effect, Refusal> {
        self.change(&|state| state.carry_out(command)).inspect(|_| self.carry_on())
    }

    /// Gives something from outside the game, as a deal with no cost would. It is no call by the
    /// player, so it leaves the offline cap running.
    pub fn grant(&mut self, id: &str, count: Number) -> Result<Effect, Refusal> {
        self.change_from_outside(&|state| state.grant(id, count))
    }

    /// The reverse of a [`grant`](Self::grant) of a resource or a piece, down to zero. It gives how
    /// much there was to take.
    pub fn take(&mut self, id: &str, count: Number) -> Result<Number, Refusal> {
        let taken = Cell::default();
        self.change_from_outside(&|state| state.take_back(id, count).map(|all| taken.set(all)))?;
        Ok(taken.get())
    }

    /// Mail can be for those who joined before some time. A player with no date did.
    pub(crate) fn set_joined_at(&mut self, time: Option<Timestamp>) {
        self.state.joined_at = time;
    }

    /// Makes the amount of the resource `id` exactly `amount`. A rise counts as earned.
    pub fn set_amount(&mut self, id: &str, amount: Number) -> Result<Effect, Refusal> {
        let set = |state: &mut State<'r>| state.once(&|state| state.set_amount(id, amount));
        self.change(&set).inspect(|_| self.carry_on())
    }

    /// Starts again with only what is permanent.
    pub fn reset(&mut self) -> Effect {
        let mut effect = Effect::default();
        self.state.sheet.allow(work::COMMANDS);
        self.state.empty_queue();
        let _ = self.state.observe(&mut effect, |state| state.restart(&[], Forget::EarnedAndEver));
        self.carry_on();
        effect
    }

    pub fn save(&self) -> Save {
        self.state.save()
    }

    /// `None` unless `id` is a resource. A debt is negative.
    pub fn amount(&self, id: &str) -> Option<Number> {
        Some(self.state.balance(self.state.rules.resource_called(id)?))
    }

    /// What time did since the save was made.
    pub fn absence(&self) -> &Effect {
        &self.absence
    }

    /// Whether production stopped because the absence reached the limit on work.
    pub fn was_halted(&self) -> bool {
        self.was_halted
    }

    /// Whether to store the game even if no command was applied. Usually there is no need, since
    /// the same would be worked out again from what is stored already.
    pub fn must_be_saved(&self) -> bool {
        let has_rolled = self.earlier_rolls + self.state.rolls > 0;
        self.state.rules.watches_calls() || self.was_capped || self.was_halted || has_rolled
    }

    pub fn failed_formulas(&self) -> Vec<FailedFormula> {
        self.earlier_failures.iter().cloned().chain(self.state.failed_formulas(None)).collect()
    }

    /// The whole drops that the absence lost to the offline cap, or to a full balance.
    pub(crate) fn forfeited(&self) -> Number {
        self.earlier_forfeited + self.state.forfeited
    }

    /// The most merges, and the most of each level, that the ladder has had on any one board since
    /// the game was resumed.
    pub(crate) fn ladder_records(&mut self) -> (Number, Vec<(&'r Id, Number)>) {
        self.state.keep_ladder_records();
        let (rules, sheet) = (self.state.rules, &self.state.sheet);
        let rungs = rules.pieces.iter().map_while(|piece| piece.rung.as_ref());
        let merged = rules.chains.get(LADDER).map(|chain| sheet.get(chain.most_merged));
        let bought = rungs.map(|rung| (&rung.label, sheet.get(rung.most_bought)));
        (merged.unwrap_or_default(), bought.collect())
    }

    /// The tiles that are closed and empty, or hold a piece that is stuck or not the ladder's.
    pub(crate) fn tiles_apart_from_ladder(&mut self) -> Vec<Tile> {
        self.state.sheet.allow(work::SHEET);
        self.state.tiles_apart_from_ladder()
    }

    pub(crate) fn scatter_obstacles(&mut self, seed: u64) {
        self.state.scatter_obstacles(seed);
    }

    /// For a caller who cannot report running out of work. `check_limits` keeps its commands cheap.
    pub(crate) fn renew_work(&mut self) {
        self.work_left = work::COMMANDS;
    }

    pub(crate) fn has_queued_pieces(&self) -> bool {
        self.state.rules.pieces.iter().any(|piece| !self.state.sheet.get(piece.queued).is_zero())
    }

    /// Runs `change` whole or not at all, and not as a call by the player.
    pub(super) fn change_from_outside(
        &mut self,
        change: &dyn Fn(&mut State<'r>) -> Result<(), Refusal>,
    ) -> Result<Effect, Refusal> {
        let effect = self.change(&|state| state.once(change))?;
        self.state.start_timers(Number::ZERO);
        Ok(effect)
    }

    fn change(&mut self, change: &Change<'_, 'r>) -> Result<Effect, Refusal> {
        let mut effect = Effect::default();
        let times = self.metered(|state| state.observe(&mut effect, change))?;
        Ok(Effect { times, ..effect })
    }

    /// Runs `task` on what is left of the request's work.
    pub(super) fn metered<T>(
        &mut self,
        task: impl FnOnce(&mut State<'r>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let before = self.state.sheet.work();
        self.state.sheet.allow(self.work_left);
        let result = task(&mut self.state);
        self.work_left = self.work_left.saturating_sub(self.state.sheet.work() - before);
        result
    }

    /// What follows each change that the player makes.
    fn carry_on(&mut self) {
        let before = self.state.sheet.work();
        self.state.sheet.glance(self.state.rules.timers.len());
        self.arrive();
        self.state.commit();
        self.work_left = self.work_left.saturating_sub(self.state.sheet.work() - before);
    }
}

impl State<'_> {
    /// Says whether production had to stop.
    fn live_until(&mut self, until: Timestamp, allowed: &mut u64, absence: &mut Effect) -> bool {
        let was_halted = self.observe(absence, |state| state.settle(until, *allowed));
        *allowed = allowed.saturating_sub(self.sheet.work());
        was_halted
    }

    /// Runs `change`, and adds what it did to `effect`.
    pub(super) fn observe<T>(
        &mut self,
        effect: &mut Effect,
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let rules = self.rules;
        self.sheet.glance(rules.resources.len());
        let before: Vec<_> =
            rules.resources.iter().map(|resource| self.balance(resource)).collect();
        let result = change(self);
        for (resource, before) in rules.resources.iter().zip(before) {
            let after = self.balance(resource);
            if after != before {
                add(&mut effect.changed, &resource.label.id, after - before);
            }
        }
        rules.tally(&mut effect.gave, self.given.drain(..));
        result
    }

    fn failed_formulas(&self, era: Option<usize>) -> impl Iterator<Item = FailedFormula> {
        self.sheet.failures().map(move |failure| FailedFormula {
            era,
            offset: failure.offset,
            cause: failure.cause.to_string(),
        })
    }
}

impl Rules {
    pub(super) fn tally(
        &self,
        amounts: &mut Amounts,
        more: impl IntoIterator<Item = (Thing, Number)>,
    ) {
        for (thing, amount) in more.into_iter().filter(|(_, amount)| !amount.is_zero()) {
            add(amounts, self.id(thing), amount);
        }
    }
}

fn add(amounts: &mut Amounts, id: &str, more: Number) {
    match amounts.get_mut(id) {
        Some(amount) => *amount = *amount + more,
        None => drop(amounts.insert(id.to_owned(), more)),
    }
}
