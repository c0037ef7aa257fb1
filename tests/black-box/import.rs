//! `wellspring import unity`.

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use wellspring_tests::{DAY_MS, Dynamo, Ran, Server, Setup, TestIssuer, edited_rules, tile};

const SAVED_AT: u64 = 1_780_000_000_000;

fn game() -> Value {
    json!({
        "timestamp": SAVED_AT,
        "obstacles": [tile(4, 4)],
        "wells_level1": [{ "x": 0.0, "y": 0.0, "timestamp": SAVED_AT - 500, "wellLevel": 1 }],
        "wells_level2": [], "wells_level4": null,
        "wells_level3": [{ "x": 1, "y": 0, "timestamp": SAVED_AT }],
        "unlockCounters": { "Well_Level1": 4, "Well_Level2": 4, "Well_Level3": 5, "Well_Level4": 1 },
    })
}

fn save(player: &str, value: &Value) -> String {
    let results = json!([{ "key": "SETTINGS", "value": 1 }, { "key": "IDLE_CLICKER_GAME_STATE", "value": value, "writeLock": "a" }]);
    json!({ "playerId": player, "results": results }).to_string()
}

fn balance(player: &str, water: i64) -> String {
    json!({ "playerId": player, "results": [{ "currencyId": "GEM", "balance": 9 }, { "currencyId": "WATER", "balance": water }] }).to_string()
}

struct Migration {
    server: Server,
    dynamo: Dynamo,
    issuer: TestIssuer,
}

impl Migration {
    async fn start() -> Self {
        let (dynamo, issuer) = (Dynamo::start().await, TestIssuer::start().await);
        let server = Setup {
            dynamodb: Some(&dynamo.proxy_url),
            variables: &issuer.variables(),
            ..Setup::default()
        }
        .start()
        .await;
        Self { server, dynamo, issuer }
    }

    /// The files are written as Windows would write them.
    async fn import(&self, saves: &[String], balances: &[String], more: &[&str]) -> Ran {
        let text =
            |lines: &[String]| format!("\u{feff}{}\r\n\r\n", lines.join("\r\n")).into_bytes();
        self.import_files([saves, balances].map(text), self.issuer.name(), more).await
    }

    async fn import_files(&self, contents: [Vec<u8>; 2], issuer: &str, more: &[&str]) -> Ran {
        let files = contents.map(|bytes| {
            let file = NamedTempFile::new().unwrap();
            std::fs::write(&file, bytes).unwrap();
            file
        });
        let [saves, balances] = files.each_ref().map(|file| file.path().to_str().unwrap());
        let arguments =
            ["import", "unity", "--saves", saves, "--balances", balances, "--issuer", issuer];
        self.dynamo.operate(&[&arguments, more].concat()).await
    }
}

#[tokio::test]
async fn players_find_their_games_with_all_that_they_are_owed() {
    let migration = Migration::start().await;
    let capped = edited_rules(&[("# offline_cap_seconds", "offline_cap_seconds")]);
    migration.dynamo.operate(&["rules", "publish", capped.path().to_str().unwrap()]).await.ok();
    let saves = [
        save("a", &game()),
        save("b", &game().to_string().into()),
        json!({ "playerId": "c", "results": [] }).to_string(),
    ];
    let balances = [balance("b", 20), balance("a", 10), balance("c", 1), balance("d", 1)];

    migration.dynamo.take_calls();
    let rehearsal = migration.import(&saves, &balances, &["--dry-run"]).await.json();
    assert_eq!(
        rehearsal,
        json!({
            "target": "table wellspring", "dryRun": true, "imported": 2, "alreadyHere": 0,
            "withoutGame": 1, "balancesWithoutSave": 1, "badRecords": 0,
        })
    );
    assert!(migration.dynamo.take_calls().iter().all(|call| call.operation == "GetItem"));
    migration.import(&saves, &balances, &["--key", "WRONG"]).await.fails_with("no line has a game");
    // Coins granted beforehand are no game, and must not keep one out.
    let early = migration.server.player(migration.issuer.vouch_for("a")).await;
    migration
        .dynamo
        .operate(&["player", "grant", &early.id, "--coins", "5", "--id", "1"])
        .await
        .ok();
    assert_eq!(migration.import(&saves, &balances, &[]).await.json()["imported"], 2);

    migration.server.set_clock(SAVED_AT + 1000 * DAY_MS + 500).await;
    for (subject, water) in [("a", 10), ("b", 20)] {
        let state =
            migration.server.player(migration.issuer.vouch_for(subject)).await.state().await;
        assert_eq!(state["currencyBalance"], water + 4 * 86_400_000 + 1 + 1);
        for member in ["obstacles", "wells_level3", "unlockCounters"] {
            assert_eq!(state[member], game()[member]);
        }
    }
}

#[tokio::test]
async fn no_game_is_overwritten_whether_played_reset_or_deleted() {
    let migration = Migration::start().await;
    let subjects = ["played", "reset", "deleted", "imported"];
    let (saves, balances) =
        (subjects.map(|id| save(id, &game())), subjects.map(|id| balance(id, 1)));
    for (subject, route) in
        subjects.into_iter().zip(["get-updated-state", "reset", "account/delete"])
    {
        migration
            .server
            .player(migration.issuer.vouch_for(subject))
            .await
            .call(route, json!({}))
            .await
            .ok();
    }
    let first = migration.import(&saves, &balances, &[]).await.json();
    assert_eq!((&first["imported"], &first["alreadyHere"]), (&json!(1), &json!(3)));

    let table = migration.dynamo.direct("Scan", json!({})).await;
    assert_eq!(migration.import(&saves, &balances, &[]).await.json()["alreadyHere"], 4);
    assert_eq!(migration.dynamo.direct("Scan", json!({})).await, table);
    for subject in &subjects[..3] {
        assert_eq!(
            migration.server.player(migration.issuer.vouch_for(subject)).await.holdings().await,
            (1000, 0)
        );
    }
}

#[tokio::test]
async fn a_game_that_a_grant_began_is_not_overwritten() {
    let migration = Migration::start().await;
    let player = migration.server.player(migration.issuer.vouch_for("a")).await;
    migration.dynamo.operate(&["player", "grant", &player.id, "well_1=2", "--id", "1"]).await.ok();
    let summary = migration.import(&[save("a", &game())], &[balance("a", 1)], &[]).await.json();
    assert_eq!(summary["alreadyHere"], 1);
    assert_eq!(player.state().await["wells_level1"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn each_bad_record_is_reported_with_its_cause_and_the_rest_go_in() {
    let migration = Migration::start().await;
    let with = |member: &str, value| {
        let mut game = game();
        game[member] = value;
        game
    };
    let cases = [
        (
            save("between", &with("wells_level2", json!([{ "x": 0.5, "y": 0.5, "timestamp": 1 }]))),
            "whole number",
        ),
        (save("off", &with("obstacles", json!([tile(7, 0)]))), "off the 5 x 5 board"),
        (save("stacked", &with("obstacles", json!([tile(0, 0)]))), "holds two things"),
        (save("future", &with("timestamp", json!(99_999_999_999_999_u64))), "in the future"),
        (save("seconds", &json!({ "timestamp": SAVED_AT / 1000, "obstacles": [] })), "before 2020"),
        (save("twice", &game()), "two different games"),
        (save("twice", &with("obstacles", json!([]))), "two different games"),
        (save("debtor", &game()), "currencyBalance"),
        (save("unlisted", &game()), "no balance"),
        (save("torn", &game()), "two different balances"),
        (save("sound", &game()), "an earlier line"),
        ("{\"playerId\":".into(), "one object on each line"),
        (
            save("capital", &with("Wells_level1", game()["wells_level3"].take())),
            "like `wells_level1`",
        ),
        (save("camel", &with("wellsLevel1", game()["wells_level3"].take())), "like `wells_level1`"),
        (
            save("nested", &with("board", json!({ "level3": game()["wells_level3"] }))),
            "like `wells_",
        ),
        (save("quoted", &with("Wells", game()["wells_level3"].to_string().into())), "like `wells_"),
        (save("snake", &with("unlock_counters", json!({}))), "like `unlockCounters`"),
        (
            save("counter", &with("unlockCounters", json!({ "well_level3": 9 }))),
            "like `Well_Level1`",
        ),
        (save("sound\u{200b}", &game()), "invisible character"),
        (
            save("keyed", &game()).replace("SETTINGS", "IDLE_CLICKER_GAME_STATE"),
            "two different entries",
        ),
        (save("doubled", &game()), "no balance"),
    ];
    let saves: Vec<_> = [save("sound", &game())]
        .into_iter()
        .chain(cases.iter().map(|(line, _)| line.clone()))
        .collect();
    let mut balances = [
        "sound", "between", "off", "stacked", "future", "seconds", "twice", "torn", "capital",
        "camel", "nested", "quoted", "snake", "counter",
    ]
    .map(|id| balance(id, 1))
    .to_vec();
    balances.extend([
        balance("debtor", -1),
        balance("torn", 2),
        balance("doubled", 1).replace("GEM", "WATER"),
    ]);

    let ran = migration.import(&saves, &balances, &[]).await;
    let summary: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        (ran.succeeded, &summary["imported"], &summary["badRecords"]),
        (false, &json!(1), &json!(cases.len() + 2))
    );
    let reports: Vec<Value> =
        ran.stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (line, (_, cause)) in (2..).zip(cases) {
        assert!(reports.iter().any(|report| report["line"] == line && report["cause"].to_string().contains(cause)), "{cause}: {reports:#?}");
    }
}

#[tokio::test]
async fn stray_spaces_and_slashes_make_no_other_player() {
    let migration = Migration::start().await;
    let mut game = game();
    game["lastWellPlacedAt"] = json!(1);
    game["wellSkins"] = json!([{ "id": "gold" }]);
    game["unlockCounters"]["Shovel"] = json!(2);
    let files = || [save("a ", &game), balance("\u{a0}a", 10)].map(String::into_bytes);
    let issuer = migration.issuer.name();
    migration.import_files(files(), " ", &[]).await.fails_with("--issuer is empty");
    let slashed = format!("{issuer}/");
    migration.import_files(files(), &slashed, &[]).await.fails_with("--issuer ends in `/`");
    migration.import_files(files(), &slashed, &["--exact-issuer", "--dry-run"]).await.ok();

    migration.import_files(files(), &format!("{issuer} "), &[]).await.ok();
    let player = migration.server.player(migration.issuer.vouch_for("a")).await;
    assert_eq!(player.state().await["wells_level3"], game["wells_level3"]);
}

#[tokio::test]
async fn a_file_in_another_shape_gets_one_message_that_says_what_to_do() {
    let migration = Migration::start().await;
    let lines = |line: &str| format!("{line}\n").repeat(3);
    let pretty = |line: &str| format!("{:#}", line.parse::<Value>().unwrap());
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let sound = [save("a", &game()), balance("a", 1)];
    for (index, line) in sound.iter().enumerate() {
        let cases: [(Vec<u8>, _); 5] = [
            (utf16(&format!("\u{feff}{}", lines(line)), u16::to_le_bytes), "Save it as UTF-8"),
            (utf16(&lines(line), u16::to_be_bytes), "Save it as UTF-8"),
            (format!("\u{feff}\n{}", lines(&pretty(line))).into(), "jq -c . "),
            (pretty(&format!("[{line}]")).into(), "jq -c '.[]'"),
            (format!("[{line}]").into(), "jq -c '.[]'"),
        ];
        for (bytes, advice) in cases {
            let mut files = sound.clone().map(String::into_bytes);
            files[index] = bytes;
            let ran = migration.import_files(files, migration.issuer.name(), &[]).await;
            assert_eq!((ran.stderr.lines().count(), ran.stdout.as_str()), (1, ""), "{ran:?}");
            ran.fails_with(advice);
        }
    }
}

#[tokio::test]
async fn keys_from_an_export_reach_the_terminal_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game();
    game["wells_level\u{1b}[2J\n"] = game["wells_level3"].clone();
    std::fs::write(folder.path().join("saves"), save("a", &game)).unwrap();
    std::fs::write(folder.path().join("balances"), balance("a", 1)).unwrap();
    let arguments = ["import", "unity", "--saves", "saves", "--balances", "balances", "--dry-run"];
    let ran = wellspring_tests::wellspring_in(folder.path(), &[], &arguments).await;
    ran.fails_with("`wells_level\\u001b[2J\\u000a` is not valid");
}
