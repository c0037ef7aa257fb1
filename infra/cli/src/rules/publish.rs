//! Numbered revisions of the rules. History only grows: going back is a new revision too.

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use similar::TextDiff;
use wellspring_api::Rulebook;
use wellspring_core::DEFAULT_RULES;
use wellspring_core::wells::Stranded;
use wellspring_store::Revision;

use crate::console::{Console, date};
use crate::target::{Connected, Target};

const NOTE_CHARACTERS_MAX: usize = 200;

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
    let table = target.connect().await?;
    replace(&table.rules().await?, rules, note, (target, &table), console).await
}

pub async fn rollback(revision: Option<u32>, target: &Target, console: Console) -> Result<()> {
    let table = target.connect_to_existing().await?;
    let current = table.rules().await?;
    let number =
        revision.or(current.revision().checked_sub(1)).context("no rules have been published")?;
    let older = Rulebook::checked(text_of(number, &table).await?)
        .with_context(|| format!("revision {number}"))?;
    replace(&current, &older, format!("rollback to revision {number}"), (target, &table), console)
        .await
}

pub async fn show(revision: Option<u32>, target: &Target, console: Console) -> Result<()> {
    let table = target.connect_to_existing().await?;
    let number = match revision {
        Some(number) => number,
        None => table.rules().await?.revision(),
    };
    let text = text_of(number, &table).await?;
    console.report(&json!({ "revision": number, "toml": text }), &text)
}

pub async fn history(target: &Target, console: Console) -> Result<()> {
    let table = target.connect_to_existing().await?;
    let newest = table
        .store
        .current_revision(&mut table.store.budget())
        .await?
        .map_or(0, |revision| revision.number);
    let reads = stream::iter((1..=newest).rev()).map(|number| stored(number, &table));
    let revisions: Vec<Revision> = reads.buffered(8).try_collect().await?;

    let entry = |revision: &Revision| json!({ "revision": revision.number, "publishedAt": revision.published_at.ms(), "note": revision.note });
    let line = |revision: &Revision| {
        format!(
            "{:>4}  {}  {}",
            revision.number,
            date(revision.published_at),
            revision.note.replace(char::is_control, " ")
        )
    };
    let lines: Vec<_> =
        revisions.iter().map(line).chain(["   0  the built-in rules".into()]).collect();
    console.report(&revisions.iter().map(entry).collect::<Vec<_>>(), lines.join("\n"))
}

async fn replace(
    current: &Rulebook,
    next: &Rulebook,
    note: String,
    (target, table): (&Target, &Connected),
    console: Console,
) -> Result<()> {
    let diff = diff(current, next);
    if diff.is_empty() {
        let text = format!("These are the rules of revision {} already.", current.revision());
        return console
            .report(&json!({ "revision": current.revision(), "published": false }), text);
    }
    let stranding = next.wells().check_successor_of(current.wells()).err();
    refuse_to_strand(stranding.as_ref(), table).await?;
    if !console.json {
        eprint!("{diff}");
    }
    let number = current.revision().checked_add(1).context("there are no revision numbers left")?;
    console.confirm(format_args!("Publish revision {number} to the {target}?"))?;

    // Someone may have started a game while the question was waiting.
    refuse_to_strand(stranding.as_ref(), table).await?;
    let revision =
        Revision { number, published_at: table.clock.now(), note, text: next.text().to_owned() };
    let published = table.store.publish(&revision, &mut table.store.budget()).await?;
    ensure!(
        published,
        "someone else has just published revision {number}; run this again to see what it changes now"
    );
    let advice = match stranding {
        Some(_) => "Keep players out for a minute: a game started sooner may have to be reset.",
        None => "Players will be under it within a minute.",
    };
    let text = format!("Published revision {number} to the {target}. {advice}");
    console.report(&json!({ "revision": number, "published": true, "diff": diff }), text)
}

async fn refuse_to_strand(stranding: Option<&Stranded>, table: &Connected) -> Result<()> {
    let Some(why) = stranding else { return Ok(()) };
    let players = table.store.some_players_with_games().await?;
    let examples: Vec<_> = players.iter().take(5).map(ToString::to_string).collect();
    ensure!(
        examples.is_empty(),
        "these rules would strand saved games, so they were not published: {why}. Among the players \
         with a game: {}. If they are only tests, `wellspring player delete` removes them",
        examples.join(", ")
    );
    Ok(())
}

/// Saving a file on another system changes its line ends, and that is no change of rules.
fn diff(current: &Rulebook, next: &Rulebook) -> String {
    let [old, new] = [current, next]
        .map(|rules| rules.text().trim_start_matches('\u{feff}').lines().collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&old, &new);
    diff.unified_diff().header(&format!("revision {}", current.revision()), "new").to_string()
}

async fn text_of(number: u32, table: &Connected) -> Result<String> {
    Ok(if number == 0 { DEFAULT_RULES.to_owned() } else { stored(number, table).await?.text })
}

async fn stored(number: u32, table: &Connected) -> Result<Revision> {
    let revision = table.store.revision(number, &mut table.store.budget()).await?;
    revision.with_context(|| format!("there is no revision {number}"))
}
