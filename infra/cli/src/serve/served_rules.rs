//! Rules that are played without being published, and following their file as it is edited.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use wellspring_api::Rulebook;

use crate::console::Console;
use crate::local_data::LocalData;
use crate::rules::{self, Diagnostic};

/// The file is read again, rather than the system being asked for news of it, since that works
/// however an editor saves, and on shared folders too.
const READ_INTERVAL: Duration = Duration::from_millis(100);

pub struct ServedRules {
    file: Option<PathBuf>,
    latest: Mutex<Latest>,
}

struct Latest {
    good: Arc<Rulebook>,
    /// Why the file, as it is saved now, is not the one in play.
    error: Option<String>,
    /// Tells commands on the same data which rules are in play, for as long as it is kept.
    _announcement: Option<File>,
}

impl ServedRules {
    /// If there is a `file`, `first` is what it holds now.
    pub fn start(
        first: Rulebook,
        file: Option<PathBuf>,
        data: Option<LocalData>,
    ) -> Result<Arc<Self>> {
        let latest = Mutex::new(Latest::announced(first, data.as_ref())?);
        let served = Arc::new(Self { file: file.clone(), latest });
        if let Some(file) = file {
            let served = served.clone();
            std::thread::spawn(move || served.follow(&file, data.as_ref()));
        }
        Ok(served)
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The last good rules that the file has held.
    pub fn rules(&self) -> Arc<Rulebook> {
        self.latest().good.clone()
    }

    pub fn error(&self) -> Option<String> {
        self.latest().error.clone()
    }

    fn follow(&self, file: &Path, data: Option<&LocalData>) -> ! {
        let mut taken_up = Ok(self.rules().text().to_owned());
        let mut last_read = taken_up.clone();
        loop {
            std::thread::sleep(READ_INTERVAL);
            let read = rules::read_text(file);
            let text = read.as_ref().cloned().map_err(|error| format!("{error:#}"));
            // A file that is half written can be valid, and playing it could cost pieces their tiles.
            let is_settled = std::mem::replace(&mut last_read, text.clone()) == text;
            if is_settled && text != taken_up {
                taken_up = text;
                let rules = read.and_then(|text| rules::parse(file, &text));
                self.take_up(file, rules.and_then(|rules| Latest::announced(rules, data)));
            }
        }
    }

    fn take_up(&self, file: &Path, next: Result<Latest>) {
        let (console, file) = (Console::default(), file.display());
        match next {
            Ok(next) => {
                *self.latest() = next;
                console.preview(&format!("{file} has changed, and is now in play."));
            }
            Err(error) => {
                let drawn = error.downcast_ref().map(Diagnostic::draw);
                let text = drawn.unwrap_or_else(|| format!("error: {error:#}"));
                console.preview(&format!("{text}\nThe last good {file} stays in play."));
                self.latest().error = Some(text);
            }
        }
    }

    fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Latest {
    fn announced(rules: Rulebook, data: Option<&LocalData>) -> Result<Self> {
        let announcement = data.map(|data| data.announce_served_rules(rules.text())).transpose()?;
        Ok(Self { good: Arc::new(rules), error: None, _announcement: announcement })
    }
}
