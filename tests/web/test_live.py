"""What an operator sends to a page: mail, grants, leaderboards and the two stops."""

from collections.abc import Callable

from games import ORCHARD, WELLS, WELLS_ALONE, RulesFile, playing
from play_screen import Screen
from player import Player, status_line
from playwright.sync_api import expect
from server import DAY

MARKUP = "<img src=x><b>Hi"

MAIL = f"""
[mail.sorry]
title = "Sorry {MARKUP}"
body = "Really {MARKUP}"
gives = {{ water = 50, well_2 = 1 }}

[mail.hello]
title = "Hello"
"""

CONTEST = f"""{ORCHARD}
[events.day]
from = 2020-01-01
lasts = "1d"
every = "1d"

[leaderboards.daily]
name = "Today"
score = "apples"
event = "day"
prizes = [{{ rank = 1, gives = {{ trees = 9 }} }}, {{ rank = 3, gives = {{ trees = 2 }} }}]

[leaderboards.planters]
score = "trees"
"""


def with_game_key(rules: str, line: str) -> str:
    return f"{rules}\n[game]\n{line}\n"


def rules_tag(player: Player) -> str:
    return player.server.request("GET", "/_dev/server")["rules"]["tag"]


def serve_config(player: Player, source: str) -> None:
    reply = {"body": source, "content_type": "text/javascript"}
    player.page.route("**/config.js", lambda request: request.fulfill(**reply))


@playing(WELLS_ALONE + MAIL)
def test_mail_is_counted_and_claimed_by_keyboard(player: Player) -> None:
    screen = Screen(player)
    tab = player.page.get_by_role("link", name="Mail")
    expect(tab).to_have_text("Mail2")
    tab.press("Enter")
    expect(tab).to_be_focused()
    expect(player.row(f"Sorry {MARKUP}")).to_contain_text(f"Really {MARKUP}")
    player.button("Claim").press("Enter")
    expect(player.toast).to_contain_text("You got 50 Water")
    expect(tab).to_have_text("Mail1")
    screen.keys("Tab", "Enter")
    expect(player.page.get_by_text("You have no mail.")).to_be_visible()

    player.go_to("Play")
    assert list(screen.shown_pieces().values()) == ["well_2"]
    screen.agrees_with_server()


def test_the_wells_tell_of_grants_and_takes_once(player: Player) -> None:
    player_id = player.freeze_time().arrange(100).account.id
    operate = player.server.operate
    operate("player", "grant", player_id, "water=50", "coins=7", "--id=a", f"--message={MARKUP}")
    operate("player", "take", player_id, "water=20", "--id=b")
    player.set_hidden(False)
    stories = player.dialog.get_by_role("listitem")
    expect(stories).to_contain_text([MARKUP, "taken back−20 Water"])
    expect(stories.first.locator(".token")).to_have_text(["+50 Water", "+7 Coins"])
    player.answer("Carry on")
    player.sees_water(130)

    player.reload()
    expect(player.dialog).to_have_count(0)


@playing(CONTEST)
def test_a_leaderboard_ranks_names_and_pays(new_player: Callable[..., Player]) -> None:
    player = new_player(viewport={"width": 375, "height": 667})
    server = player.server
    server.request("PUT", "/_dev/clock", {"now": 30_000 * DAY + DAY // 2})
    screen = Screen(player)
    rival = server.request("POST", "/v1/sign-in", {})["accessToken"]
    server.request("PUT", "/_dev/amounts", {"apples": 12_345}, rival)
    server.request("POST", "/v1/leaderboard", {"board": "daily"}, rival)

    player.go_to("Leaderboards")
    player.page.get_by_label("Your name").fill(MARKUP)
    screen.keys("Enter")
    top = player.page.get_by_label("Top players").get_by_role("listitem")
    expect(top).to_have_text(["1Anonymous12,345", f"2{MARKUP} (you)30"])
    expect(player.page.get_by_label("Prizes").locator("small")).to_have_text(["1st", "2nd–3rd"])
    expect(player.page.get_by_text("Ends in 12h 0m")).to_be_visible()
    assert player.page.evaluate("document.documentElement.scrollWidth") == 375
    player.press("Planters")
    expect(player.page.get_by_text("Nobody has a score yet.")).to_be_visible()

    screen.pass_time(DAY)
    expect(player.dialog).to_contain_text("Today: you came 2nd")
    expect(player.dialog).to_contain_text("+2 Plant a tree")


@playing(with_game_key(WELLS, f'maintenance = "Noon {MARKUP}"'))
def test_maintenance_gives_way_to_the_game_with_its_moves(
    player: Player, rules_file: RulesFile
) -> None:
    closed = rules_file.path.read_text()
    player.freeze_time().page.goto(player.server.url)
    expect(player.page.get_by_role("alert")).to_contain_text(f"Noon {MARKUP}")
    rules_file.save(WELLS)
    player.saved()

    held = player.hold("place-well")
    player.button("Empty").first.click()
    player.until(lambda: held)
    tag = rules_tag(player)
    rules_file.save(closed)
    player.until(lambda: rules_tag(player) != tag)
    held[0].continue_()
    expect(player.page.get_by_role("alert")).to_contain_text("Closed for maintenance")
    expect(player.water).to_have_count(0)
    # The page looks for new rules now and then, and can miss a quick return to the same text.
    rules_file.save(f"{WELLS}\n# Open again.")
    player.saved()
    assert len(player.account.wells(1)) == 1
    player.excuse_any(status_line(503))


@playing(with_game_key(WELLS, 'min_client = "1.0"'))
def test_an_old_page_is_stopped_in_play_and_at_the_start(
    player: Player, rules_file: RulesFile
) -> None:
    serve_config(player, 'export const API_URL = ""; export const clientVersion = "1.2";')
    player.open()
    rules_file.edit('min_client = "1.0"', 'min_client = "1.3"')
    expect(player.page.get_by_role("alert")).to_contain_text("needs an update")
    with player.page.expect_event("load"):
        player.press("Reload")
    expect(player.page.get_by_role("alert")).to_contain_text("needs an update")

    serve_config(player, 'export const API_URL = "";')
    player.reload()
    player.excuse(status_line(426), status_line(426))
