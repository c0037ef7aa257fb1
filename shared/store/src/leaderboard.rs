//! Leaderboards, as sparse indexes on the progress item.
//!
//! A score is an attribute of the item that earned it, so it commits, and is removed, with that
//! item. Players are spread over a few index partitions so that no one partition takes every write.

use aws_sdk_dynamodb::types::AttributeValue;
use futures_util::future::try_join_all;
use wellspring_core::progression::{Leaderboard, Progress};

use crate::error::Fault;
use crate::row::Row;
use crate::schema::{DISPLAY_NAME, SHARD, index_name};
use crate::{Budget, PlayerId, Store, StoreError};

/// How many players a board shows.
pub const LEADERBOARD_LENGTH: u16 = 100;

/// Each takes about 500 new best scores a second, and costs every reader one query. This can be
/// raised in a later release, since readers merge them all, but never lowered.
const SHARDS: u8 = 4;

/// Entries sort best first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    rank_key: String,
    pub player: PlayerId,
    pub score: u64,
    pub name: Option<String>,
}

impl Store {
    /// The top of `board`, best first.
    ///
    /// An index lags its table, so the reader's own entry is taken from `own` instead. A player who
    /// has just set a score always finds it in the list.
    pub async fn leaderboard(
        &self,
        board: Leaderboard,
        (reader, own): (PlayerId, &Progress),
        budget: &mut Budget,
    ) -> Result<Vec<Entry>, StoreError> {
        let read_all = || try_join_all((0..SHARDS).map(|shard| self.top_of_shard(board, shard)));
        let shards = budget.persist(read_all).await?.into_iter().flatten();
        let others = shards.filter(|entry| entry.player != reader);
        let mut entries: Vec<Entry> = others.chain(Entry::of(reader, own, board)).collect();
        entries.sort();
        entries.truncate(LEADERBOARD_LENGTH.into());
        Ok(entries)
    }

    async fn top_of_shard(&self, board: Leaderboard, shard: u8) -> Result<Vec<Entry>, Fault> {
        let query = self
            .client
            .query()
            .table_name(&self.table)
            .index_name(index_name(board))
            .key_condition_expression("#shard = :shard")
            .expression_attribute_names("#shard", SHARD)
            .expression_attribute_values(":shard", AttributeValue::S(shard_key(shard)))
            .limit(LEADERBOARD_LENGTH.into());
        let items = query.send().await?.items.into_iter().flatten();
        Ok(items.map(|item| Entry::from_row(&Row(item), board)).collect::<Result<_, _>>()?)
    }
}

impl Entry {
    fn of(player: PlayerId, progress: &Progress, board: Leaderboard) -> Option<Self> {
        let best = progress.best(board)?;
        // Fixed widths make text sort as numbers do: highest score, then earliest, then by id.
        let rank_key = format!("{:020}#{:015}#{player}", u64::MAX - best.score, best.set_at.ms());
        let name = progress.name.as_ref().map(|name| name.as_str().to_owned());
        Some(Self { rank_key, player, score: best.score, name })
    }

    fn from_row(row: &Row, board: Leaderboard) -> Result<Self, StoreError> {
        let rank_key = row.text(index_name(board))?;
        let mut parts = rank_key.split('#');
        let inverted: Option<u64> = parts.next().and_then(|digits| digits.parse().ok());
        let player = parts.next_back().and_then(|id| id.parse().ok());
        let (inverted, player) =
            inverted.zip(player).ok_or_else(|| StoreError::unreadable("a rank is malformed"))?;
        let name = row.text(DISPLAY_NAME).ok().map(str::to_owned);
        Ok(Self { rank_key: rank_key.to_owned(), player, score: u64::MAX - inverted, name })
    }
}

/// A player with no score gets no rank, and so is in no index.
pub(crate) fn index_attributes(
    player: PlayerId,
    progress: &Progress,
) -> Vec<(&'static str, String)> {
    let rank = |board| Some((index_name(board), Entry::of(player, progress, board)?.rank_key));
    let mut attributes: Vec<_> = Leaderboard::ALL.into_iter().filter_map(rank).collect();
    attributes.push((SHARD, shard_key(player.0[0] % SHARDS)));
    attributes.extend(progress.name.iter().map(|name| (DISPLAY_NAME, name.as_str().to_owned())));
    attributes
}

fn shard_key(shard: u8) -> String {
    format!("board#{shard}")
}
