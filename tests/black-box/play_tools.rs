//! The command, on games that the engine plays.

use serde_json::{Value, json};
use wellspring_store::RULES_VERSION;
use wellspring_tests::{Dynamo, Ran, Server, edited_rules, path, rules_file, template, wellspring};

use crate::live_rules::{TENFOLD, publish};
use crate::play::FARM;
use crate::play_history::Studio;

async fn check(text: &str, more: &[&str]) -> Ran {
    wellspring(&[&["rules", "check", rules_file(text).path().to_str().unwrap()], more].concat())
        .await
}

#[tokio::test]
async fn an_error_shows_the_formula_with_its_place_marked() {
    let text = "\u{feff}[resources.gold]\r\nper_second = \"2 * glod\" # \u{202e}\r\n";
    let shown = check(text, &[]).await.stderr;
    let lines = Vec::from_iter(shown.lines());
    assert!(lines[0].ends_with("line 2, column 19: nothing is called `glod`"), "{shown}");
    assert_eq!(lines[3].find("^^^^"), lines[2].find("glod"), "{shown}");
    assert!(shown.contains("help: did you mean `gold`?") && !shown.contains('\u{202e}'), "{shown}");

    let error: Value = serde_json::from_str(&check(text, &["--json"]).await.stderr).unwrap();
    assert_eq!((&error["line"], &error["column"]), (&json!(2), &json!(19)));
}

#[tokio::test]
async fn a_check_says_what_steps_and_what_reset_could_mint() {
    let ran = check(&format!("{FARM}gift = {{ max = 1, gives.gems = 5 }}"), &["--json"]).await;
    assert!(ran.stderr.contains("Reset clears `gift`"), "{ran:?}");
    assert_eq!(ran.json()["stepping"], json!(["plot", "dance", "dive", "retire"]));

    let example = wellspring(&["rules", "check", &path("infra/rules/orchard.toml")]).await;
    assert!(example.succeeded && example.stderr.is_empty(), "{example:?}");
    assert!(example.stdout.contains("1 loot table, 1 event.\n"), "{example:?}");
}

#[tokio::test]
async fn publish_shows_lines_that_differ_but_not_those_of_a_built_in_game_that_is_left() {
    let studio = Studio::open().await;
    let first = studio.publish("resources.gold.start = 5").await;
    assert_eq!(first.lines().next(), Some("These rules replace the built-in game."));
    assert!(!first.contains("[[levels]]"), "{first}");
    let second = studio.publish("resources.gold.start = 6").await;
    assert!(second.contains("-resources.gold.start = 5"), "{second}");
}

#[tokio::test]
async fn publish_points_out_what_changes_more_than_tenfold() {
    let studio = Studio::open().await;
    studio.publish(FARM).await;
    let warnings = studio
        .publish(
            &FARM
                .replace("ceil(100", "ceil(1")
                .replace("5000", "50000")
                .replace("plot * if", "1e6 * plot * if"),
        )
        .await;
    let warnings = Vec::from_iter(warnings.lines().filter(|line| line.starts_with("warning")));
    assert_eq!(
        warnings,
        [
            "warning: with one of all that has a price, resources.corn.per_second changes more than tenfold, from 1 to 1000000.",
            "warning: for a new game, resources.plot.price.corn changes more than tenfold, from 100 to 1."
        ]
    );
}

#[tokio::test]
async fn publish_refuses_rules_that_the_functions_are_too_old_for() {
    let (_server, dynamo) = Server::behind_proxy().await;
    let arn = dynamo.direct("DescribeTable", json!({})).await["Table"]["TableArn"].take();
    let tags =
        dynamo.direct("ListTagsOfResource", json!({ "ResourceArn": arn })).await["Tags"].take();
    assert_eq!(tags, template::load()["Resources"]["Table"]["Properties"]["Tags"]);
    assert_eq!(tags[0]["Value"], RULES_VERSION.to_string());
    publish(&dynamo, &rules_file(FARM)).await.ok();

    untag(&dynamo, &arn, &tags[0]["Key"]).await;
    publish(&dynamo, &edited_rules(&[TENFOLD])).await.ok();
    publish(&dynamo, &rules_file(FARM)).await.fails_with("too old to run these rules");
    dynamo.operate(&["rules", "rollback"]).await.fails_with("Deploy this release first");
}

async fn untag(dynamo: &Dynamo, arn: &Value, key: &Value) {
    dynamo.direct("UntagResource", json!({ "ResourceArn": arn, "TagKeys": [key] })).await;
}

#[tokio::test]
async fn show_and_export_give_the_game_as_it_stands_and_no_seed() {
    let studio = Studio::open().await;
    studio.publish(FARM).await;
    let player = studio.server.guest().await;
    player.act("plot", 1).await.ok();
    player.act("dance", 1).await.ok();
    studio.server.advance(10_000).await;

    let shown = studio.run(&["player", "show", &player.id]).await.ok();
    for row in ["corn: 268 (20 earned in all)", "gems: 15", "rain: 3590 s to go", "dance: 1"] {
        assert!(shown.contains(row), "{shown}");
    }
    assert!(!shown.contains("Coins"), "{shown}");
    studio.publish(&FARM.replace("dance =", "waltz =")).await;
    let game = player.call("account/export", json!({})).await.ok()["game"].take();
    assert_eq!(Vec::from_iter(game.as_object().unwrap().keys()), ["lastCallAt", "records", "time"]);
    assert_eq!(
        game["records"]["plot"],
        json!({ "amount": "1", "earned": "1", "ever": "1", "done": "1" })
    );
    let carried = game["records"].as_object().unwrap().iter().filter(|(id, _)| id.starts_with('#'));
    assert_eq!(Vec::from_iter(carried.map(|(_, record)| record)), [&json!({ "done": "1" })]);

    let grant = ["player", "grant", &player.id, "--water", "5", "--id", "a"];
    studio.run(&grant).await.fails_with("this game has no Water");
}
