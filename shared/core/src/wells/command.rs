//! What a player can ask for, and why the rules may say no.

use super::{Board, Coord, Tile};
use crate::Amount;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Place { coord: Coord },
    Move { drag: Coord, drop: Coord },
    Merge { drag: Coord, drop: Coord },
}

/// Why a command was refused. The text is fit to show a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("There is no game yet. Get the updated state to start one.")]
    NoGame,
    #[error("The tile at {0} already holds a well or an obstacle.")]
    SpaceOccupied(Tile),
    #[error("There is no well at {0}.")]
    WellNotFound(Tile),
    #[error("A well must be dropped on a different tile.")]
    SameTile,
    #[error("Only wells of the same level can be merged.")]
    DifferentLevels,
    #[error("These wells are already at the top level.")]
    MaxLevel,
    #[error("That is off the {0} board, whose tiles count from 0.")]
    OffBoard(Board),
    #[error("The next level is locked. Make {missing} more of this level to open it.")]
    LevelLocked { missing: u32 },
    #[error("That costs {price} Water, and there is only {balance}.")]
    NotEnoughWater { price: Amount, balance: Amount },
}
