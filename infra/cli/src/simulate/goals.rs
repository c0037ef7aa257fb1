//! All that a game has to reach: each action to do, and each piece to have.

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;
use wellspring_core::GameRules;
use wellspring_core::engine::{Chain, Label, piece_id};
use wellspring_core::wells::WATER;

/// The id of the chain that `[[levels]]` stand for.
const WELL: &str = "well";

/// In the order of the file. Other modules know a goal by its index here.
pub struct Goals {
    pub all: Vec<Goal>,
    /// Each chain's name, and its pieces from the lowest up.
    pub chains: Vec<(String, Range<usize>)>,
    /// The pieces that the file's `[[levels]]` stand for.
    pub wells: Option<Range<usize>>,
    /// The id and the name of each resource.
    pub resources: Vec<(String, String)>,
    pub timers: Vec<String>,
    indices: HashMap<String, usize>,
}

#[derive(Clone, Serialize)]
pub struct Goal {
    pub id: String,
    pub name: String,
    pub kind: Kind,
    /// For a piece, from 1.
    #[serde(skip)]
    pub level: usize,
    #[serde(skip)]
    pub is_well: bool,
    /// Whether any number of it can be done for the work of one, at one price.
    #[serde(skip)]
    pub multiplies: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Purchase,
    Action,
    Restart,
    Piece,
}

impl Goals {
    /// An action that is `avoided` is no goal, and so no player does it.
    pub fn of(game: &GameRules, avoided: &[String]) -> Self {
        let rules = game.engine();
        let (resources, stepping) = (rules.resources(), rules.stepping_actions());
        let action = |label: &Label| {
            let kind = if rules.restarts(&label.id) {
                Kind::Restart
            } else if resources.iter().any(|resource| resource.id == label.id) {
                Kind::Purchase
            } else {
                Kind::Action
            };
            let multiplies = stepping.iter().all(|id| *id != label.id);
            Goal {
                id: label.id.clone(),
                name: name(label),
                kind,
                level: 0,
                is_well: false,
                multiplies,
            }
        };
        let mut all: Vec<_> = rules.actions().into_iter().map(action).collect();
        all.retain(|goal| !avoided.contains(&goal.id));
        let (mut chains, mut wells) = (Vec::new(), None);
        for chain in rules.chains() {
            let pieces = all.len()..all.len() + chain.levels();
            let is_well = game.wells().is_some() && chain.label.id == WELL;
            wells = wells.or(is_well.then(|| pieces.clone()));
            chains.push((name(&chain.label), pieces));
            all.extend((1..=chain.levels()).map(|level| piece(chain, level, is_well)));
        }
        let indices = all.iter().map(|goal| goal.id.clone()).zip(0..).collect();
        let resource = |label: &&Label| match label.name {
            None if wells.is_some() && label.id == WATER => (label.id.clone(), "Water".to_owned()),
            _ => (label.id.clone(), name(label)),
        };
        let resources = resources.iter().map(resource).collect();
        let timers = rules.timers().into_iter().map(|label| label.id.clone()).collect();
        Self { all, chains, wells, resources, timers, indices }
    }

    pub fn index(&self, id: &str) -> Option<usize> {
        self.indices.get(id).copied()
    }

    /// The index of `id`, if it is a piece's.
    pub fn piece(&self, id: &str) -> Option<usize> {
        self.index(id).filter(|&index| self.all[index].kind == Kind::Piece)
    }

    /// What merging two of `piece` makes.
    pub fn above(&self, piece: usize) -> Option<usize> {
        Some(piece + 1).filter(|&next| self.all.get(next).is_some_and(|goal| goal.level > 1))
    }
}

fn name(label: &Label) -> String {
    label.name.as_ref().unwrap_or(&label.id).clone()
}

fn piece(chain: &Chain, level: usize, is_well: bool) -> Goal {
    let own_name = chain.names.get(level - 1).cloned();
    Goal {
        id: piece_id(&chain.label.id, level),
        name: own_name.unwrap_or_else(|| format!("{} {level}", name(&chain.label))),
        kind: Kind::Piece,
        level,
        is_well,
        multiplies: false,
    }
}
