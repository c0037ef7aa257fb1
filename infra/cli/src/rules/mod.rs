//! `wellspring rules`: from a first draft to the rules that players are under.

mod check;
mod comparison;
mod diagnostic;
mod history;
mod publish;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use wellspring_core::DEFAULT_RULES;

pub use self::check::{parse, read, read_text};
pub use self::diagnostic::Diagnostic;
use crate::console::Console;
use crate::simulate;
use crate::target::Target;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the default rules file, to start your own from.
    Init,
    /// Check a rules file. If it is wrong, this shows the place and the cause, and fails.
    Check { file: PathBuf },
    /// Play a rules file with a few kinds of player, and print how it goes for each.
    Simulate(simulate::Options),
    /// Show what a rules file changes, and make it the newest revision.
    Publish {
        file: PathBuf,
        /// A line for the history.
        #[arg(long, default_value = "")]
        note: String,
        #[command(flatten)]
        target: Target,
    },
    /// List the published revisions.
    History(Target),
    /// Print a revision's rules file.
    Show {
        /// By default, the newest. Revision 0 is the built-in rules.
        revision: Option<u32>,
        #[command(flatten)]
        target: Target,
    },
    /// Publish an older revision's rules again, as a new revision.
    Rollback {
        /// By default, the one before the newest. Revision 0 is the built-in rules.
        revision: Option<u32>,
        /// The revision to undo. Nothing is done unless it is the newest, so a repeat is harmless.
        #[arg(long, value_name = "N")]
        from: Option<u32>,
        #[command(flatten)]
        target: Target,
    },
}

impl Command {
    pub async fn run(self, console: Console) -> Result<()> {
        match self {
            Self::Init => console.report(&json!({ "toml": DEFAULT_RULES }), DEFAULT_RULES),
            Self::Check { file } => check::check(&file, console),
            Self::Simulate(options) => simulate::run(&options, console),
            Self::Publish { file, note, target } => {
                publish::publish(&check::read_to_publish(&file, console)?, note, &target, console)
                    .await
            }
            Self::History(target) => history::history(&target, console).await,
            Self::Show { revision, target } => history::show(revision, &target, console).await,
            Self::Rollback { revision, from, target } => {
                publish::rollback(revision, from, &target, console).await
            }
        }
    }
}
