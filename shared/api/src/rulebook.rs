//! Which rules are in force, and how a function keeps up with them.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;
use wellspring_core::{DEFAULT_RULES, RulesError, progression, wells};
use wellspring_store::{Budget, Revision, Store, StoreError};

use crate::ApiError;

/// Half the minute within which a change is promised, so that one failed check does not break it.
const CHECK_INTERVAL: Duration = Duration::from_secs(30);
/// A routine check is made on a player's time, so it gives up early.
const CHECK_PATIENCE: Duration = Duration::from_secs(1);

/// One revision of the rules, parsed.
#[derive(Debug)]
pub struct Rulebook {
    revision: u32,
    text: String,
    wells: wells::Rules,
    /// Parsed on first use, so the game functions spend neither time nor code on it.
    progression: OnceLock<Result<Option<progression::Rules>, RulesError>>,
}

impl Rulebook {
    /// Reads a rules file and checks all of it.
    pub fn checked(text: String) -> Result<Self, RulesError> {
        let rulebook = Self::new(0, text)?;
        rulebook.parsed_progression().as_ref().map_err(Clone::clone)?;
        Ok(rulebook)
    }

    /// A published revision or, for `None`, the built-in rules.
    pub fn of(revision: Option<Revision>) -> Result<Self, RulesError> {
        match revision {
            Some(revision) => Self::new(revision.number, revision.text),
            None => Self::new(0, DEFAULT_RULES.to_owned()),
        }
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn wells(&self) -> &wells::Rules {
        &self.wells
    }

    pub fn progression(&self) -> Result<&progression::Rules, ApiError> {
        let parsed = self.parsed_progression().as_ref().map_err(unusable)?;
        parsed.as_ref().ok_or(ApiError::ProgressionOff)
    }

    fn new(revision: u32, text: String) -> Result<Self, RulesError> {
        Ok(Self {
            revision,
            wells: wells::Rules::parse(&text)?,
            text,
            progression: OnceLock::new(),
        })
    }

    fn parsed_progression(&self) -> &Result<Option<progression::Rules>, RulesError> {
        self.progression.get_or_init(|| progression::Rules::parse(&self.text, &self.wells))
    }
}

/// Where an [`App`](crate::App) gets its rules.
pub struct RulesSource(Source);

enum Source {
    Fixed(Arc<Rulebook>),
    Published(Mutex<Option<Known>>),
}

struct Known {
    rulebook: Arc<Rulebook>,
    checked_at: Instant,
}

impl RulesSource {
    /// These rules, whatever the table holds.
    pub fn fixed(rulebook: Rulebook) -> Self {
        Self(Source::Fixed(Arc::new(rulebook)))
    }

    /// The newest revision in the table, or the built-in rules if it has none.
    pub fn published() -> Self {
        Self(Source::Published(Mutex::new(None)))
    }

    /// Finds out the rules ahead of the first request, which also opens the connection to DynamoDB.
    /// After a failure, requests go on trying.
    pub async fn warm_up(&self, store: &Store) -> Result<(), ApiError> {
        self.at_least(0, store, &mut Budget::new(CHECK_PATIENCE)).await.map(drop)
    }

    pub(crate) fn is_published(&self) -> bool {
        matches!(self.0, Source::Published(_))
    }

    pub(crate) async fn at_least(
        &self,
        revision: u32,
        store: &Store,
        budget: &mut Budget,
    ) -> Result<Arc<Rulebook>, ApiError> {
        let mut known = match &self.0 {
            Source::Fixed(rulebook) => return Ok(rulebook.clone()),
            Source::Published(known) => known.lock().await,
        };
        let rulebook = match known.as_ref().filter(|known| known.rulebook.revision >= revision) {
            Some(known) if known.checked_at.elapsed() < CHECK_INTERVAL => {
                return Ok(known.rulebook.clone());
            }
            Some(known) => match store.current_revision(&mut Budget::new(CHECK_PATIENCE)).await {
                Err(StoreError::Unavailable(_)) => known.rulebook.clone(),
                read => parse(read)?,
            },
            None => parse(store.current_revision(budget).await)?,
        };
        if rulebook.revision < revision {
            return Err(unusable(format!(
                "a save is from revision {revision}, which the table does not have"
            )));
        }
        *known = Some(Known { rulebook: rulebook.clone(), checked_at: Instant::now() });
        Ok(rulebook)
    }
}

fn parse(read: Result<Option<Revision>, StoreError>) -> Result<Arc<Rulebook>, ApiError> {
    Rulebook::of(read.map_err(unusable)?).map(Arc::new).map_err(unusable)
}

fn unusable(cause: impl std::fmt::Display) -> ApiError {
    ApiError::RulesUnusable(cause.to_string())
}
