//! Tapping: doing over and over what is free. It takes no move, and is not something to do.

use wellspring_core::Amount;
use wellspring_core::engine::view::View;
use wellspring_core::engine::{Command, Times};

use super::Player;
use super::deals::Deal;
use super::habit::TAP_MS;
use crate::simulate::goals::Kind;

impl Player<'_> {
    /// Makes the taps of the time since the last look, and says whether there is anything to tap.
    pub(super) fn tap(&mut self, view: &View) -> bool {
        let deals: Vec<_> = self.deals(view).filter(|deal| self.is_tap(deal)).collect();
        let since = std::mem::replace(&mut self.visit.tapped_until, self.now);
        let each = (self.now - since) / TAP_MS / deals.len().max(1) as u64;
        for deal in &deals {
            self.tap_up_to(each, deal.id, view);
        }
        !deals.is_empty()
    }

    pub(super) fn is_tap(&self, Deal { price, is_new, goal, .. }: &Deal<'_>) -> bool {
        let is_plain =
            |id: &String| self.goals.piece(id).is_none() && !self.goals.timers.contains(id);
        let is_repeat = self.goals.all[*goal].kind == Kind::Action && !is_new;
        is_repeat
            && price.costs.is_empty()
            && !price.gives.is_empty()
            && price.gives.keys().all(is_plain)
    }

    /// A `max`, a `needs` or the limit on a request's work can refuse a batch, and allow a smaller one.
    fn tap_up_to(&mut self, mut left: u64, action: &str, view: &View) {
        let mut batch = left;
        while let Some(times) = Times::exactly(batch.min(left).into()) {
            match self.game.engine.apply(&Command::act(action, times)) {
                Ok(effect) => left -= Amount::of(effect.times).get(),
                Err(_) => batch /= 2,
            }
            // This starts a new request, with all of its work to spend.
            self.game.engine.wait_until(view.time);
        }
    }
}
