//! The one line that each request leaves, which is also the trail that support follows.
//!
//! Nothing that a client sent is copied into it, so it can hold no token and no forged line.

use std::io::Write;
use std::time::Duration;

use http::StatusCode;
use serde::Serialize;
use wellspring_core::Amount;

use crate::rejection::Error;
use crate::wire::{Amounts, Decimal};
use crate::{Route, json};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestLog {
    request_id: String,
    pub(crate) player: Option<String>,
    action: &'static str,
    /// `ok`, `replayed`, or the name of the problem.
    outcome: &'static str,
    /// Why a command sent to `/v1/play` was not applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) refusal: Option<&'static str>,
    status: u16,
    pub(crate) attempts: u32,
    duration_ms: u128,
    #[serde(flatten)]
    pub(crate) wallet: Option<Wallet>,
    #[serde(flatten)]
    pub(crate) ledger: Option<Ledger>,
    /// What the ledger made of each transaction.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) bookings: Vec<Booked>,
    /// Each with its place in the rules file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) failed_formulas: Vec<String>,
    /// Whether an absence was so long that production stopped at the limit on work.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) production_halted: bool,
    /// What went wrong on our side, which the client is not told, or why a store was not believed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cause: Option<String>,
    /// Why the request was played under a stand-in for the newest rules. An alarm watches for this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unreadable_rules: Option<String>,
    #[serde(skip)]
    pub(crate) replayed: bool,
}

/// From one write to the next, `balance` moves by exactly `produced` plus `balance_change`.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Wallet {
    currency: &'static str,
    /// Water that this request collected from the wells and stored.
    produced: u64,
    /// What the request itself paid or was paid.
    balance_change: i64,
    balance: u64,
}

/// From one write to the next, each resource moves by exactly its `byTime` and its `changed`s.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Ledger {
    #[serde(skip_serializing_if = "Amounts::is_empty")]
    pub by_time: Amounts,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deals: Vec<Deal>,
    /// What is left of each resource that changed.
    #[serde(skip_serializing_if = "Amounts::is_empty")]
    pub balances: Amounts,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Deal {
    /// An action's id or a command's name. `reset`, `set` and `prize:BOARD` have no `times`.
    pub action: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<Decimal>,
    pub changed: Amounts,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Booked {
    /// The store has vouched for this.
    pub transaction: String,
    pub outcome: crate::purchases::Outcome,
    pub changes: Vec<GameChange>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct GameChange {
    pub player: String,
    pub kind: &'static str,
    pub changed: Amounts,
}

impl Deal {
    /// Adds `next` to this one if it is more of the same. Listed one by one, a batch of taps would
    /// cost more to log than to store.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let is_same = self.action == next.action && self.changed.ids().eq(next.changed.ids());
        let (true, Some(times), Some(more)) = (is_same, &mut self.times, next.times) else {
            return false;
        };
        times.0 = times.0 + more.0;
        self.changed.add(&next.changed);
        true
    }
}

impl Wallet {
    pub fn unchanged(currency: &'static str, balance: Amount) -> Self {
        Self::changed(currency, balance, Amount::ZERO, balance)
    }

    pub fn changed(
        currency: &'static str,
        before: Amount,
        produced: Amount,
        after: Amount,
    ) -> Self {
        let balance_change =
            after.get().cast_signed() - before.saturating_add(produced).get().cast_signed();
        Self { currency, produced: produced.get(), balance_change, balance: after.get() }
    }
}

impl RequestLog {
    /// Writes the line to standard output. A closed pipe must not cost a player their reply.
    pub fn print(&self) {
        let _ = writeln!(std::io::stdout(), "{}", json::render(self));
    }

    pub(crate) fn new(request_id: &str, route: Option<&Route>) -> Self {
        let action = route.map_or("unknown", |route| route.path.trim_start_matches("/v1/"));
        Self { request_id: request_id.to_owned(), action, outcome: "ok", ..Self::default() }
    }

    pub(crate) fn record_failure(&mut self, error: &Error) {
        let kind = error.kind();
        self.outcome = kind.name;
        // A store shows nobody its reply, and these two have fixed texts.
        let is_of_store = matches!(error, Error::SignatureInvalid(_) | Error::ProofInvalid(_));
        self.cause = (is_of_store || kind.status.is_server_error()).then(|| error.to_string());
    }

    pub(crate) fn finish(&mut self, status: StatusCode, duration: Duration) {
        if self.replayed && status.is_success() {
            self.outcome = "replayed";
        }
        self.status = status.as_u16();
        self.duration_ms = duration.as_millis();
    }
}
