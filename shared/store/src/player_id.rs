//! Players' ids, which are also the keys of their items.

use std::fmt;
use std::str::FromStr;

use data_encoding::Encoding;
use ring::digest::{Context, SHA256};

/// Crockford's base 32. It has no look-alike letters, and reads any case with or without hyphens,
/// so an id or a code survives being copied by hand.
pub const BASE32: Encoding = data_encoding_macro::new_encoding! {
    symbols: "0123456789ABCDEFGHJKMNPQRSTVWXYZ",
    translate_from: "abcdefghjkmnpqrstvwxyzoOiIlL",
    translate_to: "ABCDEFGHJKMNPQRSTVWXYZ001111",
    ignore: "- \t\r\n",
};

/// 120 bits, written as 24 characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlayerId(pub [u8; 15]);

impl PlayerId {
    pub fn random() -> Self {
        Self(random_bytes())
    }

    /// The player behind an outside identity. Deriving it needs no table of links, and lets an
    /// import store a game before its player has signed in.
    ///
    /// A deleted player's id is never used again: the identity goes on to the next `generation`.
    pub fn of_identity(issuer: &str, subject: &str, generation: u8) -> Self {
        Self(hash(&[issuer.as_bytes(), subject.as_bytes(), &[generation]]))
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        BASE32.encode_write(&self.0, formatter)
    }
}

impl FromStr for PlayerId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bytes = BASE32.decode(text.as_bytes()).ok().and_then(|bytes| bytes.try_into().ok());
        bytes.map(Self).ok_or("a player id is 24 letters and digits")
    }
}

/// Bytes fit for a secret.
///
/// # Panics
///
/// If the operating system has no randomness to give, when nothing safe can be done.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system supplies randomness");
    bytes
}

/// The first `N` bytes of a SHA-256 over `parts`. Each is prefixed with its length, so that no two
/// lists of parts run together into the same input.
pub(crate) fn hash<const N: usize>(parts: &[&[u8]]) -> [u8; N] {
    const { assert!(N <= 32) };
    let mut context = Context::new(&SHA256);
    for part in parts {
        context.update(&(part.len() as u64).to_be_bytes());
        context.update(part);
    }
    let digest = context.finish();
    std::array::from_fn(|index| digest.as_ref()[index])
}
