//! Replies of Unity's Cloud Save and Economy APIs, each with the player's id added.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use wellspring_api::json;
use wellspring_api::wire::GivenState;
use wellspring_core::Timestamp;
use wellspring_core::wells::{Game, Rules, Snapshot};

use super::balances::Balances;

/// A game stands still until its timestamp, so one far ahead of our clock would look broken.
const FUTURE_MS_MAX: u64 = 3_600_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<T> {
    player_id: String,
    results: Vec<T>,
}

#[derive(Deserialize)]
struct SavedItem {
    key: String,
    value: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Balance {
    currency_id: String,
    #[serde(deserialize_with = "json::whole")]
    balance: i64,
}

pub fn add_balance(line: &[u8], currency: &str, balances: &Balances) -> Result<()> {
    let Line::<Balance> { player_id, results } = parse(line)?;
    let mut water = results.iter().filter(|entry| entry.currency_id == currency);
    water
        .try_for_each(|entry| balances.add(&player_id, entry.balance))
        .with_context(|| format!("player {player_id:?}"))
}

/// The player's id and game. `None` if they have no item under `key`.
pub fn read_game(
    line: &[u8],
    key: &str,
    balances: &Balances,
    rules: &Rules,
    now: Timestamp,
) -> Result<Option<(String, Game)>> {
    let Line::<SavedItem> { player_id, results } = parse(line)?;
    let Some(item) = results.into_iter().find(|item| item.key == key && !item.value.is_null())
    else {
        return Ok(None);
    };
    let game = balances.take(&player_id).and_then(|balance| join(item.value, balance, rules, now));
    let game = game.with_context(|| format!("player {player_id:?}"))?;
    Ok(Some((player_id, game)))
}

fn parse<T: serde::de::DeserializeOwned>(line: &[u8]) -> Result<Line<T>> {
    let line: Line<T> = json::parse(line).context("expected one JSON object on the line")?;
    ensure!(!line.player_id.is_empty(), "`playerId` is empty");
    Ok(line)
}

fn join(value: Value, balance: i64, rules: &Rules, now: Timestamp) -> Result<Game> {
    // Some versions of Unity's SDK save an object as a string of JSON.
    let value = match value {
        Value::String(text) => serde_json::from_str(&text).context("the saved text is not JSON")?,
        value => value,
    };
    let Value::Object(mut state) = value else {
        bail!("the saved value is not an object");
    };
    state.insert("currencyBalance".into(), balance.into());
    let game = json::parse::<GivenState>(&serde_json::to_vec(&state)?)?.to_game(rules)?;
    ensure!(
        game.snapshot().settled_at <= now.plus_ms(FUTURE_MS_MAX),
        "its timestamp is in the future"
    );
    // Unity had no offline cap, so all that is owed at the first call is paid.
    Ok(Game::restore(Snapshot { offline_cap_seconds: None, ..game.snapshot().clone() })?)
}
