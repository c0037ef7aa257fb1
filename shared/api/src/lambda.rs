//! Hosting a [`Function`] on AWS Lambda, behind an API Gateway HTTP API.

use std::convert::Infallible;
use std::process::ExitCode;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::header::HOST;
use http::uri::PathAndQuery;
use lambda_http::request::{LambdaRequest, RequestContext};
use lambda_http::tower::ServiceExt;
use lambda_http::{
    Adapter, Body, BoxFuture, Error, IntoResponse, LambdaEvent, Request, RequestExt, Response,
    lambda_runtime, service_fn,
};
use wellspring_store::connection::{self, variable};
use wellspring_store::{Patience, Store};

use crate::auth::{Issuer, Tokens};
use crate::functions::{POLL_GOOGLE, PURCHASES};
use crate::purchases::Sellers;
use crate::{App, BODY_BYTES_MAX, Function, Route, Rulebook, RulesSource, system_time};

/// Serves `function` until Lambda ends the process. One thread is enough: an instance is sent one
/// request at a time.
///
/// # Panics
///
/// If the operating system will not start a Tokio runtime.
#[tokio::main(flavor = "current_thread")]
pub async fn run(function: &Function) -> ExitCode {
    report(function, serve(function, function.routes, |_| {}).await)
}

/// The same for the `purchases` function, which alone is told of the stores, and alone has a schedule.
///
/// # Panics
///
/// As [`run`] does.
#[tokio::main(flavor = "current_thread")]
pub async fn run_purchases() -> ExitCode {
    let (sellers, routes) =
        (Arc::new(Sellers::from_environment()), [PURCHASES.routes, &[POLL_GOOGLE]].concat());
    let equip = |request: &mut Request| drop(request.extensions_mut().insert(sellers.clone()));
    report(&PURCHASES, serve(&PURCHASES, &routes, equip).await)
}

fn report(function: &Function, ending: Result<(), Error>) -> ExitCode {
    match ending {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{} has stopped: {error}", function.name);
            ExitCode::FAILURE
        }
    }
}

async fn serve(
    function: &Function,
    routes: &[Route],
    equip: impl Fn(&mut Request) + Copy + Send,
) -> Result<(), Error> {
    let app = &app_from_environment(function)?;
    if let Err(error) = app.rules.warm_up(&app.store).await {
        eprintln!("{} starts without its rules: {error}", function.name);
    }
    let handler = service_fn(|mut request: Request| async move {
        equip(&mut request);
        let handled = app.handle(routes, &request, request_id(&request)).await;
        handled.log.print();
        Ok::<_, Infallible>(Text(handled.response))
    });
    lambda_runtime::run(Adapter::from(handler).map_request(defuse)).await
}

/// A reply that is known to be UTF-8. A plain `Response` would link tables for every other charset.
struct Text(Response<String>);

impl IntoResponse for Text {
    fn into_response(self) -> BoxFuture<'static, Response<Body>> {
        Box::pin(std::future::ready(self.0.map(Body::Text)))
    }
}

fn app_from_environment(function: &Function) -> Result<App, Error> {
    let reader = function.routes.iter().find_map(|route| route.reader).unwrap_or(Rulebook::of);
    let required = |name| variable(name).ok_or_else(|| format!("{name} is not set"));
    let tokens = Tokens::new(&required("TOKEN_SECRET")?)?;
    Ok(App {
        store: Store::new(
            connection::from_lambda_environment()?,
            required("TABLE_NAME")?,
            Patience::PLAYER,
        ),
        tokens,
        rules: RulesSource::published_for(reader),
        clock: Box::new(system_time),
        issuer: Issuer::from_environment()?,
    })
}

/// The gateway's id, which a client can quote from the `apigw-requestid` header.
fn request_id(request: &Request) -> &str {
    match request.request_context_ref() {
        Some(RequestContext::ApiGatewayV2(context)) => {
            context.request_id.as_deref().unwrap_or_default()
        }
        _ => "",
    }
}

/// Removes what would make `lambda_http` panic.
///
/// It builds a URL from the host, the path and the query, and decodes a base64 body, and unwraps
/// each result. A client controls some of those, and no handler reads the host.
fn defuse(mut event: LambdaEvent<LambdaRequest>) -> LambdaEvent<LambdaRequest> {
    if let LambdaRequest::ApiGatewayV2(request) = &mut event.payload {
        request.headers.remove(HOST);
        request.request_context.domain_name = None;
        request.request_context.stage = None;
        request.raw_query_string.take_if(|query| {
            query.len() > BODY_BYTES_MAX || PathAndQuery::try_from(format!("/?{query}")).is_err()
        });

        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-".contains(&byte);
        request.raw_path.take_if(|path| {
            !(path.starts_with('/') && path.len() <= BODY_BYTES_MAX && path.bytes().all(plain))
        });
        request.is_base64_encoded &=
            request.body.as_ref().is_some_and(|body| STANDARD.decode(body).is_ok());
    }
    event
}
