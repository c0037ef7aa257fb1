//! A game as the sample sees it, and as format 1 stores it.

use std::collections::{BTreeMap, BTreeSet};

use super::Tile;
use crate::{Amount, Id, Timestamp};

/// The contents of a game, unchecked. [`Game::restore`](super::Game::restore) checks them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub balance: Amount,
    /// The balance includes everything produced up to this time.
    pub settled_at: Timestamp,
    pub obstacles: BTreeSet<Tile>,
    pub wells: BTreeMap<Tile, Well>,
    pub levels: Vec<LevelState>,
    /// The cap in force at `settled_at`, which governs the time until the next payment.
    pub offline_cap_seconds: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Well {
    /// A position in the rules' levels: 0 is the level that players call 1.
    pub level_index: usize,
    pub made_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelState {
    pub id: Id,
    /// The rate in force at `settled_at`, which governs the time until the next payment.
    pub per_second: Amount,
    pub unlock_counter: u32,
    /// How many wells of this level have been made in this game.
    pub made: u32,
}

/// What the wells yielded between two payments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accrual {
    /// When the wells were paid before.
    pub since: Timestamp,
    /// Water added to the balance.
    pub earned: Amount,
    /// Water lost to the offline cap, or to a full balance.
    pub forfeited: Amount,
}

/// Why some data is not a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidGame {
    #[error("the tile at {0} holds two things")]
    SharedTile(Tile),
    #[error("the well at {0} has an unknown level")]
    UnknownLevel(Tile),
    #[error("the well at {0} was made after the game's timestamp")]
    MadeInTheFuture(Tile),
}

impl Snapshot {
    /// Adds an obstacle, refusing to cover anything.
    pub fn add_obstacle(&mut self, tile: Tile) -> Result<(), InvalidGame> {
        if self.is_occupied(tile) {
            return Err(InvalidGame::SharedTile(tile));
        }
        self.obstacles.insert(tile);
        Ok(())
    }

    /// Adds a well, refusing to cover anything.
    pub fn add_well(&mut self, tile: Tile, well: Well) -> Result<(), InvalidGame> {
        if self.is_occupied(tile) {
            return Err(InvalidGame::SharedTile(tile));
        }
        self.wells.insert(tile, well);
        Ok(())
    }

    pub(crate) fn is_occupied(&self, tile: Tile) -> bool {
        self.wells.contains_key(&tile) || self.obstacles.contains(&tile)
    }

    pub(super) fn occupied_tiles(&self) -> impl Iterator<Item = Tile> {
        self.obstacles.iter().chain(self.wells.keys()).copied()
    }

    pub(super) fn check(&self) -> Result<(), InvalidGame> {
        for (&tile, well) in &self.wells {
            if self.obstacles.contains(&tile) {
                return Err(InvalidGame::SharedTile(tile));
            }
            if well.level_index >= self.levels.len() {
                return Err(InvalidGame::UnknownLevel(tile));
            }
            if well.made_at > self.settled_at {
                return Err(InvalidGame::MadeInTheFuture(tile));
            }
        }
        Ok(())
    }
}
