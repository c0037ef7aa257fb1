//! Reading `[board]` and `[chains]`.

use super::declarations::label;
use super::document::{Entry, Table};
use super::names::Reader;
use super::production::Source;
use super::{Chain, Deal, Label, Piece, StartingPiece, Thing, Verb, piece_id};
use crate::engine::{Key, Number, Problem};
use crate::grid::{Board, Coord};

const SIDE_MAX: u8 = 64;
const LEVELS_MAX: u16 = 1000;
/// Of all chains together. Reading one takes a pass over every formula.
const RATES_MAX: usize = 200;

impl<'d> Reader<'d> {
    pub(super) fn declare_chain(
        &mut self,
        entry: &Entry<'d>,
        table: &mut Table<'d>,
    ) -> Result<usize, Problem> {
        let index = self.rules.chains.len();
        self.declare(entry, Thing::Chain(index))?;
        let levels = usize::from(table.require("levels")?.whole(1, LEVELS_MAX)?);
        let mut names = Vec::new();
        if let Some(list) = table.get("names") {
            for name in list.list()? {
                names.push(name.text()?.to_owned());
            }
            if names.len() != levels {
                let count = names.len();
                return Err(list.problem(format!("there are {count} names for {levels} levels")));
            }
        }
        self.check_room_for_ids(levels, entry)?;
        self.add_chain(label(entry, table)?, names, levels)?;
        let rates = table.get("per_second").map(|rates| rates.table()).transpose()?;
        for rate in rates.unwrap_or_default().into_entries() {
            self.chain_rates += 1;
            if self.chain_rates > RATES_MAX {
                return Err(rate.problem(format!("the chains have over {RATES_MAX} rates")));
            }
            let resource = |thing| if let Thing::Resource(at) = thing { Some(at) } else { None };
            let resource = self.find(rate.key, rate.key_span.clone(), "a resource", resource)?;
            self.sources[resource].push(Source::Chain(index, rate));
        }
        Ok(index)
    }

    pub(super) fn add_chain(
        &mut self,
        label: Label,
        names: Vec<String>,
        levels: usize,
    ) -> Result<(), Problem> {
        let (chain, first) = (self.rules.chains.len(), self.rules.pieces.len());
        for level in 1..=levels {
            let id = piece_id(&label.id, level);
            self.name(&id, &label.span, Thing::Piece(self.rules.pieces.len()))?;
            let [count, queued, bought] = self.rules.graph.inputs();
            let (deals, rates, rung) = Default::default();
            let piece = Piece { id, chain, level, count, queued, bought, deals, rates, rung };
            self.rules.pieces.push(piece);
        }
        let [best, most_merged] = self.rules.graph.inputs();
        self.rules.chains.push(Chain {
            key: Key::of(&label.id),
            label,
            names,
            pieces: first..first + levels,
            best,
            charges: None,
            recharge: None,
            most_merged,
        });
        Ok(())
    }

    pub(super) fn read_chain(
        &mut self,
        index: usize,
        table: &mut Table<'d>,
    ) -> Result<(), Problem> {
        for verb in Verb::ALL {
            let deal = match table.get(verb.key()) {
                Some(entry) => {
                    let mut table = entry.table()?;
                    if verb == Verb::Tap {
                        self.read_charges(index, &mut table)?;
                    }
                    let deal = self.deal(&mut table)?;
                    self.finish(&table).map(|()| deal)?
                }
                None if verb == Verb::Merge => Deal::default(),
                None => continue,
            };
            let pieces = self.rules.chains[index].pieces.clone();
            self.add_piece_deal(verb, pieces.skip(usize::from(verb == Verb::Merge)), deal);
        }
        Ok(())
    }

    pub(super) fn add_piece_deal(
        &mut self,
        verb: Verb,
        pieces: impl IntoIterator<Item = usize>,
        deal: Deal,
    ) {
        for piece in pieces {
            self.rules.pieces[piece].deals[verb as usize] = Some(self.rules.piece_deals.len());
        }
        self.rules.piece_deals.push(deal);
    }

    fn read_charges(&mut self, index: usize, tap: &mut Table<'d>) -> Result<(), Problem> {
        let (charges, recharge) = (tap.get("charges"), tap.get("recharge"));
        if let (None, Some(recharge)) = (&charges, &recharge) {
            let cause = "`recharge` is how long it takes to get `charges` back, and there are none";
            return Err(Problem::new(recharge.key_span.clone(), cause).advise("add `charges = 1`"));
        }
        let mut written = [&charges, &recharge].into_iter().flatten();
        if let Some(entry) = written.find(|entry| entry.literal() == Ok(Number::ZERO)) {
            return Err(entry.problem("this must be more than 0").advise(
                "leave out `charges` for no limit, and `recharge` for a piece that is used up",
            ));
        }
        self.rules.chains[index].charges = self.optional_amount(tap, "charges")?;
        self.rules.chains[index].recharge = self.optional_amount(tap, "recharge")?;
        Ok(())
    }

    pub(super) fn read_board(&mut self, section: Option<Entry<'d>>) -> Result<(), Problem> {
        let Some(section) = section else {
            let homeless = self.rules.chains.first().filter(|_| !self.rules.has_ladder());
            return homeless.map_or(Ok(()), |chain| {
                Err(Problem::new(chain.label.span.clone(), "a chain needs a board")
                    .advise("add a [board] section with a `width` and a `height`"))
            });
        };
        let mut table = section.table()?;
        let mut length = |key| table.require(key)?.whole(1, SIDE_MAX);
        let size = Board { width: length("width")?, height: length("height")? };
        self.rules.layout.size = size;
        self.rules.layout.open = self.optional_amount(&mut table, "open")?;
        for entry in table.get("start").map(|list| list.list()).transpose()?.unwrap_or_default() {
            self.read_starting_piece(&entry)?;
        }
        if let Some(entry) = table.get("obstacles") {
            let count = usize::from(entry.whole(0, u16::MAX)?);
            if count > 0 && count + self.rules.layout.start.len() >= size.area() {
                let pieces =
                    if self.rules.layout.start.is_empty() { "" } else { " and the `start` pieces" };
                let cause =
                    format!("{count} obstacles{pieces} leave no free tile on a {size} board");
                return Err(entry.problem(cause));
            }
            self.rules.layout.obstacles = count;
        }
        table.finish()
    }

    fn read_starting_piece(&mut self, entry: &Entry<'d>) -> Result<(), Problem> {
        let (mut table, layout) = (entry.table()?, &self.rules.layout);
        let mut axis = |key| table.require(key)?.whole(0, u32::MAX).map(i64::from);
        let (Coord { x, y }, size) = (Coord { x: axis("x")?, y: axis("y")? }, layout.size);
        let position = size.position(Coord { x, y }).ok_or_else(|| {
            entry
                .problem(format!("({x}, {y}) is off the {size} board"))
                .advise("tiles count from 0")
        })?;
        if layout.start.iter().any(|other| other.position == position) {
            return Err(entry.problem(format!("another piece starts at ({x}, {y})")));
        }
        let id = table.require("piece")?;
        let piece = |thing| if let Thing::Piece(index) = thing { Some(index) } else { None };
        let piece = self.find(id.text()?, id.span, "a piece, such as `cat_1`", piece)?;
        let is_stuck = table.flag("stuck")?.unwrap_or(false);
        self.rules.layout.start.push(StartingPiece { position, piece, is_stuck });
        table.finish()
    }
}
