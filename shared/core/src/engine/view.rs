//! What a client may see of a game. Clients hold no formula, so all that they show is here.

use std::collections::BTreeMap;

pub use super::board::view::{Board, Offers, Piece};
use super::deal::Offer;
use super::give::Gift;
use super::rules::{Data, LADDER, Loot, Portions, Rules, Thing, Verb};
use super::state::State;
use super::time::{Stretch, YEAR_SECONDS};
use super::times::Purpose;
use super::{Amounts, Game, Key, Number, Refusal, Times, work};
use crate::Timestamp;

/// Whatever is zero or empty is left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    pub time: Timestamp,
    /// Until this, only the growth and the rounds that are described here change any amount.
    pub steady_until: Timestamp,
    pub resources: BTreeMap<String, Resource>,
    /// Those whose id starts with `_`, or which read a piece, are left out.
    pub values: Amounts,
    /// Those that are locked, at their max or failing are left out.
    pub actions: BTreeMap<String, Price>,
    pub timers: BTreeMap<String, Timer>,
    pub events: BTreeMap<String, Event>,
    pub board: Option<Board>,
    /// What can be claimed now, in the order of the file.
    pub mail: Vec<Mail>,
    /// By leaderboard, what there is to post.
    pub scores: Amounts,
    /// What each product would give. Unlocks that are owned, and any that fail, are left out.
    pub products: BTreeMap<String, Offering>,
    /// What each ad would give. Those that are locked, at their max or failing are left out.
    pub ads: BTreeMap<String, Offering>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offering {
    pub gives: Amounts,
    /// How many more times its `max` allows, if it has one.
    pub left: Option<Number>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mail {
    pub id: String,
    pub title: String,
    pub body: Option<String>,
    pub gives: Amounts,
    pub until: Option<Timestamp>,
    pub data: Option<Data>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// A debt is negative.
    pub amount: Number,
    /// After `t` seconds there is `growth[0] * t + growth[1] * t^2 + ...` more, up to the cap.
    pub growth: Vec<Number>,
    /// What `rate` gives.
    pub rate: Number,
    pub cap: Option<Number>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Price {
    pub costs: Amounts,
    pub gives: Amounts,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timer {
    /// Rounded up.
    pub ends_at: Timestamp,
    /// The exact seconds to go.
    pub left: Number,
    /// The length of a round that started now.
    pub lasts: Number,
    /// Whether such rounds follow this one for as long as the game is steady.
    pub repeats: bool,
    /// What a round would give if it ended now.
    pub gives: Amounts,
}

/// What a round of a timer would be, if it started now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Round {
    pub lasts: Number,
    pub gives: Amounts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// If it is running.
    pub ends_at: Option<Timestamp>,
    /// When it next begins, if it does.
    pub starts_at: Option<Timestamp>,
}

/// One thing that the next roll of a loot table could give.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Odds {
    /// From 0 to 1.
    pub chance: Number,
    pub gives: Amounts,
}

impl Game<'_> {
    pub fn view(&mut self) -> View {
        let (rules, state) = (self.state.rules, &mut self.state);
        state.sheet.allow(2 * work::SHEET);
        let stretch = state.stretch(Number::ZERO);
        let (time, next_cut) =
            (state.rest.settled_at, state.next_cut(&stretch, YEAR_SECONDS.into()));
        let events = events(rules, time);
        let changes = events.values().flat_map(|event| [event.ends_at, event.starts_at]);
        let changes = changes.chain([state.next_mail_change()]).flatten();
        let scores = rules.leaderboards.iter();
        let scores =
            scores.filter_map(|of| Some((of.label.id.clone(), state.score(of)?))).collect();
        let shown = rules.values.iter().filter(|value| value.is_shown);
        let values =
            shown.map(|value| (&value.id, state.number(&value.formula).unwrap_or_default()));
        let values = values
            .filter(|(_, number)| !number.is_zero())
            .map(|(id, number)| (id.clone(), number))
            .collect();
        let actions = rules.standing_actions().filter_map(|action| {
            let offer = state.strictly(|state| state.offer(action)).ok()?;
            Some((action.label.id.clone(), rules.price(&offer)))
        });
        View {
            time,
            actions: actions.collect(),
            steady_until: changes.fold(state.timestamp(next_cut), Timestamp::min),
            resources: state.resources(&stretch),
            timers: state.timers(&stretch),
            board: state.board_view(),
            mail: state.mailbox(),
            products: state.products(),
            ads: state.ads(),
            scores,
            values,
            events,
        }
    }

    /// What each action, and buying each piece, that is locked would come to.
    pub fn locked(&mut self) -> BTreeMap<String, Price> {
        let (rules, state) = (self.state.rules, &mut self.state);
        state.sheet.allow(work::SHEET);
        let locked = rules.standing_actions().filter_map(|action| {
            let is_locked =
                matches!(state.strictly(|state| state.offer(action)), Err(Refusal::Locked));
            let offer =
                is_locked.then(|| state.strictly(|state| state.amounts(&action.deal)))?.ok()?;
            Some((action.label.id.clone(), rules.price(&offer)))
        });
        let mut locked: BTreeMap<_, _> = locked.collect();
        for (index, piece) in rules.pieces.iter().enumerate() {
            locked.extend(state.locked_price(index).map(|price| (piece.id.clone(), price)));
        }
        locked
    }

    /// For each timer that is not running, unless its length fails.
    pub fn rounds(&mut self) -> BTreeMap<String, Round> {
        let (rules, state) = (self.state.rules, &mut self.state);
        state.sheet.allow(work::SHEET);
        let rounds = rules.timers.iter().filter_map(|timer| {
            let is_idle = state.sheet.get(timer.left).is_zero();
            let lasts =
                is_idle.then(|| state.strictly(|state| state.length(&timer.lasts)))?.ok()?;
            Some((timer.label.id.clone(), Round { lasts, gives: state.reward(&timer.gives) }))
        });
        rounds.collect()
    }

    /// How many of `times` could be done, and what they would come to in all. A number of times is
    /// priced whether or not the player can pay. This shares the limit on work with commands.
    pub fn quote(&mut self, action: &str, times: Times) -> Result<(Number, Price), Refusal> {
        let rules = self.state.rules;
        let action = rules.action(action).ok_or(Refusal::UnknownId)?;
        self.metered(|state| {
            let before = state.checkpoint();
            let run = state.repeat(action, times, Purpose::Quote)?;
            state.undo(before);
            Ok((run.count, rules.price(&Offer { costs: run.costs, gifts: run.gifts })))
        })
    }

    /// How far each rate would rise or fall if `action` were done, whether or not the player can pay.
    /// Loot is not rolled. This shares the limit on work with commands.
    pub fn rate_changes(&mut self, action: &str, times: Times) -> Result<Amounts, Refusal> {
        let rules = self.state.rules;
        let action = rules.action(action).ok_or(Refusal::UnknownId)?;
        self.metered(|state| {
            let (checkpoint, before) = (state.checkpoint(), state.rates());
            state.repeat(action, times, Purpose::Quote)?;
            let after = state.rates();
            state.undo(checkpoint);
            let differences = after.into_iter().zip(before).map(|(after, before)| after - before);
            let mut changed = Amounts::new();
            rules.tally(&mut changed, (0..).map(Thing::Resource).zip(differences));
            Ok(changed)
        })
    }

    /// By the id of each loot table. One that reads its piece has an entry such as `drop:urn_2`
    /// for each piece, on the board or for sale, whose deals can roll it, as that is when full.
    pub fn odds(&mut self) -> BTreeMap<String, Vec<Odds>> {
        let (rules, state, mut odds) = (self.state.rules, &mut self.state, BTreeMap::new());
        state.sheet.allow(work::SHEET);
        for loot in rules.loot.iter().filter(|loot| !loot.reads_its_piece) {
            odds.insert(loot.label.id.clone(), state.odds(loot));
        }
        if rules.loot.iter().any(|loot| loot.reads_its_piece) {
            for piece in 0..rules.pieces.len() {
                state.add_odds_of(piece, &mut odds);
            }
        }
        odds
    }
}

impl<'r> State<'r> {
    fn add_odds_of(&mut self, piece: usize, odds: &mut BTreeMap<String, Vec<Odds>>) {
        let (rules, is_held) = (self.rules, !self.held(Thing::Piece(piece)).is_zero());
        for verb in Verb::ALL.into_iter().filter(|&verb| is_held || verb == Verb::Buy) {
            let subject = if verb == Verb::Merge { rules.next_piece(piece) } else { Some(piece) };
            let deal = subject.and_then(|subject| rules.deal(verb, subject));
            let Some((subject, deal)) = subject.zip(deal).filter(|_| !self.sheet.is_exhausted())
            else {
                continue;
            };
            self.consider(subject, 0);
            for loot in rules.loot_behind(&deal.gives).into_iter().map(|at| &rules.loot[at]) {
                self.sheet.glance(loot.entries.len());
                if loot.reads_its_piece {
                    odds.insert(
                        format!("{}:{}", loot.label.id, rules.pieces[subject].id),
                        self.odds(loot),
                    );
                }
            }
        }
    }

    fn odds(&mut self, loot: &'r Loot) -> Vec<Odds> {
        let possible = self.weigh(loot).unwrap_or_default();
        let total: Number = possible.iter().map(|(_, weight)| *weight).sum();
        let odds = possible.into_iter().map(|(entry, weight)| Odds {
            chance: weight.checked_div(total).unwrap_or_default(),
            gives: self.reward(&entry.gives),
        });
        odds.collect()
    }

    fn rates(&mut self) -> Vec<Number> {
        self.rules.resources.iter().map(|resource| self.rate_of(resource)).collect()
    }

    fn resources(&mut self, stretch: &Stretch) -> BTreeMap<String, Resource> {
        let growth: BTreeMap<_, _> =
            stretch.growth.iter().map(|(index, gain)| (*index, gain)).collect();
        let drops = Some(stretch.drops.per_second);
        let drops = drops.filter(|rate| !rate.is_zero() && !stretch.drops.is_forfeited);
        let resources = self.rules.resources.iter().enumerate().filter_map(|(index, resource)| {
            let view = Resource {
                amount: self.balance(resource),
                growth: match growth.get(&index) {
                    Some(gain) => gain.coefficients()[1..].to_vec(),
                    None => drops.filter(|_| index == LADDER).into_iter().collect(),
                },
                rate: self.rate_of(resource),
                cap: resource.cap.as_ref().map(|cap| self.amount_or_zero(cap)),
            };
            (view != Resource::default()).then(|| (resource.label.id.clone(), view))
        });
        resources.collect()
    }

    fn timers(&mut self, stretch: &Stretch) -> BTreeMap<String, Timer> {
        let timers = self.rules.timers.iter().enumerate().filter_map(|(index, timer)| {
            let left = Some(self.sheet.get(timer.left)).filter(|left| !left.is_zero())?;
            let view = Timer {
                ends_at: self.timestamp(left),
                left,
                lasts: self.length(&timer.lasts).unwrap_or_default(),
                repeats: stretch.rounds_of(index).is_some_and(|rounds| rounds.again.is_some()),
                gives: self.reward(&timer.gives),
            };
            Some((timer.label.id.clone(), view))
        });
        timers.collect()
    }

    pub fn reward(&mut self, portions: &Portions) -> Amounts {
        self.rules.amounts(&self.work_out(portions).unwrap_or_default())
    }
}

impl Rules {
    /// The id for each key that a save may have. What the rules no longer name goes by its key.
    pub fn namer(&self) -> impl Fn(Key) -> String {
        let ids: BTreeMap<Key, &String> = self.ids.keys().map(|id| (Key::of(id), id)).collect();
        move |key| ids.get(&key).map_or_else(|| key.to_string(), |id| (*id).clone())
    }

    pub(super) fn price(&self, offer: &Offer) -> Price {
        Price { costs: self.amounts(&offer.costs), gives: self.amounts(&offer.gifts) }
    }

    fn amounts(&self, gifts: &[Gift]) -> Amounts {
        let mut amounts = Amounts::new();
        self.tally(&mut amounts, gifts.iter().map(|gift| (gift.thing, gift.count)));
        amounts
    }
}

fn events(rules: &Rules, now: Timestamp) -> BTreeMap<String, Event> {
    let now = now.ms().cast_signed();
    let events = rules.events.iter().filter_map(|event| {
        let (ends_at, starts_at) = (event.schedule.ends_at(now), event.schedule.next_start(now));
        let [ends_at, starts_at] = [ends_at, starts_at].map(|ms| ms.map(Timestamp::nearest));
        let view = Event { ends_at, starts_at };
        (view != Event::default()).then(|| (event.label.id.clone(), view))
    });
    events.collect()
}
