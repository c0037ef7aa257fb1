//! `/_dev/clock`: stopping and moving the server's time.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;
use wellspring_api::{ApiError, json};
use wellspring_core::Timestamp;

use crate::clock::Setting;
use crate::serve::server::{Server, problem};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClockChange {
    now: Option<Milliseconds>,
    advance: Option<Milliseconds>,
}

#[derive(Deserialize)]
struct Milliseconds(#[serde(deserialize_with = "json::whole")] i64);

impl Milliseconds {
    fn check(self, field: &str) -> Result<u64, ApiError> {
        let ms = u64::try_from(self.0).ok().filter(|&ms| ms <= Timestamp::MAX.ms());
        ms.ok_or_else(|| {
            ApiError::malformed(field, format!("it must be from 0 to {} ms", Timestamp::MAX.ms()))
        })
    }
}

pub async fn show(State(server): State<Arc<Server>>) -> Response {
    let stopped = matches!(server.clock.setting(), Setting::StoppedAtMs(_));
    Json(json!({ "now": server.clock.now().ms(), "stopped": stopped })).into_response()
}

pub async fn set(server: State<Arc<Server>>, body: Bytes) -> Response {
    let parse = || match json::parse(&body)? {
        ClockChange { now: Some(now), advance: None } => {
            Ok((Some(Setting::StoppedAtMs(now.check("now")?)), 0))
        }
        ClockChange { now: None, advance: Some(advance) } => Ok((None, advance.check("advance")?)),
        _ => Err(ApiError::malformed("now", "send either `now` or `advance`")),
    };
    match parse() {
        Ok((stopped, advance_ms)) => {
            change(server, |setting| stopped.unwrap_or(setting).advanced(advance_ms)).await
        }
        Err(error) => problem(error),
    }
}

pub async fn release(server: State<Arc<Server>>) -> Response {
    change(server, |_| Setting::default()).await
}

async fn change(server: State<Arc<Server>>, to: impl FnOnce(Setting) -> Setting) -> Response {
    if let Err(error) = server.clock.change(to) {
        eprintln!("cannot keep the clock's setting: {error}");
        return problem(ApiError::Internal(error.to_string()));
    }
    show(server).await
}
