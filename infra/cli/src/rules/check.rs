//! Reading a rules file, and `wellspring rules check`.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;
use wellspring_api::Rulebook;
use wellspring_core::Admission;
use wellspring_core::GameRules;

use super::Diagnostic;
use crate::console::Console;

/// Reads all of a rules file.
pub fn read(file: &Path) -> Result<Rulebook> {
    parse(file, &read_text(file)?)
}

pub fn read_text(file: &Path) -> Result<String> {
    std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

/// `file` is only for naming in an error.
pub fn parse(file: &Path, text: &str) -> Result<Rulebook> {
    // A rulebook's errors know only their line, and the engine's own know their exact place.
    GameRules::parse(text).map_err(|problem| Diagnostic::error(problem, file, text))?;
    Ok(Rulebook::checked(text.to_owned())
        .map_err(|error| Diagnostic::on_line(error, file, text))?)
}

/// Also checks the limits that bind new rules, and prints any warnings.
pub fn read_to_publish(file: &Path, console: Console) -> Result<Rulebook> {
    let rules = read(file)?;
    let (text, engine) = (rules.text(), rules.game()?.engine());
    engine.check_limits().map_err(|problem| Diagnostic::error(problem, file, text))?;
    rules.check_limits().map_err(|error| Diagnostic::on_line(error, file, text))?;
    for warning in engine.warnings() {
        console.diagnose(&Diagnostic::warning(warning, file, text));
    }
    Ok(rules)
}

pub fn check(file: &Path, console: Console) -> Result<()> {
    let rules = read_to_publish(file, console)?;
    let (game, progression) = (rules.game()?, rules.progression().is_ok());
    let (levels, engine) = (rules.wells().levels().len(), game.engine());
    let board = engine.board().unwrap_or_default();
    // Water and the wells are told of as levels.
    let shorthand = usize::from(game.wells().is_some());
    let counts = [
        ("resource", engine.resources().len() - shorthand),
        ("action", engine.actions().len()),
        ("timer", engine.timers().len()),
        ("loot table", engine.loot().len()),
        ("event", engine.events().len()),
        ("chain", engine.chains().len() - shorthand),
        ("letter", engine.mail().len()),
        ("leaderboard", engine.leaderboards().len()),
        ("product", engine.shop().products.len()),
        ("ad", engine.shop().ads.len()),
    ];

    let mut parts = Vec::from_iter(engine.board().map(|board| format!("a {board} board")));
    parts.extend(game.wells().map(|_| format!("{levels} levels")));
    let present = counts.iter().filter(|(_, count)| *count > 0);
    parts.extend(
        present
            .map(|(noun, count)| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" })),
    );
    // Progression goes with wells. To any other game's designer, "off" would look like a fault.
    if progression || game.wells().is_some() {
        parts.push(format!("progression {}", if progression { "on" } else { "off" }));
    }
    parts.extend(engine.shop().test_purchases.then(|| "test purchases on".into()));
    let admission = rules.wells().admission();
    parts.extend(
        admission.and_then(Admission::maintenance).map(|_| "closed for maintenance".into()),
    );
    let mut text = format!("{} is valid: {}.", file.display(), parts.join(", "));
    let stepping = engine.stepping_actions();
    if !stepping.is_empty() {
        write!(
            text,
            "\nAsked for in bulk, these are worked out one at a time: {}.",
            stepping.join(", ")
        )?;
    }

    let mut report = json!({ "width": board.width, "height": board.height, "levels": levels, "progression": progression });
    if !game.is_sample_only() {
        let members = [
            "resources",
            "actions",
            "timers",
            "loot",
            "events",
            "chains",
            "mail",
            "leaderboards",
            "products",
            "ads",
        ];
        for (member, (_, count)) in members.into_iter().zip(counts) {
            report[member] = count.into();
        }
        report["stepping"] = stepping.into();
    }
    console.report(&report, text)
}
