//! Making a new revision of the rules. History only grows: going back is a new revision too.

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use similar::TextDiff;
use wellspring_api::Rulebook;
use wellspring_core::GameRules;
use wellspring_core::wells::Game;
use wellspring_store::Revision;

use super::comparison;
use super::history::text_of;
use crate::console::Console;
use crate::target::{Connected, Target};

const NOTE_CHARACTERS_MAX: usize = 200;
/// Stored at the start of a rollback's note, which is how a later rollback knows it for one.
const ROLLBACK_NOTE: &str = "rollback to revision ";

/// A table, and the rules that a new revision would replace there.
struct Publisher<'a> {
    target: &'a Target,
    table: Connected,
    in_force: Rulebook,
    console: Console,
}

pub async fn publish(
    rules: &Rulebook,
    note: String,
    target: &Target,
    console: Console,
) -> Result<()> {
    ensure!(
        note.chars().count() <= NOTE_CHARACTERS_MAX,
        "--note has at most {NOTE_CHARACTERS_MAX} characters"
    );
    let table = target.connect_or_create(console).await?;
    let in_force = table.published_rules(console).await?;
    Publisher { target, table, in_force, console }.replace(rules, note).await
}

pub async fn rollback(
    to: Option<u32>,
    from: Option<u32>,
    target: &Target,
    console: Console,
) -> Result<()> {
    let table = target.connect().await?;
    let in_force = table.published_rules(console).await?;
    let newest = in_force.newest_revision();
    if let Some(from) = from.filter(|&from| from != newest) {
        bail!("the newest revision is {newest}, not {from}, so nothing was changed");
    }
    let publisher = Publisher { target, table, in_force, console };
    let number = match to {
        Some(number) => number,
        None => publisher.revision_before_the_newest().await?,
    };
    let older = Rulebook::checked(text_of(number, &publisher.table).await?).with_context(|| {
        format!("revision {number} cannot be read, so name another from `rules history`")
    })?;
    publisher.replace(&older, format!("{ROLLBACK_NOTE}{number}")).await
}

impl Publisher<'_> {
    async fn revision_before_the_newest(&self) -> Result<u32> {
        let (newest, store) = (self.in_force.newest_revision(), &self.table.store);
        if self.in_force.revision() < newest {
            // Everything after it is unreadable.
            return Ok(self.in_force.revision());
        }
        let before = newest.checked_sub(1).context("no rules have been published")?;
        let undone = match store.revision(newest, &mut store.budget()).await {
            Err(error) if error.is_unreadable_item() => None,
            revision => revision?,
        };
        if undone.is_some_and(|revision| revision.note.starts_with(ROLLBACK_NOTE)) {
            self.console.warn(format_args!(
                "revision {newest} was itself a rollback, away from revision {before}. This undoes \
                 that rollback, and puts the rules of revision {before} back in force. To go \
                 further back, name a revision from `wellspring rules history`."
            ));
        }
        Ok(before)
    }

    async fn replace(&self, next: &Rulebook, note: String) -> Result<()> {
        let Self { target, table, in_force, console } = self;
        let (newest, diff) = (in_force.newest_revision(), diff(in_force, next));
        // Publishing is also what replaces a revision that cannot be read.
        if diff.is_empty() && in_force.fault().is_none() {
            let text = format!("These are the rules of revision {newest} already.");
            self.warn_if_ignored();
            return console.report(&json!({ "revision": newest, "published": false }), text);
        }
        let may_strand = next.wells().check_successor_of(in_force.wells()).err();
        let may_strand = may_strand.filter(|_| next.game().is_ok_and(GameRules::is_sample_only));
        self.refuse_to_outrun_functions(next).await?;
        self.refuse_to_strand(next).await?;
        // Line by line, a game of one's own would be buried under all of the built-in one.
        let leaves_built_in = in_force.revision() == 0 && next.game()?.wells().is_none();
        console.preview(if leaves_built_in {
            "These rules replace the built-in game.\n"
        } else {
            &diff
        });
        for change in comparison::board_changes(in_force.game()?, next.game()?, table.clock.now()) {
            console.warn(change);
        }
        for change in comparison::moved_rounds(in_force.game()?, next.game()?, table.clock.now()) {
            console.warn(change);
        }
        for change in comparison::lost_unlocks(in_force.game()?, next.game()?) {
            console.warn(change);
        }
        if !note.starts_with(ROLLBACK_NOTE) {
            self.warn_of_mistakes(next)?;
        }
        self.warn_if_ignored();
        let number = newest.checked_add(1).context("there are no revision numbers left")?;
        console.confirm(format_args!("Publish revision {number} to the {target}?"))?;

        // Someone may have started a game while the question was waiting.
        self.refuse_to_strand(next).await?;
        let text = next.text().to_owned();
        let revision = Revision { number, published_at: table.clock.now(), note, text };
        ensure!(
            table.store.publish(&revision, &mut table.store.budget()).await?,
            "someone else has just published revision {number}; run this again to see what it \
             changes now"
        );
        let advice = match (&table.served_rules, may_strand) {
            (Some(_), _) => "It will apply once the server is started without --rules.",
            (None, Some(_)) => {
                "Keep players out for a minute: a game played sooner may have to be reset."
            }
            (None, None) if target.is_local() => "Players are under it from their next call.",
            (None, None) if target.is_emulator() => {
                "Players will be under it within a minute, unless their server has --rules."
            }
            (None, None) => "Players will be under it within a minute.",
        };
        let text = format!("Published revision {number} to the {target}. {advice}");
        console.report(&json!({ "revision": number, "published": true, "diff": diff }), text)
    }

    fn warn_of_mistakes(&self, next: &Rulebook) -> Result<()> {
        for leap in comparison::leaps(self.in_force.game()?, next.game()?, self.table.clock.now()) {
            self.console.warn(leap);
        }
        if next.game()?.is_sample_only() {
            self.console.warn(
                "these rules have only the sample's keys, so each player's rates change at their \
                 next call. One who calls while a mistake stands keeps earning by it until they call \
                 again, and one who is away misses a bonus. A [game] section with a `name` ends that.",
            );
        } else if self.in_force.game()?.is_sample_only()
            && self.in_force.wells().admission().is_some()
        {
            self.console.warn(
                "these rules have sections of the engine, so saves will move to format 2 for good. \
                 Even an empty [game] is one: if you only mean to reopen, remove that line too.",
            );
        }
        Ok(())
    }

    fn warn_if_ignored(&self) {
        if self.table.served_rules.is_some() {
            self.console.warn(format_args!(
                "the {} is being served with --rules, so its players get that file and not what \
                 is published.",
                self.target
            ));
        }
    }

    async fn refuse_to_outrun_functions(&self, next: &Rulebook) -> Result<()> {
        if next.game()?.is_sample_only() && next.wells().admission().is_none() {
            return Ok(());
        }
        self.table.require_this_release(self.target, "run these rules", self.console).await
    }

    /// It is the saves that are checked, since they may not have been made under the rules in force.
    async fn refuse_to_strand(&self, next: &Rulebook) -> Result<()> {
        // Under any key of the engine's, a well that has no place waits in the queue.
        if !next.game()?.is_sample_only() {
            return Ok(());
        }
        let (wells, was_sample) = (next.wells(), self.in_force.game()?.is_sample_only());
        let why = match wells.check_successor_of(self.in_force.wells()) {
            Err(why) => why.to_string(),
            // These can hold saves from rules that were never published, or cannot be read here.
            Ok(()) if self.target.is_local() || self.in_force.fault().is_some() || !was_sample => {
                "some were played under rules with another board or other levels".into()
            }
            Ok(()) => return Ok(()),
        };
        let is_stranded = |game: Game| wells.check_fits(&game).is_err();
        let players = self.table.store.some_players_whose_game(is_stranded).await?;
        let examples: Vec<_> = players.iter().take(5).map(ToString::to_string).collect();
        ensure!(
            examples.is_empty(),
            "these rules would strand saved games, so they were not published: {why}. Among the \
             players whose game does not fit: {}. If they are only tests, `wellspring player \
             delete` removes them. With a [game] section, such wells wait in a queue instead",
            examples.join(", ")
        );
        Ok(())
    }
}

/// Saving a file on another system changes its line ends, and that is no change of rules.
fn diff(current: &Rulebook, next: &Rulebook) -> String {
    let [old, new] = [current, next]
        .map(|rules| rules.text().trim_start_matches('\u{feff}').lines().collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&old, &new);
    diff.unified_diff().header(&format!("revision {}", current.revision()), "new").to_string()
}
