//! Requests that are sent again, and too many requests.

use futures_util::future::join_all;
use serde_json::json;
use wellspring_tests::{NOON, Player, Server, Setup, edited_rules};

/// Makes `count` writes, by moving the well on tile 0 to tile 1 and back.
pub async fn shuffle(player: &Player, count: u64) {
    for step in 0..count {
        player.drag("move-well", step % 2, 1 - step % 2).await.ok();
    }
}

#[tokio::test]
async fn a_repeat_has_no_second_effect_even_after_other_actions() {
    let (server, _dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    assert!(!player.keyed("k").place(0).await.is_replay());
    assert!(player.keyed("k").place(0).await.is_replay());

    shuffle(&player, 15).await;
    let respelled = json!({ "coord": { "y": 0.0, "x": 0 }, "attempt": 3 });
    let repeat = player.keyed("k").call("place-well", respelled).await;
    assert!(repeat.is_replay());
    assert_eq!(repeat.ok()["state"], player.state().await);
    assert_eq!(player.holdings().await, (900, 1));
}

#[tokio::test]
async fn twenty_copies_at_once_are_one_purchase_and_nineteen_replays() {
    let (server, _dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await.keyed("k");
    let replies = join_all((0..20).map(|_| player.place(0))).await;
    assert_eq!(replies.iter().filter(|reply| reply.is_replay()).count(), 19);
    for reply in replies {
        assert_eq!(reply.ok()["state"]["currencyBalance"], 900);
    }
}

#[tokio::test]
async fn a_key_cannot_be_used_for_another_request_but_another_player_can_use_it() {
    let (server, _dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    player.keyed("k").place(0).await.ok();
    player.keyed("k").place(1).await.problem(409, "idempotency-key-reused");
    player.keyed("k").call("reset", json!({})).await.problem(409, "idempotency-key-reused");
    assert_eq!(player.holdings().await, (900, 1));
    assert!(!server.guest_with(1000).await.keyed("k").place(0).await.is_replay());
}

#[tokio::test]
async fn a_refusal_does_not_use_up_its_key() {
    let (server, _dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(100).await;
    player.place(0).await.ok();
    player.keyed("k").place(1).await.problem(422, "not-enough-water");
    server.advance(100_000).await;
    player.keyed("k").place(1).await.ok();
    assert_eq!(player.holdings().await, (0, 2));
}

#[tokio::test]
async fn a_retry_that_outlives_its_receipt_is_stopped_by_base_version() {
    let (server, _dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    let purchase =
        player.keyed("k").with("Base-Version", player.look().await.ok()["version"].take());
    purchase.place(0).await.ok();
    shuffle(&player, 15).await;
    assert!(purchase.place(0).await.is_replay());

    player.drag("move-well", 1, 2).await.ok();
    let conflict = purchase.place(0).await.problem(409, "base-version-stale");
    assert_eq!(conflict["state"], purchase.state().await);
    assert_eq!(player.holdings().await, (900, 1));
}

#[tokio::test]
async fn base_version_is_not_a_lock() {
    let (server, _dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    let version = player.place(0).await.ok()["version"].take();
    shuffle(&player, 16).await;
    player.keyed("new").with("Base-Version", format!("{version}.0")).place(9).await.ok();
}

#[tokio::test]
async fn repeats_across_a_reset_neither_buy_again_nor_end_the_next_game() {
    let (server, _dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    player.keyed("buy").place(0).await.ok();
    player.keyed("reset").call("reset", json!({})).await.ok();
    assert_eq!(player.keyed("buy").place(0).await.ok().get("state"), None);

    let next_game = player.state().await;
    assert!(player.keyed("reset").call("reset", json!({})).await.is_replay());
    assert_eq!(player.keyed("buy").place(0).await.ok()["state"], next_game);
}

#[tokio::test]
async fn the_601st_write_in_a_minute_waits_and_costs_no_extra_call() {
    let (server, dynamo) = Server::behind_proxy().await;
    let (player, neighbour) = (server.guest_with(1000).await, server.guest_with(1000).await);
    server.advance(60_000).await;
    player.place(0).await.ok();
    shuffle(&player, 598).await;
    player.keyed("last").place(2).await.ok();

    server.advance(20_500).await;
    dynamo.take_calls();
    let limited = player.place(3).await;
    assert_eq!(dynamo.take_costs(), ["GetItem 1"]);
    assert_eq!(limited.header("retry-after"), Some("40"));
    limited.problem(429, "rate-limited");

    assert!(player.keyed("last").place(2).await.is_replay());
    assert_eq!(player.holdings().await, (840, 2));
    neighbour.place(0).await.ok();
    server.advance(39_500).await;
    player.place(3).await.ok();
}

#[tokio::test]
async fn the_limit_is_set_in_the_rules_and_lifts_even_if_the_save_is_ahead_of_the_clock() {
    let rules = edited_rules(&[("writes_per_minute = 600", "writes_per_minute = 3")]);
    let server = Setup { rules: Some(&rules), ..Setup::default() }.start().await;
    let player = server.guest_with(1000).await;
    player.place(0).await.ok();
    player.place(1).await.problem(429, "rate-limited");

    server.set_clock(NOON - 3_600_000).await;
    shuffle(&player, 3).await;
    player.place(2).await.problem(429, "rate-limited");
    server.advance(60_000).await;
    player.place(2).await.ok();
}
