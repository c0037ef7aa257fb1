//! What a handler fails with. [`ApiError`], [`Failure`] and [`Current`] are closed, so whatever is
//! newer than they are is added here.

use schemars::JsonSchema;
use serde::Serialize;
use wellspring_core::{ClientVersion, engine};

use crate::wire::{Current, PlayState, VersionedData};
use crate::{ApiError, Failure, HOOK_BYTES_MAX};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Api(ApiError),
    #[error("There are no wells, because the rules file has no [[levels]]. Call /v1/play instead.")]
    WellsOff,
    #[error(transparent)]
    Deal(engine::Refusal),
    #[error("This version of the game is too old. Update it to {0} or later.")]
    ClientTooOld(ClientVersion),
    #[error("{0}")]
    Maintenance(String),
    #[error("The rules have no such leaderboard. The hill's are at /v1/progression/leaderboard.")]
    UnknownBoard,
    #[error("That identity already has another player, so nothing was changed.")]
    IdentityTaken,
    #[error("A player can link up to {limit} identities.")]
    TooManyLinks { limit: usize },
    #[error("That identity has been used too many times, and cannot be linked again.")]
    IdentityUsedUp,
    #[error("The data has changed since that version. Go on from the data in this reply.")]
    DataStale,
    #[error("The data is over the limit of {limit} bytes.")]
    DataTooLarge { limit: usize },
    #[error("This route takes GET.")]
    OnlyGet,
    #[error("The body is over the limit of {HOOK_BYTES_MAX} bytes.")]
    HookTooLarge,
    #[error("The proof was not accepted: {0}.")]
    ProofInvalid(&'static str),
    #[error("The signature was not accepted: {0}.")]
    SignatureInvalid(&'static str),
    #[error("This has to wait, because {0}. Nothing is lost by sending it again later.")]
    Delayed(String),
}

/// An error, with the player's state where that lets the client catch up without another call.
#[derive(Debug)]
pub(crate) struct Rejection {
    pub error: Error,
    pub standing: Option<Box<Standing>>,
}

/// The state that comes with a refusal or a conflict.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Standing {
    Current(Current),
    Play(PlayState),
    Data(VersionedData),
}

impl Rejection {
    pub fn showing(error: impl Into<Error>, standing: Standing) -> Self {
        Self { error: error.into(), standing: Some(Box::new(standing)) }
    }
}

impl<E: Into<ApiError>> From<E> for Error {
    fn from(error: E) -> Self {
        Self::Api(error.into())
    }
}

impl<E: Into<Error>> From<E> for Rejection {
    fn from(error: E) -> Self {
        Self { error: error.into(), standing: None }
    }
}

impl From<Failure> for Rejection {
    fn from(Failure { error, current }: Failure) -> Self {
        Self {
            error: error.into(),
            standing: current.map(|current| Box::new(Standing::Current(*current))),
        }
    }
}
