//! `wellspring player`: support for one player. Every change goes through the commit loop, so it is
//! safe while they are playing.

use std::fmt;

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::json;
use wellspring_api::wire::PlayerData;
use wellspring_core::Amount;
use wellspring_store::{
    Actor, Decision, Intent, PlayerId, Status, Unit, Verdict, WholePlayer, WholePlayerKey,
};

use crate::console::{Console, date};
use crate::target::{Connected, Target};

const GRANT_ID_BYTES_MAX: usize = 256;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show a player's status, game and progress.
    Show(Who),
    /// Give a player Water or Coins, once for each --id.
    Grant {
        #[command(flatten)]
        gift: Gift,
        /// Names this grant for ever: an order or ticket number, say. A repeat gives nothing more.
        #[arg(long, value_parser = grant_id)]
        id: String,
        #[command(flatten)]
        who: Who,
    },
    /// Refuse a player's every call, and take them off the leaderboards.
    Ban(Who),
    /// Lift a ban.
    Unban(Who),
    /// Print a player's account, game and progress in full, as JSON.
    Export(Who),
    /// Delete a player's data for good.
    Delete(Who),
}

#[derive(clap::Args)]
pub struct Who {
    /// The `playerId` that sign-in returns.
    player: PlayerId,
    #[command(flatten)]
    target: Target,
}

#[derive(Clone, Copy, clap::Args)]
#[group(required = true, multiple = false)]
pub struct Gift {
    /// Water, for the game in play.
    #[arg(long, value_name = "N", value_parser = amount)]
    water: Option<Amount>,
    /// Coins.
    #[arg(long, value_name = "N", value_parser = amount)]
    coins: Option<Amount>,
}

impl Command {
    pub async fn run(self, console: Console) -> Result<()> {
        let (Self::Show(who)
        | Self::Grant { who, .. }
        | Self::Ban(who)
        | Self::Unban(who)
        | Self::Export(who)
        | Self::Delete(who)) = &self;
        let (id, target) = (who.player, &who.target);
        let table = target.connect_to_existing().await?;
        let player: WholePlayer = table.store.load(&id.into(), &mut table.store.budget()).await?;
        ensure!(player.exists(), "the {target} has no player {id}");

        match &self {
            Self::Show(_) | Self::Export(_) => {
                let data = PlayerData::new(id, &player, &table.rules().await?, table.clock.now());
                let text = if let Self::Show(_) = self {
                    summary(id, &player, &table)
                } else {
                    serde_json::to_string_pretty(&data)?
                };
                console.report(&data, text)
            }
            Self::Grant { gift, id: grant_id, .. } => {
                let key = WholePlayerKey { player: id, grant_id: Some(grant_id.clone()) };
                let granted = change(&table, &key, |player| gift.give(player)).await?;
                let text = if granted {
                    format!("Granted {gift} to {id}.")
                } else {
                    format!("{id} has had this grant already, so nothing was added.")
                };
                console.report(
                    &json!({ "playerId": id.to_string(), "id": grant_id, "granted": granted }),
                    text,
                )
            }
            Self::Ban(_) => {
                console.confirm(format_args!("Ban {id} from the {target}?"))?;
                mark(&table, id, Status::Banned, console).await
            }
            Self::Unban(_) => mark(&table, id, Status::Active, console).await,
            Self::Delete(_) => {
                console.confirm(format_args!(
                    "Delete {id} from the {target}? This cannot be undone."
                ))?;
                mark(&table, id, Status::Deleted, console).await
            }
        }
    }
}

async fn mark(table: &Connected, id: PlayerId, status: Status, console: Console) -> Result<()> {
    let changed = change(table, &id.into(), |player| {
        match (player.header().status(), status) {
            (was, _) if was == status => return Ok(false),
            (Status::Deleted, _) => bail!("{id} has been deleted"),
            (_, Status::Deleted) => player.erase(),
            _ => player.set_status(status),
        }
        Ok(true)
    })
    .await?;
    let text =
        format!("{id} {} {}.", if changed { "is now" } else { "was already" }, status.name());
    console.report(
        &json!({ "playerId": id.to_string(), "status": status.name(), "changed": changed }),
        text,
    )
}

/// Commits `apply`, which says whether it changed anything, and passes that on.
async fn change(
    table: &Connected,
    key: &WholePlayerKey,
    apply: impl Fn(&mut WholePlayer) -> Result<bool>,
) -> Result<bool> {
    let intent = Intent::once(Actor::Operator, table.clock.now());
    let decide =
        |player: &mut WholePlayer, _| apply(player).map(|changed| Decision::write_if(changed, ()));
    let concluded = table.store.commit(key, &intent, &mut table.store.budget(), decide).await?;
    match concluded.verdict {
        Verdict::Refused(error) => Err(error),
        _ => Ok(concluded.change.is_some()),
    }
}

impl Gift {
    fn give(self, player: &mut WholePlayer) -> Result<bool> {
        if let Some(earlier) = &player.granted {
            ensure!(*earlier == self.to_string(), "that --id was used for a grant of {earlier}");
            return Ok(false);
        }
        ensure!(player.header().status() != Status::Deleted, "the player has been deleted");
        if let Some(water) = self.water {
            let game = player.game.document.game.as_mut();
            game.ok_or_else(|| {
                anyhow!(
                    "the player has no game to add Water to; try again once they have started one"
                )
            })?
            .grant(water);
        }
        let progress = &mut player.progress.document;
        progress.coins = progress.coins.saturating_add(self.coins.unwrap_or_default());
        player.granted = Some(self.to_string());
        Ok(true)
    }
}

/// This text is stored in a grant's marker and compared with repeats, so it must not change.
impl fmt::Display for Gift {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.water {
            Some(water) => write!(formatter, "{water} Water"),
            None => write!(formatter, "{} Coins", self.coins.unwrap_or_default()),
        }
    }
}

fn summary(id: PlayerId, player: &WholePlayer, table: &Connected) -> String {
    let (save, progress) = (&player.game, &player.progress.document);
    let mut rows =
        vec![("Player", id.to_string()), ("Status", player.header().status().name().to_owned())];
    rows.extend(progress.name.iter().map(|name| ("Name", name.as_str().to_owned())));
    match &save.document.game {
        Some(game) => {
            let (owed, snapshot) = (game.owed(table.clock.now()).earned, game.snapshot());
            let count =
                |index| snapshot.wells.values().filter(|well| well.level_index == index).count();
            let wells = snapshot
                .levels
                .iter()
                .enumerate()
                .map(|(index, level)| format!("{} {}", count(index), level.id));
            rows.push((
                "Water",
                format!(
                    "{} ({owed} of it since {})",
                    game.balance().saturating_add(owed),
                    date(snapshot.settled_at)
                ),
            ));
            rows.push(("Wells", wells.collect::<Vec<_>>().join(", ")));
            rows.push((
                "Save",
                format!(
                    "version {}, rules revision {}",
                    save.header().version(),
                    save.header().rules_revision()
                ),
            ));
        }
        None => rows.push(("Wells", "no game".into())),
    }
    rows.push(("Coins", progress.coins.to_string()));
    let characters = progress.characters.iter();
    rows.extend(characters.map(|(id, owned)| {
        ("Character", format!("{id}, level {}, stage {}", owned.level, owned.stage))
    }));
    rows.iter().map(|(label, value)| format!("{label:<10} {value}")).collect::<Vec<_>>().join("\n")
}

fn amount(text: &str) -> Result<Amount, String> {
    let amount = text.parse().ok().filter(|&value| value > 0).and_then(Amount::new);
    amount.ok_or_else(|| {
        format!("expected a whole number from 1 to {}, with no separators", Amount::MAX)
    })
}

fn grant_id(text: &str) -> Result<String, String> {
    let id = Some(text.trim()).filter(|id| (1..=GRANT_ID_BYTES_MAX).contains(&id.len()));
    id.map(str::to_owned).ok_or_else(|| format!("expected 1 to {GRANT_ID_BYTES_MAX} bytes"))
}
