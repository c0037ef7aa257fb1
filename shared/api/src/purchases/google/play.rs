//! Calls to the Google Play Developer API, as a service account.

use std::sync::OnceLock;
use std::time::Duration;

use data_encoding::BASE64URL_NOPAD;
use http::header::{AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE};
use http::{Method, Request, StatusCode, request};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_SHA256, RsaKeyPair};
use rustls_pki_types::PrivatePkcs8KeyDer;
use rustls_pki_types::pem::PemObject;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use wellspring_core::Timestamp;
use wellspring_store::Https;
use wellspring_store::connection::variable;

use crate::outside;

const API_URL: &str = "https://androidpublisher.googleapis.com";
const SCOPE: &str = "https://www.googleapis.com/auth/androidpublisher";
const PATIENCE: Duration = Duration::from_secs(3);
/// A page of refunds is about half of this.
const REPLY_BYTES_MAX: usize = 1024 * 1024;
const ASSERTION_SECONDS: u64 = 3600;
const RENEW_EARLY_SECONDS: u64 = 225;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub struct Play {
    api_url: String,
    token_url: String,
    email: String,
    key: RsaKeyPair,
    /// Made on first use, because reading the system's roots takes a while.
    https: OnceLock<Https>,
    /// An access token, and when to renew it.
    access: Mutex<Option<(String, Timestamp)>>,
}

/// Why a call failed. It never quotes a token.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failed {
    #[error("Google Play answered {0}")]
    Status(StatusCode),
    #[error("Google refused the service account, with {0}")]
    SignIn(StatusCode),
    #[error("Google could not be asked ({0})")]
    Unreachable(#[from] outside::Fault),
}

#[derive(Deserialize)]
struct KeyFile {
    client_email: String,
    private_key: String,
    token_uri: String,
}

#[derive(Deserialize)]
struct Access {
    access_token: String,
    expires_in: u64,
}

impl Play {
    pub fn from_environment() -> Result<Self, &'static str> {
        const UNUSABLE: &str = "GOOGLE_SERVICE_ACCOUNT is not the JSON of a service account's key";
        let file =
            variable("GOOGLE_SERVICE_ACCOUNT").ok_or("the server has no key for Google Play")?;
        let KeyFile { client_email, private_key, token_uri } =
            serde_json::from_str(&file).map_err(|_| UNUSABLE)?;
        let der =
            PrivatePkcs8KeyDer::from_pem_slice(private_key.as_bytes()).map_err(|_| UNUSABLE)?;
        let api_url = variable("GOOGLE_PLAY_URL").unwrap_or(API_URL.into());
        if !(outside::is_secure(&api_url) && outside::is_secure(&token_uri)) {
            return Err(
                "GOOGLE_PLAY_URL and the key's token_uri must be https, or http on loopback",
            );
        }
        Ok(Self {
            api_url: api_url.trim_end_matches('/').to_owned(),
            token_url: token_uri,
            email: client_email,
            key: RsaKeyPair::from_pkcs8(der.secret_pkcs8_der()).map_err(|_| UNUSABLE)?,
            https: OnceLock::new(),
            access: Mutex::default(),
        })
    }

    /// `path` follows the package's `purchases/`.
    pub(super) async fn get<T: DeserializeOwned>(
        &self,
        package: &str,
        path: &str,
        now: Timestamp,
    ) -> Result<T, Failed> {
        parse(&self.call(Method::GET, package, path, "", now).await?)
    }

    pub(super) async fn post(
        &self,
        package: &str,
        path: &str,
        body: &str,
        now: Timestamp,
    ) -> Result<(), Failed> {
        self.call(Method::POST, package, path, body, now).await.map(drop)
    }

    async fn call(
        &self,
        method: Method,
        package: &str,
        path: &str,
        body: &str,
        now: Timestamp,
    ) -> Result<Vec<u8>, Failed> {
        let url =
            format!("{}/androidpublisher/v3/applications/{package}/purchases/{path}", self.api_url);
        let bearer = format!("Bearer {}", self.access_token(now).await?);
        let mut request = Request::builder().uri(url).header(AUTHORIZATION, bearer);
        if method == Method::POST {
            // Google answers 411 to a POST with no length, which is how an empty one would go.
            request =
                request.header(CONTENT_TYPE, "application/json").header(CONTENT_LENGTH, body.len());
        }
        match self.send(request.method(method), body.to_owned()).await? {
            (status, reply) if status.is_success() => Ok(reply),
            (status, _) => {
                self.access.lock().await.take_if(|_| status == StatusCode::UNAUTHORIZED);
                Err(Failed::Status(status))
            }
        }
    }

    async fn access_token(&self, now: Timestamp) -> Result<String, Failed> {
        let mut access = self.access.lock().await;
        if let Some((token, _)) = access.as_ref().filter(|(_, renew_at)| now < *renew_at) {
            return Ok(token.clone());
        }
        let grant = encode("urn:ietf:params:oauth:grant-type:jwt-bearer");
        let form = format!("grant_type={grant}&assertion={}", self.assertion(now)?);
        let request = Request::post(&self.token_url)
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        let Access { access_token, expires_in } = match self.send(request, form).await? {
            (status, reply) if status.is_success() => parse(&reply)?,
            (status, _) => return Err(Failed::SignIn(status)),
        };
        let lasts_ms = expires_in.saturating_sub(RENEW_EARLY_SECONDS).saturating_mul(1000);
        Ok(access.insert((access_token, now.plus_ms(lasts_ms))).0.clone())
    }

    /// Signing through `jsonwebtoken`'s one provider would link RSA signing into every function.
    fn assertion(&self, now: Timestamp) -> Result<String, outside::Fault> {
        let (issued, part) =
            (now.ms() / 1000, |json: Value| BASE64URL_NOPAD.encode(json.to_string().as_bytes()));
        let claims = json!({ "iss": self.email, "aud": self.token_url, "scope": SCOPE, "iat": issued, "exp": issued + ASSERTION_SECONDS });
        let message = [json!({ "alg": "RS256", "typ": "JWT" }), claims].map(part).join(".");
        let mut signature = vec![0; self.key.public().modulus_len()];
        self.key
            .sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message.as_bytes(), &mut signature)
            .map_err(|_| "the key cannot sign")?;
        Ok(format!("{message}.{}", BASE64URL_NOPAD.encode(&signature)))
    }

    async fn send(
        &self,
        request: request::Builder,
        body: String,
    ) -> Result<(StatusCode, Vec<u8>), outside::Fault> {
        let https = if let Some(https) = self.https.get() {
            https
        } else {
            let https = Https::to_anywhere()?;
            self.https.get_or_init(|| https)
        };
        tokio::time::timeout(PATIENCE, outside::send(https, request, body, REPLY_BYTES_MAX)).await?
    }
}

/// For one segment of a path, or one value in a query or a form.
pub(super) fn encode(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, RESERVED)
}

fn parse<T: DeserializeOwned>(reply: &[u8]) -> Result<T, Failed> {
    serde_json::from_slice(reply)
        .map_err(|_| Failed::Unreachable("its reply has another shape".into()))
}
