//! The games that come with the command, to play or to start from.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Context, Result};
use clap::ValueEnum;
use wellspring_core::DEFAULT_RULES;

pub const RULES_FILE: &str = "game.toml";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Example {
    /// Unity's Idle Clicker sample: place wells, and merge them.
    Wells,
    /// Tap, buy producers and upgrades, and start again for a bonus.
    Clicker,
    /// Run businesses by hand, and then hire managers.
    Tycoon,
    /// Producers make producers, and the numbers grow vast.
    Swarm,
    /// Spend energy on pieces, merge them, and fill orders.
    Merge,
    /// Pieces arrive by themselves, and earn more for being merged.
    IdleMerge,
    /// One currency and one producer, to build on.
    Blank,
}

#[derive(rust_embed::Embed)]
#[folder = "games"]
struct Games;

impl Example {
    pub fn rules(self) -> Result<String> {
        if self == Self::Wells {
            return Ok(DEFAULT_RULES.to_owned());
        }
        let file = self.file(RULES_FILE).with_context(|| format!("this build lacks `{self}`"))?;
        Ok(String::from_utf8(file.into_owned())?)
    }

    /// The names of the files under one of its folders.
    pub fn files_in(self, folder: &str) -> Vec<String> {
        let prefix = format!("{self}/{folder}/");
        Games::iter().filter_map(|path| Some(path.strip_prefix(&prefix)?.to_owned())).collect()
    }

    pub fn file(self, path: &str) -> Option<Cow<'static, [u8]>> {
        Games::get(&format!("{self}/{path}")).map(|file| file.data)
    }
}

impl fmt::Display for Example {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
