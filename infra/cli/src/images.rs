//! A game's pictures, which are kept in a folder beside its rules file.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use mime_guess::{Mime, mime};
use walkdir::WalkDir;

use crate::example::Example;
use crate::files;

pub const FOLDER: &str = "images";

pub enum Images {
    Folder(PathBuf),
    Of(Example),
}

impl Images {
    pub fn beside(rules: &Path) -> Self {
        Self::Folder(rules.with_file_name(FOLDER))
    }

    /// Each one's path within the folder, with `/` between its parts as in a URL.
    pub fn names(&self) -> Result<Vec<String>> {
        let mut names = match self {
            Self::Of(example) => example.files_in(FOLDER),
            Self::Folder(folder) if folder.exists() => files_under(folder)?,
            Self::Folder(_) => Vec::new(),
        };
        names.retain(|name| media_type(name).is_some());
        Ok(names)
    }

    /// `name` may come from a request, so nothing but a picture inside the folder is read.
    pub fn read(&self, name: &str) -> Result<(Mime, Vec<u8>)> {
        let is_inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let media_type = media_type(name).filter(|_| is_inside).context("that is no picture")?;
        let bytes = match self {
            Self::Folder(folder) => fs::read(folder.join(name))?,
            Self::Of(example) => {
                example.file(&format!("{FOLDER}/{name}")).context("there is none")?.into_owned()
            }
        };
        Ok((media_type, bytes))
    }

    /// Every picture, by its path from the rules file or the page.
    pub fn files(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let file = |name: String| {
            let path = format!("{FOLDER}/{name}");
            let (_, bytes) = self.read(&name).with_context(|| format!("cannot read {path}"))?;
            Ok((path, bytes))
        };
        self.names()?.into_iter().map(file).collect()
    }
}

/// `None` unless `name` is that of a picture.
pub fn media_type(name: &str) -> Option<Mime> {
    mime_guess::from_path(name).first().filter(|media_type| media_type.type_() == mime::IMAGE)
}

fn files_under(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !files::is_hidden(entry.file_name()))
    {
        let entry = entry?;
        if entry.path().is_file() {
            let parts =
                entry.path().strip_prefix(folder)?.iter().map(|part| part.to_string_lossy());
            names.push(parts.collect::<Vec<_>>().join("/"));
        }
    }
    Ok(names)
}
