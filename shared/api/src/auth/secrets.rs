//! The lasting secrets that a player holds.
//!
//! Each starts with the player's id, so that signing in is one read of that player's own item and
//! deleting the player leaves no index of secrets behind.

use data_encoding::BASE64URL_NOPAD;
use wellspring_store::{BASE32, Digest, PlayerId, random_bytes};

use super::Tokens;

/// A player's id and 256 random bits. It neither expires nor changes with use, so that no lost
/// reply and no new signing secret can lock a guest out.
pub(crate) struct SessionToken {
    pub player: PlayerId,
    secret: [u8; 32],
}

/// A player's id and 80 secret bits, short enough to write down. Guessing is only possible through
/// the API, or against a leaked table at 2^80 hashes for each player.
pub(crate) struct RecoveryCode {
    pub player: PlayerId,
    secret: [u8; 10],
}

impl SessionToken {
    pub fn random(player: PlayerId) -> Self {
        Self { player, secret: random_bytes() }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (player, secret) = text.split_once('.')?;
        let secret = BASE64URL_NOPAD.decode(secret.as_bytes()).ok()?.try_into().ok()?;
        Some(Self { player: player.parse().ok()?, secret })
    }

    pub fn reveal(&self) -> String {
        format!("{}.{}", self.player, BASE64URL_NOPAD.encode(&self.secret))
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.secret)
    }
}

impl RecoveryCode {
    /// Only a hash is stored, so a retry can be given the same code only by deriving it again from
    /// the request's `key`.
    pub fn for_request(tokens: &Tokens, player: PlayerId, key: Option<&[u8]>) -> Self {
        let derive = |key| {
            let tag = tokens.derive(&[b"recovery code:", &player.0[..], key].concat());
            std::array::from_fn(|index| tag.as_ref()[index])
        };
        Self { player, secret: key.map_or_else(random_bytes, derive) }
    }

    pub fn parse(text: &str) -> Option<Self> {
        // Phones turn a typed hyphen into a dash, and a space into one that does not break.
        let symbols: String = text.chars().filter(|symbol| symbol.is_alphanumeric()).collect();
        let bytes = BASE32.decode(symbols.as_bytes()).ok()?;
        let (player, secret) = bytes.split_first_chunk()?;
        Some(Self { player: PlayerId(*player), secret: secret.try_into().ok()? })
    }

    /// Eight groups of five.
    pub fn reveal(&self) -> String {
        let symbols = BASE32.encode(&[&self.player.0[..], &self.secret].concat());
        let groups: Vec<_> = symbols.as_bytes().chunks(5).map(String::from_utf8_lossy).collect();
        groups.join("-")
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&self.secret)
    }
}
