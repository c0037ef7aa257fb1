//! A run: the hill that goes out, and the result that comes of it.

use schemars::JsonSchema;
use serde::Serialize;
use wellspring_core::progression::{self, Ending, HillTile, Pickup};

/// All that a client needs to play a run exactly as the server will judge it.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    id: String,
    character: String,
    theme: String,
    stage: u32,
    /// The index of the character's tile in row 0.
    start: u8,
    hero: Hero,
    enemy: Enemy,
    /// Coins for each coin picked up.
    pickup_coins: u64,
    /// Coins for a win.
    win_coins: u64,
    started_at: u64,
    /// The run cannot be finished before `startedAt` plus this for each tap.
    ms_per_tap: u32,
    /// Even rows are one tile wider than odd rows.
    rows: Vec<Vec<Tile>>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Hero {
    max_hp: u32,
    damage: u32,
    heal: u32,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Enemy {
    lives: u32,
    damage: u32,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Tile {
    ground: Ground,
    #[serde(skip_serializing_if = "Option::is_none")]
    item: Option<Item>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Ground {
    Normal,
    Hole,
    Locked,
    Left,
    Right,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Item {
    Coin,
    Sword,
    Heart,
    Strike,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RunResult {
    outcome: Outcome,
    /// What was paid: the coins picked up and the prize for a win, within the daily limit.
    coins: u64,
    /// The number of the last row landed on.
    rows: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Won,
    Lost,
    Escaped,
}

impl From<&progression::Run> for Run {
    fn from(run: &progression::Run) -> Self {
        let row = |row: &Vec<HillTile>| row.iter().copied().map(Tile::from).collect();
        Self {
            id: run.id.to_string(),
            character: run.character.to_string(),
            theme: run.theme.to_string(),
            stage: run.stage,
            start: run.hill.start(),
            hero: run.fight.hero.into(),
            enemy: Enemy { lives: run.fight.enemy.lives, damage: run.fight.enemy.damage },
            pickup_coins: run.fight.pickup_coins.get(),
            win_coins: run.fight.win_coins.get(),
            started_at: run.started_at.ms(),
            ms_per_tap: run.ms_per_tap,
            rows: run.hill.rows().iter().map(row).collect(),
        }
    }
}

impl From<progression::Hero> for Hero {
    fn from(progression::Hero { max_hp, damage, heal }: progression::Hero) -> Self {
        Self { max_hp, damage, heal }
    }
}

impl From<HillTile> for Tile {
    fn from(tile: HillTile) -> Self {
        let item = |pickup| match pickup {
            Pickup::Coin => Item::Coin,
            Pickup::Sword => Item::Sword,
            Pickup::Heart => Item::Heart,
            Pickup::Strike => Item::Strike,
        };
        let (ground, item) = match tile {
            HillTile::Normal(pickup) => (Ground::Normal, pickup.map(item)),
            HillTile::Hole => (Ground::Hole, None),
            HillTile::Locked => (Ground::Locked, None),
            HillTile::Left => (Ground::Left, None),
            HillTile::Right => (Ground::Right, None),
        };
        Self { ground, item }
    }
}

impl From<progression::RunResult> for RunResult {
    fn from(result: progression::RunResult) -> Self {
        let outcome = match result.ending {
            Ending::Won => Outcome::Won,
            Ending::Defeated | Ending::Fell => Outcome::Lost,
            Ending::Escaped => Outcome::Escaped,
        };
        Self { outcome, coins: result.coins.get(), rows: result.rows }
    }
}
