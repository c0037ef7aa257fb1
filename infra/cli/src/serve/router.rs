//! What API Gateway would do, and the browser game's files.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::Method;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use http_body_util::BodyExt;
use tower_http::cors::{Any, CorsLayer};
use wellspring_api::{ApiError, App, BODY_BYTES_MAX, Failure, Route, functions, headers};
use wellspring_web::Site;

use super::dev;
use crate::clock::DevClock;

pub struct Server {
    app: App,
    routes: Vec<Route>,
    requests: AtomicU64,
    pub clock: Arc<DevClock>,
}

pub fn new(app: App, clock: Arc<DevClock>) -> Router {
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::POST])
        .allow_headers(headers::ACCEPTED)
        .expose_headers(headers::EXPOSED)
        .max_age(Duration::from_hours(2));
    let server =
        Server { app, routes: functions::all_routes(), requests: AtomicU64::new(1), clock };
    Router::new()
        .route("/v1/{*route}", any(api).layer(cors))
        .merge(dev::router())
        .fallback(site)
        .with_state(Arc::new(server))
}

async fn api(State(server): State<Arc<Server>>, request: Request) -> Response {
    server.handle(&server.routes, request).await
}

async fn site(request: Request) -> Response {
    let path = Some(request.uri().path().trim_start_matches('/')).filter(|path| !path.is_empty());
    match Site::get(path.unwrap_or("index.html")) {
        Some(file) if matches!(*request.method(), Method::GET | Method::HEAD) => {
            ([(CONTENT_TYPE, file.metadata.mimetype()), (CACHE_CONTROL, "no-cache")], file.data)
                .into_response()
        }
        _ => problem(ApiError::NotFound),
    }
}

pub fn problem(error: ApiError) -> Response {
    Failure::from(error).into_response().into_response()
}

impl Server {
    pub async fn handle(&self, routes: &[Route], request: Request) -> Response {
        let (head, body) = request.into_parts();
        let body = match read_to_just_past_the_limit(body).await {
            Ok(body) => body,
            Err(error) => return problem(ApiError::NotJson(error.to_string())),
        };
        let request_id = format!("local-{}", self.requests.fetch_add(1, Ordering::Relaxed));
        let handled = self.app.handle(routes, &Request::from_parts(head, body), &request_id).await;
        handled.log.print();
        handled.response.into_response()
    }
}

/// Enough for the API to refuse a body that is too large, just as it does on Lambda.
async fn read_to_just_past_the_limit(mut body: Body) -> Result<Vec<u8>, axum::Error> {
    let mut bytes = Vec::new();
    while bytes.len() <= BODY_BYTES_MAX
        && let Some(frame) = body.frame().await
    {
        bytes.extend(frame?.into_data().unwrap_or_default());
    }
    Ok(bytes)
}
