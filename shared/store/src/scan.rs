//! Reading the whole table, for an operator's reports and checks. No function does this.

use aws_sdk_dynamodb::types::AttributeValue;
use futures_util::{Stream, stream};
use serde::{Deserialize, Serialize};
use wellspring_core::SavedGame;
use wellspring_core::wells::Game;

use crate::packed::{decode, encode};
use crate::row::Row;
use crate::schema::PARTITION_KEY;
use crate::{Document, Item, LedgerEntry, PlayerId, Store, StoreError, Transaction};

/// Several pages are in memory at once.
const PAGE_ITEMS: i32 = 500;

/// One of `of` equal parts of the table, which can be scanned side by side. Keys fall into them by
/// their hash, so any of them is a fair sample.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    number: u16,
    of: u16,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Page {
    pub items: Vec<StoredItem>,
    pub ledger: Vec<(Transaction, Result<LedgerEntry, StoreError>)>,
    /// How many items were read and paid for, whatever their kind.
    pub scanned: u64,
}

/// Any item of a player, not yet unpacked.
#[derive(Clone, Debug)]
pub struct StoredItem {
    pub(crate) player: PlayerId,
    pub(crate) row: Row,
}

/// As DynamoDB last counted, which it does about every six hours.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TableSize {
    pub items: u64,
    pub bytes: u64,
}

#[derive(Serialize, Deserialize)]
enum Attribute {
    Text(String),
    Number(String),
    Bytes(Vec<u8>),
}

impl Segment {
    pub fn all(of: u16) -> impl Iterator<Item = Self> {
        (0..of).map(move |number| Self { number, of })
    }
}

impl Store {
    pub async fn size(&self) -> Result<TableSize, StoreError> {
        let table = self.describe(&self.table).await?;
        let counts = table.map(|table| [table.item_count, table.table_size_bytes]);
        let [items, bytes] = counts.unwrap_or_default().map(|of| of.unwrap_or(0).unsigned_abs());
        Ok(TableSize { items, bytes })
    }

    /// The items in `segment` that have one of these [`Document::KIND`]s or, given none, any.
    pub fn scan(
        &self,
        segment: Segment,
        kinds: &[&str],
    ) -> impl Stream<Item = Result<Page, StoreError>> {
        let mut scan = self.client.scan().table_name(&self.table).limit(PAGE_ITEMS);
        scan = scan.segment(segment.number.into()).total_segments(segment.of.into());
        let mut tests = Vec::new();
        for kind in kinds {
            let prefix = AttributeValue::S(format!("{kind}#"));
            scan = scan.expression_attribute_values(format!(":{kind}"), prefix);
            tests.push(format!("begins_with(pk, :{kind})"));
        }
        scan = scan.set_filter_expression((!tests.is_empty()).then(|| tests.join(" OR ")));
        stream::try_unfold(Some(scan), move |scan| async move {
            let Some(scan) = scan else { return Ok(None) };
            let page = self.budget().persist(|| async { Ok(scan.clone().send().await?) }).await?;
            let (mut items, mut ledger) = (Vec::new(), Vec::new());
            for row in page.items.into_iter().flatten().map(Row) {
                match Transaction::of_row(&row) {
                    Some(of) => ledger.push((of, Item::from_bare_row(&row).map(|of| of.document))),
                    None => items.extend(StoredItem::of(row)),
                }
            }
            let scanned = page.scanned_count.unsigned_abs().into();
            let next = page.last_evaluated_key.map(|key| scan.set_exclusive_start_key(Some(key)));
            Ok(Some((Page { items, ledger, scanned }, next)))
        })
    }

    /// Some of the players who have a game that new rules could strand, or none if nobody has.
    /// The scan ends at the first page that holds one.
    pub async fn some_players_with_games(&self) -> Result<Vec<PlayerId>, StoreError> {
        self.some_players_whose_game(|_| true).await
    }

    /// Some of the players whose game is in format 1 and `matches`, or cannot be read. The scan
    /// ends at the first page that holds one.
    pub async fn some_players_whose_game(
        &self,
        matches: impl Fn(Game) -> bool,
    ) -> Result<Vec<PlayerId>, StoreError> {
        let mut start = None;
        loop {
            let scan = self
                .client
                .scan()
                .table_name(&self.table)
                .consistent_read(true)
                .filter_expression("begins_with(pk, :kind)")
                .expression_attribute_values(
                    ":kind",
                    AttributeValue::S(format!("{}#", SavedGame::KIND)),
                )
                .set_exclusive_start_key(start);
            let page = self.budget().persist(|| async { Ok(scan.clone().send().await?) }).await?;
            let owner = |row: Row| {
                let item = StoredItem::of(row)?;
                let game = item.unpack::<SavedGame>().map(|item| item.document.wells.game);
                game.map_or(true, |game| game.is_some_and(&matches)).then_some(item.player)
            };
            let players: Vec<PlayerId> =
                page.items.into_iter().flatten().map(Row).filter_map(owner).collect();
            start = page.last_evaluated_key;
            if start.is_none() || !players.is_empty() {
                return Ok(players);
            }
        }
    }
}

impl StoredItem {
    pub fn player(&self) -> PlayerId {
        self.player
    }

    pub fn unpack<D: Document>(&self) -> Result<Item<D>, StoreError> {
        Item::from_row(&self.row, self.player)
    }

    /// For setting it aside while a scan goes on. These bytes are no stored format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let attributes = self.row.0.iter().filter_map(|(name, value)| match value {
            AttributeValue::S(text) => Some((name, Attribute::Text(text.clone()))),
            AttributeValue::N(digits) => Some((name, Attribute::Number(digits.clone()))),
            AttributeValue::B(bytes) => Some((name, Attribute::Bytes(bytes.as_ref().to_vec()))),
            _ => None,
        });
        encode(&attributes.collect::<Vec<_>>())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StoreError> {
        let value = |attribute| match attribute {
            Attribute::Text(text) => AttributeValue::S(text),
            Attribute::Number(digits) => AttributeValue::N(digits),
            Attribute::Bytes(bytes) => AttributeValue::B(bytes.into()),
        };
        let attributes: Vec<(String, Attribute)> = decode(bytes)?;
        let row = Row(attributes.into_iter().map(|(name, of)| (name, value(of))).collect());
        Self::of(row).ok_or_else(|| StoreError::unreadable("it is no player's"))
    }

    /// Its kind, and what follows the player in its key.
    pub(crate) fn name(&self) -> (&str, Option<&str>) {
        let mut parts = self.row.text(PARTITION_KEY).unwrap_or_default().splitn(3, '#');
        (parts.next().unwrap_or_default(), parts.nth(1))
    }

    pub(crate) fn of(row: Row) -> Option<Self> {
        let player = row.text(PARTITION_KEY).ok()?.split('#').nth(1)?.parse().ok()?;
        Some(Self { player, row })
    }
}
