//! Real money: what each store says, checked, and then entered in the one ledger.
//!
//! A store's module turns a proof or a hook into a `Report`, and does nothing to any game. `clerk`
//! decides what a report changes, and `booking` takes that through the commit loop.

pub(crate) mod admob;
pub(crate) mod apple;
mod booking;
mod clerk;
pub(crate) mod google;
pub(crate) mod pretend;
pub(crate) mod redeem;
pub(crate) mod stripe;

use std::sync::Arc;

pub use clerk::{Undelivered, deliver_unclaimed};
use schemars::JsonSchema;
use serde::Serialize;
use wellspring_core::engine::Product;
use wellspring_core::{Refund, Sale, Timestamp};
use wellspring_store::{PlayerId, Transaction};

use crate::rejection::Error;
use crate::{ApiError, Call};

/// What it takes to check each store's word. A host puts an `Arc` of it in each request's extensions.
pub struct Sellers {
    apple: apple::Root,
    /// One store's bad settings must not stop the others, so they fail only when they are needed.
    google: Result<google::Play, &'static str>,
    stripe: stripe::Secrets,
    admob: Result<admob::Keys, &'static str>,
    pretends: bool,
}

/// Why a file cannot stand in for Apple's root.
#[derive(Debug, thiserror::Error)]
#[error("it is not a certificate in DER")]
#[non_exhaustive]
pub struct InvalidRoot;

/// What a store has said of one transaction.
pub(crate) struct Report {
    transaction: Transaction,
    /// That it was paid for. An error says why the rules cannot tell for what.
    sale: Option<Result<Sale, Error>>,
    /// The player whom the game named as it was bought. Anyone can name anyone.
    named: Option<PlayerId>,
    presenter: Option<PlayerId>,
    refund: Option<Refund>,
    /// The id of the message, if a retry has the same one.
    message: Option<String>,
}

/// What came of a proof or a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "PurchaseOutcome")]
pub(crate) enum Outcome {
    /// The player has the goods, by this call.
    Granted,
    /// This player, or another, has had the goods.
    AlreadyGranted,
    /// It has not been paid for yet. Leave it open, and present it again later.
    Pending,
    /// It has been refunded or cancelled.
    Refunded,
    /// Only from a hook: it is paid for, and names no player.
    Unclaimed,
    /// Only from a hook: there was nothing to do.
    Ignored,
}

/// What a store is answered.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Heard {
    outcome: Outcome,
}

impl Sellers {
    /// A store that has no settings is off.
    pub fn from_environment() -> Self {
        Self {
            apple: apple::Root::default(),
            google: google::Play::from_environment(),
            stripe: stripe::Secrets::from_environment(),
            admob: admob::Keys::from_environment(),
            pretends: false,
        }
    }

    /// For a developer's own machine: whoever has this root's key can buy anything.
    pub fn with_apple_root(self, der: Vec<u8>) -> Result<Self, InvalidRoot> {
        Ok(Self { apple: apple::Root::of(der).ok_or(InvalidRoot)?, ..self })
    }

    /// For a developer's own machine: anyone can buy anything.
    #[must_use]
    pub fn with_pretend_store(self) -> Self {
        Self { pretends: true, ..self }
    }

    fn of<'a>(call: &Call<'a>) -> Result<&'a Self, ApiError> {
        let sellers = call.extensions.get::<Arc<Self>>().map(Arc::as_ref);
        sellers.ok_or_else(|| ApiError::Internal("the host has not set up the stores".into()))
    }
}

impl Report {
    fn of(transaction: Transaction) -> Self {
        Self { transaction, sale: None, named: None, presenter: None, refund: None, message: None }
    }
}

impl Heard {
    const IGNORED: Self = Self { outcome: Outcome::Ignored };
}

/// The sale of one of `product`, which `store` knows as `id`.
fn sale_of(
    product: Option<&Product>,
    store: &str,
    id: &str,
    now: Timestamp,
) -> Result<Sale, Error> {
    let unknown = || Error::Delayed(format!("the rules have no product with {store} = {id:?}"));
    let product = product.ok_or_else(unknown)?;
    let mut sale = Sale::new(product.label.id.clone(), now);
    sale.is_unlock = product.is_unlock;
    Ok(sale)
}
