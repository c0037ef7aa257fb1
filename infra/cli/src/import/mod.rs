//! `wellspring import`: storing other backends' games where their players will find them.

mod export;
mod join;
mod unity;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};
use serde::Serialize;
use wellspring_core::SavedGame;
use wellspring_core::wells::Game;
use wellspring_store::{Actor, Decision, Intent, Item, PlayerId, Status, Unit, Verdict};

use self::export::Export;
use self::join::Join;
use crate::console::Console;
use crate::target::{Connected, Target};

/// Enough to hide the round trips, and few enough to leave the table to its players.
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
    /// Confirms an issuer that ends in `/`, as few do.
    #[arg(long)]
    exact_issuer: bool,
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
    target: String,
    dry_run: bool,
    imported: u64,
    /// Players who have, or once had, a game here.
    already_here: u64,
    /// Players with no game in Cloud Save.
    without_game: u64,
    /// Players who are only in the balances file.
    balances_without_save: u64,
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
        ensure!(!options.issuer().is_empty(), "--issuer is empty");
        ensure!(
            options.exact_issuer || !options.issuer().ends_with('/'),
            "--issuer ends in `/`. Players' ids are made from its exact text, so unless the `iss` of \
             your tokens ends that way too, nobody would find their game. Take the `/` off, or \
             confirm it with --exact-issuer"
        );
        let mut summary = Summary {
            target: options.target.to_string(),
            dry_run: options.dry_run,
            ..Summary::default()
        };
        let join = options.index(&mut summary, console)?;
        options.import(&join, &mut summary, console).await?;

        console.report(&summary, &summary)?;
        ensure!(summary.bad_records == 0, "the bad records listed above were left out");
        ensure!(
            summary.imported + summary.already_here > 0,
            "no line has a game under the key {}",
            options.key
        );
        Ok(())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.dry_run { "Would import" } else { "Imported" };
        writeln!(out, "{verb} into the {}: {}", self.target, self.imported)?;
        writeln!(out, "Already here: {}", self.already_here)?;
        writeln!(out, "With no game: {}", self.without_game)?;
        writeln!(out, "Balances without a save: {}", self.balances_without_save)?;
        writeln!(out, "Bad records: {}", self.bad_records)
    }
}

impl Options {
    fn issuer(&self) -> &str {
        self.issuer.trim()
    }

    /// Reads both files through before anything is written, since a later line can contradict an
    /// earlier one and a game that has gone in is never replaced.
    fn index(&self, summary: &mut Summary, console: Console) -> Result<Join> {
        let join = Join::new()?;
        for file in [&self.balances, &self.saves] {
            export::require_json_lines(file)?;
        }
        let balances = Export::open(&self.balances, console)?;
        for line in balances.lines() {
            let (number, bytes) = line?;
            let added =
                unity::read_balance(&bytes, &self.currency).and_then(|(player, balance)| {
                    let added =
                        balance.map_or(Ok(()), |balance| join.add_balance(&player, balance));
                    added.with_context(|| format!("player {player:?}"))
                });
            if let Err(cause) = added {
                balances.reject(number, &cause);
                summary.bad_records += 1;
            }
        }
        drop(balances);
        for line in Export::open(&self.saves, console)?.lines() {
            // A line that cannot be read is reported on the second pass.
            if let Ok((player, save)) = unity::read_save(&line?.1, &self.key) {
                join.add_save(&player, &save)?;
            }
        }
        summary.balances_without_save = join.balances_without_save()?;
        Ok(join)
    }

    async fn import(&self, join: &Join, summary: &mut Summary, console: Console) -> Result<()> {
        let table = if self.dry_run {
            self.target.connect_to_rehearse().await?
        } else {
            self.target.connect_or_create(console).await?
        };
        let rules = table.rules_in_play(console).await?;
        ensure!(
            rules.game()?.wells().is_some(),
            "this game has no wells to import, because its rules have no [[levels]]"
        );
        let read = |line: &[u8]| -> Result<Option<(String, Game)>> {
            let (player, save) = unity::read_save(line, &self.key)?;
            if save.is_null() {
                return Ok(None);
            }
            let game = join.take_balance(&player).and_then(|balance| {
                unity::to_game(save, balance, rules.wells(), table.clock.now())
            });
            let game = game.with_context(|| format!("player {player:?}"))?;
            Ok(Some((player, game)))
        };

        let saves = Export::open(&self.saves, console)?;
        let import = async |line: Result<(usize, Vec<u8>)>| {
            let (number, bytes) = line?;
            match read(&bytes) {
                Ok(Some((subject, game))) => {
                    self.store(&table, &subject, &game, rules.newest_revision()).await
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
        Ok(())
    }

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
        let create = |item: &mut Item<SavedGame>, _| {
            if item.has_played() || item.header().status() == Status::Deleted {
                return Err(());
            }
            item.document.replace_wells(game.clone());
            Ok(Decision::write_if(!self.dry_run, ()))
        };
        let player = PlayerId::of_identity(self.issuer(), subject, 0);
        let concluded =
            table.store.commit(&player, &intent, &mut table.store.budget(), create).await?;
        Ok(if let Verdict::Accepted(()) = concluded.verdict {
            Fate::Imported
        } else {
            Fate::AlreadyHere
        })
    }
}
