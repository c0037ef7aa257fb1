//! DynamoDB, or the network to it, misbehaving.

use std::time::Duration;

use futures_util::future::{join, join_all};
use wellspring_tests::{Dynamo, Fault, Player, Server, Setup};

use crate::retries::shuffle;

const UNAPPLIED: [Fault; 4] = [Fault::Throttle, Fault::ServerError, Fault::Reset, Fault::Hang];

/// The same player on a second server, which the proxy's faults do not reach.
async fn other_device(player: &Player, dynamo: &Dynamo) -> (Player, Server) {
    let server = Setup { dynamodb: Some(&dynamo.direct_url), ..Setup::default() }.start().await;
    (player.at(&server), server)
}

#[tokio::test]
async fn a_write_whose_reply_is_lost_is_one_charge_and_a_success() {
    for fault in [Fault::LoseReply, Fault::ErrorAfterCommit] {
        let (server, dynamo) = Server::behind_proxy().await;
        let player = server.guest_with(1000).await;
        dynamo.spoil("PutItem", fault, 2);
        let reply = player.place(0).await;
        assert!(!reply.is_replay(), "the client sent it only once");
        assert_eq!(reply.ok()["state"]["currencyBalance"], 900);
        assert_eq!(player.holdings().await, (900, 1));
        assert!(server.line_with("place-well").await.contains(r#""attempts":3"#));
    }
}

#[tokio::test]
async fn a_lost_reply_is_recognised_when_another_write_came_between() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    let (elsewhere, _server) = other_device(&player, &dynamo).await;
    dynamo.spoil("PutItem", Fault::LoseReplyLater, 1);
    dynamo.spoil("PutItem", Fault::Delay, usize::MAX);
    // With the well moved away, applying the purchase again would be legal.
    let between = async {
        dynamo.holding(1).await;
        shuffle(&elsewhere, 1).await;
        dynamo.release().await;
    };
    join(player.place(0), between).await.0.ok();
    assert_eq!(player.holdings().await, (900, 1));
}

#[tokio::test]
async fn a_lost_reply_whose_receipt_is_gone_is_a_503_and_not_a_second_charge() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    let (elsewhere, _server) = other_device(&player, &dynamo).await;
    dynamo.spoil("PutItem", Fault::LoseReplyLater, 1);
    dynamo.spoil("PutItem", Fault::Delay, usize::MAX);
    let between = async {
        dynamo.holding(1).await;
        shuffle(&elsewhere, 17).await;
        dynamo.release().await;
    };
    join(player.place(0), between).await.0.problem(503, "unavailable");
    assert_eq!(player.holdings().await, (900, 1));
}

#[tokio::test]
async fn a_write_that_arrives_after_its_resend_does_nothing() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    dynamo.spoil("PutItem", Fault::Delay, 1);
    player.place(0).await.ok();
    player.place(1).await.ok();
    dynamo.release().await;
    assert_eq!(player.holdings().await, (800, 2));
}

#[tokio::test]
async fn a_passing_fault_is_not_seen_by_the_player() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest_with(1000).await;
    let cases = UNAPPLIED.into_iter().flat_map(|fault| [("GetItem", fault), ("PutItem", fault)]);
    for (tile, (operation, fault)) in (0..).zip(cases) {
        dynamo.spoil(operation, fault, 1);
        player.place(tile).await.ok();
    }
    assert_eq!(player.holdings().await, (200, 8));
}

#[tokio::test]
async fn a_lasting_fault_is_a_503_within_five_seconds_and_the_retry_works() {
    let mut cases = Vec::new();
    for (operation, fault) in
        UNAPPLIED.into_iter().flat_map(|fault| [("GetItem", fault), ("PutItem", fault)])
    {
        let (server, dynamo) = Server::behind_proxy().await;
        let player = server.guest_with(1000).await;
        dynamo.spoil(operation, fault, usize::MAX);
        cases.push((server, dynamo, player));
    }
    join_all(cases.iter().map(async |(_, dynamo, player)| {
        let reply =
            tokio::time::timeout(Duration::from_secs(5), player.keyed("k").place(0)).await.unwrap();
        assert_eq!(reply.header("retry-after"), Some("1"));
        reply.problem(503, "unavailable");
        dynamo.heal();
        player.keyed("k").place(0).await.ok();
        assert_eq!(player.holdings().await, (900, 1));
    }))
    .await;
}

#[tokio::test]
async fn a_missing_table_is_a_500_whose_cause_is_only_in_the_log() {
    let (server, dynamo) = Server::behind_proxy().await;
    let player = server.guest().await;
    dynamo.direct("DeleteTable", serde_json::json!({})).await;
    let problem = player.look().await.problem(500, "internal");
    assert!(!problem.to_string().contains("ResourceNotFound"));
    assert!(server.line_with("get-updated-state").await.contains("ResourceNotFoundException"));
}
