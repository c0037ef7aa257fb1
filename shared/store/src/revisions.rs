//! Published rules: one item for each revision, and a copy of the newest for functions to read.

use wellspring_core::Timestamp;

use crate::commit::Written;
use crate::packed::{decode, encode, timestamp};
use crate::row::{FIRST_FORMAT, Row};
use crate::{Budget, Store, StoreError};

const CURRENT_KEY: &str = "rules#current";
/// On the copy of the newest revision: when each of the revisions before it was published.
const EARLIER: &str = "earlier";
/// They take 8 bytes each. A save from before them all stays under its own rules until the first.
const EARLIER_KEPT: usize = 1000;
/// How many revisions are read to make up for a copy that lacks the list.
const EARLIER_RECOVERED: u32 = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    /// Counted from 1. The built-in rules, which are never stored, are revision 0.
    pub number: u32,
    pub published_at: Timestamp,
    pub note: String,
    /// The rules file, comments and all.
    pub text: String,
}

impl Store {
    /// The newest revision, or `None` if none has been published.
    pub async fn current_revision(
        &self,
        budget: &mut Budget,
    ) -> Result<Option<Revision>, StoreError> {
        self.read_revision(CURRENT_KEY, budget).await
    }

    pub async fn revision(
        &self,
        number: u32,
        budget: &mut Budget,
    ) -> Result<Option<Revision>, StoreError> {
        self.read_revision(&key(number), budget).await
    }

    /// The number of the newest revision, even if it cannot be read or its copy is damaged or gone.
    pub async fn newest_revision_number(&self, budget: &mut Budget) -> Result<u32, StoreError> {
        let copy = self.read_row(CURRENT_KEY, budget).await?;
        self.count_revisions(copy.as_ref(), budget).await
    }

    /// The number and the time of each recent revision up to `newest`, oldest first.
    pub async fn publication_times(
        &self,
        newest: u32,
        budget: &mut Budget,
    ) -> Result<Vec<(u32, Timestamp)>, StoreError> {
        let copy = self.read_row(CURRENT_KEY, budget).await?;
        self.times_up_to(newest, copy.as_ref(), budget).await
    }

    /// Makes `revision` the newest. `false` means that someone else took its number first.
    pub async fn publish(
        &self,
        revision: &Revision,
        budget: &mut Budget,
    ) -> Result<bool, StoreError> {
        let copy = self.read_row(CURRENT_KEY, budget).await?;
        let newest = self.count_revisions(copy.as_ref(), budget).await?;
        if newest.checked_add(1) == Some(revision.number) {
            let times = self.times_up_to(newest, copy.as_ref(), budget).await?;
            let kept = &times[times.len().saturating_sub(EARLIER_KEPT)..];
            let earlier =
                encode(&kept.iter().map(|(number, at)| (number, at.ms())).collect::<Vec<_>>());
            let rows = vec![
                revision
                    .to_row(CURRENT_KEY.into(), revision.number.into())
                    .with_bytes(EARLIER, earlier)
                    .replacing(copy.as_ref()),
                revision.to_row(key(revision.number), 1).replacing(None),
            ];
            if let Written::Stored =
                budget.persist(|| self.put_together::<()>(rows.clone())).await?
            {
                return Ok(true);
            }
        }
        // It may have been our own first attempt that took the number.
        Ok(self.revision(revision.number, budget).await?.as_ref() == Some(revision))
    }

    async fn times_up_to(
        &self,
        newest: u32,
        copy: Option<&Row>,
        budget: &mut Budget,
    ) -> Result<Vec<(u32, Timestamp)>, StoreError> {
        let listed = copy.and_then(|copy| listed_times(copy).ok());
        if let Some(mut times) = listed.filter(|times| times.iter().any(|time| time.0 == newest)) {
            times.retain(|(number, _)| *number <= newest);
            return Ok(times);
        }
        let mut times = Vec::new();
        for number in newest.saturating_sub(EARLIER_RECOVERED) + 1..=newest {
            let row = self.read_row(&key(number), budget).await?;
            times.extend(row.and_then(|row| publication(&row).ok()));
        }
        Ok(times)
    }

    async fn read_revision(
        &self,
        key: &str,
        budget: &mut Budget,
    ) -> Result<Option<Revision>, StoreError> {
        self.read_row(key, budget).await?.as_ref().map(Revision::from_row).transpose()
    }

    async fn read_row(&self, key: &str, budget: &mut Budget) -> Result<Option<Row>, StoreError> {
        budget.persist(|| self.get(key.to_owned())).await
    }

    /// Revisions have no gaps, so this searches upwards from the copy's number: in strides that
    /// double while they land on one, and start again when they do not.
    async fn count_revisions(
        &self,
        copy: Option<&Row>,
        budget: &mut Budget,
    ) -> Result<u32, StoreError> {
        let mut newest: u32 = copy.and_then(|row| row.number("revision").ok()).unwrap_or(0);
        let mut stride = 1;
        while let Some(next) = newest.checked_add(stride) {
            if self.read_row(&key(next), budget).await?.is_some() {
                (newest, stride) = (next, stride.saturating_mul(2));
            } else if stride > 1 {
                stride = 1;
            } else {
                break;
            }
        }
        Ok(newest)
    }
}

impl Revision {
    fn to_row(&self, key: String, version: u64) -> Row {
        Row::new(key, version)
            .with_number("revision", self.number.into())
            .with_number("publishedAt", self.published_at.ms())
            .with_text("note", &self.note)
            .with_text("toml", &self.text)
    }

    fn from_row(row: &Row) -> Result<Self, StoreError> {
        row.format(FIRST_FORMAT)?;
        Ok(Self {
            number: row.number("revision")?,
            published_at: timestamp(row.number("publishedAt")?)?,
            note: row.text("note")?.to_owned(),
            text: row.text("toml")?.to_owned(),
        })
    }
}

fn listed_times(copy: &Row) -> Result<Vec<(u32, Timestamp)>, StoreError> {
    let earlier: Vec<(u32, u64)> = decode(copy.bytes(EARLIER)?)?;
    let earlier = earlier.into_iter().map(|(number, ms)| Ok((number, timestamp(ms)?)));
    earlier.chain([publication(copy)]).collect()
}

fn publication(row: &Row) -> Result<(u32, Timestamp), StoreError> {
    Ok((row.number("revision")?, timestamp(row.number("publishedAt")?)?))
}

fn key(number: u32) -> String {
    format!("rules#{number}")
}
