//! The idle game: wells on a board that produce Water and merge into better wells.

mod board;
mod command;
mod game;
mod production;
mod rules;
mod save;

pub use board::{Board, Coord, Tile, Well};
pub use command::{Command, Refusal};
pub use game::{Game, InvalidGame, LevelState, Snapshot, Stranded};
pub use production::Accrual;
pub use rules::{Level, Rules};
pub use save::{Played, Records, Save};
