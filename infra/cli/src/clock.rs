//! The local server's clock, which a developer can stop and move.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use wellspring_api::system_time;
use wellspring_core::Timestamp;

#[derive(Default)]
pub struct DevClock {
    setting: Mutex<Setting>,
    /// A game's time never runs back, so a clock that forgot its lead would stall every save.
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Setting {
    AheadByMs(u64),
    StoppedAtMs(u64),
}

impl Default for Setting {
    fn default() -> Self {
        Self::AheadByMs(0)
    }
}

impl Setting {
    pub fn advanced(self, by_ms: u64) -> Self {
        match self {
            Self::AheadByMs(ms) => Self::AheadByMs(ms.saturating_add(by_ms)),
            Self::StoppedAtMs(ms) => Self::StoppedAtMs(ms.saturating_add(by_ms)),
        }
    }
}

impl DevClock {
    pub fn kept_in(file: PathBuf) -> Result<Self> {
        let read = || -> Result<Setting> { Ok(serde_json::from_slice(&std::fs::read(&file)?)?) };
        let setting = if file.exists() {
            read().with_context(|| {
                format!("cannot read {}; delete it to go back to real time", file.display())
            })?
        } else {
            Setting::default()
        };
        Ok(Self { setting: Mutex::new(setting), file: Some(file) })
    }

    pub fn setting(&self) -> Setting {
        *self.setting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn now(&self) -> Timestamp {
        match self.setting() {
            Setting::AheadByMs(ms) => system_time().plus_ms(ms),
            Setting::StoppedAtMs(ms) => Timestamp::EPOCH.plus_ms(ms),
        }
    }

    pub fn change(&self, change: impl FnOnce(Setting) -> Setting) -> Result<()> {
        let mut setting = self.setting.lock().unwrap_or_else(PoisonError::into_inner);
        let changed = change(*setting);
        if let Some(file) = &self.file {
            // Renaming means that a crash leaves the old setting or the new, never half of one.
            let draft = file.with_extension("new");
            std::fs::write(&draft, serde_json::to_vec(&changed)?)?;
            std::fs::rename(draft, file)?;
        }
        *setting = changed;
        Ok(())
    }
}
