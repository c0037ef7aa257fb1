//! SDK settings that start quickly and look for nothing.
//!
//! The SDK's defaults parse every root certificate on the system and search for credentials in
//! files and on the network, which is most of a cold start. Lambda's environment already says all
//! that is needed.

use std::env;

use aws_config::environment::EnvironmentVariableCredentialsProvider;
use aws_sdk_dynamodb::config::{Builder, Credentials, IdentityCache, Region, SharedHttpClient};

use crate::Https;

/// Why the environment gives no way to reach DynamoDB.
#[derive(Debug, thiserror::Error)]
pub enum ConnectionError {
    #[error("AWS_REGION is not set")]
    NoRegion,
    #[error("AWS_CA_BUNDLE cannot be used: {path}: {cause}")]
    CaBundle { path: String, cause: Box<dyn std::error::Error + Send + Sync> },
    #[error("TLS cannot be set up: {0}")]
    Tls(Box<dyn std::error::Error + Send + Sync>),
}

/// Settings for a function, from the variables that Lambda sets.
pub fn from_lambda_environment() -> Result<Builder, ConnectionError> {
    let endpoint = variable("AWS_ENDPOINT_URL_DYNAMODB").or_else(|| variable("AWS_ENDPOINT_URL"));
    let mut config = Builder::new()
        .region(Region::new(variable("AWS_REGION").ok_or(ConnectionError::NoRegion)?))
        .credentials_provider(EnvironmentVariableCredentialsProvider::new())
        .identity_cache(IdentityCache::no_cache())
        .http_client(SharedHttpClient::from(Https::to_aws()?));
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

/// An environment variable. Empty counts as unset, since a template has no other way to say so.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
