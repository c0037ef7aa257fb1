//! What a game sells: products and ads, which are actions that a store has done for the player.

use std::collections::BTreeMap;

use super::deal::Offer;
use super::give::{Gift, Terms};
use super::rules::{Action, Label, Rules, Thing};
use super::state::State;
use super::view::Offering;
use super::{Amounts, Effect, Game, Key, Number, Problem, Refusal, work};

/// Each list is in the order of the file.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Shop {
    pub apple_bundle_id: Option<String>,
    pub apple_app_id: Option<u64>,
    pub google_package: Option<String>,
    /// Whether purchases that cost nothing, in a sandbox or a test mode, are accepted too.
    pub test_purchases: bool,
    pub products: Vec<Product>,
    pub ads: Vec<Ad>,
}

/// A store can know a product by several ids, of which the first is the one on sale.
#[derive(Debug)]
#[non_exhaustive]
pub struct Product {
    pub label: Label,
    pub apple: Vec<String>,
    pub google: Vec<String>,
    pub stripe: Vec<String>,
    pub stripe_url: Option<String>,
    pub is_unlock: bool,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Ad {
    pub label: Label,
    pub units: Vec<String>,
}

/// What a player has by one purchase, as far as that can be taken back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Holding {
    /// How much it adds to `done` of the product.
    pub(crate) units: Number,
    pub resources: Amounts,
}

impl Shop {
    /// Those of the products, and then of the ads.
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.products.iter().map(|of| &of.label).chain(self.ads.iter().map(|of| &of.label))
    }
}

impl Holding {
    /// For two holdings by one purchase, which differ all the same way.
    pub fn is_less_than(&self, other: &Self) -> bool {
        self.units < other.units || other.resources.iter().any(|(id, more)| self.of(id) < *more)
    }

    /// How far apart each resource is, where it is at all.
    pub fn gap_to(&self, other: &Self) -> Amounts {
        let mut gaps = Amounts::new();
        for id in self.resources.keys().chain(other.resources.keys()) {
            let gap = (other.of(id) - self.of(id)).abs();
            gaps.extend((!gap.is_zero()).then(|| (id.clone(), gap)));
        }
        gaps
    }

    fn of(&self, id: &str) -> Number {
        self.resources.get(id).copied().unwrap_or_default()
    }
}

impl Rules {
    pub fn shop(&self) -> &Shop {
        &self.shop
    }

    /// The part of what something gave that a refund can take back.
    pub fn resources_among(&self, mut gave: Amounts) -> Amounts {
        gave.retain(|id, _| self.resource_called(id).is_some());
        gave
    }

    /// A warning for each thing that a buyer could lose, or keep after a refund.
    pub(super) fn unsafe_goods(&self) -> Vec<Problem> {
        let by_deals = self.actions.iter().map(|of| &of.deal).chain(&self.piece_deals);
        let by_loot = self.loot.iter().flat_map(|loot| &loot.entries).map(|entry| &entry.clears);
        let clears = by_deals.map(|deal| &deal.clears).chain(by_loot);
        let clears = clears.chain(self.events.iter().map(|event| &event.clears));
        let mut warnings = Vec::new();
        for action in self.shop.products.iter().filter_map(|of| self.sold(&of.label.id)) {
            let rolled = self.entries_behind(&action.deal.gives).into_iter();
            let portions = action.deal.gives.iter().chain(rolled.flat_map(|entry| &entry.gives));
            let mut goods: Vec<_> = portions.map(|portion| portion.thing).collect();
            goods.sort_unstable();
            goods.dedup();
            for thing in goods {
                let id = self.id(thing);
                let mut warn = |cause: String, advice| {
                    warnings.push(Problem::new(action.label.span.clone(), cause).advise(advice));
                };
                let advice = "sell a permanent resource, and let an action turn it into this";
                if !self.is_permanent(thing) {
                    warn(
                        format!("a restart or Reset would destroy `{id}`, which is paid for"),
                        advice,
                    );
                } else if clears.clone().any(|cleared| cleared.contains(&thing)) {
                    warn(format!("a `clears` would destroy `{id}`, which is paid for"), advice);
                }
                if self.resource(thing).is_some_and(|of| of.start.is_some() && !of.permanent) {
                    let cause = format!(
                        "a player who restarts in debt gets no `start` of `{id}`, and could be stuck"
                    );
                    warn(cause, advice);
                }
                if !matches!(thing, Thing::Resource(_) | Thing::Loot(_)) {
                    warn(format!("a refund cannot take back `{id}`, which is no resource"), advice);
                }
            }
        }
        warnings
    }

    fn sold(&self, id: &str) -> Option<&Action> {
        let Thing::Action(index) = *self.ids.get(id)? else { return None };
        Some(&self.actions[index]).filter(|action| action.is_sold())
    }
}

impl Game<'_> {
    /// Gives `count` of the product or the ad `id`, whole or not at all.
    pub fn deliver(&mut self, id: &str, count: Number) -> Result<Effect, Refusal> {
        let action = self.state.rules.sold(id).ok_or(Refusal::UnknownId)?;
        self.change_from_outside(&|state| {
            let offer = state.offer(action)?.times(count);
            Ok(state.strike(action, &offer, count)?)
        })
    }

    /// Changes what the player has by a purchase of `product`. What they have spent of it becomes a
    /// debt. This cannot fail, whatever has become of the rules, or a refund could be dodged.
    pub fn revise(&mut self, product: &str, from: &Holding, to: &Holding) -> Effect {
        let (state, mut effect) = (&mut self.state, Effect::default());
        state.sheet.allow(work::COMMANDS);
        state.observe(&mut effect, |state| {
            state.recount(product, to.units - from.units);
            for id in from.gap_to(to).keys() {
                state.shift_balance(id, to.of(id) - from.of(id));
            }
            state.close_tiles();
            state.start_timers(Number::ZERO);
        });
        effect
    }
}

impl State<'_> {
    pub fn products(&mut self) -> BTreeMap<String, Offering> {
        let (rules, mut offerings) = (self.rules, BTreeMap::new());
        for Product { label, is_unlock, .. } in &rules.shop.products {
            let is_owned = |action: &&Action| !self.sheet.get(action.done).is_zero();
            let action = rules.sold(&label.id).filter(|action| !(*is_unlock && is_owned(action)));
            offerings.extend(action.and_then(|action| self.offering(action)));
        }
        offerings
    }

    pub fn ads(&mut self) -> BTreeMap<String, Offering> {
        let (rules, mut offerings) = (self.rules, BTreeMap::new());
        for Ad { label, .. } in &rules.shop.ads {
            offerings.extend(rules.sold(&label.id).and_then(|action| self.offering(action)));
        }
        offerings
    }

    fn offering(&mut self, action: &Action) -> Option<(String, Offering)> {
        let offer = self.strictly(|state| state.offer(action)).ok()?;
        let offering =
            Offering { gives: self.rules.price(&offer).gives, left: self.room(action).ok()? };
        Some((action.label.id.clone(), offering))
    }

    fn recount(&mut self, product: &str, by: Number) {
        let counted = |done: Number| (done + by).max(Number::ZERO);
        if let Some(action) = self.rules.sold(product) {
            self.sheet.set(action.done, counted(self.sheet.get(action.done)));
        } else if !self.rules.has_id(product) {
            let record = self.rest.records.entry(Key::of(product)).or_default();
            record.done = counted(record.done);
        }
    }

    fn shift_balance(&mut self, id: &str, by: Number) {
        let Some(&thing @ Thing::Resource(index)) = self.rules.ids.get(id) else {
            // The save carries it along, for the day that the rules name it again.
            let record = self.rest.records.entry(Key::of(id)).or_default();
            let balance = record.amount - record.debt + by;
            (record.amount, record.debt) = (balance.less(Number::ZERO), Number::ZERO.less(balance));
            return;
        };
        if by.is_negative() {
            let (cost, held) = (Gift { thing, count: -by, lasts: Number::ONE }, self.held(thing));
            self.pay(&Offer { costs: vec![cost], gifts: Vec::new() });
            self.sheet.add(self.rules.resources[index].debt, cost.count.less(held));
        } else {
            self.gain(index, by, Terms { earns: false, stops_at_cap: false, source: None });
        }
    }
}
