//! The record of one player's game. Times are milliseconds from its start, and `None` is never.

use std::collections::BTreeMap;

use serde::Serialize;
use wellspring_core::engine::view::View;
use wellspring_core::engine::{Amounts, Number};

use super::Habit;
use crate::simulate::goals::Goals;

pub struct Story {
    pub habit: Habit,
    /// For each goal.
    pub firsts: Vec<First>,
    pub moves: usize,
    pub restarts: usize,
    pub orders: usize,
    pub longest_wait: Wait,
    pub board_full_at_ms: Option<u64>,
    /// The tiles that could ever hold a piece.
    pub tiles: usize,
    /// When and why the moves ran out for good.
    pub halt: Option<(u64, Halt)>,
    /// By the id of each resource.
    pub samples: BTreeMap<String, Vec<Sample>>,
    /// The most of each resource that there was at any look.
    pub most: Amounts,
    last_look_at: u64,
    last_move_at: u64,
    next_sample_at: u64,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_field_names, reason = "the unit is part of each name in the JSON")]
pub struct First {
    /// When it was first unlocked.
    pub offered_at_ms: Option<u64>,
    /// When the action was first done, or the piece first had.
    pub reached_at_ms: Option<u64>,
    /// When the action was last on offer.
    #[serde(skip)]
    pub last_offered_at_ms: Option<u64>,
    /// When the piece was first for sale, or came by any way but merging.
    #[serde(skip)]
    pub unmerged_at_ms: Option<u64>,
}

/// From a move to the last look after it that found nothing to do.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Wait {
    pub from_ms: u64,
    pub lasted_ms: u64,
}

#[derive(Clone, Copy)]
pub enum Halt {
    /// Whatever is on offer costs something that there is no way to get.
    NoMeans,
    /// The board is full, and no two pieces on it can merge.
    NoPair,
    /// The board is full, and the level that its pairs would make is locked.
    MergeLocked,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub at_ms: u64,
    pub amount: Number,
    pub rate: Number,
}

impl Story {
    pub fn new(habit: Habit, goals: &Goals) -> Self {
        Self {
            habit,
            firsts: vec![First::default(); goals.all.len()],
            moves: 0,
            restarts: 0,
            orders: 0,
            longest_wait: Wait::default(),
            board_full_at_ms: None,
            tiles: 0,
            halt: None,
            samples: goals.resources.iter().map(|(id, _)| (id.clone(), Vec::new())).collect(),
            most: goals.resources.iter().map(|(id, _)| (id.clone(), Number::ZERO)).collect(),
            last_look_at: 0,
            last_move_at: 0,
            next_sample_at: 0,
        }
    }

    /// Whether the action was on offer once, and not at all in the second half of the game.
    pub fn was_withdrawn(&self, goal: usize) -> bool {
        self.firsts[goal].last_offered_at_ms.is_some_and(|at| at < self.last_look_at / 2)
    }

    pub(super) fn observe(&mut self, view: &View, goals: &Goals, now: u64) {
        for goal in view.actions.keys().filter_map(|id| goals.index(id)) {
            self.offer(goal, now);
            self.firsts[goal].last_offered_at_ms = Some(now);
        }
        self.last_look_at = now;
        if let Some(board) = &view.board {
            self.tiles = board.size.tiles().count() - board.obstacles.len();
            for (id, offers) in &board.offers {
                let Some(piece) = goals.piece(id) else { continue };
                if offers.buy.is_some() {
                    self.offer(piece, now);
                    self.came_unmerged(piece, now);
                }
                // The player notes what they make, so whatever else turns up was given.
                let is_news = self.firsts[piece].reached_at_ms.is_none();
                if is_news && board.pieces.iter().any(|on| on.id == *id && !on.is_stuck) {
                    self.reach(piece, now);
                    self.came_unmerged(piece, now);
                }
            }
        }
        self.note_holdings(view);
        if now >= self.next_sample_at {
            self.sample(view, now);
        }
    }

    pub(super) fn offer(&mut self, goal: usize, now: u64) {
        self.firsts[goal].offered_at_ms.get_or_insert(now);
    }

    pub(super) fn reach(&mut self, goal: usize, now: u64) {
        self.firsts[goal].reached_at_ms.get_or_insert(now);
    }

    pub(super) fn came_unmerged(&mut self, piece: usize, now: u64) {
        self.firsts[piece].unmerged_at_ms.get_or_insert(now);
    }

    pub(super) fn were_given(&mut self, gifts: &Amounts, goals: &Goals, now: u64) {
        for piece in gifts.keys().filter_map(|id| goals.piece(id)) {
            self.came_unmerged(piece, now);
        }
    }

    pub(super) fn board_was_full(&mut self, now: u64) {
        self.board_full_at_ms.get_or_insert(now);
    }

    pub(super) fn moved(&mut self, now: u64) {
        (self.moves, self.last_move_at, self.halt) = (self.moves + 1, now, None);
    }

    pub(super) fn found_nothing_to_do(&mut self, now: u64) {
        let lasted_ms = now - self.last_move_at;
        if lasted_ms > self.longest_wait.lasted_ms {
            self.longest_wait = Wait { from_ms: self.last_move_at, lasted_ms };
        }
    }

    /// Charts have time on a log scale, so the samples are evenly spaced on that.
    pub(super) fn sample(&mut self, view: &View, at_ms: u64) {
        self.next_sample_at = at_ms + at_ms / 50;
        self.note_holdings(view);
        for (id, samples) in &mut self.samples {
            let (amount, rate) =
                view.resources.get(id).map(|of| (of.amount, of.rate)).unwrap_or_default();
            samples.push(Sample { at_ms, amount, rate });
        }
    }

    fn note_holdings(&mut self, view: &View) {
        for (id, resource) in &view.resources {
            if let Some(most) = self.most.get_mut(id) {
                *most = resource.amount.max(*most);
            }
        }
    }
}
