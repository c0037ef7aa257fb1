//! Reading the indexes. A board is spread over a few partitions, so that no one takes every write.

use aws_sdk_dynamodb::operation::query::builders::QueryFluentBuilder;
use aws_sdk_dynamodb::types::{AttributeValue, Select};
use futures_util::FutureExt;
use futures_util::future::try_join_all;

use crate::error::Fault;
use crate::row::Row;
use crate::schema::SHARD;
use crate::{Budget, PlayerId, Store, StoreError};

/// Each takes about 500 new best scores a second, and costs every reader one query. This can be
/// raised in a later release, since readers merge them all, but never lowered.
pub(crate) const SHARDS: u8 = 4;

pub(crate) struct Partition {
    /// The name of the index, and of its sort key.
    pub index: &'static str,
    pub key: String,
}

pub(crate) fn shard_of(player: PlayerId) -> u8 {
    player.0[0] % SHARDS
}

impl Store {
    /// The first `count` of each partition.
    pub(crate) async fn first_rows(
        &self,
        partitions: &[Partition],
        count: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Row>, StoreError> {
        let read = |partition| self.first_rows_of(partition, count);
        Ok(budget.persist(|| try_join_all(partitions.iter().map(read))).await?.concat())
    }

    /// How many sort before `key`, up to `most`.
    pub(crate) async fn count_before(
        &self,
        partition: &Partition,
        key: &str,
        most: u32,
    ) -> Result<u32, Fault> {
        let query = self
            .query(partition)
            .select(Select::Count)
            .key_condition_expression("#shard = :shard AND #rank < :own")
            .expression_attribute_names("#rank", partition.index)
            .expression_attribute_values(":own", AttributeValue::S(key.to_owned()));
        Ok(pages(query, most as usize).await?.0.try_into().unwrap_or(most))
    }

    async fn first_rows_of(&self, partition: &Partition, count: usize) -> Result<Vec<Row>, Fault> {
        Ok(pages(self.query(partition), count).await?.1)
    }

    fn query(&self, partition: &Partition) -> QueryFluentBuilder {
        self.client
            .query()
            .table_name(&self.table)
            .index_name(partition.index)
            .key_condition_expression("#shard = :shard")
            .expression_attribute_names("#shard", SHARD)
            .expression_attribute_values(":shard", AttributeValue::S(partition.key.clone()))
    }
}

/// How many `query` finds, up to `most`, and whichever it returns. Long names can fill a page early.
async fn pages(query: QueryFluentBuilder, most: usize) -> Result<(usize, Vec<Row>), Fault> {
    let (mut count, mut rows, mut start) = (0, Vec::new(), None);
    loop {
        let limit = (most - count).try_into().unwrap_or(i32::MAX);
        let page = query.clone().limit(limit).set_exclusive_start_key(start).send().boxed().await?;
        count += usize::try_from(page.count).unwrap_or_default();
        rows.extend(page.items.into_iter().flatten().map(Row));
        start = page.last_evaluated_key;
        if start.is_none() || count >= most {
            return Ok((count, rows));
        }
    }
}

/// The score at the start of an index's sort key, and the player at its end.
pub(crate) fn split_rank<S>(
    rank_key: &str,
    read_score: fn(&str) -> Option<S>,
) -> Result<(S, PlayerId), StoreError> {
    let mut parts = rank_key.split('#');
    let score = parts.next().and_then(read_score);
    let player = parts.next_back().and_then(|id| id.parse().ok());
    score.zip(player).ok_or_else(|| StoreError::unreadable("a rank is malformed"))
}
