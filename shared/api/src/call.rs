//! One request in progress: who sent it, when, and its way to the commit loop.

use std::sync::Arc;

use http::{Extensions, HeaderMap, Request};
use wellspring_core::{SavedGame, Timestamp};
use wellspring_store::{
    Actor, Budget, Change, Concluded, Decision, Intent, Item, Outcome, PlayerId, RequestId, Unit,
    Verdict,
};

use crate::auth::Bearer;
use crate::{ApiError, App, Past, RequestLog, Rulebook, headers};

pub struct Call<'a> {
    pub(crate) app: &'a App,
    pub(crate) headers: &'a HeaderMap,
    pub(crate) query: &'a str,
    pub(crate) extensions: &'a Extensions,
    /// The clock, read once.
    pub(crate) clock: Timestamp,
    pub(crate) budget: Budget,
    pub(crate) log: RequestLog,
    player: Option<PlayerId>,
    /// That of the access token.
    epoch: u32,
    request: Option<RequestId>,
    base_version: Option<u64>,
}

/// A commit that reached a verdict. Even a refusal has a current state to show.
pub struct Committed<U, O> {
    pub result: Result<O, ApiError>,
    pub current: U,
    pub now: Timestamp,
    pub change: Option<Change<U>>,
    /// At least as new as `current`, unless those rules cannot be read.
    pub rules: Arc<Rulebook>,
}

/// A [`Committed`] with any kind of error.
pub(crate) struct Ended<U, O, E> {
    pub result: Result<O, E>,
    pub current: U,
    pub now: Timestamp,
    pub change: Option<Change<U>>,
    pub rules: Arc<Rulebook>,
    /// Older than `rules` if a write under newer ones followed this call's.
    pub decided_under: Arc<Rulebook>,
}

impl<'a> Call<'a> {
    pub(crate) fn new<B>(app: &'a App, request: &'a Request<B>, log: RequestLog) -> Self {
        let (clock, budget) = ((app.clock)(), app.store.budget());
        Self {
            app,
            headers: request.headers(),
            query: request.uri().query().unwrap_or_default(),
            extensions: request.extensions(),
            clock,
            budget,
            log,
            player: None,
            epoch: 0,
            request: None,
            base_version: None,
        }
    }

    /// The player whose token came with the request.
    pub fn player(&self) -> Result<PlayerId, ApiError> {
        self.player.ok_or(ApiError::TokenMissing)
    }

    pub(crate) fn bearer(&self) -> Result<Bearer, ApiError> {
        Ok(Bearer { player: self.player()?, epoch: self.epoch })
    }

    /// The current rules, or newer ones if a save has shown that `revision` exists.
    pub async fn rules(&mut self, revision: u32) -> Result<Arc<Rulebook>, ApiError> {
        let rules = self.app.rules.at_least(revision, &self.app.store, &mut self.budget).await?;
        self.log.unreadable_rules = rules.fault().map(str::to_owned);
        Ok(rules)
    }

    /// Runs `decide` through the commit loop, as this request and under the current rules.
    pub async fn commit<U: Unit, O: Outcome>(
        &mut self,
        key: &U::Key,
        decide: impl Fn(&mut U, &Rulebook, Timestamp) -> Result<Decision<O>, ApiError>,
    ) -> Result<Committed<U, O>, ApiError> {
        let Ended { result, current, now, change, rules, .. } = self.commit_or(key, decide).await?;
        Ok(Committed { result, current, now, change, rules })
    }

    /// The revisions that `game` has been through since it was last settled.
    pub(crate) async fn past(
        &mut self,
        rules: &Rulebook,
        game: &Item<SavedGame>,
        now: Timestamp,
    ) -> Result<Past, ApiError> {
        Ok(Past::fetch(rules, game, now, &self.app.store, &mut self.budget).await?)
    }

    /// The same as [`commit`](Self::commit), for a decision with errors of its own.
    pub(crate) async fn commit_or<U: Unit, O: Outcome, E: From<ApiError>>(
        &mut self,
        key: &U::Key,
        decide: impl Fn(&mut U, &Rulebook, Timestamp) -> Result<Decision<O>, E>,
    ) -> Result<Ended<U, O, E>, ApiError> {
        let mut rules = self.rules(0).await?;
        loop {
            let intent = Intent {
                request: self.request.unwrap_or_else(RequestId::unique),
                actor: Actor::Player { writes_per_minute: rules.wells().writes_per_minute() },
                clock: self.clock,
                base_version: self.base_version,
                rules_revision: self.app.rules.is_published().then_some(rules.newest_revision()),
            };
            let commit = self
                .app
                .store
                .commit(key, &intent, &mut self.budget, |unit, now| decide(unit, &rules, now));
            let Concluded { verdict, current, now, change } = commit.await?;

            let decided_under = Arc::clone(&rules);
            let written_under = current.header().rules_revision();
            if written_under > rules.newest_revision() {
                rules = self.rules(written_under).await?;
            }
            self.log.replayed = matches!(verdict, Verdict::Replayed(_));
            let result = match verdict {
                Verdict::Accepted(outcome) | Verdict::Replayed(outcome) => Ok(outcome),
                Verdict::Refused(error) => Err(error),
                Verdict::KeyReused => Err(ApiError::KeyReused.into()),
                Verdict::BaseTooOld => Err(ApiError::BaseTooOld.into()),
                Verdict::NewerRules => continue,
            };
            return Ok(Ended { result, current, now, change, rules, decided_under });
        }
    }

    pub(crate) fn authenticate(&mut self) -> Result<(), ApiError> {
        let token = headers::bearer_token(self.headers).ok_or(ApiError::TokenMissing)?;
        let Bearer { player, epoch } = self.app.tokens.verify(token, self.clock)?;
        (self.player, self.epoch) = (Some(player), epoch);
        Ok(())
    }

    pub(crate) fn signed_in_as(&mut self, player: PlayerId) {
        self.player = Some(player);
    }

    pub(crate) fn identify(
        &mut self,
        path: &str,
        content: &str,
        heed_base_version: bool,
    ) -> Result<(), ApiError> {
        let key = headers::idempotency_key(self.headers)?;
        self.request = Some(RequestId::new(key, &[path.as_bytes(), content.as_bytes()]));
        if heed_base_version {
            self.base_version = headers::base_version(self.headers)?;
        }
        Ok(())
    }

    pub(crate) fn forget_idempotency_key(&mut self) {
        self.request = None;
    }

    pub(crate) fn forget_base_version(&mut self) {
        self.base_version = None;
    }

    pub(crate) fn into_log(mut self) -> RequestLog {
        self.log.player = self.player.map(|player| player.to_string());
        self.log.attempts = self.budget.attempts();
        self.log
    }
}
