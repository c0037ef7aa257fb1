//! Calls to services that are not AWS's.

use std::error::Error;

use aws_smithy_runtime_api::client::http::HttpConnector;
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use aws_smithy_types::body::SdkBody;
use http::header::USER_AGENT;
use http::{Request, StatusCode, Uri, request};
use http_body_util::{BodyExt, Limited};
use wellspring_store::Https;

/// Some firewalls turn away a request that has none.
const OUR_USER_AGENT: &str = concat!("wellspring/", env!("CARGO_PKG_VERSION"));

pub(crate) type Fault = Box<dyn Error + Send + Sync>;

/// Whether what comes from `url` cannot have been changed on the way.
pub(crate) fn is_secure(url: &str) -> bool {
    let uri: Uri = url.parse().unwrap_or_default();
    matches!(
        (uri.scheme_str(), uri.host()),
        (Some("https"), Some(_)) | (Some("http"), Some("127.0.0.1" | "localhost" | "[::1]"))
    )
}

/// It sets no time limit of its own.
pub(crate) async fn send(
    https: &Https,
    request: request::Builder,
    body: String,
    reply_bytes_max: usize,
) -> Result<(StatusCode, Vec<u8>), Fault> {
    let request: Request<SdkBody> = request.header(USER_AGENT, OUR_USER_AGENT).body(body.into())?;
    let response = https.call(HttpRequest::try_from(request)?).await?;
    let status = StatusCode::from_u16(response.status().as_u16())?;
    let body = Limited::new(response.into_body(), reply_bytes_max).collect().await?;
    Ok((status, body.to_bytes().into()))
}
