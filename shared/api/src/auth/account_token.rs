//! A player's id as the UUID that the App Store takes for `appAccountToken`.
//!
//! A UUID has two digits more than an id, and those are the ones for its version and its variant.

use data_encoding::HEXLOWER;
use wellspring_store::PlayerId;

pub fn of(player: PlayerId) -> String {
    let id = HEXLOWER.encode(&player.0);
    format!("{}-{}-4{}-8{}-{}", &id[..8], &id[8..12], &id[12..15], &id[15..18], &id[18..])
}

pub fn player(token: &str) -> Option<PlayerId> {
    let token = token.to_ascii_lowercase();
    let parts = [0..8, 9..13, 15..18, 20..23, 24..36].map(|part| token.get(part));
    let digits: String = parts.into_iter().collect::<Option<_>>()?;
    let player = PlayerId(HEXLOWER.decode(digits.as_bytes()).ok()?.try_into().ok()?);
    (of(player) == token).then_some(player)
}
