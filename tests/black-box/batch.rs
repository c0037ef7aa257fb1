//! Several commands in one request.

use serde_json::{Value, json};
use wellspring_tests::{Server, tile};

fn place(x: u64) -> Value {
    json!({ "type": "place-well", "coord": tile(x, 0) })
}

fn drag(kind: &str, from: u64, to: u64) -> Value {
    json!({ "type": kind, "drag": tile(from, 0), "drop": tile(to, 0), "coord": null })
}

#[tokio::test]
async fn a_batch_does_what_its_commands_would_in_one_read_and_one_write() {
    let (server, dynamo) = Server::behind_proxy().await;
    let (batched, single) = (server.guest_with(1000).await, server.guest_with(1000).await);
    dynamo.take_calls();
    let commands = [place(0), place(1), drag("move-well", 1, 2), drag("merge-wells", 0, 2)];
    let reply = batched.call("batch", json!({ "commands": commands })).await.ok();
    assert_eq!(dynamo.take_costs(), ["GetItem 1", "PutItem 1"]);
    assert_eq!((&reply["applied"], reply.get("refusal")), (&json!(4), None));

    for command in commands {
        single.call(command["type"].as_str().unwrap(), command.clone()).await.ok();
    }
    assert_eq!(reply["state"], single.state().await);
}

#[tokio::test]
async fn a_batch_stops_at_a_refusal_and_its_repeat_says_the_same() {
    let server = Server::start().await;
    let player = server.guest_with(250).await;
    let batch = json!({ "commands": [place(0), place(1), place(2), drag("move-well", 0, 4)] });
    let first = player.keyed("k").call("batch", batch.clone()).await.ok();
    assert_eq!((&first["applied"], &first["refusal"]["code"]), (&json!(2), &json!(10504)));

    server.advance(100_000).await;
    let repeat = player.keyed("k").call("batch", batch).await;
    assert!(repeat.is_replay());
    assert_eq!(
        (&repeat.body["applied"], &repeat.body["refusal"]),
        (&first["applied"], &first["refusal"])
    );
    assert_eq!(player.holdings().await, (250, 2));
}

#[tokio::test]
async fn a_batch_that_applies_nothing_writes_nothing() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(0).await;
    for commands in [json!([]), json!([place(0)])] {
        dynamo.take_calls();
        assert_eq!(player.call("batch", json!({ "commands": commands })).await.ok()["applied"], 0);
        assert_eq!(dynamo.take_costs(), ["GetItem 1"]);
    }
    server
        .guest()
        .await
        .call("batch", json!({ "commands": [place(0)] }))
        .await
        .problem(422, "no-game");
}

#[tokio::test]
async fn a_malformed_batch_applies_none_of_its_commands() {
    let server = Server::start().await;
    let player = server.guest_with(1000).await;
    let long = |length| {
        (0..length)
            .map(
                |step| if step == 0 { place(1) } else { drag("move-well", step % 2, 1 - step % 2) },
            )
            .collect::<Value>()
    };
    let cases = [
        (json!([place(0), { "type": "reset" }]), "commands[1].type"),
        (json!([place(0), { "type": "move-well", "drag": tile(0, 0) }]), "commands[1].drop"),
        (
            json!([place(0), { "type": "place-well", "coord": { "x": 0.5, "y": 0 } }]),
            "commands[1].coord.x",
        ),
        (long(51), "commands"),
    ];
    for (commands, field) in cases {
        let reply = player.call("batch", json!({ "commands": commands })).await;
        assert_eq!(reply.problem(400, "malformed-request")["field"], field);
    }
    assert_eq!(player.holdings().await, (1000, 0));
    assert_eq!(player.call("batch", json!({ "commands": long(50) })).await.ok()["applied"], 50);
}
