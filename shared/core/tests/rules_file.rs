//! What a designer is told about a rules file.

use wellspring_core::wells::Rules;
use wellspring_core::{DEFAULT_RULES, RULES_BYTES_MAX, RulesError};

fn check(text: &str) -> Result<Rules, RulesError> {
    Rules::parse(text)
}

#[test]
fn a_mistake_is_reported_with_its_line_and_cause() {
    let cases = [
        ("width = 5", "width = 0", "from 1 to 64"),
        ("width = 5", "width = \"5\"", "a whole number"),
        ("width = 5", "widht = 5", "unknown field `widht`"),
        ("[limits]", "[limit]", "unknown field `limit`"),
        ("obstacles = 3", "obstacles = 25", "no free tile"),
        ("starting = 1000", "starting = -1", "from 0 to 9007199254740991"),
        ("starting = 1000", "starting = 9007199254740992", "from 0 to 9007199254740991"),
        ("starting = 1000", "starting = 1,000", "expected newline"),
        ("per_second = 2", "per_second = 0.5", "a whole number"),
        ("id = \"gold\"", "id = \"wood\"", "`wood` is used twice"),
        ("id = \"gold\"", "id = \"or pur\"", "is not an id"),
        ("# cost_growth_percent = 15", "unlock_after = 1", "never open"),
    ];
    for (from, to, cause) in cases {
        let line = DEFAULT_RULES.lines().position(|line| line.contains(from)).unwrap() + 1;
        let error = check(&DEFAULT_RULES.replacen(from, to, 1)).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{to}: {error}");
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let accented = DEFAULT_RULES.replace("\"Wood\"", "\"Chêne 木\"");
    let windows = format!("\u{feff}{}", accented.replace('\n', "\r\n"));
    let rules = check(&windows).unwrap();
    assert_eq!(rules, check(&accented).unwrap());
    assert_eq!(rules.levels()[0].name, "Chêne 木");
}

#[test]
fn files_that_are_empty_huge_or_deeply_nested_are_refused() {
    let no_levels =
        "levels = []\nwater.starting = 1\nboard = { width = 1, height = 1, obstacles = 0 }";
    let cases = [
        (String::new(), "missing field `board`"),
        (no_levels.to_owned(), "at least one level"),
        ("#".repeat(RULES_BYTES_MAX + 1), "over the limit"),
        (format!("a = {}", "[".repeat(100_000)), "recurs"),
    ];
    for (text, cause) in cases {
        let error = check(&text).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}
