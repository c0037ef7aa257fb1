//! What every item of a player carries, whatever its contents: a version, a status and receipts.

use serde::{Deserialize, Serialize};
use wellspring_core::Timestamp;

use crate::StoreError;
use crate::player_id::{hash, random_bytes};

/// How many of an item's latest writes can be recognised when they are sent again.
pub const RECEIPTS_KEPT: usize = 16;

const RATE_WINDOW_MS: u64 = 60_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub(crate) version: u64,
    pub(crate) status: Status,
    /// An operator is about to write, and players are to wait for that.
    pub(crate) held: bool,
    pub(crate) rules_revision: u32,
    pub(crate) written_at: Timestamp,
    pub(crate) window_start: Timestamp,
    pub(crate) window_writes: u32,
    /// Oldest first.
    pub(crate) receipts: Vec<Receipt>,
}

/// Held in each item that play writes, so that a move reads no second one to learn it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Active,
    Banned,
    Deleted,
}

/// What tells one request from another. Stored, as part of format 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestId {
    /// Shared by a client's retries.
    pub(crate) key: [u8; 8],
    /// Shared by requests that ask for the same thing.
    pub(crate) fingerprint: [u8; 8],
    /// This arrival alone, to tell our own write from that of a duplicate.
    pub(crate) arrival: [u8; 4],
}

/// The trace of one write. Stored, as part of format 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub request: RequestId,
    pub outcome: Vec<u8>,
}

impl RequestId {
    /// `content` is whatever makes this request different from another under the same `key`.
    pub fn new(key: Option<&[u8]>, content: &[&[u8]]) -> Self {
        Self {
            key: key.map_or_else(random_bytes, |key| hash(&[key])),
            fingerprint: hash(content),
            arrival: random_bytes(),
        }
    }

    /// For a write that no client will ask for again.
    pub fn unique() -> Self {
        Self::new(None, &[])
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Banned => "banned",
            Self::Deleted => "deleted",
        }
    }

    pub fn require_active(self) -> Result<(), StoreError> {
        match self {
            Self::Active => Ok(()),
            Self::Banned => Err(StoreError::Banned),
            Self::Deleted => Err(StoreError::Deleted),
        }
    }
}

impl Header {
    /// The number of writes so far: 0 for an item that does not exist.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// The newest revision of the rules that the item was written under.
    pub fn rules_revision(&self) -> u32 {
        self.rules_revision
    }

    pub fn written_at(&self) -> Timestamp {
        self.written_at
    }

    /// Whether any write was aimed at this item. A ban or a grant raises its version in passing.
    pub fn has_receipts(&self) -> bool {
        !self.receipts.is_empty()
    }

    pub(crate) fn receipt_for(&self, request: RequestId) -> Option<&Receipt> {
        self.receipts.iter().find(|receipt| receipt.request.key == request.key)
    }

    /// Whether every write after `version` still has its receipt here.
    pub(crate) fn remembers_since(&self, version: u64) -> bool {
        self.version.saturating_sub(version) <= RECEIPTS_KEPT as u64
    }

    pub(crate) fn keep(&mut self, receipt: Receipt) {
        self.receipts.push(receipt);
        self.receipts.drain(..self.receipts.len().saturating_sub(RECEIPTS_KEPT));
    }

    /// Counts a write in the current minute, which starts at the first write after the last one.
    ///
    /// This goes by the clock itself, in either direction. The item's time stands still while it
    /// is ahead of the clock, and a minute measured by it would never end.
    pub(crate) fn count_write(&mut self, clock: Timestamp, limit: u32) -> Result<(), StoreError> {
        if clock.ms().abs_diff(self.window_start.ms()) >= RATE_WINDOW_MS {
            self.window_start = clock;
            self.window_writes = 0;
        }
        if self.window_writes >= limit {
            let retry_after_ms = self.window_start.plus_ms(RATE_WINDOW_MS).ms_since(clock);
            return Err(StoreError::RateLimited { limit, retry_after_ms });
        }
        self.window_writes += 1;
        Ok(())
    }
}
