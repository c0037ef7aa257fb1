//! Runs, characters, gifts and achievements, through HTTP.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use wellspring_core::DEFAULT_RULES;
use wellspring_tests::{DAY_MS, Dynamo, NOON, Player, Server, Setup, bot, edited_rules};

/// Rules under which every tile holds a sword and there is one theme, so a win takes 3 taps.
pub fn easy_hill(more: &[(&str, &str)]) -> NamedTempFile {
    let edits = [
        ("\"hole\", frequency = 0.12", "\"hole\", frequency = 0"),
        ("\"locked\", frequency = 0.03", "\"locked\", frequency = 0"),
        ("\"coin\", frequency = 0.12", "\"sword\", frequency = 1"),
        ("enemy_lives_per_stage = 2", "enemy_lives_per_stage = 0"),
        ("from_stage = 10", "from_stage = 1000"),
        ("from_stage = 20", "from_stage = 2000"),
        ("rows = 200", "rows = 6"),
    ];
    edited_rules(&[&edits, more].concat())
}

/// Starts a run and plays it, short of sending the taps.
async fn play(player: &Player, foresight: u32) -> (Value, bot::Plan) {
    let run = player.progression("start-run", json!({})).await.ok()["run"].take();
    let plan = bot::play(&run, foresight);
    (json!({ "run": run["id"], "taps": plan.taps }), plan)
}

/// Plays a whole run, taking as long over it as a person would.
pub async fn finish(server: &Server, player: &Player, foresight: u32) -> (Value, bot::Plan) {
    let (taps, plan) = play(player, foresight).await;
    server.advance(300 * plan.taps.len() as u64).await;
    (player.progression("finish-run", taps).await.ok(), plan)
}

fn character<'a>(progress: &'a Value, id: &str) -> &'a Value {
    progress["characters"]
        .as_array()
        .unwrap()
        .iter()
        .find(|character| character["id"] == id)
        .unwrap()
}

#[tokio::test]
async fn a_bot_that_plays_the_tiles_it_was_sent_gets_what_it_predicted() {
    // Slides from the start, a short hill and a weak hero bring every ending within a few runs.
    let rules = edited_rules(&[
        ("0.03, min = 49", "0.08"),
        ("0.03, min = 49", "0.08"),
        ("rows = 200", "rows = 18"),
        ("base_hp = 3", "base_hp = 1"),
        ("daily_coin_limit = 300", "daily_coin_limit = 9999"),
    ]);
    let server = Setup { rules: Some(&rules), ..Setup::default() }.start().await;
    let player = server.guest().await;
    let (mut coins, mut outcomes) = (0, BTreeSet::new());
    for run in 0..120 {
        let (reply, plan) = finish(&server, &player, run % 5).await;
        coins += plan.coins;
        assert_eq!(reply["result"], plan.result());
        assert_eq!(
            (&reply["progress"]["coins"], &character(&reply["progress"], "pip")["stage"]),
            (&json!(coins), &json!(plan.stage_after))
        );
        outcomes.insert(plan.outcome);
    }
    assert_eq!(outcomes.len(), 3);
}

#[tokio::test]
async fn a_run_that_is_too_quick_too_long_foreign_or_replayed_pays_nothing() {
    let rules = easy_hill(&[]);
    let server = Setup { rules: Some(&rules), ..Setup::default() }.start().await;
    let (player, thief) = (server.guest().await, server.guest().await);
    let (taps, plan) = play(&player, 1).await;
    assert_eq!(play(&player, 1).await.0, taps, "an open run is not rolled again");
    play(&thief, 1).await;

    server.advance(299).await;
    let too_quick = player.progression("finish-run", taps.clone()).await;
    assert_eq!(too_quick.header("retry-after"), Some("1"));
    too_quick.problem(422, "run-too-quick");
    server.advance(1).await;
    for bad in [plan.taps.clone() + "L", "LXL".into()] {
        let reply =
            player.progression("finish-run", json!({ "run": taps["run"], "taps": bad })).await;
        assert_eq!(reply.problem(400, "malformed-request")["field"], "taps");
    }
    thief.progression("finish-run", taps.clone()).await.problem(422, "run-not-open");
    player
        .progression("upgrade-character", json!({ "character": "pip" }))
        .await
        .problem(422, "run-open");
    assert_eq!(
        (&player.progress().await["coins"], &thief.progress().await["coins"]),
        (&json!(0), &json!(0))
    );

    let won = json!({ "outcome": "won", "coins": 1, "rows": 3 });
    assert_eq!(player.keyed("k").progression("finish-run", taps.clone()).await.ok()["result"], won);
    play(&player, 1).await;
    assert_eq!(player.keyed("k").progression("finish-run", taps.clone()).await.ok()["result"], won);
    assert_eq!(
        player.progression("finish-run", taps).await.problem(422, "run-not-open")["progress"]["coins"],
        1
    );
}

#[tokio::test]
async fn twenty_claims_purchases_or_finishes_at_once_take_effect_once() {
    let (dynamo, rules) = (Dynamo::start().await, easy_hill(&[]));
    let server =
        Setup { dynamodb: Some(&dynamo.proxy_url), rules: Some(&rules), ..Setup::default() }
            .start()
            .await;
    let player = server.guest().await;
    dynamo.operate(&["player", "grant", &player.id, "--coins", "5000", "--id", "1"]).await.ok();
    let (taps, _) = play(&player, 1).await;
    server.advance(1000).await;
    let cases = [
        ("finish-run", taps, 5001),
        ("claim-gift", json!({}), 5011),
        ("claim-achievement", json!({ "achievement": "first-win" }), 5021),
        ("buy-character", json!({ "character": "cobble" }), 4021),
    ];
    for (route, body, coins) in cases {
        let replies = join_all((0..20).map(|_| player.progression(route, body.clone()))).await;
        let count = |status| replies.iter().filter(|reply| reply.status == status).count();
        assert_eq!((count(200), count(422)), (1, 19), "{route}");
        assert_eq!(player.progress().await["coins"], coins, "{route}");
    }
}

#[tokio::test]
async fn reset_brings_back_no_gift_or_achievement_and_loses_no_record() {
    let server = Server::start().await;
    let player = server.guest().await;
    let claim = || player.progression("claim-achievement", json!({ "achievement": "first-merge" }));
    let merge_and_reset = async || {
        player
            .put_game(&json!({ "timestamp": NOON, "currencyBalance": 400, "obstacles": [] }))
            .await
            .ok();
        player.place(0).await.ok();
        player.place(1).await.ok();
        player.drag("merge-wells", 0, 1).await.ok();
        player.call("reset", json!({})).await.ok();
    };
    claim().await.problem(422, "achievement-not-reached");
    merge_and_reset().await;
    assert_eq!(claim().await.ok()["reward"], 10);
    player.progression("claim-gift", json!({})).await.ok();

    merge_and_reset().await;
    claim().await.problem(422, "achievement-claimed");
    let progress =
        &player.progression("claim-gift", json!({})).await.problem(422, "gift-claimed")["progress"];
    assert_eq!(
        (&progress["coins"], &progress["achievements"][1]["value"]),
        (&json!(20), &json!(1))
    );
}

#[tokio::test]
async fn the_gift_pays_on_either_side_of_midnight_and_not_twice_between() {
    let rules = edited_rules(&[("utc_offset_minutes = 0", "utc_offset_minutes = 330")]);
    let server = Setup { rules: Some(&rules), ..Setup::default() }.start().await;
    let player = server.guest().await;
    let midnight = NOON + DAY_MS / 2 - 330 * 60_000;
    let claims = [
        (midnight - 1000, Some(10)),
        (midnight - 1, None),
        (midnight + 1000, Some(15)),
        (midnight - 1000, None),
        (midnight + DAY_MS - 1, None),
    ];
    for (now, reward) in claims {
        server.set_clock(now).await;
        assert_eq!(
            player.progression("claim-gift", json!({})).await.body["reward"].as_u64(),
            reward
        );
    }
    assert_eq!(player.progress().await["gift"]["availableAt"], midnight + DAY_MS);
}

#[tokio::test]
async fn changing_the_cast_loses_nothing_and_leaves_an_open_run_as_it_was() {
    let dynamo = Dynamo::start().await;
    let under = async |rules| {
        Setup { dynamodb: Some(&dynamo.proxy_url), rules: Some(&rules), ..Setup::default() }
            .start()
            .await
    };
    let server = under(easy_hill(&[])).await;
    let (player, onlooker) = (server.guest().await, server.guest().await);
    onlooker.progress().await;
    dynamo.operate(&["player", "grant", &player.id, "--coins", "1002", "--id", "1"]).await.ok();
    for route in ["buy-character", "upgrade-character", "select-character"] {
        player.progression(route, json!({ "character": "thistle" })).await.ok();
    }
    let (taps, plan) = play(&player, 1).await;

    // Pip and Cobble change places, Thistle goes, Briar comes, and the enemy is now unbeatable.
    let recast = under(edited_rules(&[
        ("\"cobble\"", "\"was-cobble\""),
        ("\"pip\"", "\"cobble\""),
        ("\"was-cobble\"", "\"pip\""),
        ("\"thistle\"", "\"briar\""),
        ("enemy_lives = 3", "enemy_lives = 999"),
    ]))
    .await;
    recast.advance(1000).await;
    let finished = player.at(&recast).progression("finish-run", taps).await.ok();
    assert_eq!(finished["result"], plan.result());
    for progress in [&finished["progress"], &onlooker.at(&recast).progress().await] {
        let owned = progress["characters"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|character| character["owned"] == true);
        assert_eq!(
            (owned.map(|character| &character["id"]).collect(), &progress["selected"]),
            (vec![&json!("pip")], &json!("pip"))
        );
    }

    let restored = player.progress().await;
    let (thistle, pip) = (character(&restored, "thistle"), character(&restored, "pip"));
    assert_eq!(
        json!([restored["selected"], thistle["level"], thistle["stage"], pip["stage"]]),
        json!(["thistle", 2, 1, 0])
    );
}

#[tokio::test]
async fn without_its_section_progression_says_that_it_is_off() {
    let section = &DEFAULT_RULES[DEFAULT_RULES.find("[progression]").unwrap()..];
    let rules = edited_rules(&[(section, "")]);
    let server = Setup { rules: Some(&rules), ..Setup::default() }.start().await;
    let player = server.guest().await;
    for route in ["get", "start-run", "leaderboard"] {
        let problem = player
            .progression(route, json!({ "board": "stage" }))
            .await
            .problem(404, "progression-off");
        assert!(problem["detail"].as_str().unwrap().contains("[progression]"));
    }
    player.look().await.ok();
}
