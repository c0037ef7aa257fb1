//! Writing the files that a command makes.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// Writes each file at its path within `folder`, making whatever folders that takes.
pub fn write_all(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    files.iter().try_for_each(|(path, bytes)| write(&folder.join(path), bytes))
}

pub fn write(file: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let written =
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, bytes));
    written.with_context(|| format!("cannot write {}", file.display()))
}

/// Such as `.git`, `.DS_Store` or an editor's lock, which are nobody's work.
pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
