//! How far games have got, and how each resource is spread among them.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};
use wellspring_core::engine::{Key, Label, Number, Rules, Save, piece_id};

use super::{Scale, share};

/// Of all resources together, which holds them to 32 MB. Past it, percentiles come from a random few.
const AMOUNTS_KEPT: usize = 1_000_000;

pub struct Holdings {
    games: u64,
    goals: Vec<Goal>,
    resources: Vec<Held>,
    /// The amounts of some of the games, each in the order of `resources`.
    sample: Vec<Box<[Number]>>,
    dice: fastrand::Rng,
}

struct Goal {
    id: String,
    name: Option<String>,
    key: Key,
    /// For a piece. Any other goal is an action that has been done.
    level: Option<u64>,
    reached: u64,
}

struct Held {
    label: Label,
    key: Key,
    holders: u64,
    least: Number,
    most: Number,
}

/// An action that has been done, or a level of a chain that has been reached.
#[derive(Serialize)]
pub struct Milestone {
    pub id: String,
    pub name: Option<String>,
    pub players: u64,
    pub percent: Option<f64>,
}

#[derive(Serialize)]
pub struct Spread {
    pub id: String,
    pub name: Option<String>,
    /// The players who have any.
    pub holders: u64,
    #[serde(flatten, serialize_with = "by_name")]
    pub amounts: [Number; Spread::POINTS.len()],
}

impl Spread {
    /// Each percentile, by its name.
    pub const POINTS: [(&str, u8); 7] = [
        ("min", 0),
        ("p25", 25),
        ("median", 50),
        ("p75", 75),
        ("p90", 90),
        ("p99", 99),
        ("max", 100),
    ];
}

impl Holdings {
    pub fn new(rules: &Rules) -> Self {
        let goal = |id, name, of: &Label, level| Goal {
            id,
            name,
            key: Key::of(&of.id),
            level,
            reached: 0,
        };
        let actions = rules.actions().into_iter().chain(rules.mail()).chain(rules.shop().labels());
        let mut goals: Vec<_> =
            actions.map(|of| goal(of.id.clone(), of.name.clone(), of, None)).collect();
        for chain in rules.chains() {
            goals.extend((1..).zip(0..chain.levels()).map(|(level, index)| {
                let id = piece_id(&chain.label.id, index + 1);
                goal(id, chain.names.get(index).cloned(), &chain.label, Some(level))
            }));
        }
        let held = |label: &Label| Held {
            label: label.clone(),
            key: Key::of(&label.id),
            holders: 0,
            least: Number::MAX,
            most: Number::ZERO,
        };
        let resources = rules.resources().into_iter().map(held).collect();
        Self { games: 0, goals, resources, sample: Vec::new(), dice: fastrand::Rng::with_seed(0) }
    }

    pub fn add(&mut self, save: &Save) {
        let record = |key| save.records.get(&key).copied().unwrap_or_default();
        let best = |key| {
            save.board.chains.iter().find(|chain| chain.key == key).map_or(0, |chain| chain.best)
        };
        self.games += 1;
        for Goal { key, level, reached, .. } in &mut self.goals {
            *reached +=
                u64::from(level.map_or(!record(*key).done.is_zero(), |level| best(*key) >= level));
        }
        let amounts = self.resources.iter_mut().map(|held| {
            let amount = record(held.key).amount;
            held.holders += u64::from(!amount.is_zero());
            (held.least, held.most) = (held.least.min(amount), held.most.max(amount));
            amount
        });
        let amounts = amounts.collect();
        if (self.sample.len() + 1) * (self.resources.len() + 1) <= AMOUNTS_KEPT {
            self.sample.push(amounts);
        } else if let Ok(place) = usize::try_from(self.dice.u64(..self.games))
            && let Some(kept) = self.sample.get_mut(place)
        {
            *kept = amounts;
        }
    }

    /// The commonest first, which is about the order in which players reach them.
    pub fn milestones(&self, scale: Scale) -> Vec<Milestone> {
        let milestone = |goal: &Goal| Milestone {
            id: goal.id.clone(),
            name: goal.name.clone(),
            players: scale.up(goal.reached),
            percent: share(goal.reached, self.games),
        };
        let mut milestones: Vec<_> = self.goals.iter().map(milestone).collect();
        milestones.sort_by_key(|milestone| Reverse(milestone.players));
        milestones
    }

    /// Empty if there are no games.
    pub fn spreads(&self, scale: Scale) -> Vec<Spread> {
        let spread = |(index, held): (usize, &Held)| {
            let mut amounts: Vec<_> = self.sample.iter().map(|game| game[index]).collect();
            amounts.sort_unstable();
            let percentile = |(_, percent): (_, u8)| match percent {
                0 => held.least,
                100 => held.most,
                _ => amounts[(amounts.len() * usize::from(percent)).div_ceil(100) - 1],
            };
            let Label { id, name, .. } = held.label.clone();
            Spread {
                id,
                name,
                holders: scale.up(held.holders),
                amounts: Spread::POINTS.map(percentile),
            }
        };
        self.resources.iter().enumerate().filter(|_| self.games > 0).map(spread).collect()
    }
}

fn by_name<S: Serializer>(amounts: &[Number], serializer: S) -> Result<S::Ok, S::Error> {
    let named = Spread::POINTS.iter().zip(amounts);
    serializer.collect_map(named.map(|((name, _), amount)| (name, amount.to_string())))
}
