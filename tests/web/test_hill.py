"""The second screen."""

from collections.abc import Callable
from typing import Any

from player import Player, status_line
from playwright.sync_api import expect
from routes import routes
from server import DAY, MINUTE

KEYS = {"L": "ArrowLeft", "R": "ArrowRight"}
BUTTONS = {"L": "Left", "R": "Right"}

PREDICT = """async ([run, taps]) => {
    const { Descent } = await import("/game/descent.js");
    const descent = new Descent(run);
    for (const tap of taps) descent.tap(tap);
    return { ending: descent.ending, result: descent.result };
}"""


def open_run(player: Player, ending: str) -> tuple[dict[str, Any], str]:
    """Opens a run that can have `ending`, giving up on hills that cannot."""
    account = player.account
    while True:
        run = account.call("progression/start-run")["run"]
        if taps := routes(run).get(ending):
            return run, taps
        account.call("progression/finish-run", run=run["id"], taps="")


def heading(player: Player, name: str) -> None:
    expect(player.page.get_by_role("heading", name=name)).to_be_visible()


def test_a_run_is_won_with_buttons_and_keys_through_a_reload(player: Player) -> None:
    player.open().go_to("Hill")
    player.press("Start run")
    expect(player.page.locator(".fighters")).to_contain_text("HP 3/3")
    expect(player.page.locator(".fighters")).to_contain_text("Storm 3/3")
    _, taps = open_run(player, "won")
    player.page.reload()

    for tap in taps[:2]:
        player.press(BUTTONS[tap])
    before = player.page.locator(".fighters").text_content()
    player.page.reload()
    expect(player.page.locator(".fighters")).to_have_text(before)

    held = player.hold("progression/finish-run")
    for tap in taps[2:]:
        player.page.keyboard.press(KEYS[tap])
    heading(player, "You won!")
    player.until(lambda: held)
    assert held[0].request.post_data_json["taps"] == taps
    held[0].continue_()

    expect(player.button("Run again")).to_be_focused()
    progress = player.account.progress()
    assert progress["bestStage"] == 1
    expect(player.page.locator(".windfall")).to_have_text(f"{progress['coins']} Coins")
    player.press("Back to camp")
    heading(player, "Pip · stage 1")


def test_every_kind_of_ending_is_predicted_as_the_server_judges_it(player: Player) -> None:
    account = player.open().account
    for ending in 3 * ["won", "defeated", "escaped", "hole", "edge"]:
        run, _ = open_run(player, ending)
        taps = routes(run, shortest=False)[ending]
        predicted = player.page.evaluate(PREDICT, [run, taps])
        player.server.advance(DAY)
        judged = account.call("progression/finish-run", run=run["id"], taps=taps)["result"]
        assert predicted["result"] == judged
        assert predicted["ending"] == ("fell" if ending in ("hole", "edge") else ending)


def test_a_run_that_the_server_finds_too_quick_is_waited_out(player: Player) -> None:
    player.server.stop_clock()
    _, taps = open_run(player.open(), "edge")
    player.go_to("Hill")
    expect(player.button("Left")).to_be_visible()
    with player.page.expect_response(lambda response: response.status == 422):
        for tap in taps:
            player.page.keyboard.press(KEYS[tap])
    player.server.advance(MINUTE)

    expect(player.button("Run again")).to_be_visible()
    heading(player, "You fell")
    player.excuse(*[status_line(422)] * (len(player.calls("progression/finish-run")) - 1))
    assert player.account.progress()["openRun"] is None


def test_giving_up_closes_the_run(player: Player) -> None:
    player.open().go_to("Hill")
    player.press("Start run")
    player.press("Give up")
    player.answer("Give up")
    expect(player.button("Run again")).to_be_visible()
    assert player.account.progress()["openRun"] is None


def test_the_shop_spends_coins_that_were_granted_unseen(player: Player) -> None:
    player.open().go_to("Hill")
    expect(player.page.locator("#coins")).to_have_text("0")
    player.server.operate("player", "grant", player.account.id, "--coins=1010", "--id=shop")
    cobble = player.row("Cobble")
    for action in ["Buy", "Upgrade", "Choose"]:
        cobble.get_by_role("button", name=action).click()
    heading(player, "Cobble · stage 0")
    expect(cobble).to_contain_text("Level 2")
    expect(player.page.locator("#coins")).to_have_text("8")
    player.row("Flint").get_by_role("button", name="Buy").click()
    expect(player.toast).to_have_text("You need 2,492 more Coins.")
    player.excuse(status_line(422))
    player.press("Start run")
    expect(player.page.locator(".fighters")).to_contain_text("HP 5/5")


def test_the_gift_and_an_achievement_pay(player: Player) -> None:
    player.server.stop_clock()
    player.arrange(1000, {(0, 0): 1, (1, 0): 1})
    player.drag((0, 0), (1, 0))
    player.go_to("Hill")
    player.press("Rewards")
    coins = player.page.locator("#coins")

    player.row("Daily gift").get_by_role("button").click()
    expect(player.row("Daily gift")).to_contain_text("Next in")
    player.row("Better together").get_by_role("button").click()
    expect(coins).to_have_text("20")
    expect(player.button("Claim 10")).to_have_count(0)

    player.go_to("Wells")
    player.skip("1 day")
    player.answer("Carry on")
    player.go_to("Hill")
    player.press("Claim 15")
    expect(coins).to_have_text("35")


def test_a_name_like_markup_stays_text_on_both_boards(new_player: Callable[..., Player]) -> None:
    name = "<img src=x>Zoë & 水"
    winner, rival = new_player().open(), new_player().open()
    run, taps = open_run(winner, "won")
    winner.server.advance(MINUTE)
    rows = winner.account.call("progression/finish-run", run=run["id"], taps=taps)["result"]["rows"]
    for player in (winner, rival):
        player.go_to("Hill")
        player.press("Leaders")
        if player is winner:
            player.page.get_by_label("Your name").fill(name)
            player.press("Save")
            expect(player.toast).to_have_text("Name saved.")

    def board(player: Player, title: str) -> Any:
        return expect(player.page.get_by_role("list", name=title).get_by_role("listitem"))

    board(winner, "Highest stage").to_have_text([f"1{name} (you)1"])
    board(rival, "Highest stage").to_have_text([f"1{name}1", "–Anonymous (you)0"])
    board(rival, "Longest distance").to_have_text([f"1{name}{rows}", "–Anonymous (you)0"])


def test_saving_an_empty_name_clears_it(player: Player) -> None:
    player.open().account.call("progression/set-name", name="Zoë")
    player.reload()
    player.go_to("Hill")
    player.press("Leaders")
    own_row = player.page.get_by_role("list", name="Highest stage").get_by_role("listitem")
    expect(own_row).to_contain_text("Zoë (you)")

    player.page.get_by_label("Your name").clear()
    player.press("Save")
    expect(player.toast).to_have_text("Name cleared.")
    expect(own_row).to_contain_text("Anonymous (you)")
    assert player.account.progress()["name"] is None
