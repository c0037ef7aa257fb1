//! Under the engine's rules, a change takes effect when it is published, for absent players too.

use futures_util::future::join;
use serde_json::json;
use tempfile::TempDir;
use wellspring_tests::{
    DAY_MS, Fault, NOON, Player, Ran, Server, Setup, edited_text, rules_file, wellspring,
};

use crate::live_rules::{new_instance, publish};

const MINUTE_MS: u64 = 60_000;

/// A local game, whose publishes are stamped by its own clock.
pub struct Studio {
    pub server: Server,
    data: TempDir,
}

impl Studio {
    pub async fn open() -> Self {
        let data = TempDir::new().unwrap();
        let server = Setup { data: data.path().to_str(), ..Setup::default() }.start().await;
        server.set_clock(NOON).await;
        Self { server, data }
    }

    pub async fn run(&self, arguments: &[&str]) -> Ran {
        wellspring(&[arguments, &["--yes", "--data", self.data.path().to_str().unwrap()]].concat())
            .await
    }

    /// Gives what was printed on standard error.
    pub async fn publish(&self, text: &str) -> String {
        let ran = self.run(&["rules", "publish", rules_file(text).path().to_str().unwrap()]).await;
        assert!(ran.succeeded, "{ran:?}");
        ran.stderr
    }

    async fn with_one_well(&self) -> Player {
        let player = self.server.guest_with(100).await;
        player.place(0).await.ok();
        player
    }
}

fn gold_at(rate: u64) -> String {
    format!("resources.gold.per_second = {rate}")
}

fn wells_at(rate: u64, more: &str) -> String {
    format!("{more}\n{}", edited_text(&[("per_second = 1\n", &format!("per_second = {rate}\n"))]))
}

#[tokio::test]
async fn a_typo_pays_only_while_it_stood() {
    let studio = Studio::open().await;
    studio.publish(&gold_at(1)).await;
    let (looker, sleeper) = (studio.server.guest().await, studio.server.guest().await);
    assert_eq!([looker.has("gold").await, sleeper.has("gold").await], ["0", "0"]);

    studio.publish(&gold_at(1_000_000)).await;
    studio.server.advance(MINUTE_MS).await;
    assert_eq!(looker.call("play", json!({})).await.ok()["rulesRevision"], 2);
    studio.run(&["rules", "rollback", "--from", "2"]).await.ok();
    studio.server.advance(7 * DAY_MS).await;
    let paid = (7 * 86_400 + 60 * 1_000_000).to_string();
    assert_eq!([looker.has("gold").await, sleeper.has("gold").await], [&*paid; 2]);
}

#[tokio::test]
async fn for_wells_that_takes_a_game_section() {
    for (section, water) in [("", 604_800_000_060), ("[game]", 604_800 + 60_000_000)] {
        let studio = Studio::open().await;
        let warnings = studio.publish(&wells_at(1, &format!("# First.\n{section}"))).await;
        assert_eq!(warnings.contains("with a `name` ends that"), section.is_empty());
        let player = studio.with_one_well().await;
        studio.publish(&wells_at(1_000_000, section)).await;
        studio.server.advance(MINUTE_MS).await;
        player.look().await.ok();
        studio.publish(&wells_at(1, section)).await;
        studio.server.advance(7 * DAY_MS).await;
        assert_eq!(player.holdings().await, (water, 1));
    }
}

#[tokio::test]
async fn a_bonus_weekend_reaches_a_player_who_was_away_since_before_the_engine() {
    let studio = Studio::open().await;
    let player = studio.with_one_well().await;
    studio.server.advance(DAY_MS - MINUTE_MS).await;
    studio.publish(&wells_at(2, "resources.gems = { start = 5, per_second = 1 }")).await;
    studio.server.advance(2 * DAY_MS).await;
    studio.publish(&wells_at(1, "resources.gems.start = 9")).await;
    studio.server.advance(DAY_MS + MINUTE_MS).await;

    let reply = player.look().await.ok();
    assert_eq!(reply["production"], json!({ "since": NOON, "earned": 6 * 86_400, "forfeited": 0 }));
    assert_eq!(player.has("gems").await, (5 + 2 * 86_400).to_string());
}

#[tokio::test]
async fn the_engine_does_not_dig_up_a_typo_from_before_it() {
    let studio = Studio::open().await;
    let player = studio.with_one_well().await;
    for (rate, section) in [(1000, ""), (0, ""), (2, "[game]")] {
        studio.publish(&wells_at(rate, section)).await;
        studio.server.advance(60 * MINUTE_MS).await;
    }
    assert_eq!(player.holdings().await, (2 * 3600 + 60 + 2 * 3540, 1));
}

#[tokio::test]
async fn a_publish_does_not_restart_either_offline_cap() {
    let capped = |rate| {
        wells_at(rate, "[game]")
            .replace("# offline_cap_seconds = 28800", "offline_cap_seconds = 600")
    };
    let with_game_cap = |rate| wells_at(rate, "game.offline_cap = '10min'");
    for rules in [&capped as &dyn Fn(u64) -> String, &with_game_cap] {
        let studio = Studio::open().await;
        studio.publish(&rules(1)).await;
        let player = studio.with_one_well().await;
        studio.server.advance(4 * MINUTE_MS).await;
        studio.publish(&rules(3)).await;
        studio.server.advance(DAY_MS).await;
        assert_eq!(player.holdings().await, (300 + 3 * 300, 1));
        studio.server.advance(DAY_MS).await;
        assert_eq!(player.holdings().await, (1200 + 3 * 600, 1));
    }
}

#[tokio::test]
async fn nothing_is_lost_or_paid_while_the_rules_do_not_name_it() {
    let studio = Studio::open().await;
    let both = wells_at(1, "resources.gems = {}\nactions.find.gives.gems = 8");
    studio.publish(&both).await;
    let player = studio.with_one_well().await;
    player.act("find", 1).await.ok();

    studio.run(&["rules", "rollback", "0"]).await.ok();
    assert_eq!((player.holdings().await, player.has("gems").await), ((0, 1), "0".into()));
    studio.publish(&gold_at(0)).await;
    player.has("gold").await;
    studio.server.advance(DAY_MS).await;
    studio.publish(&both).await;
    assert_eq!((player.holdings().await, player.has("gems").await), ((0, 1), "8".into()));
}

#[tokio::test]
async fn earlier_revisions_are_read_once_and_one_that_is_damaged_is_passed_over() {
    let (_creator, dynamo) = Server::behind_proxy().await;
    publish(&dynamo, &rules_file(&gold_at(1))).await.ok();
    let early = new_instance(&dynamo).await;
    let players = [early.guest().await, early.guest().await];
    for player in &players {
        player.has("gold").await;
    }
    for (number, rate) in [(2, 10), (3, 100), (4, 1000)] {
        publish(&dynamo, &rules_file(&gold_at(rate))).await.ok();
        // The command stamps by the real clock here, so each is moved to a day of its own.
        let mut item = dynamo.item(&format!("rules#{number}")).await;
        item["publishedAt"]["N"] = (NOON + (number - 1) * DAY_MS - MINUTE_MS).to_string().into();
        if number == 3 {
            item["toml"]["S"] = "[from_the_future]".into();
        }
        dynamo.put(&item).await;
    }
    // An earlier release publishes no list of times, and then the revisions themselves are read.
    let mut copy = dynamo.item("rules#current").await;
    copy.as_object_mut().unwrap().remove("earlier").unwrap();
    dynamo.put(&copy).await;

    let late = new_instance(&dynamo).await;
    late.advance(4 * DAY_MS).await;
    let paid = ((1 + 10 + 10 + 1000) * 86_400).to_string();
    assert_eq!(players[0].at(&late).has("gold").await, paid);
    players[1].at(&late).act("none", 1).await.ok();
    dynamo.take_calls();
    assert_eq!(players[1].at(&late).has("gold").await, paid);
    assert_eq!(dynamo.take_costs(), ["GetItem 1", "PutItem 1"]);
}

#[tokio::test]
async fn loot_from_before_a_save_had_dice_is_not_rolled_again_after_a_refusal() {
    let studio = Studio::open().await;
    let player = studio.with_one_well().await;
    let drops = "resources.heads = {}
        loot.coin.entries = [{ weight = 1, gives = { heads = 1, water = '2^min(heads, 40) + water' } },
                             { weight = 1, gives.water = 1 }]
        timers.drop = { lasts = '3d', repeats = true, gives.coin = 1 }";
    studio.publish(&wells_at(1, drops)).await;
    studio.server.advance(60 * DAY_MS).await;
    let refusal = async || player.place(0).await.problem(422, "space-occupied");
    let shown = refusal().await["state"]["currencyBalance"].take();
    assert_eq!(refusal().await["state"]["currencyBalance"], shown);
    let first = player.act("none", 1).await.ok();
    assert_eq!(first["game"]["resources"]["water"]["amount"], shown.to_string());
    assert_eq!(player.state().await["currencyBalance"], shown);
    assert!(shown.as_u64() > Some(60 * 86_400), "no coin was thrown");
}

#[tokio::test]
async fn an_instance_learns_of_newer_rules_from_a_game_that_an_operator_has_changed() {
    let changes: [&[&str]; 3] =
        [&["grant", "gold=1", "--id", "a"], &["take", "gold=1", "--id", "a"], &["reset"]];
    for change in changes {
        let (_creator, dynamo) = Server::behind_proxy().await;
        publish(&dynamo, &rules_file("resources.gold.start = 5")).await.ok();
        let stale = new_instance(&dynamo).await;
        let player = stale.guest().await;
        player.has("gold").await;
        publish(&dynamo, &rules_file(&gold_at(2))).await.ok();
        dynamo.operate(&[&["player", change[0], &player.id], &change[1..]].concat()).await.ok();
        assert_eq!(player.call("play", json!({})).await.ok()["rulesRevision"], 2, "{change:?}");
    }
}

#[tokio::test]
async fn a_write_that_newer_rules_overtake_is_shown_with_the_catalogue_of_its_own() {
    let (_creator, dynamo) = Server::behind_proxy().await;
    publish(&dynamo, &rules_file(&gold_at(1))).await.ok();
    let stale = new_instance(&dynamo).await;
    let player = stale.guest().await;
    let own = stale.guest().await.call("play", json!({ "catalogueTag": "" })).await.ok();
    publish(&dynamo, &rules_file(&gold_at(2))).await.ok();
    let fresh = new_instance(&dynamo).await;

    dynamo.spoil("PutItem", Fault::LoseReplyLater, 1);
    let between = async {
        dynamo.holding(1).await;
        player.at(&fresh).call("play", json!({})).await.ok();
        dynamo.release().await;
    };
    let reply = join(player.call("play", json!({ "catalogueTag": "" })), between).await.0.ok();
    assert_eq!((&reply["rulesRevision"], &reply["catalogue"]), (&json!(1), &own["catalogue"]));
}

#[tokio::test]
async fn a_granted_well_of_a_new_level_does_not_strand_a_game_on_an_instance_with_earlier_rules() {
    let (_creator, dynamo) = Server::behind_proxy().await;
    let stale = new_instance(&dynamo).await;
    let player = stale.guest().await;
    player.state().await;
    let fifth = "\n[[levels]]\nid = 'jade'\nname = 'Jade'\ncost = 500\nper_second = 5\n";
    publish(&dynamo, &rules_file(&(edited_text(&[]) + fifth))).await.ok();
    dynamo.operate(&["player", "grant", &player.id, "well_5=1", "--id", "a"]).await.ok();
    assert_eq!(player.call("get-updated-state", json!({})).await.ok()["rulesRevision"], 1);
}

#[tokio::test]
async fn a_grant_of_water_alone_leaves_a_game_on_the_revision_that_it_was_paid_under() {
    let studio = Studio::open().await;
    let player = studio.with_one_well().await;
    studio.publish(&edited_text(&[("cost = 100", "cost = 7")])).await;
    studio.server.advance(MINUTE_MS).await;
    studio.run(&["player", "grant", &player.id, "water=5", "--id", "a"]).await.ok();
    let shown = studio.run(&["player", "show", &player.id]).await.stdout;
    assert!(shown.contains("rules revision 0"), "{shown}");
}
