//! The public ways in which a request can fail. `rejection` has the rest, and `problem` the replies.

use wellspring_core::progression::{self, FinishError};
use wellspring_core::wells::{self, Stranded};
use wellspring_store::{RECEIPTS_KEPT, StoreError};

use crate::BODY_BYTES_MAX;
use crate::wire::Current;

/// The text of a client's error is sent to the client. The text of our own goes only to the log.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ApiError {
    #[error("`{field}` is not valid: {cause}.")]
    Malformed { field: String, cause: String },
    #[error("The body is not a JSON object: {0}.")]
    NotJson(String),
    #[error("The body is over the limit of {BODY_BYTES_MAX} bytes.")]
    TooLarge,
    #[error("There is no such route.")]
    NotFound,
    #[error("This route takes POST.")]
    MethodNotAllowed,
    #[error("Pages from other origins cannot call this route.")]
    ForeignOrigin,
    #[error("Progression is off, because the rules file has no [progression] section.")]
    ProgressionOff,

    #[error("Sign in, then send the access token as `Authorization: Bearer TOKEN`.")]
    TokenMissing,
    #[error("The access token is not valid. Sign in with the session token to get another.")]
    TokenInvalid,
    #[error("The access token has expired. Sign in with the session token to get another.")]
    TokenExpired,
    #[error("No player has this session token.")]
    SessionUnknown,
    #[error("No player has this recovery code. Check it for typing mistakes.")]
    RecoveryCodeUnknown,
    #[error("The ID token was not accepted: {0}.")]
    IdTokenInvalid(&'static str),

    #[error("This Idempotency-Key belongs to a different request. Use a new key for each action.")]
    KeyReused,
    #[error(
        "There have been more than {RECEIPTS_KEPT} writes since Base-Version, so this request may \
         have been applied already. It was not applied now: go on from the state in this reply."
    )]
    BaseTooOld,

    #[error(transparent)]
    Wells(#[from] wells::Refusal),
    #[error(transparent)]
    Progression(#[from] progression::Refusal),

    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the save does not fit the rules: {0}")]
    Stranded(#[from] Stranded),
    #[error("the rules cannot be used: {0}")]
    RulesUnusable(String),
    #[error("the issuer's keys could not be fetched: {0}")]
    IssuerUnavailable(String),
    #[error("{0}")]
    Internal(String),
}

impl ApiError {
    pub fn malformed(field: impl Into<String>, cause: impl std::fmt::Display) -> Self {
        Self::Malformed { field: field.into(), cause: cause.to_string() }
    }

    pub(crate) fn missing(field: impl Into<String>) -> Self {
        Self::malformed(field, "it is missing")
    }
}

impl From<FinishError> for ApiError {
    fn from(error: FinishError) -> Self {
        match error {
            FinishError::Refused(refusal) => refusal.into(),
            FinishError::TapsAfterEnd(_) => Self::malformed("taps", error),
        }
    }
}

/// An error, with the player's state where that lets the client catch up without another call.
#[derive(Debug)]
pub struct Failure {
    pub error: ApiError,
    pub current: Option<Box<Current>>,
}

impl<E: Into<ApiError>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self { error: error.into(), current: None }
    }
}
