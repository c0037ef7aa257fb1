//! The board and the chains of a rules file, as they are once read.

use std::ops::Range;

use super::{Deal, LADDER, Label, Portions, Rules, Thing, things};
use crate::Id;
use crate::engine::Key;
use crate::engine::formula::{Cell, Formula};
use crate::grid::Board;

/// With no `[board]`, this has no tile.
#[derive(Debug, Default)]
pub(in crate::engine) struct Layout {
    pub size: Board,
    /// How many tiles are blocked at random.
    pub obstacles: usize,
    pub open: Option<Formula>,
    pub start: Vec<StartingPiece>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct StartingPiece {
    pub position: usize,
    pub piece: usize,
    pub is_stuck: bool,
}

/// Pieces that merge into each other.
#[derive(Debug)]
#[non_exhaustive]
pub struct Chain {
    pub label: Label,
    /// One for each level, or none.
    pub names: Vec<String>,
    pub(in crate::engine) key: Key,
    /// Lowest first.
    pub(in crate::engine) pieces: Range<usize>,
    pub(in crate::engine) best: Cell,
    pub(in crate::engine) charges: Option<Formula>,
    pub(in crate::engine) recharge: Option<Formula>,
    /// For a ladder, the most merges of any board that has been cleared since the game was opened.
    pub(in crate::engine) most_merged: Cell,
}

/// What the rules and the API call one level of a chain. Levels count from 1.
pub fn piece_id(chain: &str, level: usize) -> String {
    format!("{chain}_{level}")
}

/// One level of a chain.
#[derive(Debug)]
pub(in crate::engine) struct Piece {
    pub id: String,
    pub chain: usize,
    /// From 1.
    pub level: usize,
    /// How many are on the board, stuck ones aside.
    pub count: Cell,
    pub queued: Cell,
    pub bought: Cell,
    /// By [`Verb`], as indices into the rules' `piece_deals`.
    pub deals: [Option<usize>; Verb::ALL.len()],
    /// What one makes of each resource in a second.
    pub rates: Vec<(usize, Formula)>,
    pub rung: Option<Rung>,
}

/// What a player can do that is a deal on a piece. For a merge, the piece is the one that is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) enum Verb {
    Buy,
    Merge,
    Sell,
    Tap,
}

/// What a level of a [`Ladder`](super::Ladder) has beyond any other. Merging into it counts as
/// buying it.
#[derive(Debug)]
pub(in crate::engine) struct Rung {
    pub label: Id,
    /// It rises with each merge into the level below.
    pub unlock_counter: Cell,
    pub counter_start: u64,
    /// The most of any board that has been cleared since the game was opened.
    pub most_bought: Cell,
}

/// What a formula can read of the piece that a deal is on.
#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Subject {
    pub level: Cell,
    pub bought: Cell,
    pub taps: Cell,
}

impl Verb {
    pub const ALL: [Self; 4] = [Self::Buy, Self::Merge, Self::Sell, Self::Tap];

    pub fn key(self) -> &'static str {
        ["buy", "merge", "sell", "tap"][self as usize]
    }
}

impl Chain {
    pub fn levels(&self) -> usize {
        self.pieces.len()
    }
}

impl Subject {
    pub fn cells(self) -> [Cell; 3] {
        [self.level, self.bought, self.taps]
    }
}

impl Rules {
    /// The size of the board, if there is one.
    pub fn board(&self) -> Option<Board> {
        Some(self.layout.size).filter(|size| size.area() > 0)
    }

    pub(in crate::engine) fn piece(&self, id: &str) -> Option<usize> {
        if let Thing::Piece(index) = *self.ids.get(id)? { Some(index) } else { None }
    }

    /// The piece that two of `piece` merge into, unless it is the top one.
    pub(in crate::engine) fn next_piece(&self, piece: usize) -> Option<usize> {
        Some(piece + 1).filter(|next| self.chains[self.pieces[piece].chain].pieces.contains(next))
    }

    pub(in crate::engine) fn deal(&self, verb: Verb, piece: usize) -> Option<&Deal> {
        Some(&self.piece_deals[self.pieces[piece].deals[verb as usize]?])
    }

    pub(in crate::engine) fn has_ladder(&self) -> bool {
        self.resources.get(LADDER).is_some_and(|resource| resource.is_whole)
    }

    /// The rate at which `piece` makes whole drops, if it does.
    pub(in crate::engine) fn drop_rate(&self, piece: usize) -> Option<&Formula> {
        let found = self.pieces[piece].rates.iter().find(|(resource, _)| *resource == LADDER);
        found.filter(|_| self.has_ladder()).map(|(_, rate)| rate)
    }

    /// Each piece that makes whole drops, with its rate.
    pub(in crate::engine) fn drop_rates(&self) -> impl Iterator<Item = (usize, &Formula)> {
        let pieces = if self.has_ladder() { self.pieces.len() } else { 0 };
        (0..pieces).filter_map(|piece| Some((piece, self.drop_rate(piece)?)))
    }

    /// Whether giving `thing` can put a piece on the board.
    pub(in crate::engine) fn needs_a_tile(&self, thing: Thing) -> bool {
        match thing {
            Thing::Loot(index) => self.loot[index].gives_pieces,
            _ => thing.is_piece(),
        }
    }

    pub(in crate::engine) fn any_needs_a_tile(&self, portions: &Portions) -> bool {
        things(portions).any(|thing| self.needs_a_tile(thing))
    }
}
