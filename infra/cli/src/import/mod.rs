//! `wellspring import`: storing other backends' games where their players will find them.

mod balances;
mod unity;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use serde_json::json;
use wellspring_core::wells::{Game, Save};
use wellspring_store::{Actor, Decision, Intent, Item, PlayerId, Unit, Verdict};

use self::balances::Balances;
use crate::console::Console;
use crate::target::{Connected, Target};

/// About a thousand writes a second from a nearby machine, well inside what a new table takes.
const WRITES_IN_FLIGHT: usize = 16;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Join exported Cloud Save items and Economy balances into games. It never overwrites one, so it
    /// is safe to run again.
    Unity(Options),
}

#[derive(clap::Args)]
pub struct Options {
    /// Cloud Save items: for each player, a line of JSON with `playerId` and `results`.
    #[arg(long, value_name = "FILE")]
    saves: PathBuf,
    /// Economy balances, in the same form.
    #[arg(long, value_name = "FILE")]
    balances: PathBuf,
    /// The issuer of the players' ID tokens, exactly as the deployment has it.
    #[arg(long, value_name = "URL", default_value = "https://player-auth.services.api.unity.com")]
    issuer: String,
    /// The Cloud Save key of the game.
    #[arg(long, default_value = "IDLE_CLICKER_GAME_STATE")]
    key: String,
    /// The Economy currency that becomes Water.
    #[arg(long, value_name = "ID", default_value = "WATER")]
    currency: String,
    /// Check every record and report what would happen, writing nothing.
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    target: Target,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    dry_run: bool,
    imported: u64,
    /// Players who have, or once had, a game here.
    already_here: u64,
    /// Players with no game in Cloud Save.
    without_game: u64,
    bad_records: u64,
}

enum Fate {
    Imported,
    AlreadyHere,
    WithoutGame,
    Bad,
}

impl Command {
    pub async fn run(self, console: Console) -> Result<()> {
        let Self::Unity(options) = self;
        let (saves, exported_balances) =
            (Export::open(&options.saves, console)?, Export::open(&options.balances, console)?);
        let table = options.target.connect().await?;
        let rules = table.rules().await?;
        let mut summary = Summary { dry_run: options.dry_run, ..Summary::default() };

        let balances = Balances::new()?;
        for line in exported_balances.lines() {
            let (number, bytes) = line?;
            if let Err(cause) = unity::add_balance(&bytes, &options.currency, &balances) {
                exported_balances.reject(number, &cause);
                summary.bad_records += 1;
            }
        }

        let import = async |line: Result<(usize, Vec<u8>)>| {
            let (number, bytes) = line?;
            match unity::read_game(
                &bytes,
                &options.key,
                &balances,
                rules.wells(),
                table.clock.now(),
            ) {
                Ok(Some((subject, game))) => {
                    options.store(&table, &subject, &game, rules.revision()).await
                }
                Ok(None) => Ok(Fate::WithoutGame),
                Err(cause) => {
                    saves.reject(number, &cause);
                    Ok(Fate::Bad)
                }
            }
        };
        let mut fates = stream::iter(saves.lines()).map(&import).buffer_unordered(WRITES_IN_FLIGHT);
        while let Some(fate) = fates.next().await {
            *match fate.context("the import stopped early, and can be run again")? {
                Fate::Imported => &mut summary.imported,
                Fate::AlreadyHere => &mut summary.already_here,
                Fate::WithoutGame => &mut summary.without_game,
                Fate::Bad => &mut summary.bad_records,
            } += 1;
        }
        saves.progress.finish_and_clear();

        let Summary { imported, already_here, without_game, bad_records, .. } = summary;
        let verb = if options.dry_run { "Would import" } else { "Imported" };
        let text = format!(
            "{verb}: {imported}. Already here: {already_here}. With no game: {without_game}. Bad records: {bad_records}."
        );
        console.report(&summary, text)?;
        ensure!(bad_records == 0, "the bad records listed above were left out");
        Ok(())
    }
}

impl Options {
    async fn store(
        &self,
        table: &Connected,
        subject: &str,
        game: &Game,
        rules_revision: u32,
    ) -> Result<Fate> {
        let intent = Intent {
            rules_revision: Some(rules_revision),
            ..Intent::once(Actor::Operator, table.clock.now())
        };
        let create = |item: &mut Item<Save>, _| {
            // Reset and deletion both leave the item behind, so its version tells of them too.
            if item.header().version() > 0 {
                return Err(());
            }
            item.document.game = Some(game.clone());
            Ok(Decision::write_if(!self.dry_run, ()))
        };
        let player = PlayerId::of_identity(&self.issuer, subject, 0);
        let concluded =
            table.store.commit(&player, &intent, &mut table.store.budget(), create).await?;
        Ok(if let Verdict::Accepted(()) = concluded.verdict {
            Fate::Imported
        } else {
            Fate::AlreadyHere
        })
    }
}

/// A file of JSON lines, read one line at a time behind a progress bar.
struct Export<'a> {
    path: &'a Path,
    file: File,
    progress: ProgressBar,
    console: Console,
}

impl<'a> Export<'a> {
    fn open(path: &'a Path, console: Console) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        let progress = ProgressBar::new(file.metadata()?.len())
            .with_style(ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?)
            .with_message(path.display().to_string())
            .with_finish(ProgressFinish::AndClear);
        Ok(Self { path, file, progress, console })
    }

    /// The lines that are not blank, with their numbers.
    fn lines(&self) -> impl Iterator<Item = Result<(usize, Vec<u8>)>> {
        let lines = (1..).zip(BufReader::new(self.progress.wrap_read(&self.file)).split(b'\n'));
        lines.filter(|(_, line)| !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty())).map(
            |(number, line)| {
                Ok((number, line.with_context(|| format!("cannot read {}", self.path.display()))?))
            },
        )
    }

    /// Reported at once rather than collected, so that memory stays flat however many there are.
    fn reject(&self, line: usize, cause: &anyhow::Error) {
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
