//! What one player should have, worked out from the writes that land and nothing else.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use wellspring_tests::{DAY_MS, tile};

const COSTS: [u64; 4] = [100, 200, 300, 400];
const GIFTS: [u64; 7] = [10, 15, 20, 30, 40, 50, 75];
pub const CHARACTER_PRICE: u64 = 30;
pub const DAILY_COIN_LIMIT: u64 = 25;

/// One thing that a player asked for, however many times it is then sent.
#[derive(Debug)]
pub struct Operation {
    pub id: u64,
    pub player: usize,
    pub route: &'static str,
    pub body: Value,
    /// With a key and a base version it is retried. Without, it is sent once.
    pub base_version: Option<u64>,
    /// For a finished run, the Coins that the device expects.
    pub run_coins: u64,
}

#[derive(Clone, Default)]
struct Game {
    /// The start, plus the whole output of wells that are gone, less all that was paid.
    banked: i64,
    /// The level of the well on each tile, and when it was made.
    wells: BTreeMap<(u64, u64), (usize, u64)>,
    made: [u64; 4],
}

#[derive(Clone, Default)]
struct Purse {
    coins: u64,
    level: u64,
    /// The day, and the length of the streak.
    gift: Option<(u64, usize)>,
    paid_by_day: BTreeMap<u64, u64>,
    /// Runs, achievements and characters, none of which can count twice.
    spent_once: BTreeSet<String>,
}

/// Each history has an entry for every version, with the time of its write.
pub struct Ledger {
    games: Vec<(u64, Option<Game>)>,
    purses: Vec<(u64, Purse)>,
    /// Each operation that has landed, and how many commands it applied.
    pub landed: BTreeMap<u64, usize>,
}

impl Ledger {
    pub fn new() -> Self {
        Self {
            games: vec![(0, None)],
            purses: vec![(0, Purse { level: 1, ..Purse::default() })],
            landed: BTreeMap::new(),
        }
    }

    pub fn record(&mut self, operation: &Operation, clock: u64) -> Result<(), String> {
        let applied = if let Some(route) = operation.route.strip_prefix("progression/") {
            let (then, mut purse) = self.purses.last().cloned().unwrap();
            let now = then.max(clock);
            let legal = purse.apply(route, operation, now / DAY_MS).is_some();
            self.purses.push((now, purse));
            usize::from(legal)
        } else {
            let (then, mut game) = self.games.last().cloned().unwrap();
            let now = then.max(clock);
            let applied = apply(&mut game, operation, now);
            self.games.push((now, game));
            applied
        };
        match self.landed.insert(operation.id, applied) {
            Some(_) => Err(format!("written twice: {operation:?}")),
            None if applied == 0 => Err(format!("written against the rules: {operation:?}")),
            None => Ok(()),
        }
    }

    /// Checks that a reply shows what the player had at the version that it names.
    pub fn check(&self, reply: &Value) -> Result<(), String> {
        let Some(version) =
            reply["version"].as_u64().map(|version| usize::try_from(version).unwrap())
        else {
            return Ok(());
        };
        let unwritten = || format!("a reply shows a version that was never written: {reply}");
        let (shown, expected) = if let Some(progress) = reply.get("progress") {
            let (_, purse) = self.purses.get(version).ok_or_else(unwritten)?;
            (
                json!([progress["coins"], progress["characters"][0]["level"]]),
                json!([purse.coins, purse.level]),
            )
        } else {
            let (written_at, game) = self.games.get(version).ok_or_else(unwritten)?;
            let now = reply["state"]["timestamp"].as_u64().unwrap_or(0).max(*written_at);
            (reply["state"].clone(), game.as_ref().map_or(Value::Null, |game| game.state(now)))
        };
        if shown == expected {
            Ok(())
        } else {
            Err(format!("version {version} is shown as {shown}, not {expected}"))
        }
    }

    /// The latest versions of the game and of the progress.
    pub fn versions(&self) -> [usize; 2] {
        [self.games.len() - 1, self.purses.len() - 1]
    }
}

fn apply(game: &mut Option<Game>, operation: &Operation, now: u64) -> usize {
    match (operation.route, &mut *game) {
        ("reset", _) => *game = None,
        ("get-updated-state", None) => *game = Some(Game { banked: 1000, ..Game::default() }),
        ("get-updated-state", Some(_)) | (_, None) => return 0,
        ("batch", Some(game)) => {
            let commands = operation.body["commands"].as_array().unwrap();
            return commands.iter().map_while(|command| game.apply(command, now)).count();
        }
        (_, Some(game)) => return game.apply(&operation.body, now).into_iter().count(),
    }
    1
}

/// A well of level index `n` makes `n + 1` a second.
fn output((level, made_at): (usize, u64), now: u64) -> i64 {
    ((now - made_at) * (level as u64 + 1) / 1000).cast_signed()
}

impl Game {
    fn balance(&self, now: u64) -> i64 {
        self.banked + self.wells.values().map(|&well| output(well, now)).sum::<i64>()
    }

    fn apply(&mut self, command: &Value, now: u64) -> Option<()> {
        let at = |member: &str| {
            (command[member]["x"].as_u64().unwrap(), command[member]["y"].as_u64().unwrap())
        };
        let mut next = self.clone();
        let (target, well) = match command["type"].as_str().unwrap() {
            "place-well" => (at("coord"), next.buy(0, now)?),
            "move-well" if at("drag") != at("drop") => {
                (at("drop"), next.wells.remove(&at("drag"))?)
            }
            "merge-wells" => {
                let pair = [next.wells.remove(&at("drag"))?, next.wells.remove(&at("drop"))?];
                next.banked += output(pair[0], now) + output(pair[1], now);
                let level = pair[0].0 + 1;
                (pair[0].0 == pair[1].0 && level < 4 && (level < 2 || self.made[level - 1] >= 4))
                    .then_some(())?;
                (at("drop"), next.buy(level, now)?)
            }
            _ => return None,
        };
        (next.wells.insert(target, well).is_none() && next.balance(now) >= 0).then(|| *self = next)
    }

    fn buy(&mut self, level: usize, now: u64) -> Option<(usize, u64)> {
        self.banked -= COSTS.get(level)?.cast_signed();
        self.made[level] += 1;
        Some((level, now))
    }

    fn state(&self, now: u64) -> Value {
        let counters = json!({ "Well_Level1": 4, "Well_Level2": 4, "Well_Level3": self.made[1], "Well_Level4": self.made[2] });
        let mut state = json!({ "timestamp": now, "currencyBalance": self.balance(now), "obstacles": [], "unlockCounters": counters });
        for level in 0..4 {
            let wells =
                self.wells.iter().filter(|(_, well)| well.0 == level).map(|(&(x, y), well)| {
                    let mut entry = tile(x, y);
                    entry["timestamp"] = well.1.into();
                    entry
                });
            state[format!("wells_level{}", level + 1)] = wells.collect();
        }
        state
    }
}

impl Purse {
    fn apply(&mut self, route: &str, operation: &Operation, today: u64) -> Option<()> {
        let mut once =
            |member: &str| self.spent_once.insert(operation.body[member].to_string()).then_some(());
        match route {
            "finish-run" => {
                once("run")?;
                let paid_today = self.paid_by_day.entry(today).or_default();
                let paid = operation.run_coins.min(DAILY_COIN_LIMIT - *paid_today);
                *paid_today += paid;
                self.coins += paid;
            }
            "claim-achievement" => {
                once("achievement")?;
                self.coins += 10;
            }
            "buy-character" => {
                once("character")?;
                self.coins = self.coins.checked_sub(CHARACTER_PRICE)?;
            }
            "upgrade-character" => {
                self.coins = self.coins.checked_sub(2 * self.level)?;
                self.level += 1;
            }
            "claim-gift" => {
                let streak = match self.gift {
                    Some((day, _)) if day == today => return None,
                    Some((day, streak)) if day + 1 == today => streak,
                    _ => 0,
                };
                self.coins += GIFTS[streak % GIFTS.len()];
                self.gift = Some((today, streak + 1));
            }
            _ => {}
        }
        Some(())
    }
}
