//! One item of one player: a header and a document.

use wellspring_core::Amount;

use crate::commit::Written;
use crate::error::Fault;
use crate::row::Row;
use crate::{Header, PlayerId, Status, Store, StoreError, Unit, packed};

/// What an item can hold. A player has one item of each kind.
pub trait Document: Clone + Default + Send + Sync {
    /// The start of the item's key, by which IAM grants access to it.
    const KIND: &'static str;

    fn pack(&self) -> Vec<u8>;

    /// Passes stored bytes through the same checks as any other input.
    fn unpack(bytes: &[u8]) -> Result<Self, StoreError>;

    /// The attributes that put an active player's item in an index.
    fn index_attributes(&self, _player: PlayerId) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item<D> {
    pub(crate) header: Header,
    pub document: D,
}

impl<D: Document> Item<D> {
    pub(crate) fn to_row(&self, player: PlayerId) -> Row {
        let row = Row::new(key::<D>(player), self.header.version)
            .with_text("status", self.header.status.name())
            .with_number("rules", self.header.rules_revision.into())
            .with_bytes("writes", packed::header::pack(&self.header))
            .with_bytes("data", self.document.pack());
        if self.header.status != Status::Active {
            return row;
        }
        let attributes = self.document.index_attributes(player).into_iter();
        attributes.fold(row, |row, (name, text)| row.with_text(name, text))
    }

    pub(crate) fn from_row(row: &Row) -> Result<Self, StoreError> {
        row.require_known_format()?;
        let version = row.number("version")?;
        // Clients read a version as a JSON number, so it shares the bound of an amount.
        if !(1..Amount::MAX.get()).contains(&version) {
            return Err(StoreError::unreadable("the version is out of range"));
        }
        let status_name = row.text("status")?;
        let status = [Status::Active, Status::Banned, Status::Deleted]
            .into_iter()
            .find(|status| status.name() == status_name)
            .ok_or_else(|| StoreError::unreadable("the status is unknown"))?;
        let writes = packed::header::unpack(row.bytes("writes")?)?;
        Ok(Self {
            header: Header { version, status, rules_revision: row.number("rules")?, ..writes },
            document: D::unpack(row.bytes("data")?)?,
        })
    }
}

impl<D: Document> Unit for Item<D> {
    type Key = PlayerId;

    fn header(&self) -> &Header {
        &self.header
    }

    fn advance(&mut self) -> &mut Header {
        self.header.version += 1;
        &mut self.header
    }

    async fn read(store: &Store, player: &PlayerId) -> Result<Self, Fault> {
        let row = store.get(key::<D>(*player)).await?;
        Ok(row.as_ref().map(Self::from_row).transpose()?.unwrap_or_default())
    }

    async fn write(&self, store: &Store, player: &PlayerId) -> Result<Written<Self>, Fault> {
        Ok(match store.put(self.to_row(*player)).await? {
            Written::Stored => Written::Stored,
            Written::Overtaken(row) => {
                Written::Overtaken(row.as_ref().map(Self::from_row).transpose()?)
            }
        })
    }
}

fn key<D: Document>(player: PlayerId) -> String {
    format!("{}#{player}", D::KIND)
}
