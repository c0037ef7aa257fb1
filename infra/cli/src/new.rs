//! `wellspring new`: a folder with a game in it, ready to play and to change.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::console::Console;
use crate::example::{Example, RULES_FILE};
use crate::files;
use crate::images::Images;

#[derive(clap::Args)]
pub struct Options {
    /// The folder for your game. It is made if it is missing.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The example to start from.
    #[arg(long, value_name = "NAME", default_value = "wells")]
    from: Example,
}

pub fn run(Options { folder, from }: &Options) -> Result<()> {
    let mut game = vec![(RULES_FILE.to_owned(), from.rules()?.into_bytes())];
    game.extend(Images::Of(*from).files()?);
    for file in game.iter().map(|(path, _)| folder.join(path)) {
        ensure!(!file.exists(), "{} exists already, so nothing was written", file.display());
    }
    files::write_all(folder, &game)?;

    let rules = folder.join(RULES_FILE);
    Console::say(format_args!(
        "Wrote {}, from the example `{from}`. Play it with:

    cd {}
    wellspring serve --rules {RULES_FILE}

Open the address that it prints. Then change a number in {RULES_FILE} and save, and the page follows.
To see how a month of play would go:

    wellspring rules simulate {RULES_FILE} --report report.html",
        rules.display(),
        shell_escape::escape(folder.to_string_lossy()),
    ))
}
