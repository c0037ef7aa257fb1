//! Seeded fuzzing of all that is decoded from outside: requests, stored items and rules files.

use std::sync::LazyLock;

use data_encoding::BASE64;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};
use wellspring_api::{Rulebook, functions};
use wellspring_core::progression::{Progress, RunResult, Tap};
use wellspring_core::wells::{Played, Save};
use wellspring_core::{DEFAULT_RULES, Timestamp};
use wellspring_store::{Account, Document, Outcome};
use wellspring_tests::{Server, path};

static RULES: LazyLock<Rulebook> =
    LazyLock::new(|| Rulebook::checked(DEFAULT_RULES.into()).unwrap());
static FIXTURE: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_slice(&std::fs::read(path("tests/fixtures/format-1.json")).unwrap()).unwrap()
});

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn stored(kind: &str, attribute: &str) -> Vec<u8> {
    let item = FIXTURE["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item["pk"]["S"].as_str().unwrap().starts_with(kind));
    BASE64.decode(item.unwrap()[attribute]["B"].as_str().unwrap().as_bytes()).unwrap()
}

/// Sound bytes with a few short spans replaced, which gets far deeper into a decoder than noise does.
fn damaged(sound: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let patch = prop_oneof![4 => vec(any::<u8>(), 0..3), 1 => vec(Just(0xFF), 1..10), 1 => vec(b'0'..=b'9', 1..20)];
    vec((any::<Index>(), 0..3_usize, patch), 1..3).prop_map(move |edits| {
        let mut bytes = sound.clone();
        for (at, length, patch) in edits {
            let start = at.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), patch);
        }
        bytes
    })
}

/// What decodes must survive being written back.
fn decoded<D: Document + PartialEq + std::fmt::Debug>(bytes: &[u8]) -> Option<D> {
    D::unpack(bytes)
        .ok()
        .inspect(|document| assert_eq!(&D::unpack(&document.pack()).unwrap(), document))
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_damaged_game_is_refused_or_playable(bytes in damaged(stored("game#", "data"))) {
        if let Some(mut save) = decoded::<Save>(&bytes) {
            let before = save.clone();
            prop_assert!(save.look(RULES.wells(), Timestamp::MAX, 0).is_ok() || save == before);
            save.reset();
        }
    }

    #[test]
    fn damaged_progress_is_refused_or_playable(bytes in damaged(stored("progress#", "data"))) {
        if let Some(mut progress) = decoded::<Progress>(&bytes) {
            let (rules, coins) = (RULES.progression().unwrap(), progress.coins);
            let run = progress.run.as_ref().map(|run| run.id.to_string()).unwrap_or_default();
            progress.finish_run(rules, Timestamp::MAX, &run, &[Tap::Left, Tap::Right]).ok();
            progress.claim_gift(rules, Timestamp::MAX).ok();
            prop_assert!(progress.coins >= coins);
        }
    }

    #[test]
    fn damaged_accounts_and_outcomes_are_refused_or_stable(bytes in damaged(stored("account#", "data")), noise in vec(0..12_u8, 0..6)) {
        decoded::<Account>(&bytes);
        prop_assert!(Played::unpack(&noise).ok().is_none_or(|played| played.pack() == noise));
        prop_assert!(RunResult::unpack(&noise).ok().is_none_or(|result| result.pack() == noise));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_rules_file_is_read_or_refused_at_one_of_its_lines(bytes in damaged(DEFAULT_RULES.into())) {
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let lines = text.split('\n').count();
        prop_assert!(Rulebook::checked(text).err().is_none_or(|error| (1..=lines).contains(&error.line)));
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    let words = prop::sample::select(vec![
        "pip",
        "stage",
        "place-well",
        "merge-wells",
        "LRL",
        "first-win",
        "",
    ]);
    let leaf = prop_oneof![
        Just(Value::Null),
        (0..5_u8).prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from),
        words.prop_map(Value::from),
    ];
    let names = "coord drag drop x y commands type sessionToken recoveryCode idToken character run taps name board achievement";
    let name = prop::sample::select(names.split(' ').collect::<Vec<_>>());
    let object = move |member: BoxedStrategy<Value>| {
        vec((name.clone(), member), 0..12).prop_map(Value::from_iter)
    };
    let nested = object.clone();
    object(
        leaf.prop_recursive(3, 16, 3, move |inner| {
            prop_oneof![vec(inner.clone(), 0..3).prop_map(Value::from), nested(inner)]
        })
        .boxed(),
    )
}

#[tokio::test]
async fn no_body_on_any_route_is_a_server_error() {
    let server = Server::start().await;
    let sound = json!({
        "coord": { "x": 1, "y": 2 }, "drag": { "x": 1, "y": 2 }, "drop": { "x": 0, "y": 2 },
        "commands": [{ "type": "place-well", "coord": { "x": 3, "y": 2 } }], "recoveryCode": FIXTURE["recoveryCode"],
        "character": "pip", "run": "0", "taps": "LR", "achievement": "first-win", "name": "Zoë", "board": "stage",
    });
    let bodies = prop_oneof![
        any_json().prop_map(|body| body.to_string().into_bytes()),
        damaged(sound.to_string().into_bytes())
    ];
    let mut runner = TestRunner::new(seeded(0));
    for route in functions::all_routes() {
        let player = server.guest_with(10_000).await;
        for _ in 0..40 {
            let body = bodies.new_tree(&mut runner).unwrap().current();
            let reply = server.send(player.request("POST", route.path).body(body.clone())).await;
            let is_an_answer =
                reply.status == 200 || (reply.status < 500 && reply.body["name"].is_string());
            assert!(is_an_answer, "{} {}: {reply:?}", route.path, String::from_utf8_lossy(&body));
        }
    }
}

#[tokio::test]
async fn damaged_receipts_never_stop_the_server_or_get_overwritten_unread() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(0).await;
    let key = format!("game#{}", player.id);
    let mut item = dynamo.item(&key).await;
    let (writes, mut runner) = (damaged(stored("game#", "writes")), TestRunner::new(seeded(0)));
    for _ in 0..200 {
        item["writes"]["B"] =
            BASE64.encode(&writes.new_tree(&mut runner).unwrap().current()).into();
        dynamo.put(&item).await;
        let reply = player.keyed("batch").call("reset", json!({})).await;
        assert!(
            matches!(reply.status, 200 | 409 | 429) || reply.body["name"] == "save-unusable",
            "{reply:?}"
        );
        assert_eq!(dynamo.item(&key).await == item, reply.status != 200);
    }
}
