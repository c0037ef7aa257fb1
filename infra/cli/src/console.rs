//! Talking to whoever runs a command, be that a person or a script.
//!
//! The result goes to standard output. Questions, progress and errors go to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use serde_json::json;
use wellspring_core::{RulesError, Timestamp};

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Console {
    /// Print JSON, for scripts.
    #[arg(long, global = true)]
    pub json: bool,
    /// Do not ask for confirmation.
    #[arg(long, short, global = true)]
    yes: bool,
}

impl Console {
    pub fn report(self, data: &impl Serialize, text: impl Display) -> Result<()> {
        let text = if self.json { serde_json::to_string_pretty(data)? } else { text.to_string() };
        match writeln!(io::stdout(), "{}", text.trim_end()) {
            // The reader, `head` perhaps, has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }

    pub fn confirm(self, question: impl Display) -> Result<()> {
        if self.yes {
            return Ok(());
        }
        eprint!("{question} [y/N] ");
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        if !matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
            bail!("not confirmed, so nothing was changed (--yes skips the question)");
        }
        Ok(())
    }

    pub fn fail(self, error: &anyhow::Error) {
        if self.json {
            let line = error.downcast_ref::<RulesError>().map(|error| error.line);
            eprintln!("{}", json!({ "error": format!("{error:#}"), "line": line }));
        } else {
            eprintln!("error: {error:#}");
        }
    }
}

/// Drawn only on a terminal, and cleared when it is dropped.
pub fn progress_bar(label: impl Display, length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
    let bar = ProgressBar::new(length).with_style(style).with_message(label.to_string());
    Ok(bar.with_finish(ProgressFinish::AndClear))
}

pub fn date(time: Timestamp) -> impl Display {
    humantime::format_rfc3339_seconds(
        std::time::UNIX_EPOCH + std::time::Duration::from_millis(time.ms()),
    )
}
