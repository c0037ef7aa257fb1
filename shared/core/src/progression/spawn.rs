//! Rolling a hill from a theme's spawn tables.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::hill::{below, is_wide, row_width};
use super::{Hill, HillTile, Pickup, Tap};
use crate::Id;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub rows: usize,
    pub width: u8,
    pub holes_per_row_max: usize,
    pub cycle: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Theme {
    pub id: Id,
    pub from_stage: u32,
    pub ground: Vec<Spawn<HillTile>>,
    pub items: Vec<Spawn<Pickup>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Spawn<T> {
    pub kind: T,
    pub frequency: f64,
    /// The values of `row % cycle` at which this entry is rolled.
    pub phases: RangeInclusive<usize>,
}

/// A hill with at least one way to its last row.
pub(super) fn roll_hill(shape: Shape, theme: &Theme, rng: &mut Rng) -> Hill {
    let start = rng.u8((shape.width - 1) / 2..=shape.width / 2);
    let mut rows = vec![vec![HillTile::Normal(None); shape.width.into()]];
    let mut reachable: BTreeSet<usize> =
        exits(shape, 0, start.into(), HillTile::Normal(None)).collect();

    for row in 1..shape.rows {
        let mut tiles = roll_row(shape, theme, row, rng);
        let onward = |tiles: &[HillTile]| -> BTreeSet<usize> {
            reachable.iter().flat_map(|&index| exits(shape, row, index, tiles[index])).collect()
        };
        // Plain ground always has an exit, so one mended tile is enough.
        if onward(&tiles).is_empty()
            && let Some(&index) = rng.choice(&reachable)
        {
            tiles[index] = HillTile::Normal(None);
        }
        reachable = onward(&tiles);
        rows.push(tiles);
    }
    Hill { width: shape.width, start, rows }
}

fn roll_row(shape: Shape, theme: &Theme, row: usize, rng: &mut Rng) -> Vec<HillTile> {
    let phase = row % shape.cycle;
    let mut holes_left = if is_wide(row) { shape.holes_per_row_max } else { 0 };
    let roll_tile = |_| {
        let allowed =
            theme.ground.iter().filter(|entry| entry.kind != HillTile::Hole || holes_left > 0);
        let tile = first_hit(allowed, phase, rng)
            .unwrap_or_else(|| HillTile::Normal(first_hit(theme.items.iter(), phase, rng)));
        holes_left -= usize::from(tile == HillTile::Hole);
        tile
    };
    (0..row_width(shape.width, row)).map(roll_tile).collect()
}

fn first_hit<'a, T: Copy + 'a>(
    table: impl Iterator<Item = &'a Spawn<T>>,
    phase: usize,
    rng: &mut Rng,
) -> Option<T> {
    let mut in_range = table.filter(|entry| entry.phases.contains(&phase));
    in_range.find(|entry| rng.f64() < entry.frequency).map(|entry| entry.kind)
}

/// The tiles of the next row that can be reached from this one.
fn exits(shape: Shape, row: usize, index: usize, tile: HillTile) -> impl Iterator<Item = usize> {
    [Tap::Left, Tap::Right]
        .into_iter()
        .filter(move |&tap| tile != HillTile::Hole && tile.slide().is_none_or(|slide| slide == tap))
        .filter_map(move |tap| below(shape.width, row, index, tap))
}
