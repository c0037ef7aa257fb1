//! The `data` of a game item, and the outcomes in its receipts.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use wellspring_core::wells::{
    Board, Game, LevelState, Played, Records, Refusal, Save, Snapshot, Tile, Well,
};

use super::{amount, decode, encode, id, timestamp};
use crate::{Document, Outcome, StoreError};

#[derive(Serialize, Deserialize)]
struct PackedSave {
    game: Option<PackedGame>,
    best_merges: u32,
    best_wells_made: Vec<(String, u32)>,
}

#[derive(Serialize, Deserialize)]
struct PackedGame {
    balance: u64,
    settled_at_ms: u64,
    offline_cap_seconds: Option<u32>,
    levels: Vec<PackedLevel>,
    obstacles: Vec<(u8, u8)>,
    wells: Vec<PackedWell>,
}

#[derive(Serialize, Deserialize)]
struct PackedLevel {
    id: String,
    per_second: u64,
    unlock_counter: u32,
    made: u32,
}

#[derive(Serialize, Deserialize)]
struct PackedWell {
    x: u8,
    y: u8,
    level_index: usize,
    made_at_ms: u64,
}

#[derive(Serialize, Deserialize)]
enum PackedRefusal {
    NoGame,
    SpaceOccupied(u8, u8),
    WellNotFound(u8, u8),
    SameTile,
    DifferentLevels,
    MaxLevel,
    OffBoard(u8, u8),
    LevelLocked(u32),
    NotEnoughWater(u64, u64),
}

impl Document for Save {
    const KIND: &'static str = "game";

    fn pack(&self) -> Vec<u8> {
        let wells_made = self.past_records.wells_made.iter();
        encode(&PackedSave {
            game: self.game.as_ref().map(|game| pack_game(game.snapshot())),
            best_merges: self.past_records.merges,
            best_wells_made: wells_made.map(|(id, &made)| (id.to_string(), made)).collect(),
        })
    }

    fn unpack(bytes: &[u8]) -> Result<Self, StoreError> {
        let packed: PackedSave = decode(bytes)?;
        let wells_made =
            packed.best_wells_made.into_iter().map(|(level, made)| Ok((id(level)?, made)));
        Ok(Self {
            game: packed.game.map(unpack_game).transpose()?,
            past_records: Records {
                merges: packed.best_merges,
                wells_made: wells_made.collect::<Result<_, StoreError>>()?,
            },
        })
    }
}

fn pack_game(game: &Snapshot) -> PackedGame {
    let level = |level: &LevelState| PackedLevel {
        id: level.id.to_string(),
        per_second: level.per_second.get(),
        unlock_counter: level.unlock_counter,
        made: level.made,
    };
    let well = |(tile, well): (&Tile, &Well)| PackedWell {
        x: tile.x,
        y: tile.y,
        level_index: well.level_index,
        made_at_ms: well.made_at.ms(),
    };
    PackedGame {
        balance: game.balance.get(),
        settled_at_ms: game.settled_at.ms(),
        offline_cap_seconds: game.offline_cap_seconds,
        levels: game.levels.iter().map(level).collect(),
        obstacles: game.obstacles.iter().map(|tile| (tile.x, tile.y)).collect(),
        wells: game.wells.iter().map(well).collect(),
    }
}

fn unpack_game(packed: PackedGame) -> Result<Game, StoreError> {
    let level = |level: PackedLevel| {
        Ok(LevelState {
            id: id(level.id)?,
            per_second: amount(level.per_second)?,
            unlock_counter: level.unlock_counter,
            made: level.made,
        })
    };
    let mut game = Snapshot {
        balance: amount(packed.balance)?,
        settled_at: timestamp(packed.settled_at_ms)?,
        offline_cap_seconds: packed.offline_cap_seconds,
        levels: packed.levels.into_iter().map(level).collect::<Result<_, StoreError>>()?,
        obstacles: BTreeSet::new(),
        wells: BTreeMap::new(),
    };
    for (x, y) in packed.obstacles {
        game.add_obstacle(Tile { x, y }).map_err(StoreError::unreadable)?;
    }
    for PackedWell { x, y, level_index, made_at_ms } in packed.wells {
        let well = Well { level_index, made_at: timestamp(made_at_ms)? };
        game.add_well(Tile { x, y }, well).map_err(StoreError::unreadable)?;
    }
    Game::restore(game).map_err(StoreError::unreadable)
}

impl Outcome for Played {
    fn pack(&self) -> Vec<u8> {
        encode(&(self.applied, self.refusal.map(pack_refusal)))
    }

    fn unpack(bytes: &[u8]) -> Result<Self, StoreError> {
        let (applied, refusal): (usize, Option<PackedRefusal>) = decode(bytes)?;
        Ok(Self { applied, refusal: refusal.as_ref().map(unpack_refusal).transpose()? })
    }
}

fn pack_refusal(refusal: Refusal) -> PackedRefusal {
    match refusal {
        Refusal::NoGame => PackedRefusal::NoGame,
        Refusal::SpaceOccupied(tile) => PackedRefusal::SpaceOccupied(tile.x, tile.y),
        Refusal::WellNotFound(tile) => PackedRefusal::WellNotFound(tile.x, tile.y),
        Refusal::SameTile => PackedRefusal::SameTile,
        Refusal::DifferentLevels => PackedRefusal::DifferentLevels,
        Refusal::MaxLevel => PackedRefusal::MaxLevel,
        Refusal::OffBoard(board) => PackedRefusal::OffBoard(board.width, board.height),
        Refusal::LevelLocked { missing } => PackedRefusal::LevelLocked(missing),
        Refusal::NotEnoughWater { price, balance } => {
            PackedRefusal::NotEnoughWater(price.get(), balance.get())
        }
    }
}

fn unpack_refusal(packed: &PackedRefusal) -> Result<Refusal, StoreError> {
    Ok(match *packed {
        PackedRefusal::NoGame => Refusal::NoGame,
        PackedRefusal::SpaceOccupied(x, y) => Refusal::SpaceOccupied(Tile { x, y }),
        PackedRefusal::WellNotFound(x, y) => Refusal::WellNotFound(Tile { x, y }),
        PackedRefusal::SameTile => Refusal::SameTile,
        PackedRefusal::DifferentLevels => Refusal::DifferentLevels,
        PackedRefusal::MaxLevel => Refusal::MaxLevel,
        PackedRefusal::OffBoard(width, height) => Refusal::OffBoard(Board { width, height }),
        PackedRefusal::LevelLocked(missing) => Refusal::LevelLocked { missing },
        PackedRefusal::NotEnoughWater(price, balance) => {
            Refusal::NotEnoughWater { price: amount(price)?, balance: amount(balance)? }
        }
    })
}
