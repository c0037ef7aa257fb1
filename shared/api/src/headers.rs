//! The headers that the API reads and writes.

use std::borrow::Cow;

use http::header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderMap, HeaderName};

use crate::ApiError;

pub const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");
pub const BASE_VERSION: HeaderName = HeaderName::from_static("base-version");
pub(crate) const CLIENT_VERSION: HeaderName = HeaderName::from_static("client-version");
pub const IDEMPOTENT_REPLAYED: HeaderName = HeaderName::from_static("idempotent-replayed");

/// Those of [`accepted`] that the first release had. Its length is part of its type.
pub const ACCEPTED: [HeaderName; 4] = [AUTHORIZATION, BASE_VERSION, CONTENT_TYPE, IDEMPOTENCY_KEY];
/// What CORS must let a browser read.
pub const EXPOSED: [HeaderName; 3] = [IDEMPOTENT_REPLAYED, RETRY_AFTER, WWW_AUTHENTICATE];

pub(crate) const KEY_CHARACTERS_MAX: usize = 128;

/// What CORS must let a browser send.
pub fn accepted() -> Vec<HeaderName> {
    ACCEPTED.into_iter().chain([CLIENT_VERSION]).collect()
}

pub(crate) fn client_version(headers: &HeaderMap) -> Option<Cow<'_, str>> {
    optional(headers, &CLIENT_VERSION).map(String::from_utf8_lossy)
}

pub(crate) fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

pub(crate) fn idempotency_key(headers: &HeaderMap) -> Result<Option<&[u8]>, ApiError> {
    let key = optional(headers, &IDEMPOTENCY_KEY);
    if key.is_some_and(|key| String::from_utf8_lossy(key).chars().count() > KEY_CHARACTERS_MAX) {
        return Err(ApiError::malformed(
            "Idempotency-Key",
            format!("it has at most {KEY_CHARACTERS_MAX} characters"),
        ));
    }
    Ok(key)
}

pub(crate) fn base_version(headers: &HeaderMap) -> Result<Option<u64>, ApiError> {
    let parse = |value| {
        let text = String::from_utf8_lossy(value);
        // Godot reads every JSON number as a float, and prints it back as one.
        let version = text.strip_suffix(".0").unwrap_or(&text).parse();
        version.map_err(|_| {
            ApiError::malformed("Base-Version", "it must be the `version` of an earlier reply")
        })
    };
    optional(headers, &BASE_VERSION).map(parse).transpose()
}

/// Engines that cannot leave a header out send it empty.
fn optional<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Option<&'a [u8]> {
    Some(headers.get(name)?.as_bytes().trim_ascii()).filter(|value| !value.is_empty())
}
