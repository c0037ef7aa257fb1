//! Keeping track of the board between two looks.

use std::collections::{BTreeMap, BTreeSet};

use wellspring_core::engine::Tile;
use wellspring_core::engine::view::Board;

use crate::simulate::goals::Goals;

/// The board as the player keeps track of it from one move to the next, so that a large one need
/// not be looked over for each. Where this is wrong, the engine refuses the move.
pub struct Layout {
    pub free: BTreeSet<Tile>,
    /// These two are by the index of the piece.
    pub loose: BTreeMap<usize, Vec<Tile>>,
    stuck: BTreeMap<usize, Vec<Tile>>,
    /// How many of each are kept back for orders.
    pub wanted: BTreeMap<usize, usize>,
}

impl Layout {
    pub fn of(board: &Board, goals: &Goals) -> Self {
        let mut free: BTreeSet<_> = board.size.tiles().take(board.open).collect();
        let (mut loose, mut stuck) = (BTreeMap::new(), BTreeMap::new());
        for piece in board.pieces.iter().filter(|piece| free.remove(&piece.tile)) {
            let kinds: &mut BTreeMap<_, Vec<_>> =
                if piece.is_stuck { &mut stuck } else { &mut loose };
            if let Some(index) = goals.piece(&piece.id) {
                kinds.entry(index).or_default().push(piece.tile);
            }
        }
        free.retain(|tile| !board.obstacles.contains(tile));
        Self { free, loose, stuck, wanted: BTreeMap::new() }
    }

    /// For each piece that has a pair to spare, from the lowest up: the piece, and the pair's tiles.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, Tile, Tile)> {
        self.loose.iter().filter_map(|(&piece, tiles)| {
            // A full board has no room for keeping things back.
            let wanted = self.wanted.get(&piece).filter(|_| !self.free.is_empty());
            let mut spare = tiles.get(wanted.copied().unwrap_or(0)..)?.iter().rev();
            let stuck = self.stuck.get(&piece).and_then(|tiles| tiles.last());
            Some((piece, *spare.next()?, *stuck.or_else(|| spare.next())?))
        })
    }

    pub fn put(&mut self, piece: usize, tile: Tile) {
        self.free.remove(&tile);
        self.loose.entry(piece).or_default().push(tile);
    }

    pub fn lift(&mut self, piece: usize, tile: Tile) {
        self.free.insert(tile);
        for kinds in [&mut self.loose, &mut self.stuck] {
            kinds.get_mut(&piece).and_then(|tiles| tiles.pop_if(|last| *last == tile));
        }
    }
}
