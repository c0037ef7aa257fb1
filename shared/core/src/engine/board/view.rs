//! What a client may see of the board.

use std::collections::BTreeMap;

use super::Placed;
use crate::Timestamp;
use crate::engine::rules::{LADDER, Thing, Verb, piece_id};
use crate::engine::state::State;
use crate::engine::view::Price;
use crate::engine::{Amounts, Number, Refusal};
use crate::grid::{self, Tile};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Board {
    pub size: grid::Board,
    /// How many tiles, in reading order, can take a piece.
    pub open: usize,
    pub obstacles: Vec<Tile>,
    /// In reading order.
    pub pieces: Vec<Piece>,
    pub queue: Amounts,
    /// For each piece that is on the board or can be bought.
    pub offers: BTreeMap<String, Offers>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    pub tile: Tile,
    pub id: String,
    pub is_stuck: bool,
    /// The taps that it has left, if they are limited.
    pub charges: Option<Number>,
    /// Set while it is out of charges.
    pub full_at: Option<Timestamp>,
    /// These two can depend on its `taps`, and so are its own.
    pub tap: Option<Price>,
    pub sell: Option<Price>,
}

/// A deal that is locked or failing is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offers {
    pub buy: Option<Price>,
    /// For merging two of these.
    pub merge: Option<Price>,
    /// What one makes.
    pub per_second: Amounts,
}

impl State<'_> {
    pub fn board_view(&mut self) -> Option<Board> {
        let size = self.rules.board()?;
        let placed: Vec<_> = self.placed_pieces().collect();
        Some(Board {
            size,
            open: self.open_tiles().end,
            obstacles: self.obstacles().collect(),
            pieces: placed
                .into_iter()
                .map(|(tile, placed)| self.piece_view(tile, placed))
                .collect(),
            queue: self.queue(),
            offers: (0..self.rules.pieces.len()).filter_map(|piece| self.offers(piece)).collect(),
        })
    }

    /// What buying `piece` would come to, if that is locked.
    pub fn locked_price(&mut self, piece: usize) -> Option<Price> {
        let deal = self.rules.deal(Verb::Buy, piece)?;
        self.strictly(|state| match state.offer_on(Verb::Buy, piece, 0) {
            Err(Refusal::Locked) => Some(state.rules.price(&state.amounts(deal).ok()?)),
            _ => None,
        })
    }

    /// The tiles that are closed and empty, or hold a piece that is stuck or not the ladder's.
    pub fn tiles_apart_from_ladder(&mut self) -> Vec<Tile> {
        let (rules, open) = (self.rules, self.open_tiles());
        let is_apart =
            |placed: Placed| placed.is_stuck || rules.pieces[placed.piece].chain != LADDER;
        let tiles = rules.layout.size.tiles().enumerate();
        let apart = tiles.filter(|(at, _)| self.piece_at(*at).map_or(!open.contains(at), is_apart));
        apart.map(|(_, tile)| tile).collect()
    }

    fn piece_view(
        &mut self,
        tile: Tile,
        Placed { piece, is_stuck, taps, full_at, .. }: Placed,
    ) -> Piece {
        let id = self.rules.pieces[piece].id.clone();
        if is_stuck {
            return Piece { tile, id, is_stuck, charges: None, full_at, tap: None, sell: None };
        }
        let [tap, sale] = [Verb::Tap, Verb::Sell].map(|verb| self.price_of(verb, piece, taps));
        let charges = self.rules.chains[self.rules.pieces[piece].chain].charges.as_ref();
        let charges = charges.filter(|_| tap.is_some());
        let charges =
            charges.map(|charges| self.strictly(|state| state.charges(charges))).transpose();
        let (tap, charges) = charges.map_or((None, None), |charges| (tap, charges));
        // If the rules have lowered its charges since, it still has the tap that uses it up.
        let left = |full: Number| match full_at {
            Some(_) => Number::ZERO,
            None => full.less(taps.into()).max(Number::ONE),
        };
        Piece { tile, id, is_stuck, charges: charges.map(left), full_at, tap, sell: sale }
    }

    fn offers(&mut self, index: usize) -> Option<(String, Offers)> {
        let (rules, piece) = (self.rules, &self.rules.pieces[index]);
        let mut offers = Offers { buy: self.price_of(Verb::Buy, index, 0), ..Offers::default() };
        if offers.buy.is_none() && self.sheet.get(piece.count).is_zero() {
            return None;
        }
        offers.merge = rules.next_piece(index).and_then(|made| self.price_of(Verb::Merge, made, 0));
        let rates =
            piece.rates.iter().map(|(at, rate)| (Thing::Resource(*at), self.amount_or_zero(rate)));
        rules.tally(&mut offers.per_second, rates);
        Some((piece.id.clone(), offers))
    }

    fn price_of(&mut self, verb: Verb, piece: usize, taps: u64) -> Option<Price> {
        let (_, offer) = self.strictly(|state| state.offer_on(verb, piece, taps)).ok()?;
        Some(self.rules.price(&offer))
    }

    /// This includes levels above a chain's top one, which wait for the rules to have them again.
    fn queue(&self) -> Amounts {
        let (rules, mut queue) = (self.rules, Amounts::new());
        let pieces = rules.pieces.iter().enumerate();
        rules.tally(
            &mut queue,
            pieces.map(|(at, piece)| (Thing::Piece(at), self.sheet.get(piece.queued))),
        );
        for (chain, saved) in rules.chains.iter().zip(&self.rest.board.chains) {
            let carried = saved.levels.iter().zip(1..).skip(chain.levels());
            for (level, number) in carried.filter(|(level, _)| level.queued > 0) {
                queue.insert(piece_id(&chain.label.id, number), level.queued.into());
            }
        }
        queue
    }
}
