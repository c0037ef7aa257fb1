//! The shape of a hill: rows that alternate between wide and narrow, offset by half a tile.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HillTile {
    /// The only ground that can hold an item.
    Normal(Option<Pickup>),
    Hole,
    /// Swallows the next tap.
    Locked,
    /// Slides the character one row down, with no tap.
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pickup {
    Coin,
    Sword,
    Heart,
    Strike,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tap {
    Left,
    Right,
}

/// At least two rows, each of the right width, and a start that is on the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hill {
    pub(super) width: u8,
    pub(super) start: u8,
    pub(super) rows: Vec<Vec<HillTile>>,
}

impl Hill {
    /// Deals `tiles` into rows. `None` if they do not make a hill.
    pub fn from_tiles(width: u8, start: u8, mut tiles: &[HillTile]) -> Option<Self> {
        if width < 2 || start >= width {
            return None;
        }
        let mut rows = Vec::new();
        while !tiles.is_empty() {
            rows.push(tiles.split_off(..row_width(width, rows.len()))?.to_vec());
        }
        (rows.len() >= 2).then_some(Self { width, start, rows })
    }

    /// The number of tiles in a wide row.
    pub fn width(&self) -> u8 {
        self.width
    }

    /// The character's tile in row 0.
    pub fn start(&self) -> u8 {
        self.start
    }

    pub fn rows(&self) -> &[Vec<HillTile>] {
        &self.rows
    }
}

impl HillTile {
    pub(super) fn slide(self) -> Option<Tap> {
        match self {
            Self::Left => Some(Tap::Left),
            Self::Right => Some(Tap::Right),
            Self::Normal(_) | Self::Hole | Self::Locked => None,
        }
    }
}

pub(super) fn is_wide(row: usize) -> bool {
    row.is_multiple_of(2)
}

pub(super) fn row_width(width: u8, row: usize) -> usize {
    usize::from(width) - usize::from(!is_wide(row))
}

/// The tile of the next row that `tap` leads to, or `None` over the edge.
pub(super) fn below(width: u8, row: usize, index: usize, tap: Tap) -> Option<usize> {
    let next = (index + usize::from(tap == Tap::Right)).checked_sub(is_wide(row).into())?;
    (next < row_width(width, row + 1)).then_some(next)
}
