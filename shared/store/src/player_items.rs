//! A player's account, game and progress as one unit, for changes that must reach all or none.

use futures_util::future::try_join4;
use wellspring_core::progression::Progress;
use wellspring_core::{Occasion, SavedGame, Timestamp};

use crate::commit::Written;
use crate::error::Fault;
use crate::row::{Replacement, Row};
use crate::table::Access;
use crate::{
    Account, Case, Document, Header, Item, PlayerId, Status, Store, StoreError, StoredItem, Unit,
};

const MARKER: &str = "grant";

/// Written in one transaction, which creates the items that do not exist yet. That is how a ban
/// reaches a route that the player has never called.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlayerItems<G = SavedGame> {
    pub account: Item<Account>,
    pub game: Item<G>,
    pub progress: Item<Progress>,
    /// What the marker of the key's grant says, if that grant has been made.
    pub granted: Option<String>,
}

#[derive(Clone, Debug)]
pub struct WholePlayerKey {
    pub player: PlayerId,
    /// Receipts are forgotten, so a grant that must happen once for ever gets an item of its own.
    pub grant_id: Option<String>,
}

impl From<PlayerId> for WholePlayerKey {
    fn from(player: PlayerId) -> Self {
        Self { player, grant_id: None }
    }
}

impl WholePlayerKey {
    fn marker(&self) -> Option<String> {
        self.grant_id.as_ref().map(|id| format!("{MARKER}#{}#{id}", self.player))
    }
}

impl<G: Document> PlayerItems<G> {
    pub fn exists(&self) -> bool {
        self.headers().iter().any(|header| header.version > 0)
    }

    pub fn set_status(&mut self, status: Status) {
        self.account.header.status = status;
        self.game.header.status = status;
        self.progress.header.status = status;
    }

    /// Empties each of these and marks it deleted. The marks stay, so that neither a token issued
    /// earlier nor a write already on its way can bring anything back.
    pub fn erase(&mut self) {
        self.account.erase();
        self.game.erase();
        self.progress.erase();
    }

    pub(crate) fn replacements(
        &self,
        key: &WholePlayerKey,
    ) -> Result<Vec<Replacement>, StoreError> {
        let mut rows = self.account.replacements(key.player)?;
        rows.extend(self.game.replacements(key.player)?);
        rows.extend(self.progress.replacements(key.player)?);
        if let Some((marker, granted)) = key.marker().zip(self.granted.as_ref()) {
            let at = self.account.header.written_at.ms();
            let row =
                Row::new(marker, 1).with_text("granted", granted).with_number("grantedAt", at);
            rows.push(row.replacing(None));
        }
        Ok(rows)
    }

    pub(crate) fn headers(&self) -> [&Header; 3] {
        [&self.account.header, &self.game.header, &self.progress.header]
    }
}

impl<G: Document> Unit for PlayerItems<G> {
    type Key = WholePlayerKey;

    fn header(&self) -> &Header {
        &self.account.header
    }

    fn is_held(&self) -> bool {
        self.exists() && self.headers().iter().all(|header| header.held || header.version == 0)
    }

    fn advance(&mut self) -> &mut Header {
        self.game.advance();
        self.progress.advance();
        self.account.advance()
    }

    /// The reads are separate, and may straddle a write. If they do, the next write's conditions fail.
    async fn read(store: &Store, key: &WholePlayerKey, access: Access) -> Result<Self, Fault> {
        let player = &key.player;
        let marker = async {
            match key.marker() {
                Some(marker) => store.get(marker).await,
                None => Ok(None),
            }
        };
        let reads = try_join4(
            Item::read(store, player, access),
            Item::read(store, player, access),
            Item::read(store, player, access),
            marker,
        );
        let (account, game, progress, marker) = Box::pin(reads).await?;
        let granted = marker.map(|row| row.text("granted").map(str::to_owned)).transpose()?;
        Ok(Self { account, game, progress, granted })
    }

    async fn write(&self, store: &Store, key: &WholePlayerKey) -> Result<Written<Self>, Fault> {
        store.put_together(self.replacements(key)?).await
    }
}

/// What `item` says, if it is the marker of a grant. That of a take has negative amounts.
pub(crate) fn marked_case(item: &StoredItem) -> Option<Case> {
    let (MARKER, Some(id)) = item.name() else { return None };
    let (what, at) = (item.row.text("granted").ok()?, item.row.number("grantedAt").ok()?);
    let kind = if what.starts_with('-') { Occasion::Take } else { Occasion::Grant };
    let case = Case::new(Timestamp::from_ms(at)?, kind.name(), what.to_owned());
    Some(Case { id: Some(id.to_owned()), ..case })
}
