//! A rules file, checked, with its formulas turned into cells.

mod board;
mod data;
mod deals;
mod declarations;
mod document;
mod ladder;
mod leaderboards;
mod mail;
mod names;
mod pieces;
mod production;
mod reach;
mod sections;
mod shop;

use std::collections::BTreeMap;
use std::ops::Range;

use toml::de::DeTable;

pub use data::Data;
pub(crate) use document::parse_toml;
pub(crate) use ladder::{LADDER, Ladder, LadderLevel};
pub use pieces::{Chain, piece_id};
pub(super) use pieces::{Layout, Piece, Rung, StartingPiece, Subject, Verb};
pub(crate) use sections::check_outline;

use super::formula::{Cell, Formula, Graph};
use super::mail::Letter;
use super::time::{Plan, Schedule};
use super::{Key, Leaderboard, Problem, Shop};

/// A rules file, checked and compiled.
///
/// Each list is in order of id, but for a ladder, which comes first, and the leaderboards.
#[derive(Debug, Default)]
pub struct Rules {
    pub(super) game: Label,
    pub(super) graph: Graph,
    pub(super) ids: BTreeMap<String, Thing>,
    pub(super) resources: Vec<Resource>,
    pub(super) values: Vec<Value>,
    /// Mail, products, ads, and purchases of priced resources, are among these.
    pub(super) actions: Vec<Action>,
    pub(super) timers: Vec<Timer>,
    pub(super) loot: Vec<Loot>,
    pub(super) events: Vec<Event>,
    pub(super) leaderboards: Vec<Leaderboard>,
    pub(super) shop: Shop,
    pub(super) layout: Layout,
    pub(super) chains: Vec<Chain>,
    /// Each chain's, in turn.
    pub(super) pieces: Vec<Piece>,
    pub(super) piece_deals: Vec<Deal>,
    pub(super) subject: Option<Subject>,
    pub(super) offline_cap: Option<Formula>,
    pub(super) away: Option<Away>,
    pub(super) plan: Plan,
}

/// What a rules file calls something, and what it tells clients about it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Label {
    pub id: String,
    pub name: Option<String>,
    pub data: Option<Data>,
    pub(super) span: Range<usize>,
}

/// What an id stands for, as an index into its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Thing {
    Resource(usize),
    Piece(usize),
    Chain(usize),
    Timer(usize),
    Loot(usize),
    Action(usize),
    Event(usize),
    Value(usize),
    /// Only `keeps` names this.
    Board,
}

/// How much of one thing a deal costs or gives.
#[derive(Debug)]
pub(super) struct Portion {
    pub thing: Thing,
    pub count: Formula,
    /// For a chain, which of its pieces.
    pub level: Option<Formula>,
}

/// In the order in which they are given.
pub(super) type Portions = Vec<Portion>;

#[derive(Debug)]
pub(super) struct Resource {
    pub label: Label,
    pub key: Key,
    pub amount: Cell,
    pub earned: Cell,
    pub ever: Cell,
    /// No formula reads this.
    pub debt: Cell,
    pub start: Option<Formula>,
    /// Starts that read other starts are worked out after them, in a later wave.
    pub wave: usize,
    /// Its own rate, and that of the pieces which make it.
    pub per_second: Option<Formula>,
    /// Whether it is held in whole drops, up to [`Amount::MAX`](crate::Amount::MAX). Each piece
    /// then counts its own drops, and there is no `per_second`.
    pub is_whole: bool,
    /// What `rate` gives, if time adds anything.
    pub rate: Option<Cell>,
    pub cap: Option<Formula>,
    /// The action that buys one.
    pub purchase: Option<usize>,
    pub permanent: bool,
}

#[derive(Debug)]
pub(super) struct Value {
    pub id: String,
    pub formula: Formula,
    pub is_shown: bool,
}

#[derive(Debug)]
pub(super) struct Action {
    pub label: Label,
    pub key: Key,
    pub done: Cell,
    pub deal: Deal,
    pub max: Option<Formula>,
    /// What `max` limits: the times done or, for a purchase, the amount held.
    pub tally: Cell,
    pub finishes: Option<usize>,
    /// What is kept, if this restarts the game.
    pub restart: Option<Vec<Thing>>,
    pub origin: Origin,
    pub permanent: bool,
}

/// The section that an action comes from, which decides who can have it done.
#[derive(Debug)]
pub(super) enum Origin {
    /// Or the `price` of a resource.
    Actions,
    Mail(Letter),
    /// These two are done on a store's word, and never on the player's.
    Products,
    Ads,
}

#[derive(Debug, Default)]
pub(super) struct Deal {
    pub needs: Option<Formula>,
    pub costs: Portions,
    pub clears: Vec<Thing>,
    pub gives: Portions,
    pub earns: bool,
}

#[derive(Debug)]
pub(super) struct Timer {
    pub label: Label,
    pub key: Key,
    /// Apart from `left`, since a timer still runs while its reward is worked out.
    pub running: Cell,
    pub left: Cell,
    pub lasts: Formula,
    pub gives: Portions,
    pub repeats: Option<Formula>,
    pub permanent: bool,
}

#[derive(Debug)]
pub(super) struct Loot {
    pub label: Label,
    pub key: Key,
    pub rolls: Cell,
    pub entries: Vec<LootEntry>,
    /// Whether it can give a piece, however indirectly.
    pub gives_pieces: bool,
    /// Whether its own formulas read the piece that it is rolled for.
    pub reads_its_piece: bool,
}

#[derive(Debug)]
pub(super) struct LootEntry {
    pub weight: Formula,
    pub clears: Vec<Thing>,
    pub gives: Portions,
}

#[derive(Debug)]
pub(super) struct Event {
    pub label: Label,
    pub running: Cell,
    pub left: Cell,
    pub done: Cell,
    pub schedule: Schedule,
    pub clears: Vec<Thing>,
}

#[derive(Debug)]
pub(super) struct Away {
    /// Since the player's last call.
    pub seconds: Cell,
    /// Each use of `away`, and the seconds that it waits for.
    pub uses: Vec<(Formula, Cell)>,
}

impl Rules {
    /// Reads a rules file that has no wells. [`GameRules`](crate::GameRules) reads any.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        Self::read(text, parse_toml(text)?.get_ref(), None)
    }

    pub(crate) fn read<'d>(
        text: &'d str,
        document: &'d DeTable<'d>,
        ladder: Option<&'d Ladder<'d>>,
    ) -> Result<Self, Problem> {
        let mut rules = sections::read(text, document, ladder)?;
        rules.check_subject()?;
        rules.order_starts()?;
        rules.plan = Plan::new(&mut rules)?;
        Ok(rules)
    }

    /// The name and the data of `[game]`.
    pub fn game(&self) -> &Label {
        &self.game
    }

    /// The resources, in the order of the file.
    pub fn resources(&self) -> Vec<&Label> {
        in_file_order(self.resources.iter().map(|resource| &resource.label))
    }

    /// The actions, with purchases and without mail, products or ads, in the order of the file.
    pub fn actions(&self) -> Vec<&Label> {
        in_file_order(self.standing_actions().map(|action| &action.label))
    }

    /// The ids of the values that clients are shown.
    pub fn shown_values(&self) -> impl Iterator<Item = &str> {
        self.values.iter().filter(|value| value.is_shown).map(|value| value.id.as_str())
    }

    pub fn timers(&self) -> Vec<&Label> {
        in_file_order(self.timers.iter().map(|timer| &timer.label))
    }

    pub fn loot(&self) -> Vec<&Label> {
        in_file_order(self.loot.iter().map(|loot| &loot.label))
    }

    pub fn events(&self) -> Vec<&Label> {
        in_file_order(self.events.iter().map(|event| &event.label))
    }

    pub fn chains(&self) -> Vec<&Chain> {
        let labels = in_file_order(self.chains.iter().map(|chain| &chain.label));
        let chain = |label: &Label| self.chains.iter().find(|chain| chain.label.id == label.id);
        labels.into_iter().filter_map(chain).collect()
    }

    /// Whether `action` starts the game again.
    pub fn restarts(&self, action: &str) -> bool {
        self.action(action).is_some_and(|action| action.restart.is_some())
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.contains_key(id)
    }

    pub fn is_permanent_resource(&self, id: &str) -> bool {
        self.resource_called(id).is_some_and(|resource| resource.permanent)
    }

    /// Whether it matters when the player last called.
    pub(super) fn watches_calls(&self) -> bool {
        self.offline_cap.is_some() || self.away.is_some()
    }

    pub(super) fn standing_actions(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().filter(|action| matches!(action.origin, Origin::Actions))
    }

    /// An action that a player can ask for.
    pub(super) fn action(&self, id: &str) -> Option<&Action> {
        let index = match *self.ids.get(id)? {
            Thing::Action(index) => index,
            Thing::Resource(index) => self.resources[index].purchase?,
            _ => return None,
        };
        Some(&self.actions[index]).filter(|action| !action.is_sold())
    }

    pub(super) fn id(&self, thing: Thing) -> &str {
        match thing {
            Thing::Resource(index) => &self.resources[index].label.id,
            Thing::Timer(index) => &self.timers[index].label.id,
            Thing::Loot(index) => &self.loot[index].label.id,
            Thing::Action(index) => &self.actions[index].label.id,
            Thing::Event(index) => &self.events[index].label.id,
            Thing::Value(index) => &self.values[index].id,
            Thing::Piece(index) => &self.pieces[index].id,
            Thing::Chain(index) => &self.chains[index].label.id,
            Thing::Board => "board",
        }
    }

    /// The inputs through which formulas see `thing`.
    pub(super) fn inputs(&self, thing: Thing) -> Vec<Cell> {
        match thing {
            Thing::Resource(index) => {
                let Resource { amount, earned, ever, .. } = self.resources[index];
                vec![amount, earned, ever]
            }
            Thing::Timer(index) => vec![self.timers[index].running, self.timers[index].left],
            Thing::Action(index) => vec![self.actions[index].done],
            Thing::Event(index) => {
                let Event { running, left, done, .. } = self.events[index];
                vec![running, left, done]
            }
            Thing::Piece(index) => {
                vec![self.pieces[index].count, self.chains[self.pieces[index].chain].best]
            }
            Thing::Chain(index) => {
                let Chain { pieces, best, .. } = &self.chains[index];
                self.pieces[pieces.clone()].iter().map(|piece| piece.count).chain([*best]).collect()
            }
            Thing::Loot(_) | Thing::Value(_) | Thing::Board => Vec::new(),
        }
    }

    /// The resource that `thing` is, if it is one.
    pub(super) fn resource(&self, thing: Thing) -> Option<&Resource> {
        if let Thing::Resource(index) = thing { Some(&self.resources[index]) } else { None }
    }

    pub(super) fn resource_called(&self, id: &str) -> Option<&Resource> {
        self.resource(*self.ids.get(id)?)
    }

    pub(super) fn is_permanent(&self, thing: Thing) -> bool {
        match thing {
            Thing::Resource(index) => self.resources[index].permanent,
            Thing::Timer(index) => self.timers[index].permanent,
            Thing::Action(index) => self.actions[index].permanent,
            Thing::Loot(_) | Thing::Event(_) | Thing::Value(_) => true,
            Thing::Piece(_) | Thing::Chain(_) | Thing::Board => false,
        }
    }
}

impl Action {
    /// Whether this is a product or an ad.
    pub fn is_sold(&self) -> bool {
        matches!(self.origin, Origin::Products | Origin::Ads)
    }

    pub fn letter(&self) -> Option<&Letter> {
        if let Origin::Mail(letter) = &self.origin { Some(letter) } else { None }
    }

    /// Whether this is the `price` of a resource.
    pub fn is_purchase(&self) -> bool {
        self.tally != self.done
    }

    /// Whether this only turns some resources into others.
    pub fn only_trades(&self) -> bool {
        let Deal { costs, clears, gives, .. } = &self.deal;
        let is_cost = |thing| things(costs).any(|cost| cost == thing);
        let is_gained = |thing| matches!(thing, Thing::Resource(_)) && !is_cost(thing);
        clears.is_empty()
            && self.finishes.is_none()
            && self.restart.is_none()
            && !things(costs).any(Thing::is_piece)
            && things(gives).all(is_gained)
    }

    /// Every formula that doing this works out, apart from those of what it gives.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.deal.formulas().chain(&self.max)
    }
}

impl Deal {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.needs.iter().chain(formulas(&self.costs)).chain(formulas(&self.gives))
    }
}

impl Loot {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.entries.iter().flat_map(|entry| formulas(&entry.gives).chain([&entry.weight]))
    }
}

impl Portion {
    pub fn new(thing: Thing, count: Formula) -> Self {
        Self { thing, count, level: None }
    }
}

impl Thing {
    /// Whether this is a piece, or a chain that a formula chooses one from.
    pub fn is_piece(self) -> bool {
        matches!(self, Self::Piece(_) | Self::Chain(_))
    }

    /// When in a deal this kind of thing is given, if it can be.
    pub fn turn(self) -> Option<u8> {
        match self {
            Self::Resource(_) => Some(0),
            Self::Piece(_) | Self::Chain(_) => Some(1),
            Self::Timer(_) => Some(2),
            Self::Loot(_) => Some(3),
            Self::Action(_) | Self::Event(_) | Self::Value(_) | Self::Board => None,
        }
    }
}

pub(super) fn things(portions: &Portions) -> impl Iterator<Item = Thing> {
    portions.iter().map(|portion| portion.thing)
}

pub(super) fn formulas(portions: &Portions) -> impl Iterator<Item = &Formula> {
    portions.iter().flat_map(|portion| portion.level.iter().chain([&portion.count]))
}

fn in_file_order<'a>(labels: impl Iterator<Item = &'a Label>) -> Vec<&'a Label> {
    let mut labels: Vec<_> = labels.collect();
    labels.sort_by_key(|label| label.span.start);
    labels
}
