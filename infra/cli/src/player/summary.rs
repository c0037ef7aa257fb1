//! What `wellspring player show` prints.

use std::collections::BTreeMap;

use wellspring_core::engine::{Record, SavedChain, piece_id};
use wellspring_core::progression::Progress;
use wellspring_core::wells::Game;
use wellspring_core::{Amount, GameRules, SavedGame, Visit};
use wellspring_store::{Document, Item, PlayerId, SalvagedPlayer, Unit};

use crate::console::{date, one_line};

type Rows = Vec<(&'static str, String)>;

pub fn summary(
    id: PlayerId,
    player: &SalvagedPlayer,
    visit: &mut Visit<'_>,
    rules: &GameRules,
) -> String {
    let (game, progress) = (&player.readable().game, &player.readable().progress.document);
    let mut rows =
        vec![("Player", id.to_string()), ("Status", player.header().status().name().to_owned())];
    rows.extend(progress.name.iter().map(|name| ("Name", one_line(name.as_str()))));
    rows.extend(game.document.activity.joined_at.map(|time| ("Joined", date(time).to_string())));
    let issuers = player.readable().account.document.linked_issuers();
    rows.extend(issuers.into_iter().map(|issuer| ("Linked", issuer)));
    if !player.is_lost(SavedGame::KIND) {
        rows.extend(game_rows(game, visit, rules));
    }
    if !player.is_lost(Progress::KIND) {
        rows.extend(progress_rows(progress, rules));
    }
    let unreadable = player.unreadable().iter();
    rows.extend(unreadable.map(|item| ("Unreadable", format!("{}: {}", item.kind, item.cause))));
    rows.iter().map(|(label, value)| format!("{label:<10} {value}")).collect::<Vec<_>>().join("\n")
}

fn game_rows(item: &Item<SavedGame>, visit: &mut Visit<'_>, rules: &GameRules) -> Rows {
    // A game that the rules strand is shown as it is stored.
    let wells = visit.wells().filter(|_| visit.check().is_ok());
    let wells = wells.or_else(|| item.document.wells.game.clone());
    let mut rows = wells.map_or_else(Vec::new, |game| wells_rows(&game, visit));
    if item.document.engine.is_some() {
        let (save, name) = (visit.engine.save(), rules.engine().namer());
        let records: BTreeMap<_, _> =
            save.records.iter().map(|(key, of)| (name(*key), of)).collect();
        rows.extend(records.iter().filter_map(|(id, record)| record_row(id, record)));
        rows.extend(save.board.chains.iter().flat_map(|chain| chain_rows(&name(chain.key), chain)));
    } else if rows.is_empty() {
        return vec![("Wells", "no game".into())];
    }
    let header = item.header();
    rows.push((
        "Save",
        format!("version {}, rules revision {}", header.version(), header.rules_revision()),
    ));
    rows
}

fn wells_rows(game: &Game, visit: &Visit<'_>) -> Rows {
    let (water, owed, snapshot) = (visit.water(), visit.accrual(), game.snapshot());
    let count = |index| snapshot.wells.values().filter(|well| well.level_index == index).count();
    let levels = snapshot.levels.iter().enumerate();
    let wells: Vec<_> =
        levels.map(|(index, level)| format!("{} {}", count(index), level.id)).collect();
    vec![
        ("Water", format!("{water} ({} of it since {})", owed.earned, date(owed.since))),
        ("Wells", wells.join(", ")),
    ]
}

fn chain_rows(id: &str, chain: &SavedChain) -> Rows {
    let pieces = chain.pieces.iter().map(|piece| {
        let stuck = if piece.is_stuck { ", stuck" } else { "" };
        let name = piece_id(id, piece.level_index + 1);
        ("Piece", format!("{name} at {}{stuck}", piece.tile))
    });
    let queued = chain.levels.iter().zip(1..).filter(|(level, _)| level.queued > 0);
    let queued = queued
        .map(|(level, number)| ("Queued", format!("{}: {}", piece_id(id, number), level.queued)));
    pieces.chain(queued).collect()
}

fn record_row(
    id: &str,
    Record { amount, ever, done, left, debt, .. }: &Record,
) -> Option<(&'static str, String)> {
    if !debt.is_zero() {
        Some(("Resource", format!("{id}: -{debt}, a debt from a refund ({ever} earned in all)")))
    } else if !amount.is_zero() || !ever.is_zero() {
        Some(("Resource", format!("{id}: {amount} ({ever} earned in all)")))
    } else if !left.is_zero() {
        Some(("Timer", format!("{id}: {left} s to go")))
    } else {
        (!done.is_zero()).then(|| ("Done", format!("{id}: {done}")))
    }
}

fn progress_rows(progress: &Progress, rules: &GameRules) -> Rows {
    let characters = progress.characters.iter().map(|(id, owned)| {
        ("Character", format!("{id}, level {}, stage {}", owned.level, owned.stage))
    });
    // Many games have `coins` of their own, which an empty row would seem to be about.
    let has_coins = rules.wells().is_some() || progress.coins != Amount::ZERO;
    let coins = has_coins.then(|| ("Coins", progress.coins.to_string()));
    coins.into_iter().chain(characters).collect()
}
