//! Games recorded from Unity's sample scripts, replayed call for call.

use serde_json::{Value, json};
use wellspring_tests::{Server, path};

/// Order within a list means nothing.
fn sorted(mut state: Value) -> Value {
    for list in state.as_object_mut().unwrap().values_mut().filter_map(Value::as_array_mut) {
        list.sort_by_key(|entry| (entry["x"].as_i64(), entry["y"].as_i64()));
    }
    state
}

#[tokio::test]
async fn every_recorded_call_gives_the_same_state_or_error() {
    let server = Server::start().await;
    let mut calls = 0;
    for line in
        std::fs::read_to_string(path("tests/fixtures/reference-games.jsonl")).unwrap().lines()
    {
        let game: Value = serde_json::from_str(line).unwrap();
        let player = server.guest().await;
        let mut has_game = false;
        for (index, step) in game["steps"].as_array().unwrap().iter().enumerate() {
            let place = format!("{}, step {index}", game["name"]);
            let route = match step["call"].as_str().unwrap() {
                "GetUpdatedState" => "get-updated-state",
                "PlaceWell" => "place-well",
                "MoveWell" => "move-well",
                "MergeWells" => "merge-wells",
                "Reset" => "reset",
                other => panic!("{place}: unknown call {other}"),
            };
            server.set_clock(step["at"].as_u64().unwrap()).await;
            let reply = player.call(route, step["params"].clone()).await;
            calls += 1;

            if let Some(code) = step.get("error") {
                assert_eq!((reply.status, &reply.body["code"]), (422, code), "{place}");
                assert_eq!(reply.body.get("state").is_some(), has_game, "{place}");
            } else if let Some(expected) = step.get("state") {
                let mut state = reply.ok()["state"].take();
                if !std::mem::replace(&mut has_game, true) {
                    // Obstacles are random, so a new game is given the recorded ones.
                    assert_eq!(state["obstacles"].as_array().unwrap().len(), 3, "{place}");
                    state["obstacles"] = expected["obstacles"].clone();
                    player.put_game(&state).await.ok();
                }
                assert_eq!(sorted(state), sorted(expected.clone()), "{place}");
            } else {
                assert_eq!(reply.ok(), json!({}), "{place}");
                has_game = false;
            }
        }
    }
    assert_eq!(calls, 928);
}
