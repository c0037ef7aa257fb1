//! The browser game's files, for the local server to serve.
//!
//! A release build embeds them. A debug build reads them from this folder, so an edit shows on reload.

/// The files of the game, by path.
#[derive(rust_embed::Embed)]
#[folder = "."]
#[include = "*.css"]
#[include = "*.html"]
#[include = "*.js"]
#[include = "*.svg"]
pub struct Site;
