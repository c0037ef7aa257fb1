//! A client on a bad connection, acting on whatever it last saw.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::sleep;
use wellspring_tests::{DAY_MS, bot, tile};

use crate::ledger::Operation;
use crate::world::World;

const ATTEMPTS_MAX: u32 = 4;

pub struct Device {
    world: Arc<World>,
    player: usize,
    /// The last reply about the game, and the last about progress.
    seen: [Value; 2],
    run: Option<Value>,
    /// Copies that the network made, which may arrive long after the original.
    strays: JoinSet<()>,
}

impl Device {
    pub fn new(world: Arc<World>, player: usize) -> Self {
        Self { world, player, seen: Default::default(), run: None, strays: JoinSet::new() }
    }

    pub async fn play(mut self) {
        let take = |left: u64| left.checked_sub(1);
        while let Ok(id) =
            self.world.operations_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take)
        {
            self.world.books.count("operations");
            let skip_ms = match fastrand::u8(..100) {
                0 => fastrand::u64(..2 * DAY_MS),
                1..8 => fastrand::u64(..20_000),
                _ => 0,
            };
            self.world.skipped_ms.fetch_add(skip_ms, Ordering::Relaxed);
            let operation = self.choose(id);
            self.perform(Arc::new(operation)).await;
            sleep(Duration::from_millis(fastrand::u64(..80))).await;
        }
        self.strays.join_all().await;
    }

    async fn perform(&mut self, operation: Arc<Operation>) {
        let retries = operation.base_version.is_some();
        for _ in 0..if retries { ATTEMPTS_MAX } else { 1 } {
            if retries && fastrand::u8(..100) < 15 {
                let (world, operation) = (self.world.clone(), operation.clone());
                let delay_ms = fastrand::u64(..[30, 1000, 30_000][fastrand::usize(..3)]);
                self.strays.spawn(async move {
                    sleep(Duration::from_millis(delay_ms)).await;
                    world.send(&operation).await;
                });
            }
            let (status, reply) = self.world.send(&operation).await;
            let reply_was_lost = fastrand::u8(..100) < 10;
            if !reply_was_lost && status != 429 && status != 503 {
                self.run = reply.get("run").cloned().or(self.run.take());
                self.seen[usize::from(operation.route.starts_with("progression/"))] = reply;
                return;
            }
            sleep(Duration::from_millis(fastrand::u64(..1500))).await;
        }
    }

    fn choose(&mut self, id: u64) -> Operation {
        let pick = |choices: &[&'static str]| choices[fastrand::usize(..choices.len())];
        let mut run_coins = 0;
        let (route, body) = match fastrand::u8(..100) {
            _ if self.seen[0].get("state").is_none() => ("get-updated-state", json!({})),
            0..2 => ("reset", json!({})),
            2..6 => (pick(&["get-updated-state", "progression/get"]), json!({})),
            6..20 => (
                "batch",
                json!({ "commands": (0..fastrand::u8(1..8)).map(|_| self.command().1).collect::<Value>() }),
            ),
            20..24 => ("progression/claim-gift", json!({})),
            24..26 => (
                "progression/claim-achievement",
                json!({ "achievement": pick(&["first-merge", "first-win"]) }),
            ),
            26..28 => (
                "progression/buy-character",
                json!({ "character": pick(&["cobble", "thistle", "dewdrop"]) }),
            ),
            28..32 => ("progression/upgrade-character", json!({ "character": "pip" })),
            32..48 => match self.run.take() {
                Some(run) => {
                    let plan = bot::play(&run, fastrand::u32(..3));
                    run_coins = plan.coins;
                    ("progression/finish-run", json!({ "run": run["id"], "taps": plan.taps }))
                }
                None => ("progression/start-run", json!({})),
            },
            _ => self.command(),
        };
        let held = self.seen[usize::from(route.starts_with("progression/"))]["version"]
            .as_u64()
            .unwrap_or(0);
        // A look ignores its base version, so a very late copy may start a game: it is sent once.
        let retried =
            fastrand::u8(..100) < 80 && !matches!(route, "get-updated-state" | "progression/get");
        Operation {
            id,
            player: self.player,
            route,
            body,
            base_version: retried.then_some(held),
            run_coins,
        }
    }

    /// A command that was probably legal when the device last saw the board.
    fn command(&self) -> (&'static str, Value) {
        let anywhere = || tile(fastrand::u64(..5), fastrand::u64(..5));
        let wells = self.seen[0]["state"]
            [format!("wells_level{}", [1, 1, 1, 2, 2, 3, 4][fastrand::usize(..7)])]
        .as_array()
        .unwrap();
        let well = || fastrand::choice(wells).unwrap().clone();
        let (kind, mut body) = match (fastrand::u8(..3), wells.len()) {
            (0, 1..) => ("move-well", json!({ "drag": well(), "drop": anywhere() })),
            (1, 2..) => ("merge-wells", json!({ "drag": well(), "drop": well() })),
            _ => ("place-well", json!({ "coord": anywhere() })),
        };
        body["type"] = kind.into();
        (kind, body)
    }
}
