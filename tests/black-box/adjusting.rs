//! Bundles that an operator grants and takes, an operator's reset, and telling the player of them.

use serde_json::{Value, json};
use wellspring_tests::{DAY_MS, Player, Server, edited_rules, edited_text};

use crate::live_rules::publish;
use crate::play_history::Studio;

const RULES: &str = "resources.gold.start = 5
    resources.gems.permanent = true
    actions.tap.gives.gold = 1
    board = { width = 2, height = 1 }
    chains.cat.levels = 3";

/// Without their ids and times.
async fn notices(player: &Player) -> Value {
    let mut notices = player.call("play", json!({})).await.ok()["notices"].take();
    for notice in notices.as_array_mut().into_iter().flatten() {
        notice.as_object_mut().unwrap().retain(|member, _| member != "id" && member != "at");
    }
    notices
}

#[tokio::test]
async fn a_bundle_is_given_whole_and_once_and_the_player_is_told_once() {
    let studio = Studio::open().await;
    studio.publish(RULES).await;
    let player = studio.server.guest().await;
    let grant = async |bundle: &[&str]| {
        studio
            .run(
                &[&["player", "grant", &player.id, "--id", "a", "--message", "Sorry!"], bundle]
                    .concat(),
            )
            .await
    };
    grant(&["gems=50", "dog_1=1"]).await.fails_with("called `dog_1`");
    grant(&["gems=50", "cat_2=0.5"]).await.fails_with("whole numbers");
    grant(&["gems=50", "gems=1"]).await.fails_with("named twice");
    grant(&["gems=50", "cat_2=3"]).await.ok();
    assert!(grant(&["cat_2=3", "gems=5e1"]).await.ok().contains("already"));
    grant(&["gems=51", "cat_2=3"]).await.fails_with("was used for");

    let (look, refused) = (player.keyed("look"), player.act("dance", 1).await.ok());
    assert_eq!(refused["notices"], Value::Null);
    assert_eq!(player.call("play", json!({ "notices": false })).await.ok()["notices"], Value::Null);
    let told = json!([{ "kind": "grant", "amounts": { "cat_2": "3", "gems": "50" }, "message": "Sorry!" }]);
    assert_eq!(notices(&look).await, told);
    assert_eq!(notices(&player).await, Value::Null);
    assert_eq!(notices(&look).await, told, "a retry stands for a reply that was lost");
    let (closing, tap) = (player.keyed("closing"), json!([{ "type": "do", "action": "tap" }]));
    let unseen = closing.call("play", json!({ "commands": tap, "notices": false })).await.ok();
    let replay = closing.call("play", json!({ "commands": tap })).await.ok();
    assert_eq!((&unseen["applied"], &replay["notices"]), (&json!(1), &Value::Null));
    assert_eq!(player.has("gems").await, "50");
}

#[tokio::test]
async fn taking_stops_at_zero_reset_keeps_what_is_permanent_and_exports_list_them() {
    let studio = Studio::open().await;
    studio.publish(RULES).await;
    let player = studio.server.guest().await;
    let run = async |command, rest: &[&str]| {
        studio.run(&[&["player", command, &player.id, "--json"], rest].concat()).await.json()
    };
    run("grant", &["gems=50", "gold=10", "cat_1=4", "--id", "a"]).await;
    notices(&player).await;

    let take = ["gems=40", "gold=99", "cat_1=3", "--id", "b"];
    let taken = json!({ "cat_1": "3", "gems": "40", "gold": "15" });
    assert_eq!(run("take", &take).await["removed"], taken);
    assert_eq!(run("take", &take).await["taken"], false);
    assert_eq!(notices(&player).await, json!([{ "kind": "take", "amounts": taken }]));
    assert_eq!([player.has("gems").await, player.has("gold").await], ["10", "0"]);

    run("reset", &["--message", "As you asked"]).await;
    assert_eq!(
        notices(&player).await,
        json!([{ "kind": "reset", "amounts": {}, "message": "As you asked" }])
    );
    assert_eq!([player.has("gems").await, player.has("gold").await], ["10", "5"]);

    let export = player.call("account/export", json!({})).await.ok();
    let kinds: Vec<_> =
        export["changes"].as_array().unwrap().iter().map(|of| (&of["kind"], &of["id"])).collect();
    assert_eq!(json!(kinds), json!([["grant", "a"], ["take", "b"], ["reset", null]]));
    assert_eq!(export["changes"][1]["amounts"], taken);
    assert_eq!(run("export", &[]).await["changes"], export["changes"]);
}

#[tokio::test]
async fn the_sample_takes_bundles_and_notices_in_format_1_and_deletion_leaves_no_message() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(100).await;
    let run = async |command, rest: &[&str]| {
        dynamo.operate(&[&["player", command, &player.id], rest].concat()).await
    };
    run("grant", &["--water", "1", "--id", "as released"]).await.ok();
    assert_eq!(player.look().await.ok()["hasNotices"], Value::Null);

    run("grant", &["well_1=26", "--id", "a"]).await.fails_with("no queue");
    run("grant", &["water=9", "well_1=2", "coins=7", "--id", "a", "--message", "Hi"]).await.ok();
    run("take", &["water=10", "coins=2", "--id", "b"]).await.ok();
    assert_eq!((player.holdings().await, &player.progress().await["coins"]), ((100, 2), &json!(5)));
    assert_eq!(player.look().await.ok()["hasNotices"], true);
    assert_eq!(
        notices(&player).await[1]["amounts"],
        json!({ "progression.coins": "2", "water": "10" })
    );
    assert_eq!(player.look().await.ok()["hasNotices"], Value::Null);
    assert_eq!(dynamo.item(&format!("game#{}", player.id)).await["format"]["N"], "1");

    player.call("account/delete", json!({})).await.ok();
    assert_eq!(dynamo.item(&format!("game#{}", player.id)).await["aside"], Value::Null);
    assert_eq!(run("export", &[]).await.json()["changes"], Value::Null);
}

#[tokio::test]
async fn coins_are_granted_and_taken_beside_a_game_that_no_longer_fits() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(100).await;
    player.place(24).await.ok();
    let key = format!("game#{}", player.id);
    let wide = dynamo.item(&key).await;
    player.call("reset", json!({})).await.ok();
    publish(&dynamo, &edited_rules(&[("width = 5", "width = 4")])).await.ok();
    dynamo.put(&wide).await;

    let run = async |command, bundle, id| {
        dynamo.operate(&["player", command, &player.id, bundle, "--id", id]).await
    };
    run("grant", "coins=7", "a").await.ok();
    run("take", "coins=2", "b").await.ok();
    run("take", "water=2", "c").await.fails_with("board");
    assert_eq!(player.progress().await["coins"], 5);
}

#[tokio::test]
async fn taking_water_in_format_1_does_not_restart_the_offline_cap() {
    let studio = Studio::open().await;
    studio
        .publish(&edited_text(&[("# offline_cap_seconds = 28800", "offline_cap_seconds = 3600")]))
        .await;
    let player = studio.server.guest_with(1100).await;
    player.place(0).await.ok();
    studio.server.advance(DAY_MS).await;
    studio.run(&["player", "take", &player.id, "water=100", "--id", "a"]).await.ok();
    studio.server.advance(DAY_MS).await;
    assert_eq!(player.holdings().await, (1000 - 100 + 3600, 1));
}
