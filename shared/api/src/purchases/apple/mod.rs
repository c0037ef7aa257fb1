//! The App Store: signed transactions from a game, and notifications from Apple.

mod signature;

use serde::Deserialize;
pub(super) use signature::Root;
use wellspring_core::engine::Shop;
use wellspring_core::{Part, Refund, Sale, Timestamp};
use wellspring_store::Transaction;

use super::{Heard, Report, Sellers, booking, sale_of};
use crate::auth::account_token;
use crate::rejection::Error;
use crate::route::Hook;
use crate::{Call, json};

/// A transaction has one refund at a time, which its reversal replaces.
const REFUND: &str = "refund";
/// What `revocationPercentage` is out of.
const WHOLE: u64 = 100_000;

pub struct Notifications;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    signed_payload: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Notification {
    #[serde(rename = "notificationType")]
    kind: Option<String>,
    #[serde(rename = "notificationUUID")]
    uuid: Option<String>,
    signed_date: u64,
    data: Option<Data>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Data {
    #[serde(flatten)]
    app: App,
    app_apple_id: Option<u64>,
    signed_transaction_info: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct App {
    bundle_id: Option<String>,
    environment: Option<String>,
}

/// What Apple calls a transaction.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Payment {
    #[serde(flatten)]
    app: App,
    transaction_id: Option<String>,
    original_transaction_id: Option<String>,
    product_id: Option<String>,
    r#type: Option<String>,
    quantity: Option<u32>,
    app_account_token: Option<String>,
    revocation_date: Option<u64>,
    revocation_percentage: Option<u64>,
}

pub(super) fn report_of_proof(
    root: &Root,
    shop: &Shop,
    proof: &str,
    now: Timestamp,
) -> Result<Report, Error> {
    if !proof.contains('.') || proof.starts_with('{') {
        return Err(Error::ProofInvalid(
            "it looks like a StoreKit 1 receipt, so send the transaction's `jwsRepresentation` instead",
        ));
    }
    let payment: Payment = root.verify(proof).map_err(Error::ProofInvalid)?;
    let is_test = payment.app.check(shop, Error::ProofInvalid)?;
    let unsupported = Error::ProofInvalid("it is not for a consumable or a non-consumable");
    let report = payment.report(shop, is_test, now).ok_or(unsupported)?;
    Ok(match payment.revocation_date {
        // Any notification of this refund, or of its reversal, is dated later.
        Some(revoked_at) => payment.refunded(report, revoked_at),
        None => report,
    })
}

impl Hook for Notifications {
    const PATH: &'static str = "/v1/hooks/apple";
    type Reply = Heard;

    async fn receive(call: &mut Call<'_>, body: &[u8]) -> Result<Heard, Error> {
        let (root, invalid) = (&Sellers::of(call)?.apple, Error::SignatureInvalid);
        let Envelope { signed_payload } = json::parse(body)?;
        let Notification { kind, uuid, signed_date, data } =
            root.verify(&signed_payload).map_err(invalid)?;
        let Some(data) = data else { return Ok(Heard::IGNORED) };

        let rules = call.rules(0).await?;
        let shop = rules.game()?.engine().shop();
        let is_test = data.app.check(shop, invalid)?;
        if !is_test && shop.apple_app_id.is_some_and(|ours| data.app_apple_id != Some(ours)) {
            return Err(invalid("it is for another `apple_app_id`"));
        }
        let Some(signed) = &data.signed_transaction_info else { return Ok(Heard::IGNORED) };
        let payment: Payment = root.verify(signed).map_err(invalid)?;
        let report = payment.report(shop, payment.app.check(shop, invalid)?, call.clock);

        let report = match (kind.as_deref(), report) {
            (Some("ONE_TIME_CHARGE"), Some(report)) if payment.revocation_date.is_none() => report,
            (Some("REFUND" | "REVOKE"), Some(report)) => payment.refunded(report, signed_date),
            (Some("REFUND_REVERSED"), Some(report)) => {
                Report { refund: Some(Refund::new(REFUND, signed_date, Part::NONE)), ..report }
            }
            _ => return Ok(Heard::IGNORED),
        };
        booking::hear(call, &Report { message: uuid, ..report }).await
    }
}

impl App {
    /// Whether this is our app's sandbox, and an error unless it is that or our app itself.
    fn check(&self, shop: &Shop, invalid: fn(&'static str) -> Error) -> Result<bool, Error> {
        let unset = || Error::Delayed("the rules have no `apple_bundle_id`".into());
        if self.bundle_id.as_ref() != Some(shop.apple_bundle_id.as_ref().ok_or_else(unset)?) {
            return Err(invalid("it is for another `apple_bundle_id`"));
        }
        match self.environment.as_deref() {
            Some("Production") => Ok(false),
            Some("Sandbox") if shop.test_purchases => Ok(true),
            Some("Sandbox") => Err(invalid("it is from the sandbox, and `test_purchases` is off")),
            _ => Err(invalid("it is from neither the App Store nor its sandbox")),
        }
    }
}

impl Payment {
    /// `None` for what is not sold here, such as a subscription.
    fn report(&self, shop: &Shop, is_test: bool, now: Timestamp) -> Option<Report> {
        let (is_unlock, id) = match self.r#type.as_deref()? {
            "Consumable" => (false, &self.transaction_id),
            // Restoring it can make a new transaction.
            "Non-Consumable" => (true, &self.original_transaction_id),
            _ => return None,
        };
        let transaction = Transaction::of_apple(id.as_ref()?, is_test)?;
        let quantity = Some(self.quantity.unwrap_or(1)).filter(|&quantity| quantity > 0)?;
        let sku = self.product_id.as_ref()?;
        let product = shop.products.iter().find(|product| product.apple.contains(sku));
        let complete = |mut sale: Sale| {
            if sale.is_unlock != is_unlock {
                let cause =
                    format!("`{}` needs `once = {is_unlock}` to be sold as {sku:?}", sale.product);
                return Err(Error::Delayed(cause));
            }
            (sale.quantity, sale.is_test) = (quantity, is_test);
            sale.reference = self.transaction_id.clone().filter(|own| Some(own) != id.as_ref());
            Ok(sale)
        };
        Some(Report {
            sale: Some(sale_of(product, "apple", sku, now).and_then(complete)),
            named: self.app_account_token.as_deref().and_then(account_token::player),
            ..Report::of(transaction)
        })
    }

    /// Word of a refund is never a reason to deliver.
    fn refunded(&self, report: Report, at: u64) -> Report {
        let part = self.revocation_percentage.map_or(Part::ALL, |part| Part::of(part, WHOLE));
        Report { refund: Some(Refund::new(REFUND, at, part)), ..Report::of(report.transaction) }
    }
}
