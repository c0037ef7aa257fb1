//! The hill's leaderboards, as sparse indexes on the progress item.
//!
//! A score is an attribute of the item that earned it, so it commits, and is removed, with that
//! item.

use wellspring_core::progression::{Leaderboard, Progress};

use crate::index::{Partition, SHARDS, shard_of, split_rank};
use crate::row::Row;
use crate::schema::{DISPLAY_NAME, SHARD, index_name};
use crate::{Budget, PlayerId, Store, StoreError};

/// How many players a board shows.
pub const LEADERBOARD_LENGTH: u16 = 100;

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
        let mut entries = self.top_of_hill(board, LEADERBOARD_LENGTH.into(), budget).await?;
        entries.retain(|entry| entry.player != reader);
        entries.extend(Entry::of(reader, own, board));
        entries.sort();
        entries.truncate(LEADERBOARD_LENGTH.into());
        Ok(entries)
    }

    /// The best `count` of `board` as the index has them, best first.
    pub async fn top_of_hill(
        &self,
        board: Leaderboard,
        count: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Entry>, StoreError> {
        let partition = |shard| Partition { index: index_name(board), key: shard_key(shard) };
        let partitions: Vec<_> = (0..SHARDS).map(partition).collect();
        let rows = self.first_rows(&partitions, count, budget).await?;
        let mut entries: Vec<_> =
            rows.iter().map(|row| Entry::from_row(row, board)).collect::<Result<_, _>>()?;
        entries.sort();
        entries.truncate(count);
        Ok(entries)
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
        let (inverted, player) = split_rank(rank_key, |digits| digits.parse::<u64>().ok())?;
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
    attributes.push((SHARD, shard_key(shard_of(player))));
    attributes.extend(progress.name.iter().map(|name| (DISPLAY_NAME, name.as_str().to_owned())));
    attributes
}

fn shard_key(shard: u8) -> String {
    format!("board#{shard}")
}
