//! What a designer is told about a rules file.

use std::fmt::Write;

use wellspring_core::engine::{Problem, Rules};

use crate::player::{DAY, Player, rules};

const BASE: &str =
    "resources.gold = { start = 50, per_second = 1 }\nresources.mill.price.gold = 5\n";

fn problem(text: &str) -> Problem {
    Rules::parse(text).and_then(|rules| rules.check_limits()).expect_err(text)
}

/// Each case is more of the file, the text that is marked in it, and part of the message.
#[track_caller]
fn assert_refused(cases: &[(&str, &str, &str)]) {
    for (more, marked, message) in cases {
        let text = format!("{BASE}{more}");
        let problem = problem(&text);
        assert!(problem.to_string().contains(message), "{more}: {problem}");
        assert_eq!(&text[problem.span], *marked, "{more}");
    }
}

#[test]
fn a_mistake_in_a_formula_is_marked_and_comes_with_advice() {
    assert_refused(&[
        ("values.v = '2 * glod'", "glod", "did you mean `gold`?"),
        ("values.v = 'flor(gold)'", "flor", "did you mean `floor`?"),
        ("values.v = '1 + 2m'", "2m", "write 2min or 2e6"),
        ("values.v = '5k'", "5k", "not a unit"),
        ("values.v = 'max(1,000, 2)'", "000", "no comma"),
        ("values.v = '5% * gold'", "%", "0.05"),
        ("values.v = 'gold = 1'", "=", "`==`"),
        ("values.v = '1 < gold < 3'", "<", "cannot be chained"),
        ("values.v = 'if(gold, 1)'", "if(gold, 1)", "takes 3 arguments, not 2"),
        ("values.v = '(1 + 2'", "", "`)`"),
        ("values.v = 'left(gold)'", "gold", "is a resource, and this takes a timer or an event"),
        ("values = { a = 'b + 1', b = 'a' }", "a", "depend on itself"),
        ("values.v = \"\"\"\r\n  1 + \\\r\n  glod\"\"\"", "glod", "nothing is called"),
        ("values.v = '2 × 3'", "×", "multiply with `*`"),
    ]);
}

#[test]
fn a_mistake_in_a_key_or_an_id_is_marked() {
    assert_refused(&[
        ("[resorces.x]", "resorces", "did you mean `resources`?"),
        ("resources.x.per_sec = 1", "per_sec", "did you mean `per_second`?"),
        ("timers.t.last = 1", "last", "did you mean `lasts`?"),
        ("timers.t.lasts = 8h", "8h", "goes in quotes"),
        ("timers.t = { lasts = 1, lasts = 2 }", "lasts", "only once"),
        ("timers.t.lasts = 0", "0", "more than 0"),
        ("timers.gold.lasts = 1", "gold", "already a resource"),
        ("resources.min = {}", "min", "already has a meaning"),
        ("resources.2nd = {}", "2nd", "not an id"),
        ("resources.x.max = 3", "max", "`cap`"),
        ("actions.a.gives.gold = -1", "-1", "`costs`"),
        ("actions.a.costs.glod = 1", "glod", "did you mean `gold`?"),
        ("actions.a.keeps = ['gold']", "keeps", "restarts = true"),
        ("actions.a.clears = 'gold'", "'gold'", "a list"),
        ("loot.l.entries = [{ weight = 1, gives.l = 1 }]", "l", "gives itself"),
        ("events.e = { from = '2027-01-01', lasts = 1 }", "'2027-01-01'", "without quotes"),
        ("events.e = { from = 2027-01-01, lasts = 'mill' }", "'mill'", "no formula"),
        ("events.e = { from = 2027-01-01, lasts = '2d', every = '1d' }", "'2d'", "overlap"),
        ("game.data.x = nan", "nan", "JSON"),
    ]);
    assert!(problem("[game]").cause.contains("at least one resource"));
}

#[test]
fn what_time_cannot_solve_is_marked() {
    assert_refused(&[
        ("resources.x.per_second = '1 + sqrt(gold)'", "sqrt(gold)", "`gold` changes by the second"),
        ("resources.x.per_second = '1 / gold'", "1 / gold", "divide by it"),
        (
            "resources.a.per_second = 1\nresources.x.per_second = 'a / gold'",
            "a / gold",
            "`gold` changes",
        ),
        ("resources.x.start = 'y'\nresources.y.start = 'x + 1'", "'y'", "reads its own resource"),
        ("resources.x.per_second = 'gold^mill'", "gold^mill", "fixed whole number"),
        ("resources.x.per_second = 'x / 100'", "'x / 100'", "its own amount"),
        ("resources.x.per_second = 'gold^24'", "'gold^24'", "grow faster"),
        ("resources.x.cap = 'ever(gold)'", "'ever(gold)'", "`cap` cannot read `gold`"),
        (
            "resources.x = { per_second = 1, cap = 5 }\nresources.y.per_second = 'x'",
            "'x'",
            "up to a `cap`",
        ),
        ("timers.t = { lasts = 1, repeats = 'gold > 5' }", "'gold > 5'", "`repeats` cannot read"),
        ("values.v = 'away(1h)'\nactions.a.needs = 'v'", "'v'", "only in a `per_second`"),
        (
            "resources.x.per_second = 't^mill'\ntimers.t = { lasts = '1d', repeats = true }",
            "t",
            "a year away",
        ),
        ("timers.t = { lasts = 1, repeats = true, gives.mill = 'mill' }", "t", "a year away"),
    ]);
}

#[test]
fn past_each_limit_on_size_comes_a_refusal() {
    let many =
        |count, line: fn(usize) -> String| (0..count).map(line).collect::<Vec<_>>().join("\n");
    for (more, message) in [
        (
            format!("values.v = '{}1{}'", "(".repeat(50_000), ")".repeat(50_000)),
            "nested more than 200",
        ),
        (format!("values.v = '{}1'", "-".repeat(50_000)), "nested more than 200"),
        (format!("values.v = '1{}'", " - mill".repeat(20_000)), "nested more than 200"),
        (
            many(2000, |n| format!("values.v{n} = 'v{} + 1'", n + 1)) + "\nvalues.v2000 = 1",
            "nested more than 200",
        ),
        (many(2500, |n| format!("values.v{n} = 1")), "over 2500 ids"),
        (many(201, |n| format!("timers.t{n}.lasts = 1")), "over 200 timers"),
        (many(500, |n| format!("values.v{n} = 'gold^0.{n}1'")), "units of work"),
        ("values.v = '1e2000000001'".into(), "exponent"),
        (format!("values.{} = 1", "v".repeat(65)), "up to 64"),
    ] {
        let problem = problem(&format!("{BASE}{more}"));
        assert!(problem.to_string().contains(message), "{problem}");
    }
}

#[test]
fn a_large_ordinary_game_is_within_the_limits() -> std::fmt::Result {
    let mut text = String::from("resources.cash.start = 1e60\nresources.energy.cap = 50\n");
    let mut income = Vec::new();
    for producer in 0..20 {
        let upgrades: Vec<_> = (0..50).map(|upgrade| format!("u{producer}_{upgrade}")).collect();
        for (tier, id) in upgrades.iter().enumerate() {
            writeln!(
                text,
                "resources.{id} = {{ price.cash = 1e{tier}, needs = 'earned(cash) >= {tier}', max = 1 }}"
            )?;
        }
        writeln!(
            text,
            "resources.p{producer}.price.cash = 'ceil(1e{producer} * 1.15^p{producer})'"
        )?;
        income.push(format!("p{producer} * 2^({})", upgrades.join(" + ")));
    }
    for (index, hour) in [0, 8, 16].into_iter().enumerate() {
        writeln!(
            text,
            "events.e{index} = {{ from = 2027-01-01T{hour:02}:00:00Z, lasts = '1h', every = '1d' }}"
        )?;
    }
    writeln!(text, "loot.crate.entries = [{{ weight = 1 }}, {{ weight = 1 }}]")?;
    writeln!(text, "timers.drop = {{ lasts = '4h', repeats = true, gives.crate = 1 }}")?;
    writeln!(text, "timers.refill = {{ lasts = '2min', repeats = true, gives.energy = 1 }}")?;
    writeln!(text, "resources.cash.per_second = '({}) * (1 + e0 + e1 + e2)'", income.join(" + "))?;

    let mut player = Player::new(&text);
    player.act("p0", "100");
    player.act("u0_0", "1");
    assert_eq!(
        player.wait(365 * DAY).call(|game| game.absence().gave["cash"]),
        (200 * 365 * 27 * 3600).into()
    );
    Ok(())
}

#[test]
fn a_way_to_mint_with_reset_and_other_likely_mistakes_are_pointed_out() {
    let warnings = |more: &str| {
        let rules = rules(&format!("{BASE}resources.gems.permanent = true\n{more}"));
        rules.warnings().into_iter().map(|warning| warning.cause).collect::<Vec<_>>()
    };
    for (more, cause) in [
        ("actions.gift = { max = 1, gives.gems = 5 }", "Reset clears `gift`"),
        (
            "resources.got = {}\nactions.gift.gives = { gems = 'if(got, 0, 9)', got = 1 }",
            "Reset clears `got`",
        ),
        ("actions.bet = { max = 1, costs.gems = 1, gives.gems = 9 }", "Reset clears `bet`"),
        (
            "actions.mill_gems = { costs.mill = 1, gives.gems = 1 }",
            "Reset hands out what buys `mill`",
        ),
        ("actions.a.gives.gold = '1 / 0'", "this always fails: a division by zero"),
        ("timers.t.lasts = '0s'", "this always fails: a length of 0"),
        ("resources.x.per_second = 'gold + (1 - mill)'", "this adds a term that could be negative"),
        (
            "timers.wait.lasts = '1d'\nactions.gift = { needs = 'not wait', gives = { gems = 5, wait = 1 } }",
            "Reset clears `wait`",
        ),
        (
            "loot.box.entries = [{ weight = 1, gives.gems = 1 }]\nactions.buy = { costs.gold = 9, gives.box = 1 }",
            "Reset hands out `gold`",
        ),
    ] {
        assert!(matches!(&warnings(more)[..], [only] if only.starts_with(cause)), "{more}");
    }
    for safe in [
        "actions.gift = { max = 1, permanent = true, gives.gems = 5 }",
        "actions.gift = { max = 1, gives.gold = 5 }",
    ] {
        assert_eq!(warnings(safe), [""; 0]);
    }
}

#[test]
fn chains_and_businesses_have_room_for_a_few_daily_events() {
    let lines =
        |count, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<Vec<_>>().join("\n");
    let events = lines(3, &|n| {
        format!(
            "events.e{n} = {{ from = 2027-01-01T0{}:00:00Z, lasts = '2h', every = '1d' }}",
            3 * n
        )
    });
    let chain = |tiers| {
        lines(tiers, &|n| {
            format!("resources.t{n} = {{ start = 1, per_second = 't{} * boost' }}", n + 1)
        }) + &format!("\nresources.t{tiers}.start = 1")
    };
    let businesses = |count| {
        lines(count, &|n| {
            format!("timers.b{n} = {{ lasts = {}, repeats = true, gives.cash = 'boost' }}", n + 1)
        })
    };
    let energy = "resources.energy.cap = 50\ntimers.refill = { lasts = '2min', repeats = true, gives.energy = 1 }";
    for game in [
        chain(8),
        businesses(10) + "\n" + energy,
        businesses(15),
        chain(20) + "\n" + &businesses(20) + "\ngame.offline_cap = '8h'",
    ] {
        let mut player = Player::new(&format!(
            "resources.cash = {{}}\nvalues.boost = '1 + e0 + e1 + e2'\n{events}\n{game}"
        ));
        assert!(!player.wait(366 * DAY).call(|game| game.was_halted()), "{game}");
    }
}
