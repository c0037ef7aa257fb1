//! Reading an exported file.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde_json::json;

use crate::console::{self, Console};

/// A file of JSON lines, read one line at a time behind a progress bar.
pub struct Export<'a> {
    path: &'a Path,
    file: File,
    progress: ProgressBar,
    console: Console,
}

impl<'a> Export<'a> {
    pub fn open(path: &'a Path, console: Console) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        let progress = console::progress_bar(path.display(), file.metadata()?.len())?;
        Ok(Self { path, file, progress, console })
    }

    /// The lines that are not blank, with their numbers.
    pub fn lines(&self) -> impl Iterator<Item = Result<(usize, Vec<u8>)>> {
        let lines = (1..).zip(BufReader::new(self.progress.wrap_read(&self.file)).split(b'\n'));
        lines.filter(|(_, line)| !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty())).map(
            |(number, line)| {
                Ok((number, line.with_context(|| format!("cannot read {}", self.path.display()))?))
            },
        )
    }

    /// Reported at once rather than collected, so that memory stays flat however many there are.
    pub fn reject(&self, line: usize, cause: &anyhow::Error) {
        let (file, cause) = (self.path.display().to_string(), format!("{cause:#}"));
        self.progress.suspend(|| {
            if self.console.json {
                eprintln!("{}", json!({ "file": file, "line": line, "cause": cause }));
            } else {
                eprintln!("{file}: line {line}: {cause}");
            }
        });
    }
}
