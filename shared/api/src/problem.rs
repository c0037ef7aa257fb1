//! The one mapping from errors to replies, as RFC 9457 problem details.

use http::header::{ALLOW, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderValue, Response, StatusCode};
use schemars::JsonSchema;
use serde::Serialize;
use wellspring_core::{engine, progression, wells};
use wellspring_store::StoreError;

use crate::rejection::{Error, Rejection, Standing};
use crate::{ApiError, Failure, json};

/// About how long a function takes to hear of new rules.
const NEW_RULES_WAIT_MS: u64 = 30_000;

/// Why a request, or a command in a batch, was not carried out.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Problem {
    /// The HTTP reason phrase.
    title: &'static str,
    status: u16,
    /// Stable. Programs should act on this.
    name: &'static str,
    /// For people. Its wording may change.
    detail: String,
    /// The number of a refusal by the rules. The wells' numbers are those of Unity's sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<u16>,
    /// The member or header at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    #[serde(flatten)]
    current: Option<Box<Standing>>,
}

pub(crate) struct Kind {
    pub status: StatusCode,
    pub name: &'static str,
    code: Option<u16>,
}

impl Failure {
    pub fn into_response(self) -> Response<String> {
        Rejection::from(self).into_response()
    }
}

impl Rejection {
    pub fn into_response(self) -> Response<String> {
        let status = self.error.kind().status;
        let mut response = Response::new(json::render(&Problem {
            current: self.standing,
            ..Problem::from(&self.error)
        }));
        *response.status_mut() = status;

        let headers = response.headers_mut();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/problem+json"));
        if let Some(wait_ms) = self.error.wait_ms() {
            headers.insert(RETRY_AFTER, wait_ms.div_ceil(1000).into());
        }
        match status {
            StatusCode::UNAUTHORIZED => {
                headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
            }
            StatusCode::METHOD_NOT_ALLOWED => {
                let method = if matches!(self.error, Error::OnlyGet) { "GET" } else { "POST" };
                headers.insert(ALLOW, HeaderValue::from_static(method))
            }
            _ => None,
        };
        response
    }
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Self {
        let Kind { status, name, code } = error.kind();
        let field = match error {
            Error::Api(ApiError::Malformed { field, .. }) => Some(field.clone()),
            _ => None,
        };
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            title,
            status: status.as_u16(),
            name,
            detail: error.detail(),
            code,
            field,
            current: None,
        }
    }
}

impl Error {
    pub fn kind(&self) -> Kind {
        let (status, name) = match self {
            Self::Api(error) => return error.kind(),
            Self::Deal(refusal) => return refused(deal_refusal(*refusal)),
            Self::WellsOff => (StatusCode::NOT_FOUND, "wells-off"),
            Self::UnknownBoard => (StatusCode::NOT_FOUND, "unknown-board"),
            Self::IdentityTaken => (StatusCode::CONFLICT, "identity-taken"),
            Self::TooManyLinks { .. } | Self::IdentityUsedUp => {
                (StatusCode::CONFLICT, "too-many-links")
            }
            Self::DataStale => (StatusCode::CONFLICT, "data-version-stale"),
            Self::DataTooLarge { .. } => (StatusCode::PAYLOAD_TOO_LARGE, "data-too-large"),
            Self::OnlyGet => return ApiError::MethodNotAllowed.kind(),
            Self::HookTooLarge => return ApiError::TooLarge.kind(),
            Self::ProofInvalid(_) => (StatusCode::UNPROCESSABLE_ENTITY, "proof-invalid"),
            Self::SignatureInvalid(_) => (StatusCode::BAD_REQUEST, "signature-invalid"),
            Self::Delayed(_) => (StatusCode::SERVICE_UNAVAILABLE, "purchase-delayed"),
            Self::ClientTooOld(_) => (StatusCode::UPGRADE_REQUIRED, "client-too-old"),
            Self::Maintenance(_) => (StatusCode::SERVICE_UNAVAILABLE, "maintenance"),
        };
        Kind { status, name, code: None }
    }

    fn detail(&self) -> String {
        if let Self::Api(error) = self { error.detail() } else { self.to_string() }
    }

    fn wait_ms(&self) -> Option<u64> {
        match self {
            Self::Api(error) => error.wait_ms(),
            Self::Maintenance(_) | Self::Delayed(_) => Some(NEW_RULES_WAIT_MS),
            _ => None,
        }
    }
}

impl ApiError {
    fn kind(&self) -> Kind {
        let (status, name) = match self {
            Self::Wells(refusal) => return refused(wells_refusal(*refusal)),
            Self::Progression(refusal) => return refused(progression_refusal(*refusal)),
            Self::Malformed { .. } | Self::NotJson(_) => {
                (StatusCode::BAD_REQUEST, "malformed-request")
            }
            Self::TokenMissing => (StatusCode::UNAUTHORIZED, "token-missing"),
            Self::TokenInvalid => (StatusCode::UNAUTHORIZED, "token-invalid"),
            Self::TokenExpired => (StatusCode::UNAUTHORIZED, "token-expired"),
            Self::SessionUnknown => (StatusCode::UNAUTHORIZED, "session-unknown"),
            Self::RecoveryCodeUnknown => (StatusCode::UNAUTHORIZED, "recovery-code-unknown"),
            Self::IdTokenInvalid(_) => (StatusCode::UNAUTHORIZED, "id-token-invalid"),
            Self::Store(StoreError::Deleted) => (StatusCode::UNAUTHORIZED, "player-deleted"),
            Self::Store(StoreError::Banned) => (StatusCode::FORBIDDEN, "player-banned"),
            Self::ForeignOrigin => (StatusCode::FORBIDDEN, "foreign-origin"),
            Self::NotFound => (StatusCode::NOT_FOUND, "not-found"),
            Self::ProgressionOff => (StatusCode::NOT_FOUND, "progression-off"),
            Self::MethodNotAllowed => (StatusCode::METHOD_NOT_ALLOWED, "method-not-allowed"),
            Self::KeyReused => (StatusCode::CONFLICT, "idempotency-key-reused"),
            Self::BaseTooOld => (StatusCode::CONFLICT, "base-version-stale"),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "body-too-large"),
            Self::Store(StoreError::RateLimited { .. }) => {
                (StatusCode::TOO_MANY_REQUESTS, "rate-limited")
            }
            Self::Store(StoreError::Unreadable(_) | StoreError::NewerFormat(_))
            | Self::Stranded(_) => (StatusCode::INTERNAL_SERVER_ERROR, "save-unusable"),
            Self::Store(StoreError::Rejected(_)) | Self::Internal(_) => {
                (StatusCode::INTERNAL_SERVER_ERROR, "internal")
            }
            Self::Store(StoreError::Unavailable(_))
            | Self::RulesUnusable(_)
            | Self::IssuerUnavailable(_) => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
        };
        Kind { status, name, code: None }
    }

    fn detail(&self) -> String {
        match self {
            Self::Store(StoreError::Banned) => "This player is banned.".into(),
            Self::Store(StoreError::Deleted) => "This player has been deleted.".into(),
            Self::Store(StoreError::RateLimited { limit, .. }) => {
                format!(
                    "This part of a player's data takes {limit} writes a minute. Wait for Retry-After, then send this again."
                )
            }
            Self::Store(StoreError::Unreadable(_) | StoreError::NewerFormat(_))
            | Self::Stranded(_) => {
                "The server cannot use this save, and has left it as it is. Its log says why."
                    .into()
            }
            _ if self.kind().status.is_server_error() => {
                "The request could not be finished, and may or may not have been applied. \
                 Send it again with the same Idempotency-Key."
                    .into()
            }
            _ => self.to_string(),
        }
    }

    fn wait_ms(&self) -> Option<u64> {
        match self {
            Self::Store(StoreError::RateLimited { retry_after_ms, .. }) => Some(*retry_after_ms),
            Self::Progression(progression::Refusal::RunTooQuick { wait_ms }) => Some(*wait_ms),
            _ => (self.kind().status == StatusCode::SERVICE_UNAVAILABLE).then_some(1000),
        }
    }
}

fn refused((code, name): (u16, &'static str)) -> Kind {
    Kind { status: StatusCode::UNPROCESSABLE_ENTITY, name, code: Some(code) }
}

fn wells_refusal(refusal: wells::Refusal) -> (u16, &'static str) {
    use wells::Refusal;
    match refusal {
        Refusal::NoGame => (2, "no-game"),
        Refusal::SpaceOccupied(_) => (3, "space-occupied"),
        Refusal::WellNotFound(_) => (5, "well-not-found"),
        Refusal::SameTile => (6, "same-tile"),
        Refusal::DifferentLevels => (7, "different-levels"),
        Refusal::MaxLevel => (8, "max-level"),
        Refusal::OffBoard(_) => (9, "off-board"),
        Refusal::LevelLocked { .. } => (10, "level-locked"),
        Refusal::NotEnoughWater { .. } => (10504, "not-enough-water"),
    }
}

fn progression_refusal(refusal: progression::Refusal) -> (u16, &'static str) {
    use progression::Refusal;
    match refusal {
        Refusal::NotEnoughCoins { .. } => (101, "not-enough-coins"),
        Refusal::UnknownCharacter => (102, "unknown-character"),
        Refusal::CharacterOwned => (103, "character-owned"),
        Refusal::CharacterNotOwned => (104, "character-not-owned"),
        Refusal::RunOpen => (105, "run-open"),
        Refusal::RunNotOpen => (106, "run-not-open"),
        Refusal::RunTooQuick { .. } => (107, "run-too-quick"),
        Refusal::GiftClaimed => (108, "gift-claimed"),
        Refusal::UnknownAchievement => (109, "unknown-achievement"),
        Refusal::AchievementNotReached { .. } => (110, "achievement-not-reached"),
        Refusal::AchievementClaimed => (111, "achievement-claimed"),
    }
}

fn deal_refusal(refusal: engine::Refusal) -> (u16, &'static str) {
    use engine::Refusal;
    match refusal {
        Refusal::UnknownId => (201, "unknown-id"),
        Refusal::AtMax => (202, "at-max"),
        Refusal::Locked => (203, "locked"),
        Refusal::FormulaFailed => (204, "formula-failed"),
        Refusal::NotEnough => (206, "not-enough"),
        Refusal::TooManySteps => (207, "too-many-steps"),
        Refusal::BoardFull => (208, "board-full"),
        Refusal::NoPiece => (209, "no-piece"),
        Refusal::Stuck => (210, "stuck"),
        Refusal::Recharging => (211, "recharging"),
        // A name that the wells have too keeps its number.
        Refusal::SpaceOccupied => (3, "space-occupied"),
        Refusal::SameTile => (6, "same-tile"),
        Refusal::DifferentLevels => (7, "different-levels"),
        Refusal::MaxLevel => (8, "max-level"),
        Refusal::OffBoard => (9, "off-board"),
        // The list is open, and this fits whatever is added to it.
        Refusal::NotAllowed | _ => (205, "not-allowed"),
    }
}
