//! What each request costs, in calls to DynamoDB and capacity units.

use serde_json::{Value, json};
use wellspring_store::PlayerId;
use wellspring_tests::{DAY_MS, Dynamo, NOON, Player, Server, tile};

use crate::progression::{easy_hill, finish};

const ACTION: [&str; 2] = ["GetItem 1", "PutItem 1"];

#[tokio::test]
async fn an_action_is_a_read_and_a_write_and_anything_else_is_a_read() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    player.place(1).await.ok();
    let drag = |from, to| json!({ "drag": tile(from, 0), "drop": tile(to, 0) });
    let cases: [(&str, Value, u16, &[&str]); 9] = [
        ("place-well", json!({ "coord": tile(0, 0) }), 200, &ACTION),
        ("place-well", json!({ "coord": tile(0, 0) }), 422, &["GetItem 1"]),
        ("move-well", drag(1, 2), 200, &ACTION),
        ("merge-wells", drag(0, 2), 200, &ACTION),
        ("get-updated-state", json!({}), 200, &["GetItem 1"]),
        ("reset", json!({}), 200, &ACTION),
        ("get-updated-state", json!({}), 200, &ACTION),
        ("sign-in", json!({}), 200, &ACTION),
        ("sign-in", json!({ "sessionToken": player.session_token }), 200, &["GetItem 1"]),
    ];
    for (route, body, status, costs) in cases {
        server.advance(5000).await;
        dynamo.take_calls();
        assert_eq!(player.call(route, body).await.status, status);
        assert_eq!(dynamo.take_costs(), costs, "{route}");
    }
}

#[tokio::test]
async fn a_full_board_with_sixteen_of_the_largest_receipts_is_one_write_unit() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest().await;
    let well = |number: u64| json!({ "x": number % 5, "y": number / 5, "timestamp": NOON });
    let mut state = json!({
        "timestamp": NOON,
        "currencyBalance": (1_u64 << 53) - 1,
        "obstacles": [tile(2, 4), tile(3, 4), tile(4, 4)],
        "wells_level4": (0..21).map(well).collect::<Value>(),
        "unlockCounters": { "Well_Level3": 1_000_000, "Well_Level4": 1_000_000 },
    });
    // The first game leaves records behind.
    player.put_game(&state).await.ok();
    state["wells_level1"] = json!([]);
    player.put_game(&state).await.ok();

    let refused = json!({ "type": "place-well", "coord": tile(4, 4) });
    for step in 0..16 {
        let (from, to) = (tile(step % 2, 4), tile(1 - step % 2, 4));
        let last = step == 15;
        let command = if last {
            json!({ "type": "place-well", "coord": tile(0, 4) })
        } else {
            json!({ "type": "move-well", "drag": from, "drop": to })
        };
        dynamo.take_calls();
        let reply = player
            .keyed(format!("{step:x<128}"))
            .call("batch", json!({ "commands": [command, refused] }))
            .await
            .ok();
        assert_eq!(reply["applied"], 1);
        assert_eq!(dynamo.take_costs(), ACTION);
    }
    assert_eq!(
        player.state().await["wells_level4"].as_array().unwrap().len() + player.holdings().await.1,
        22
    );
}

#[tokio::test]
async fn a_year_away_costs_what_a_second_does() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    player.place(0).await.ok();
    for (tile, away_ms) in [(1, 1000), (2, 365 * DAY_MS)] {
        server.advance(away_ms).await;
        let player = server.player(json!({ "sessionToken": player.session_token })).await;
        dynamo.take_calls();
        player.place(tile).await.ok();
        assert_eq!(dynamo.take_costs(), ACTION);
    }
}

#[tokio::test]
async fn a_run_costs_two_reads_and_a_write_at_each_end() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest().await;
    for _ in 0..16 {
        player.progression("set-name", json!({ "name": "Twenty-four characters.." })).await.ok();
    }
    dynamo.take_calls();
    let run = player.progression("start-run", json!({})).await.ok()["run"].take();
    player.progression("finish-run", json!({ "run": run["id"], "taps": "" })).await.ok();
    assert_eq!(dynamo.take_costs(), ["GetItem 1", "GetItem 1", "PutItem 2"].repeat(2));
}

/// Stores copies of `model`'s game and progress under other ids, with assorted scores.
async fn add_players(dynamo: &Dynamo, model: &Player, numbers: std::ops::Range<u64>) {
    let mut items = Vec::new();
    for kind in ["game", "progress"] {
        let model: dynoxide::Item =
            serde_json::from_value(dynamo.item(&format!("{kind}#{}", model.id)).await).unwrap();
        items.extend(numbers.clone().map(|number| {
            let (id, mut item) =
                (PlayerId::of_identity("crowd", &number.to_string(), 0), model.clone());
            let mut set = |name, text| {
                item.get_mut(name).map(|value| *value = dynoxide::AttributeValue::S(text))
            };
            set("pk", format!("{kind}#{id}"));
            set("shard", format!("board#{}", id.0[0] % 4));
            set("stageRank", format!("{:020}#{NOON:015}#{id}", u64::MAX - 2 - number % 5000));
            item.remove("distanceRank");
            item
        }));
    }
    dynamo.database.import_items("wellspring", items, dynoxide::ImportOptions::default()).unwrap();
}

#[tokio::test]
#[ignore = "stores 100,000 players; CI runs it with --ignored"]
async fn actions_and_leaderboards_cost_the_same_however_many_players_are_stored() {
    let (dynamo, rules) = (Dynamo::start().await, easy_hill(&[]));
    let server = wellspring_tests::Setup {
        dynamodb: Some(&dynamo.proxy_url),
        rules: Some(&rules),
        ..Default::default()
    }
    .start()
    .await;
    let player = server.guest_with(1000).await;
    finish(&server, &player, 1).await;

    let mut board_costs = Vec::new();
    for (tile, players) in [(0, 1..100), (1, 100..1000), (2, 1000..100_000)] {
        add_players(&dynamo, &player, players).await;
        dynamo.take_calls();
        player.place(tile).await.ok();
        assert_eq!(dynamo.take_costs(), ACTION);
        let board = player.progression("leaderboard", json!({ "board": "stage" })).await.ok();
        assert_eq!(board["entries"].as_array().unwrap().len(), 100);
        board_costs.push(dynamo.take_costs());
    }
    assert_eq!(board_costs[1], ["GetItem 1", "Query 1.5", "Query 1.5", "Query 1.5", "Query 1.5"]);
    assert_eq!(board_costs[1], board_costs[2]);
}
