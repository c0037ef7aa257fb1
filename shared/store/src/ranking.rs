//! The order of the players in one round of a leaderboard of the rules.
//!
//! Each round has partitions of its own in an index that the hill uses too, so a new board needs no
//! change to the table.

use futures_util::future::try_join_all;
use wellspring_core::Timestamp;
use wellspring_core::engine::{Leaderboard, Number, Period};
use wellspring_core::progression;

use crate::commit::Written;
use crate::index::{Partition, SHARDS, shard_of, split_rank};
use crate::packed::scores::{pack_ranks, unpack_ranks};
use crate::row::{FIRST_FORMAT, Row};
use crate::schema::{DISPLAY_NAME, SHARD, index_name};
use crate::scores::Listing;
use crate::{Budget, LEADERBOARD_LENGTH, PlayerId, Score, Store, StoreError};

const INDEX: &str = index_name(progression::Leaderboard::Stage);

/// By this long after a round, its last scores have been written and have reached the index.
const SETTLING_MS: u64 = 60_000;

/// Above the greatest exponent of a number.
const EXPONENT_CEILING: i64 = 4_000_000_000;
/// Sorts after every digit, so that 1.2 comes below 1.25.
const END_OF_DIGITS: char = '~';

/// These sort best first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked {
    rank_key: String,
    pub player: PlayerId,
    pub score: Number,
    pub name: Option<String>,
}

/// The top of a round, as it was frozen. It has no names, so it never has to change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FinalRanks {
    pub ended_at: Timestamp,
    /// Best first.
    pub players: Vec<(PlayerId, Number)>,
}

impl Store {
    /// The best `count` of a round. The index lags the table, usually by under a second.
    pub async fn top(
        &self,
        board: &Leaderboard,
        round: Period,
        count: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Ranked>, StoreError> {
        let rows = self.first_rows(&partitions(&board.label.id, round), count, budget).await?;
        let mut ranked: Vec<_> = rows.iter().map(Ranked::from_row).collect::<Result<_, _>>()?;
        ranked.sort();
        ranked.truncate(count);
        Ok(ranked)
    }

    /// `None` past [`Leaderboard::RANK_MAX`], since counting costs as much as reading.
    pub async fn rank_of(
        &self,
        own: &Ranked,
        board: &Leaderboard,
        round: Period,
        budget: &mut Budget,
    ) -> Result<Option<u32>, StoreError> {
        let partitions = partitions(&board.label.id, round);
        let count = |partition| self.count_before(partition, &own.rank_key, Leaderboard::RANK_MAX);
        let ahead = budget.persist(|| try_join_all(partitions.iter().map(count))).await?;
        Ok(Some(ahead.iter().sum::<u32>() + 1).filter(|&rank| rank <= Leaderboard::RANK_MAX))
    }

    /// `None` until they have been frozen.
    pub async fn final_ranks(
        &self,
        board: &Leaderboard,
        round: Period,
        budget: &mut Budget,
    ) -> Result<Option<FinalRanks>, StoreError> {
        let row = budget.persist(|| self.get(ranks_key(board, round))).await?;
        row.as_ref().map(FinalRanks::from_row).transpose()
    }

    /// The final ranks, which this freezes if nobody has. `None` while it is too early.
    pub async fn freeze(
        &self,
        board: &Leaderboard,
        round: Period,
        now: Timestamp,
        budget: &mut Budget,
    ) -> Result<Option<FinalRanks>, StoreError> {
        if now.ms_since(round.ends_at) < SETTLING_MS {
            return Ok(None);
        }
        if let Some(frozen) = self.final_ranks(board, round, budget).await? {
            return Ok(Some(frozen));
        }
        let depth = board.last_winning_rank().max(LEADERBOARD_LENGTH.into());
        let top = self.top(board, round, depth as usize, budget).await?;
        let players = top.into_iter().map(|ranked| (ranked.player, ranked.score)).collect();
        let ours = FinalRanks { ended_at: round.ends_at, players };
        let row = Row::new(ranks_key(board, round), 1).with_bytes("data", pack_ranks(&ours));
        match budget.persist(|| self.put(row.clone().replacing(None))).await? {
            Written::Stored => Ok(Some(ours)),
            Written::Overtaken(_) => self.final_ranks(board, round, budget).await,
        }
    }
}

impl Ranked {
    pub fn of(player: PlayerId, score: &Score, name: Option<&str>) -> Self {
        let rank_key = format!("{}#{:015}#{player}", descending(score.amount), score.set_at.ms());
        Self { rank_key, player, score: score.amount, name: name.map(str::to_owned) }
    }

    fn from_row(row: &Row) -> Result<Self, StoreError> {
        let rank_key = row.text(INDEX)?;
        let (score, player) = split_rank(rank_key, from_descending)?;
        let name = row.text(DISPLAY_NAME).ok().map(str::to_owned);
        Ok(Self { rank_key: rank_key.to_owned(), player, score, name })
    }
}

impl FinalRanks {
    /// From 1.
    pub fn rank_of(&self, player: PlayerId) -> Option<u32> {
        (1..).zip(&self.players).find_map(|(rank, (id, _))| (*id == player).then_some(rank))
    }

    /// Gives each of `top` its rank. Once they are `frozen`, one who leaves the board leaves a gap.
    pub fn number(top: Vec<Ranked>, frozen: Option<&Self>) -> Vec<(u32, Ranked)> {
        let rank = |(place, ranked): (u32, Ranked)| {
            Some((frozen.map_or(Some(place), |frozen| frozen.rank_of(ranked.player))?, ranked))
        };
        (1..).zip(top).filter_map(rank).collect()
    }

    fn from_row(row: &Row) -> Result<Self, StoreError> {
        row.format(FIRST_FORMAT)?;
        unpack_ranks(row.bytes("data")?)
    }
}

pub(crate) fn listing(player: PlayerId, score: &Score, name: Option<&str>) -> Listing {
    let Ranked { rank_key, name, .. } = Ranked::of(player, score, name);
    let shard = shard_key(&score.board, score.round, shard_of(player));
    [(SHARD, shard), (INDEX, rank_key)]
        .into_iter()
        .chain(name.map(|name| (DISPLAY_NAME, name)))
        .collect()
}

fn partitions(board: &str, round: Period) -> Vec<Partition> {
    (0..SHARDS)
        .map(|shard| Partition { index: INDEX, key: shard_key(board, round, shard) })
        .collect()
}

fn shard_key(board: &str, round: Period, shard: u8) -> String {
    format!("round#{board}#{}#{shard}", round.starts_at.ms())
}

fn ranks_key(board: &Leaderboard, round: Period) -> String {
    format!("ranks#{}#{}", board.label.id, round.starts_at.ms())
}

/// Text that sorts as positive numbers do, greatest first: the exponent, and then the digits, each
/// counted down.
fn descending(number: Number) -> String {
    let (coefficient, scale) = number.parts();
    let exponent = scale + i64::from(coefficient.checked_ilog10().unwrap_or(0));
    let digits = from_nine(&coefficient.to_string());
    format!("{:010}{digits}{END_OF_DIGITS}", EXPONENT_CEILING - exponent)
}

fn from_descending(text: &str) -> Option<Number> {
    let (exponent, digits) = text.strip_suffix(END_OF_DIGITS)?.split_at_checked(10)?;
    let coefficient: i128 = from_nine(digits).parse().ok()?;
    let exponent = EXPONENT_CEILING - exponent.parse::<i64>().ok()?;
    Some(Number::new(coefficient, exponent - i64::from(coefficient.checked_ilog10()?)))
}

fn from_nine(digits: &str) -> String {
    let flip = |digit: char| char::from_digit(9 - digit.to_digit(10)?, 10);
    digits.chars().filter_map(flip).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_of_any_size_sort_as_numbers_and_read_back_exactly() {
        let falling = [
            "9.9e1999999999",
            "1e400",
            "9e399",
            "1000000000000000000000000000000001",
            "1e33",
            "100",
            "99.5",
            "99",
            "12.5",
            "12",
            "10",
            "9",
            "1.000001",
            "1",
            "0.5",
            "1e-1999999999",
        ];
        let numbers = falling.map(|text| text.parse::<Number>().unwrap());
        let keys = numbers.map(|number| descending(number) + "#0");
        assert!(keys.is_sorted_by(|a, b| a < b), "{keys:?}");
        assert_eq!(numbers.map(|number| from_descending(&descending(number)).unwrap()), numbers);
    }
}
