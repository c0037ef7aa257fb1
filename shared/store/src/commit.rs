//! The commit loop: read, decide, and write on condition that nothing changed meanwhile.

use wellspring_core::Timestamp;

use crate::contest::Contest;
use crate::error::Fault;
use crate::header::Receipt;
use crate::memory::Recalled;
use crate::table::Access;
use crate::{Budget, Header, Outcome, RequestId, Store, StoreError};

/// Who asks for a change, and on what terms.
#[derive(Clone, Copy, Debug)]
pub struct Intent {
    pub request: RequestId,
    pub actor: Actor,
    pub clock: Timestamp,
    /// The version that the client held when it first sent this request.
    pub base_version: Option<u64>,
    /// The revision that the decision follows, if it follows published rules.
    pub rules_revision: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub enum Actor {
    /// Must be active, and within the limit.
    Player { writes_per_minute: u32 },
    /// Goes ahead of players, however busy they are.
    Operator,
}

/// What the rules made of a request.
#[derive(Clone, Copy, Debug)]
pub enum Decision<O> {
    /// Store the change, with a receipt that holds this outcome.
    Write(O),
    /// Nothing needs storing.
    Leave(O),
}

impl<O> Decision<O> {
    pub fn write_if(needed: bool, outcome: O) -> Self {
        if needed { Self::Write(outcome) } else { Self::Leave(outcome) }
    }
}

#[derive(Clone, Debug)]
pub enum Verdict<O, R> {
    Accepted(O),
    /// An earlier arrival of this request was accepted, with this outcome.
    Replayed(O),
    Refused(R),
    /// The key belongs to a different request.
    KeyReused,
    /// The request may have been accepted so long ago that its receipt is gone.
    BaseTooOld,
    /// The item was written under newer rules than the caller's. Nothing was decided.
    NewerRules,
}

/// How a commit ended.
#[derive(Clone, Debug)]
pub struct Concluded<U, O, R> {
    pub verdict: Verdict<O, R>,
    /// The latest that is known to be stored.
    pub current: U,
    /// The clock, or the time of the last write if that is later.
    pub now: Timestamp,
    /// The write that this call made, if any.
    pub change: Option<Change<U>>,
}

#[derive(Clone, Debug)]
pub struct Change<U> {
    pub before: U,
    pub after: U,
}

/// What is read and written as one: an [`Item`](crate::Item), or several in a transaction.
pub trait Unit: Clone + Send + Sync {
    type Key: Sync;

    /// The header that holds the receipts.
    fn header(&self) -> &Header;

    /// Whether an operator has asked players to wait.
    #[doc(hidden)]
    fn is_held(&self) -> bool {
        self.header().held
    }

    /// Raises every version by one, and lends the header that holds the receipts.
    #[doc(hidden)]
    fn advance(&mut self) -> &mut Header;

    #[doc(hidden)]
    fn read(
        store: &Store,
        key: &Self::Key,
        access: Access,
    ) -> impl Future<Output = Result<Self, Fault>> + Send;

    /// Writes on condition that what is stored is one version behind.
    #[doc(hidden)]
    fn write(
        &self,
        store: &Store,
        key: &Self::Key,
    ) -> impl Future<Output = Result<Written<Self>, Fault>> + Send;

    /// What this process last wrote, if that had this version, and the row that it became.
    #[doc(hidden)]
    fn recall(_: &Store, _: &Self::Key, _version: u64) -> Option<(Self, Recalled)> {
        None
    }

    /// Writes on condition that a row which was recalled, and not read, is what is stored.
    #[doc(hidden)]
    fn write_over(
        &self,
        _recalled: Option<&Recalled>,
        store: &Store,
        key: &Self::Key,
    ) -> impl Future<Output = Result<Written<Self>, Fault>> + Send {
        self.write(store, key)
    }
}

pub enum Written<U> {
    Stored,
    /// The condition failed. DynamoDB may have sent what it holds instead.
    Overtaken(Option<U>),
}

enum Step<U, O, R> {
    Conclude(Verdict<O, R>),
    Write(U, O),
}

impl Store {
    /// Reads consistently. What does not exist reads as empty, at version 0.
    pub async fn load<U: Unit>(&self, key: &U::Key, budget: &mut Budget) -> Result<U, StoreError> {
        budget.persist(|| U::read(self, key, Access::Read)).await
    }

    /// Applies `decide` at most once, whatever races, retries and lost replies there are.
    ///
    /// `decide` is given a copy and the time. It runs again after each lost race, so it must have
    /// no other effect.
    ///
    /// If this store's last write of the item made the intent's `base_version`, the first decision
    /// is made from memory, with no read. It counts only if its write finds the item unchanged.
    pub async fn commit<U: Unit, O: Outcome, R>(
        &self,
        key: &U::Key,
        intent: &Intent,
        budget: &mut Budget,
        decide: impl Fn(&mut U, Timestamp) -> Result<Decision<O>, R>,
    ) -> Result<Concluded<U, O, R>, StoreError> {
        let recollection = intent.base_version.and_then(|version| U::recall(self, key, version));
        let (mut before, mut recalled) = match recollection {
            Some((unit, recalled)) => (unit, Some(recalled)),
            None => (self.load(key, budget).await?, None),
        };
        let mut contest = Contest::new(self, key, intent.actor);
        loop {
            let recalled = recalled.take();
            let (after, outcome) = match intent.next_step(&before, &decide) {
                Ok(Step::Write(after, outcome)) => (after, outcome),
                // With no write, nothing would show that memory is out of date.
                _ if recalled.is_some() => {
                    before = self.load(key, budget).await?;
                    continue;
                }
                Ok(Step::Conclude(verdict)) => return Ok(intent.conclude(verdict, before, None)),
                Err(error) => return Err(error),
            };

            if let Some(later) = contest.await_turn(&before, budget).await? {
                before = later;
                continue;
            }

            // After a fault the very same write is sent again. All its copies share one condition,
            // so at most one lands, and once DynamoDB has answered one, no other still can.
            let write = || after.write_over(recalled.as_ref(), self, key);
            let written = budget.persist_write(write).await?;
            let current = match written.answer {
                Written::Stored => after.clone(),
                Written::Overtaken(Some(current)) => current,
                Written::Overtaken(None) => self.load(key, budget).await?,
            };

            // A write that lands and loses its reply is overtaken by itself.
            let receipt = current.header().receipt_for(intent.request);
            if receipt.is_some_and(|receipt| receipt.request == intent.request) {
                let change = Some(Change { before, after });
                return Ok(intent.conclude(Verdict::Accepted(outcome), current, change));
            }
            if written.in_doubt && !current.header().remembers_since(before.header().version) {
                return Err(StoreError::Unavailable(
                    "a write may have landed, and its receipt would be gone".into(),
                ));
            }
            before = contest.lose(current, written.round_trip, budget).await?;
        }
    }
}

impl Intent {
    /// For a change that follows no revision of the rules, and is never sent again.
    pub fn once(actor: Actor, clock: Timestamp) -> Self {
        Self {
            request: RequestId::unique(),
            actor,
            clock,
            base_version: None,
            rules_revision: None,
        }
    }

    fn next_step<U: Unit, O: Outcome, R>(
        &self,
        stored: &U,
        decide: impl Fn(&mut U, Timestamp) -> Result<Decision<O>, R>,
    ) -> Result<Step<U, O, R>, StoreError> {
        if let Some(verdict) = self.answer_from(stored.header())? {
            return Ok(Step::Conclude(verdict));
        }
        let now = self.now(stored.header());
        let mut next = stored.clone();
        let outcome = match decide(&mut next, now) {
            Ok(Decision::Write(outcome)) => outcome,
            Ok(Decision::Leave(outcome)) => return Ok(Step::Conclude(Verdict::Accepted(outcome))),
            Err(refusal) => return Ok(Step::Conclude(Verdict::Refused(refusal))),
        };

        let header = next.advance();
        if let Actor::Player { writes_per_minute } = self.actor {
            header.count_write(self.clock, writes_per_minute)?;
        }
        header.written_at = now;
        header.rules_revision = self.rules_revision.unwrap_or(header.rules_revision);
        header.keep(Receipt { request: self.request, outcome: outcome.pack() });
        Ok(Step::Write(next, outcome))
    }

    /// The verdict, where the header alone settles it.
    fn answer_from<O: Outcome, R>(
        &self,
        header: &Header,
    ) -> Result<Option<Verdict<O, R>>, StoreError> {
        if let Actor::Player { .. } = self.actor {
            header.status.require_active()?;
        }
        Ok(match header.receipt_for(self.request) {
            Some(receipt) if receipt.request.fingerprint == self.request.fingerprint => {
                Some(Verdict::Replayed(O::unpack(&receipt.outcome)?))
            }
            Some(_) => Some(Verdict::KeyReused),
            None if self.base_version.is_some_and(|base| !header.remembers_since(base)) => {
                Some(Verdict::BaseTooOld)
            }
            None if self.rules_revision.is_some_and(|ours| ours < header.rules_revision) => {
                Some(Verdict::NewerRules)
            }
            None => None,
        })
    }

    fn conclude<U: Unit, O, R>(
        &self,
        verdict: Verdict<O, R>,
        current: U,
        change: Option<Change<U>>,
    ) -> Concluded<U, O, R> {
        Concluded { verdict, now: self.now(current.header()), current, change }
    }

    fn now(&self, header: &Header) -> Timestamp {
        self.clock.max(header.written_at)
    }
}
