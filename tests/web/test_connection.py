"""Retries and batches."""

import json

from player import NETWORK_FAILURE, Player, status_line
from playwright.sync_api import Request, expect
from server import ROOT

PORTAL = {"captive": True}

# The API client alone, beside the game and as the same player.
NEW_CLIENT = """async ([session, options]) => {
    const { Client } = await import("/api/client.js");
    const storage = { getItem: () => session, setItem: () => {} };
    window.client = new Client({ url: location.origin, storage, ...options });
    await client.getUpdatedState();
}"""


def retry_headers(request: Request) -> tuple[str, str]:
    return request.headers["idempotency-key"], request.headers["base-version"]


def test_a_purchase_whose_reply_is_lost_is_charged_once(player: Player) -> None:
    player.freeze_time().arrange(1000)
    player.lose_reply("place-well")
    player.tile((0, 0)).click()
    player.saved()

    player.excuse(NETWORK_FAILURE)
    first, second = player.calls("place-well")
    assert retry_headers(first) == retry_headers(second)
    assert second.response().headers["idempotent-replayed"] == "true"
    player.sees_water(900)
    assert player.account.state()["currencyBalance"] == 900


def test_throttling_outages_and_renewal_keep_the_same_headers(player: Player) -> None:
    player.arrange(1000)
    version = player.account.call("get-updated-state")["version"]
    failures = [
        {"status": 429, "json": {"message": "Too Many Requests"}, "headers": {"Retry-After": "2"}},
        {"status": 502, "body": "<h1>Bad Gateway</h1>"},
    ]
    player.page.route("**/v1/place-well", lambda route: route.fulfill(**failures.pop(0)), times=2)
    player.server.advance(2 * 3_600_000)
    player.page.evaluate(
        """() => {
            const original = setTimeout;
            window.waits = [];
            window.setTimeout = (callback, ms) => (waits.push(ms), original(callback, ms));
        }"""
    )
    player.tile((0, 0)).click()
    expect(player.page.get_by_role("alert")).to_contain_text("Reconnecting")
    player.saved()

    expect(player.page.get_by_role("alert")).to_be_hidden()
    player.excuse(status_line(429), status_line(502), status_line(401))
    attempts = [retry_headers(request) for request in player.calls("place-well")]
    assert attempts == [(attempts[0][0], str(version))] * 4
    assert any(2000 <= ms < 3000 for ms in player.page.evaluate("waits"))
    assert player.account.wells(1) == {(0, 0)}


def test_a_first_visit_behind_a_portal_stores_only_a_real_session(player: Player) -> None:
    player.page.route("**/v1/sign-in", lambda route: route.fulfill(json=PORTAL), times=1)
    player.arrange(1000)
    assert player.account.state()["currencyBalance"] == 1000


def test_each_reply_with_members_is_told_from_foreign_json(player: Player) -> None:
    api = json.loads((ROOT / "docs/openapi.json").read_text())

    def required(schema: dict) -> list[str]:
        if "$ref" in schema:
            return required(api["components"]["schemas"][schema["$ref"].split("/")[-1]])
        inherited = [member for part in schema.get("allOf", []) for member in required(part)]
        return schema.get("required", []) + inherited

    player.open()
    is_foreign = "async (reply) => (await import('/api/internal/hallmarks.js')).isForeign(...reply)"
    for path, methods in api["paths"].items():
        if "/hooks/" not in path:
            route, reply = path.removeprefix("/v1/"), methods["post"]["responses"]["200"]
            least = dict.fromkeys(required(reply["content"]["application/json"]["schema"]))
            verdicts = [player.page.evaluate(is_foreign, [route, body]) for body in (least, PORTAL)]
            assert verdicts == [False, bool(least)], route


def test_a_gateways_own_problem_is_a_verdict_with_a_name(player: Player) -> None:
    player.arrange(1000)
    player.page.evaluate(NEW_CLIENT, [player.session_token, {}])
    refusal = {"status": 403, "json": {"title": "No"}, "content_type": "application/problem+json"}
    player.page.route("**/v1/account/get-data", lambda route: route.fulfill(**refusal), times=1)
    error = player.page.evaluate("client.getData().catch(({name, status}) => [name, status])")
    assert error == ["http-error", 403]
    player.excuse(status_line(403))


def test_a_request_that_hangs_is_sent_again(player: Player) -> None:
    player.arrange(1000)
    player.page.evaluate(NEW_CLIENT, [player.session_token, {"timeoutMs": 2000}])
    player.hold("place-well")
    player.page.evaluate("client.play({type: 'place-well', coord: {x: 0, y: 0}})")

    first, *retries = player.calls("place-well")
    assert {retry_headers(retry) for retry in retries} == {retry_headers(first)}
    assert player.account.wells(1) == {(0, 0)}


def test_moves_made_while_one_is_in_flight_show_at_once_and_go_as_a_batch(player: Player) -> None:
    player.freeze_time().arrange(1000)
    held = player.hold("place-well")
    for x in range(3):
        player.tile((x, 0)).click()
    player.drag((0, 0), (1, 0))
    player.sees((1, 0), "Bronze well")
    player.sees_water(500)
    assert len(player.calls()) == 1

    held[0].continue_()
    player.saved()
    _, batch = player.calls()
    sent = [command["type"] for command in batch.post_data_json["commands"]]
    assert sent == ["place-well", "place-well", "merge-wells"]
    assert (player.account.wells(1), player.account.wells(2)) == ({(2, 0)}, {(1, 0)})


def test_each_command_of_a_long_queue_gets_its_own_verdict(player: Player) -> None:
    player.arrange(1000, {(0, 0): 1})
    player.page.evaluate(NEW_CLIENT, [player.session_token, {}])
    here, there = {"x": 0, "y": 0}, {"x": 1, "y": 0}
    commands = 30 * [
        {"type": "move-well", "drag": here, "drop": there},
        {"type": "move-well", "drag": there, "drop": here},
    ]
    commands.insert(3, {"type": "place-well", "coord": {"x": 4, "y": 4}})
    verdicts = player.page.evaluate(
        "all => Promise.all(all.map(one => client.play(one).then(() => 'ok', no => no.name)))",
        commands,
    )

    assert verdicts == 3 * ["ok"] + ["space-occupied"] + 57 * ["ok"]
    assert [len(call.post_data_json["commands"]) for call in player.calls("batch")] == [50, 50, 7]
    assert player.account.wells(1) == {(0, 0)}


def test_the_game_and_progress_have_versions_of_their_own(player: Player) -> None:
    player.arrange(1000)
    game = player.account.call("get-updated-state")["version"]
    progress = player.account.call("progression/get")["version"]
    assert game != progress
    player.go_to("Hill")
    player.press("Start run")
    expect(player.button("Left")).to_be_visible()
    player.go_to("Wells")
    player.tile((0, 0)).click()
    player.saved()

    assert retry_headers(player.calls("progression/start-run")[0])[1] == str(progress)
    assert retry_headers(player.calls("place-well")[0])[1] == str(game)


def test_a_refusal_brings_the_board_up_to_date(player: Player) -> None:
    player.freeze_time().arrange(1000, {(0, 0): 2})
    player.account.call("move-well", drag={"x": 0, "y": 0}, drop={"x": 1, "y": 1})
    player.tile((1, 1)).click()

    expect(player.toast).to_contain_text("already holds")
    player.sees((1, 1), "Bronze well")
    player.sees_water(1000)
    player.excuse(status_line(422))


def test_a_reset_on_another_device_leads_to_the_new_game(player: Player) -> None:
    player.arrange(500)
    player.account.call("reset")
    player.tile((1, 1)).click()
    player.sees_water(1000)
    player.excuse(status_line(422))


def test_a_reset_from_far_behind_catches_up_and_then_works(player: Player) -> None:
    account = player.arrange(5000).account
    for tile in range(17):
        account.call("place-well", coord={"x": tile % 5, "y": tile // 5})
    player.press("Reset game")
    player.answer("Reset")
    expect(player.button("Wood well")).to_have_count(17)
    player.excuse(status_line(409))

    player.press("Reset game")
    player.answer("Reset")
    player.sees_water(1000)
