//! `wellspring rules init` and `check`, and text on the terminal.

use serde_json::json;
use tempfile::NamedTempFile;
use wellspring_tests::{edited_rules, wellspring};

#[tokio::test]
async fn what_init_prints_passes_check_even_as_windows_saves_it() {
    let text = wellspring(&["rules", "init"]).await.ok();
    let file = NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        format!("\u{feff}{}", text.replace("Wood", "Chêne").replace('\n', "\r\n")),
    )
    .unwrap();
    let checked =
        wellspring(&["rules", "check", file.path().to_str().unwrap(), "--json"]).await.json();
    assert_eq!(checked, json!({ "width": 5, "height": 5, "levels": 4, "progression": true }));
}

#[tokio::test]
async fn check_fails_with_the_line_and_the_cause() {
    let rules = edited_rules(&[("hp_divisor = 2", "hp_divisor = 0")]);
    let line = std::fs::read_to_string(&rules)
        .unwrap()
        .lines()
        .position(|line| line == "hp_divisor = 0")
        .unwrap()
        + 1;
    let file = rules.path().to_str().unwrap();
    wellspring(&["rules", "check", file])
        .await
        .fails_with(&format!("line {line}: invalid value: integer `0`"));
    wellspring(&["rules", "check", file, "--json"]).await.fails_with(&format!(r#""line":{line}"#));
}

#[tokio::test]
async fn text_from_a_rules_file_reaches_the_terminal_as_text() {
    let named = edited_rules(&[("\"Silver\"", "\"\\u001b[2J\u{9b}1m\\nSilver\"")]);
    let keyed = edited_rules(&[("width", "\"\\u001b[2J\u{9b}1m\\nwidth\"")]);
    let [named, keyed] = [&named, &keyed].map(|file| file.path().to_str().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().to_str().unwrap();
    let commands: [&[&str]; 4] = [
        &["simulate", named],
        &["check", keyed],
        &["publish", named, "--data", data, "--note", "\u{1b}[2J\u{9b}1m\n", "--yes"],
        &["history", "--data", data],
    ];
    for command in commands {
        let ran = wellspring(&[&["rules"], command].concat()).await;
        let printed = ran.stdout + &ran.stderr;
        assert!(printed.contains("\\u001b[2J\\u009b1m\\"), "{printed}");
        assert!(!printed.contains(['\u{1b}', '\u{9b}']), "{printed:?}");
    }
    let history = wellspring(&["rules", "history", "--data", data, "--json"]).await;
    assert!(!history.stdout.contains('\u{9b}'));
    assert_eq!(history.json()[0]["note"], "\u{1b}[2J\u{9b}1m\n");
    let saved = wellspring(&["rules", "show", "--data", data]).await.ok();
    assert_eq!(saved, std::fs::read_to_string(named).unwrap());
}
