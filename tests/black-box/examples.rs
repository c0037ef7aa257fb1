//! The games that come with the command: `wellspring new` and `serve --example`.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};
use wellspring_core::DEFAULT_RULES;
use wellspring_tests::{DAY_MS, Setup, path, wellspring, wellspring_in};

const GAMES: [&str; 5] = ["clicker", "tycoon", "swarm", "merge", "idle-merge"];

fn file_of(game: &str) -> String {
    path(&format!("infra/cli/games/{game}/game.toml"))
}

#[tokio::test]
async fn each_new_game_is_whole_and_passes_the_check_with_no_warning() {
    let folder = tempfile::tempdir().unwrap();
    let run = async |arguments: &[&str]| wellspring_in(folder.path(), &[], arguments).await;
    for game in GAMES.into_iter().chain(["wells", "blank"]) {
        let (own, site) = (format!("my {game}"), format!("site of {game}"));
        let rules = format!("{own}/game.toml");
        assert!(
            run(&["new", &own, "--from", game])
                .await
                .ok()
                .contains("wellspring serve --rules game.toml")
        );
        // Writing the site warns of any image that is missing.
        let uses: [&[&str]; 2] =
            [&["rules", "check", &rules], &["site", &site, "--api", "http://a", "--rules", &rules]];
        for arguments in uses {
            let ran = run(arguments).await;
            assert!(ran.succeeded && ran.stderr.is_empty(), "{ran:?}");
        }
    }
    let wells = folder.path().join("my wells/game.toml");
    run(&["new", "my wells", "--from", "swarm"]).await.fails_with("exists already");
    assert_eq!(fs::read_to_string(wells).unwrap(), DEFAULT_RULES);
    run(&["new", "other", "--from", "idle_merge"]).await.fails_with("idle-merge");
}

#[tokio::test]
async fn an_example_is_served_with_its_images() {
    let server =
        Setup { arguments: &["--example", "idle-merge"], ..Setup::default() }.start().await;
    let reply = server.guest().await.call("play", json!({ "catalogueTag": "" })).await.ok();
    let icon = reply["catalogue"]["chains"][0]["data"]["icons"][0].as_str().unwrap();
    let image = server.request("GET", &format!("/images/{icon}")).send().await.unwrap();
    assert_eq!(
        image.bytes().await.unwrap(),
        fs::read(path(&format!("infra/cli/games/idle-merge/images/{icon}"))).unwrap()
    );
}

#[test]
fn between_them_they_use_every_key_that_the_manual_lists() {
    fn collect(value: &toml::Value, keys: &mut BTreeSet<String>) {
        value.as_array().into_iter().flatten().for_each(|item| collect(item, keys));
        for (key, inner) in value.as_table().into_iter().flatten() {
            keys.insert(key.clone());
            if key != "data" {
                collect(inner, keys);
            }
        }
    }
    let mut used = BTreeSet::new();
    for game in GAMES {
        collect(&toml::from_str(&fs::read_to_string(file_of(game)).unwrap()).unwrap(), &mut used);
    }
    let manual = ["rules", "board"]
        .map(|page| fs::read_to_string(path(&format!("docs/{page}.md"))).unwrap())
        .concat();
    let tables = manual.split("| Key | Meaning |\n").skip(1);
    let rows = tables.flat_map(|table| table.lines().take_while(|line| line.starts_with('|')));
    let listed = rows
        .filter_map(|row| row.split('|').nth(1))
        .flat_map(|keys| keys.split('`').skip(1).step_by(2));
    let listed: Vec<_> =
        listed.chain(["offline_cap", "entries", "stuck", "charges", "recharge"]).collect();
    assert!(listed.len() > 35, "{listed:?}");
    assert_eq!(listed.into_iter().filter(|key| !used.contains(*key)).collect::<Vec<_>>(), [""; 0]);
}

#[tokio::test]
#[ignore = "plays a month of each; CI runs it with --ignored"]
async fn each_has_no_dead_end_and_something_new_after_a_week() {
    for game in GAMES {
        let simulate = ["rules", "simulate", &file_of(game), "--json", "--from", "2027-01-04"];
        for player in wellspring(&simulate).await.json()[0]["players"].as_array().unwrap() {
            let (name, last_new) = (&player["name"], player["lastNewAtMs"].as_u64().unwrap());
            assert!(last_new > 7 * DAY_MS, "{game} has nothing new for {name} after {last_new} ms");
            assert_eq!(player["deadEnd"], Value::Null, "{game}, {name}");
        }
    }
}
