//! The rules, as far as a client needs them.

use schemars::JsonSchema;
use serde::Serialize;
use wellspring_core::wells;

/// What a client needs to draw the board, check a move and predict the balance.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rules {
    board: Board,
    starting_water: u64,
    /// Wells stop producing this long after the last write. Null if they never stop.
    offline_cap_seconds: Option<u32>,
    writes_per_minute: u32,
    /// Lowest first.
    levels: Vec<Level>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Board {
    width: u8,
    height: u8,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Level {
    /// The N of `wells_levelN` and `Well_LevelN`.
    number: usize,
    id: String,
    name: String,
    /// The price of the first one. `prices` has the price of the next.
    cost: u64,
    /// After each one made, the price becomes `ceil(price * (100 + this) / 100)`.
    cost_growth_percent: u16,
    per_second: u64,
    /// The level is open once its unlock counter reaches this.
    unlock_at: u32,
}

impl From<&wells::Rules> for Rules {
    fn from(rules: &wells::Rules) -> Self {
        let level = |(level, number): (&wells::Level, usize)| Level {
            number,
            id: level.id.to_string(),
            name: level.name.clone(),
            cost: level.cost.get(),
            cost_growth_percent: level.cost_growth_percent,
            per_second: level.per_second.get(),
            unlock_at: level.unlock_at,
        };
        Self {
            board: Board { width: rules.board().width, height: rules.board().height },
            starting_water: rules.starting_water().get(),
            offline_cap_seconds: rules.offline_cap_seconds(),
            writes_per_minute: rules.writes_per_minute(),
            levels: rules.levels().iter().zip(1..).map(level).collect(),
        }
    }
}
