//! An entry in the ledger and the games that it may change, as one unit. So goods and their record
//! are written together or not at all.

use futures_util::future::{try_join, try_join_all};
use wellspring_core::SavedGame;

use crate::commit::Written;
use crate::error::Fault;
use crate::table::Access;
use crate::{
    Account, Case, Casebook, Header, Item, LedgerEntry, PlayerId, Status, Store, Transaction, Unit,
};

/// The table's time-to-live attribute, in Unix seconds.
const EXPIRES: &str = "expires";
const AD_KEPT_MS: u64 = 3 * Transaction::AD_CLAIM_MS;

#[derive(Clone, Debug)]
pub struct Booking {
    transaction: Transaction,
    entry: Item<LedgerEntry>,
    /// The key's players and the entry's holder.
    parties: Vec<Party>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BookingKey {
    pub transaction: Transaction,
    /// Those who may become its holder.
    pub(crate) players: Vec<PlayerId>,
}

/// One player in a booking. Their items are written only if they have been changed.
#[derive(Clone, Debug)]
pub struct Party {
    id: PlayerId,
    exists: bool,
    game: Item<SavedGame>,
    /// Ads are too many to put on file.
    casebook: Option<Item<Casebook>>,
    is_changed: bool,
}

impl BookingKey {
    pub fn new(transaction: Transaction, players: impl IntoIterator<Item = PlayerId>) -> Self {
        Self { transaction, players: players.into_iter().collect() }
    }
}

impl Booking {
    /// Whether the ledger had never heard of the transaction.
    pub fn is_new(&self) -> bool {
        self.entry.header.version == 0
    }

    pub fn transaction(&self) -> &Transaction {
        &self.transaction
    }

    pub fn entry(&self) -> &LedgerEntry {
        &self.entry.document
    }

    pub fn entry_mut(&mut self) -> &mut LedgerEntry {
        &mut self.entry.document
    }

    pub fn party(&self, id: PlayerId) -> Option<&Party> {
        self.parties.iter().find(|party| party.id == id)
    }

    /// Puts `game` in place of that of the party `id`, and `case` on file under this transaction.
    pub fn change_game(&mut self, id: PlayerId, game: Item<SavedGame>, case: Case) {
        let Some(party) = self.parties.iter_mut().find(|party| party.id == id) else { return };
        (party.game, party.is_changed) = (game, true);
        if let Some(casebook) = &mut party.casebook {
            casebook.document.add(Case { id: Some(self.transaction.to_string()), ..case });
        }
    }
}

impl Party {
    /// Whether there is such a player, banned or not.
    pub fn is_present(&self) -> bool {
        self.exists && self.game.header.status != Status::Deleted
    }

    pub fn game(&self) -> &Item<SavedGame> {
        &self.game
    }

    async fn read(store: &Store, id: PlayerId, is_filed: bool) -> Result<Self, Fault> {
        let casebook = async {
            if is_filed { Item::read(store, &id, Access::Read).await.map(Some) } else { Ok(None) }
        };
        let (game, casebook): (Item<SavedGame>, _) =
            try_join(Item::read(store, &id, Access::Read), casebook).await?;
        // Deletion writes the game item too, so that item's condition guards this as well.
        let exists = game.header.version > 0
            || Item::<Account>::read(store, &id, Access::Read).await?.header.version > 0;
        Ok(Self { id, exists, game, casebook, is_changed: false })
    }
}

impl Unit for Booking {
    type Key = BookingKey;

    fn header(&self) -> &Header {
        &self.entry.header
    }

    fn advance(&mut self) -> &mut Header {
        for party in self.parties.iter_mut().filter(|party| party.is_changed) {
            party.game.advance();
            party.casebook.as_mut().map(Unit::advance);
        }
        self.entry.advance()
    }

    async fn read(store: &Store, key: &BookingKey, _: Access) -> Result<Self, Fault> {
        let (entry, mut ids) = (store.read_entry(&key.transaction).await?, Vec::new());
        for &id in key.players.iter().chain(&entry.document.holder) {
            ids.extend((!ids.contains(&id)).then_some(id));
        }
        let parties = ids.into_iter().map(|id| Party::read(store, id, !key.transaction.is_ad()));
        let parties = try_join_all(parties).await?;
        Ok(Self { transaction: key.transaction.clone(), entry, parties })
    }

    async fn write(&self, store: &Store, key: &BookingKey) -> Result<Written<Self>, Fault> {
        let Header { written_at, rules_revision, .. } = self.entry.header;
        let mut entry = self.entry.to_bare_row(key.transaction.key());
        if key.transaction.is_ad() {
            entry = entry.with_number(EXPIRES, written_at.plus_ms(AD_KEPT_MS).ms() / 1000);
        }
        let mut rows = vec![entry.replacing_its_predecessor()?];
        for Party { id, game, casebook, .. } in self.parties.iter().filter(|of| of.is_changed) {
            // A function with an earlier clock or earlier rules must find that out from the game.
            let mut game = game.clone();
            game.header.written_at = game.header.written_at.max(written_at);
            game.mark_revision(rules_revision);
            rows.extend(game.replacements(*id)?);
            if let Some(casebook) = casebook {
                rows.extend(casebook.replacements(*id)?);
            }
        }
        store.put_together(rows).await
    }
}
