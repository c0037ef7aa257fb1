//! The public keys of an issuer or an ad network, fetched when needed and then kept.

use std::collections::BTreeMap;
use std::time::Duration;

use http::Request;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};
use wellspring_core::Timestamp;
use wellspring_store::Https;

use crate::{ApiError, outside};

const FETCH_PATIENCE: Duration = Duration::from_secs(2);
const BYTES_MAX: usize = 256 * 1024;
/// How long a key that the issuer has withdrawn can still be accepted, while the issuer is up.
const FRESH_MS: u64 = 3_600_000;
/// Made-up key ids must not turn each request into one to the issuer.
const QUIET_AFTER_MISS: Duration = Duration::from_secs(1);
/// Nor must an outage. One failure may be a blip, so the quiet starts at the second in a row.
const QUIET_AFTER_FAILURES: Duration = Duration::from_secs(10);

/// Gives the id of a published key, and the key, unless it is of a kind that we cannot use.
type Reader<K> = fn(Value) -> Option<(String, K)>;

pub(crate) struct KeySet<K> {
    url: String,
    read: Reader<K>,
    cache: Mutex<Cache<K>>,
}

struct Cache<K> {
    keys: BTreeMap<String, K>,
    fetched_at: Timestamp,
    missed_at: Option<Instant>,
    /// The last fetch, if it failed.
    failure: Option<Failure>,
}

struct Failure {
    cause: String,
    is_repeat: bool,
    at: Instant,
    /// The local server's clock can be stopped or moved, so the quiet ends by either one.
    clock: Timestamp,
}

#[derive(Deserialize)]
struct Document {
    keys: Vec<Value>,
}

impl<K: Clone> KeySet<K> {
    /// `None` unless `url` is https, or on loopback.
    pub fn at(url: String, read: Reader<K>) -> Option<Self> {
        let (keys, fetched_at) = (BTreeMap::new(), Timestamp::EPOCH);
        let cache = Cache { keys, fetched_at, missed_at: None, failure: None }.into();
        outside::is_secure(&url).then_some(Self { url, read, cache })
    }

    /// An unknown id prompts a fetch, since that is how a new key first shows itself.
    pub async fn find(&self, id: &str, now: Timestamp) -> Result<Option<K>, ApiError> {
        let deadline = Instant::now() + FETCH_PATIENCE;
        let mut cache = self.cache.lock().await;
        let known = cache.keys.get(id).cloned();
        let settled = match known {
            Some(_) => now.ms().abs_diff(cache.fetched_at.ms()) < FRESH_MS,
            None => cache.missed_at.is_some_and(|at| at.elapsed() < QUIET_AFTER_MISS),
        };
        if settled {
            return Ok(known);
        }
        let failure = match cache.failure.take() {
            Some(failure) if failure.is_quiet(now) => failure,
            earlier => match timeout_at(deadline, self.fetch()).await {
                Ok(Ok(keys)) => {
                    let key = keys.get(id).cloned();
                    let missed_at = key.is_none().then(Instant::now);
                    *cache = Cache { keys, fetched_at: now, missed_at, failure: None };
                    return Ok(key);
                }
                Ok(Err(error)) => Failure::new(format!("{error:?}"), earlier.is_some(), now),
                Err(elapsed) => Failure::new(elapsed.to_string(), earlier.is_some(), now),
            },
        };
        let cause = cache.failure.insert(failure).cause.clone();
        // The issuer's bad day need not be ours.
        known.map(Some).ok_or(ApiError::IssuerUnavailable(cause))
    }

    async fn fetch(&self) -> Result<BTreeMap<String, K>, outside::Fault> {
        let (https, request) = (Https::to_anywhere()?, Request::get(&self.url));
        let (status, body) = outside::send(&https, request, String::new(), BYTES_MAX).await?;
        if !status.is_success() {
            return Err(format!("status {}", status.as_u16()).into());
        }
        Ok(serde_json::from_slice::<Document>(&body)?
            .keys
            .into_iter()
            .filter_map(self.read)
            .collect())
    }
}

impl Failure {
    fn new(cause: String, is_repeat: bool, clock: Timestamp) -> Self {
        Self { cause, is_repeat, at: Instant::now(), clock }
    }

    fn is_quiet(&self, now: Timestamp) -> bool {
        let by_clock = Duration::from_millis(now.ms_since(self.clock));
        self.is_repeat && self.at.elapsed().max(by_clock) < QUIET_AFTER_FAILURES
    }
}
