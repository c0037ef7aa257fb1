//! SDK settings that start quickly and look for nothing.
//!
//! The SDK's defaults parse every root certificate on the system and search for credentials in
//! files and on the network, which is most of a cold start. Lambda's environment already says all
//! that is needed.

use std::env;

use aws_config::environment::EnvironmentVariableCredentialsProvider;
use aws_sdk_dynamodb::config::{Builder, Credentials, IdentityCache, Region, SharedHttpClient};
use aws_smithy_http_client::tls::rustls_provider::CryptoMode;
use aws_smithy_http_client::tls::{Provider, TlsContext, TrustStore};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

/// The roots of Amazon Trust Services, which certify AWS's endpoints.
const AMAZON_ROOTS: &str = include_str!("../amazon-roots.pem");

/// Why the environment gives no way to reach DynamoDB.
#[derive(Debug, thiserror::Error)]
pub enum ConnectionError {
    #[error("AWS_REGION is not set")]
    NoRegion,
    #[error("AWS_CA_BUNDLE cannot be used: {0}")]
    CaBundle(String),
}

/// Settings for a function, from the variables that Lambda sets.
pub fn from_lambda_environment() -> Result<Builder, ConnectionError> {
    let endpoint = variable("AWS_ENDPOINT_URL_DYNAMODB").or_else(|| variable("AWS_ENDPOINT_URL"));
    let mut config = Builder::new()
        .region(Region::new(variable("AWS_REGION").ok_or(ConnectionError::NoRegion)?))
        .credentials_provider(EnvironmentVariableCredentialsProvider::new())
        .identity_cache(IdentityCache::no_cache())
        .http_client(client_for(endpoint.as_deref())?);
    config.set_endpoint_url(endpoint);
    Ok(config)
}

/// Settings for an emulator, which checks no credentials.
pub fn to_emulator(endpoint: &str, http_client: SharedHttpClient) -> Builder {
    Builder::new()
        .region(Region::new(variable("AWS_REGION").unwrap_or_else(|| "us-east-1".into())))
        .credentials_provider(Credentials::new("local", "local", None, None, "emulator"))
        .identity_cache(IdentityCache::no_cache())
        .endpoint_url(endpoint)
        .http_client(http_client)
}

/// A client for `endpoint`, or for AWS. It checks certificates in full, against Amazon's roots and
/// `AWS_CA_BUNDLE`.
pub fn client_for(endpoint: Option<&str>) -> Result<SharedHttpClient, ConnectionError> {
    if endpoint.is_some_and(|url| url.starts_with("http://")) {
        return Ok(aws_smithy_http_client::Builder::new().build_http());
    }
    https_client(TrustStore::empty().with_pem_certificate(AMAZON_ROOTS))
}

/// A client that trusts what the system does, for tools that run on an office network.
pub fn workstation_client() -> Result<SharedHttpClient, ConnectionError> {
    https_client(TrustStore::default())
}

fn https_client(mut roots: TrustStore) -> Result<SharedHttpClient, ConnectionError> {
    if let Some(path) = variable("AWS_CA_BUNDLE") {
        let bundle = read_bundle(&path)
            .map_err(|cause| ConnectionError::CaBundle(format!("{path}: {cause}")))?;
        roots.add_pem_certificate(bundle);
    }
    let context = TlsContext::builder().with_trust_store(roots).build();
    Ok(aws_smithy_http_client::Builder::new()
        .tls_provider(Provider::Rustls(CryptoMode::Ring))
        .tls_context(context.map_err(|error| ConnectionError::CaBundle(error.to_string()))?)
        .build_https())
}

/// An environment variable. Empty counts as unset, since a template has no other way to say so.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// The SDK panics at a bad certificate, so each is tried here first.
fn read_bundle(path: &str) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let bundle = std::fs::read(path)?;
    let mut roots = rustls::RootCertStore::empty();
    for certificate in CertificateDer::pem_slice_iter(&bundle) {
        roots.add(certificate?)?;
    }
    if roots.is_empty() {
        return Err("it holds no PEM certificate".into());
    }
    Ok(bundle)
}
