//! Proving who a player is.

mod crypto;
mod issuer;
mod jwks;
mod secrets;
mod tokens;

pub use issuer::Issuer;
pub(crate) use secrets::{RecoveryCode, SessionToken};
pub(crate) use tokens::ACCESS_TOKEN_SECONDS;
pub use tokens::Tokens;

/// Why the environment's settings for signing in cannot be used. It never quotes a secret.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(&'static str);
