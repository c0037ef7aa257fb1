//! The secrets by which a player comes back, held only as hashes.

use serde::{Deserialize, Serialize};

use crate::packed::{decode, encode};
use crate::player_id::hash;
use crate::{Document, StoreError};

/// How many sessions a player can have. One more signs the oldest out.
pub const SESSIONS_MAX: usize = 20;

/// The hash of a secret. Secrets are long and random, so a fast hash with no salt is enough, and
/// the time taken to compare two hashes tells nothing about either secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest([u8; 32]);

/// Stored as it stands, as part of format 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    /// Oldest first.
    sessions: Vec<Digest>,
    pub recovery_code: Option<Digest>,
}

impl Digest {
    pub fn of(secret: &[u8]) -> Self {
        Self(hash(&[secret]))
    }
}

impl Account {
    pub fn sessions(&self) -> &[Digest] {
        &self.sessions
    }

    pub fn add_session(&mut self, session: Digest) {
        self.sessions.push(session);
        self.sessions.drain(..self.sessions.len().saturating_sub(SESSIONS_MAX));
    }
}

impl Document for Account {
    const KIND: &'static str = "account";

    fn pack(&self) -> Vec<u8> {
        encode(self)
    }

    fn unpack(bytes: &[u8]) -> Result<Self, StoreError> {
        decode(bytes)
    }
}
