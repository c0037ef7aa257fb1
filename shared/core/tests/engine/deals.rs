//! Deals, doing many at once, and restarts.

use wellspring_core::engine::{Command, Refusal};

use crate::player::{Player, number, times};

fn shop(gold: &str) -> Player {
    Player::new(&format!(
        "resources.gold.start = {gold}\nresources.mill.price.gold = 'ceil(100 * 1.15^mill)'"
    ))
}

#[test]
fn max_buys_what_single_purchases_would() {
    assert_eq!(shop("99").attempt("mill", "max"), Err(Refusal::NotEnough));
    for (gold, mills, left) in [("100", "1", "0"), ("347", "2", "132"), ("348", "3", "0")] {
        let mut player = shop(gold);
        assert_eq!(player.act("mill", "max"), mills);
        assert_eq!([player.has("mill"), player.has("gold")], [mills, left]);
    }
}

#[test]
fn a_number_of_times_is_all_or_none() {
    let mut player = shop("347");
    assert_eq!(player.attempt("mill", "3"), Err(Refusal::NotEnough));
    assert_eq!([player.has("mill"), player.has("gold")], ["0", "347"]);
}

#[test]
fn a_request_has_room_for_a_thousand_prices_and_then_stops() {
    assert_eq!(shop("1e1000").act("mill", "1000"), "1000");
    assert_eq!(shop("1e100000").attempt("mill", "100000"), Err(Refusal::TooManySteps));
    let most = number(&shop("1e100000").act("mill", "max"));
    assert!(most > number("1000") && most < number("10000"), "{most}");

    let mut dear =
        Player::new("resources.gold.start = 1e99\nresources.mill.price.gold = '(mill + 2)^1.5'");
    assert!(number(&dear.act("mill", "max")) < number("500"));
}

#[test]
fn a_plain_deal_is_one_multiplication() {
    let mut player = Player::new(
        "resources.meat.start = 1e40
         resources.drone.price.meat = 10
         actions.tap.gives.meat = 1",
    );
    assert_eq!(player.act("drone", "1e30"), "1e30");
    assert_eq!(player.act("drone", "max"), "9.99999999e38");
    assert_eq!([player.has("meat"), player.has("drone")], ["0", "1e39"]);
    assert_eq!(player.attempt("tap", "max"), Err(Refusal::TooManySteps));
    assert_eq!(player.rules.stepping_actions(), [""; 0]);
}

#[test]
fn of_several_refusals_the_first_in_the_list_is_given() {
    let mut player = Player::new(
        "resources.gold = {}
         timers.site.lasts = 60
         [actions]
         full = { max = 0, needs = false, costs.gold = '1/0', finishes = 'site' }
         shut = { needs = false, costs.gold = '1/0', finishes = 'site' }
         broken = { costs.gold = '1/0', finishes = 'site' }
         negative = { gives.gold = 'gold - 1' }
         instant = { gives.flash = 1 }
         idle = { costs.gold = 1, finishes = 'site' }
         dear = { costs.gold = 1 }
         [timers.flash]
         lasts = 'gold'",
    );
    for (action, refusal) in [
        ("gold", Refusal::UnknownId),
        ("full", Refusal::AtMax),
        ("shut", Refusal::Locked),
        ("broken", Refusal::FormulaFailed),
        ("negative", Refusal::FormulaFailed),
        ("instant", Refusal::FormulaFailed),
        ("idle", Refusal::NotAllowed),
        ("dear", Refusal::NotEnough),
    ] {
        for count in ["1", "2", "max"] {
            assert_eq!(player.attempt(action, count), Err(refusal), "{action} {count}");
        }
    }
    assert_eq!(player.look().actions.into_keys().collect::<Vec<_>>(), ["dear", "idle"]);
}

#[test]
fn amounts_are_worked_out_before_anything_changes() {
    let mut player = Player::new(
        "resources = { gold.start = 10, streak.start = 1, gems = {} }
         actions.grow.gives.streak = 4
         actions.cash = { costs.gold = 'gold', clears = ['streak'], gives = { gems = 'gold * streak', streak = 2 } }",
    );
    player.act("grow", "1");
    let effect = player.attempt("cash", "1").expect("accepted");
    assert_eq!(["gold", "streak", "gems"].map(|id| player.has(id)), ["0", "3", "50"]);
    assert_eq!(format!("{:?}", effect.gave), r#"{"gems": 50, "streak": 2}"#);
    assert_eq!(format!("{:?}", effect.changed), r#"{"gems": 50, "gold": -10, "streak": -2}"#);
}

#[test]
fn paying_a_price_that_is_all_but_equal_leaves_nothing() {
    let mut player =
        Player::new("resources.gold.start = '1 / 3 * 3'\nresources.hat.price.gold = 1");
    player.act("hat", "1");
    assert_eq!(player.has("gold"), "0");
}

const PRESTIGE: &str = "
    values = { run = 'earned(gold)', total = 'ever(gold)', gem_total = 'ever(gems)', mills_bought = 'done(mill)', restarts = 'done(ascend)' }
    resources.gold.start = '10 + 100 * stars + tank'
    resources.tank.start = 5
    resources.stars = {}
    resources.gems.permanent = true
    resources.mill.price.gold = 1
    resources.relic.price.gold = 1
    timers.boost = { lasts = '1h', permanent = true }
    timers.wait.lasts = '1h'
    actions.work.gives = { gold = 50, gems = 1, boost = 1, wait = 1 }
    actions.refund = { gives.gold = 7, earns = false }
    actions.ascend = { gives.stars = 1, restarts = true, keeps = ['stars', 'relic'] }";

#[test]
fn a_restart_keeps_what_is_listed_and_what_is_permanent() {
    let mut player = Player::new(PRESTIGE);
    assert_eq!(player.has("gold"), "15");
    for action in ["work", "refund", "mill", "relic"] {
        player.act(action, "1");
    }
    assert_eq!(["run", "total", "mills_bought"].map(|id| player.value(id)), ["50", "50", "1"]);

    // The second start sees the first star, and not the one that is about to be given.
    player.act("ascend", "2");
    assert_eq!(
        ["gold", "stars", "gems", "mill", "relic"].map(|id| player.has(id)),
        ["115", "2", "1", "0", "1"]
    );
    assert_eq!(
        ["run", "total", "mills_bought", "restarts"].map(|id| player.value(id)),
        ["0", "50", "0", "1"]
    );
    assert_eq!(player.look().timers.into_keys().collect::<Vec<_>>(), ["boost"]);
}

#[test]
fn reset_keeps_only_what_is_permanent() {
    let mut player = Player::new(PRESTIGE);
    for action in ["relic", "ascend", "work"] {
        player.act(action, "1");
    }
    let effect = player.call(|game| (game.reset(), game.view()).0);
    assert_eq!(effect.changed["stars"], number("-1"));
    assert_eq!(["gold", "stars", "gems", "relic"].map(|id| player.has(id)), ["15", "0", "1", "0"]);
    assert_eq!(["total", "gem_total"].map(|id| player.value(id)), ["0", "1"]);
}

#[test]
fn a_resource_that_is_spent_does_not_appear_again() {
    let mut player = shop("100");
    player.act("mill", "1");
    assert_eq!(player.wait(1).has("gold"), "0");
}

#[test]
fn a_quote_is_what_would_be_charged_and_changes_nothing() {
    let mut player = shop("348");
    let before = player.save.clone();
    let [ten, most] = ["10", "max"]
        .map(|count| player.call(|game| game.quote("mill", times(count))).expect("a quote"));
    assert_eq!(player.save, before);
    assert_eq!((most.0, most.1.costs["gold"]), (number("3"), number("348")));

    let paid =
        shop("1e9").call(|game| game.apply(&Command::act("mill", times("10")))).expect("accepted");
    assert_eq!((ten.0, -ten.1.costs["gold"]), (number("10"), paid.changed["gold"]));
}

#[test]
fn a_start_sees_the_starts_that_it_reads() {
    let line: Vec<_> =
        (1..16).map(|n| format!("resources.r{n}.start = 'r{} + 1'", n - 1)).collect();
    assert_eq!(
        Player::new(&format!("resources.r0.start = 1\n{}", line.join("\n"))).has("r15"),
        "16"
    );
}

#[test]
fn the_rates_that_a_deal_would_change_are_told_without_doing_it() {
    let mut player = Player::new(
        r#"
        resources.ants = { start = 10, per_second = "3 * queens" }
        resources.food.per_second = "ants"
        resources.dew.per_second = 1
        resources.queens.price.ants = 4
        "#,
    );
    let before = player.call(|game| game.save());
    let (changes, after) =
        player.call(|game| (game.rate_changes("queens", times("2")), game.save()));
    assert_eq!(changes, Ok([("ants".into(), number("6")), ("food".into(), number("-8"))].into()));
    assert_eq!(after, before);
}
