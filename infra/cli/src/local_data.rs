//! The folder that holds a local game.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use dynoxide::Database;
use wellspring_store::{Patience, Store, random_bytes};

use crate::clock::DevClock;
use crate::embedded;

pub const DEFAULT_FOLDER: &str = ".wellspring";

const SAVES: &str = "saves.sqlite";
const SERVED_RULES: &str = "served-rules.toml";

#[derive(Clone)]
pub struct LocalData(PathBuf);

impl LocalData {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(SAVES).is_file()
    }

    pub fn create(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self(folder.to_owned()))
    }

    pub async fn open(&self, patience: Patience) -> Result<(Database, Store)> {
        let file = self.0.join(SAVES);
        let path = file.to_str().context("the data folder's path is not valid Unicode")?;
        let _alone = self.take_turn()?;
        let database = embedded::open(path).with_context(|| format!("cannot open {path}"))?;
        let store = embedded::store(database.clone(), patience).await?;
        Ok((database, store))
    }

    pub fn clock(&self) -> Result<DevClock> {
        DevClock::kept_in(self.0.join("clock.json"))
    }

    /// The signing secret, made on first use and readable only by its owner.
    pub fn secret(&self) -> Result<String> {
        let (file, _alone) = (self.0.join("token-secret"), self.take_turn()?);
        if !file.exists() {
            self.draft(&new_secret())?.persist_noclobber(&file)?;
        }
        let secret =
            fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
        Ok(secret.trim().to_owned())
    }

    /// Tells commands that players are under `rules`, for as long as the result is kept. It is a
    /// lock, so it ends with the process however that ends.
    pub fn announce_served_rules(&self, rules: &str) -> Result<File> {
        let _alone = self.take_turn()?;
        let copy = self.draft(rules)?.persist(self.0.join(SERVED_RULES))?;
        copy.lock_shared()?;
        Ok(copy)
    }

    /// The rules file of a server that is running with `--rules`, if there is one.
    pub fn served_rules(&self) -> Result<Option<String>> {
        let _alone = self.take_turn()?;
        let copy = match File::open(self.0.join(SERVED_RULES)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            copy => copy?,
        };
        match copy.try_lock() {
            Ok(()) => Ok(None),
            Err(TryLockError::WouldBlock) => Ok(Some(std::io::read_to_string(copy)?)),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Keeps other processes from seeing this one's setting-up half done, until it is dropped.
    fn take_turn(&self) -> Result<File> {
        let lock = File::create(self.0.join("lock")).and_then(|file| file.lock().map(|()| file));
        lock.with_context(|| format!("cannot lock {}", self.0.display()))
    }

    /// A file that gets its name only once it is whole.
    fn draft(&self, text: &str) -> Result<tempfile::NamedTempFile> {
        let mut draft = tempfile::NamedTempFile::new_in(&self.0)?;
        draft.write_all(text.as_bytes())?;
        Ok(draft)
    }
}

pub fn new_secret() -> String {
    data_encoding::HEXLOWER.encode(&random_bytes::<32>())
}
