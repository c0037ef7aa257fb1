//! Proving who a player is.

pub(crate) mod account_token;
mod crypto;
mod issuer;
mod providers;
mod secrets;
mod tokens;

pub(crate) use issuer::Identity;
pub use issuer::Issuer;
pub use providers::{APPLE, GOOGLE, GOOGLE_WITHOUT_SCHEME};
pub use secrets::RecoveryCode;
pub(crate) use secrets::SessionToken;
pub use tokens::Tokens;
pub(crate) use tokens::{ACCESS_TOKEN_SECONDS, Bearer};

/// Why the environment's settings for signing in cannot be used. It never quotes a secret.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(&'static str);
