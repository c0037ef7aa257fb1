//! Plays a run from the JSON that it was sent. It shares no code with the rules, so it can check them.

use serde::Deserialize;
use serde_json::{Value, json};

/// The taps of a run, and the result that the bot expects for them.
#[derive(Clone, Debug)]
pub struct Plan {
    pub taps: String,
    pub outcome: &'static str,
    pub coins: u64,
    pub rows: usize,
    pub stage_after: i64,
}

impl Plan {
    pub fn result(&self) -> Value {
        json!({ "outcome": self.outcome, "coins": self.coins, "rows": self.rows })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    stage: i64,
    start: usize,
    hero: Hero,
    enemy: Enemy,
    pickup_coins: u64,
    win_coins: u64,
    rows: Vec<Vec<Tile>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hero {
    max_hp: i64,
    damage: i64,
    heal: i64,
}

#[derive(Deserialize)]
struct Enemy {
    lives: i64,
    damage: i64,
}

#[derive(Deserialize)]
struct Tile {
    ground: String,
    item: Option<String>,
}

#[derive(Clone, Copy)]
struct Position {
    row: usize,
    /// In half tiles from the left edge, so that every step is one to either side.
    across: usize,
    stuck: bool,
    hp: i64,
    lives: i64,
    coins: u64,
    /// The outcome, and the change of stage under the default rules.
    end: Option<(&'static str, i64)>,
}

/// Plays to the end, looking `foresight` taps ahead. With none, it only ever taps left.
pub fn play(run: &Value, foresight: u32) -> Plan {
    let run = Run::deserialize(run).unwrap();
    let mut at = Position {
        row: 0,
        across: 2 * run.start + 1,
        stuck: false,
        hp: run.hero.max_hp,
        lives: run.enemy.lives,
        coins: 0,
        end: None,
    };
    let mut taps = String::new();
    loop {
        if let Some((outcome, stages)) = at.end {
            let coins = at.coins + if outcome == "won" { run.win_coins } else { 0 };
            return Plan {
                taps,
                outcome,
                coins,
                rows: at.row,
                stage_after: (run.stage + stages).max(0),
            };
        }
        let right = foresight > 0
            && run.worth(run.tap(at, true), foresight - 1)
                > run.worth(run.tap(at, false), foresight - 1);
        taps.push(if right { 'R' } else { 'L' });
        at = run.tap(at, right);
    }
}

impl Run {
    fn worth(&self, at: Position, foresight: u32) -> i64 {
        match at.end {
            Some(("won", _)) => 1_000_000,
            Some(("lost", _)) => -1_000_000,
            None if foresight > 0 => self
                .worth(self.tap(at, true), foresight - 1)
                .max(self.worth(self.tap(at, false), foresight - 1)),
            _ => 4 * at.hp - 3 * at.lives + at.coins.cast_signed(),
        }
    }

    fn tap(&self, mut at: Position, right: bool) -> Position {
        if std::mem::take(&mut at.stuck) {
            return at;
        }
        at.across = if right { at.across + 1 } else { at.across - 1 };
        if at.across == 0 || at.across == 2 * self.rows[0].len() {
            return Position { end: Some(("lost", -1)), ..at };
        }
        at.row += 1;
        let tile = &self.rows[at.row][(at.across - 1) / 2];
        match tile.item.as_deref() {
            Some("coin") => at.coins += self.pickup_coins,
            Some("sword") => at.lives -= self.hero.damage,
            Some("heart") => at.hp = self.hero.max_hp.min(at.hp + self.hero.heal),
            Some("strike") => at.hp -= self.enemy.damage,
            other => assert_eq!(other, None),
        }
        match tile.ground.as_str() {
            "hole" => at.end = Some(("lost", -1)),
            _ if at.lives <= 0 => at.end = Some(("won", 1)),
            _ if at.hp <= 0 => at.end = Some(("lost", -5)),
            _ if at.row == self.rows.len() - 1 => at.end = Some(("escaped", 0)),
            "left" | "right" => return self.tap(at, tile.ground == "right"),
            ground => at.stuck = ground == "locked",
        }
        at
    }
}
