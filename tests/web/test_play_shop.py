"""The wallet, the tabs and the big button."""

import re

from games import ORCHARD, playing
from play_screen import Screen
from player import Player
from playwright.sync_api import expect
from server import HOUR, MINUTE, ROOT, SECOND

DIM = re.compile(r"\bdim\b")

FARM = """
[values]
yield = "1500 * (1 + medals)"

[resources.corn]
start = 1000
per_second = "fields"
[resources.rain]
start = 1
per_second = "1 / 1min"
cap = 3
[resources.medals]
[resources.secret]
start = 1
data.show = "hidden"

[resources.fields]
price = { corn = "10 + fields" }
data.text = "Yields {yield}."
[resources.barn]
price = { corn = 100 }
max = 1
[resources.silo]
price = { corn = 5 }
needs = "barn"
data.hint = "Build {fields} more."
[resources.mill]
price = { corn = 5 }
needs = "silo"
[resources.bakery]
price = { corn = 5 }
needs = "mill"

[actions.retire]
gives = { medals = "floor(corn / 100)" }
restarts = true
keeps = ["medals"]
"""

FAIR = """
[resources.coins]
start = 10
[resources.gems]
[resources.bears]

[actions.dip]
costs = { coins = 1 }
gives = { tub = 1 }
data.group = "Stalls"
[loot.tub]
entries = [{ weight = 1, gives = { gems = 2, box = 1 } }]
[loot.box]
entries = [{ weight = 7, gives = { bears = 1 } }, { weight = 1 }]

[resources.ovens]
start = 1
price = { coins = 3 }
data = { group = "Stalls", timer = "baking" }
[actions.bake]
needs = "not baking"
gives = { baking = 1 }
data = { group = "Stalls", timer = "baking", button = "Light" }
[timers.baking]
lasts = "100s"
gives = { coins = "5 * ovens" }

[events.parade]
from = 2020-01-01
lasts = "1h"
every = "2h"
"""

MANY_UPGRADES = "[resources.gold]\nstart = 1e6\n" + "".join(
    f"[resources.upgrade{n}]\nprice = {{ gold = {n + 1} }}\n" for n in range(300)
)


@playing(FARM)
def test_the_wallet_ticks_without_asking(player: Player):
    screen = Screen(player)
    expect(screen.page.locator(".wallet li")).to_have_text(["C1KCorn", "R1/3+1/minRain"])
    screen.grant(fields=2, corn=100)

    player.requests.clear()
    player.pass_time(20 * SECOND)
    screen.sees_amount("corn", "140")
    expect(screen.holding("corn")).to_contain_text("+2/s")
    assert player.calls("play") == []

    screen.pass_time(5 * MINUTE)
    expect(screen.holding("rain")).to_contain_text("3/3Full")
    screen.grant(corn="7.899e400", medals=4_567_000)
    screen.sees_amount("corn", "7.89e400")
    screen.sees_amount("medals", "4.56M")


@playing(FARM)
def test_one_ten_and_max_buy_what_their_buttons_say(player: Player):
    screen = Screen(player)
    for quantity, label, fields, corn in [
        ("×1", "Buy: Fields, for 10 Corn", 1, "990"),
        ("×10", "Buy ×10: Fields, for 155 Corn", 11, "835"),
        ("Max", "Buy ×25: Fields, for 825 Corn", 36, "10"),
    ]:
        screen.page.get_by_role("button", name=quantity, exact=True).click()
        screen.page.get_by_role("button", name=label).click()
        screen.sees_amount("corn", corn)
        screen.agrees_with_server()
        assert screen.saved_amount("fields") == fields

    expect(screen.deal("fields")).to_have_accessible_name("Buy: Fields, for 46 Corn")
    expect(screen.deal("fields")).to_have_class(DIM)
    expect(screen.deal("fields")).to_be_focused()


@playing(FARM)
def test_what_looks_too_dear_is_still_asked_for(player: Player):
    screen = Screen(player)
    screen.grant(corn=0)
    screen.deal("barn").click()
    expect(player.toast).to_have_text("You need more Corn.")

    screen.grant_unseen(corn=130)
    expect(screen.deal("barn")).to_have_class(DIM)
    screen.deal("barn").click()
    screen.sees_amount("corn", "30")


@playing(FARM)
def test_rows_unlock_in_turn_and_fold_away_when_done(player: Player):
    screen = Screen(player)
    names = screen.page.locator(".offer .name")
    expect(names).to_have_text(["Fields", "Barn", "Silo", "???"])
    expect(screen.offer("fields")).to_contain_text("Yields 1.5K.")
    expect(screen.offer("silo")).to_contain_text("Build 0 more.")
    screen.deal("silo").click()
    expect(player.toast).to_have_text("That is locked.")

    screen.deal("barn").press("Enter")
    expect(names).to_have_text(["Fields", "Silo", "???"])
    expect(screen.offer("silo")).to_be_focused()
    screen.page.get_by_text("Done (1)").click()
    expect(screen.page.locator(".finished li")).to_contain_text("Barn")


@playing(FARM)
def test_a_press_survives_a_redraw(player: Player):
    screen = Screen(player)
    screen.deal("fields").hover()
    screen.page.mouse.down()
    screen.grant(barn=1, silo=1, fields=1)
    screen.page.mouse.up()
    expect(screen.offer("fields").locator(".count")).to_have_text("2")


@playing(FARM)
def test_prestige_says_what_it_gives_and_can_be_declined(player: Player):
    screen = Screen(player)
    screen.open_tab("Prestige")
    screen.catch_up()
    screen.grant_unseen(corn=2500)
    screen.deal("retire").click()
    expect(player.dialog).to_contain_text("+25 Medals")
    player.answer("Not yet")
    screen.catch_up()
    assert screen.saved_amount("corn") == 2500

    screen.deal("retire").click()
    player.answer("Start again")
    screen.sees_amount("medals", "25")
    screen.sees_amount("corn", "1K")


@playing(FAIR)
def test_odds_are_shown_before_paying_and_the_prize_after(player: Player):
    screen = Screen(player)
    player.press("Odds of Tub")
    lines = player.dialog.locator(".chance")
    expect(lines).to_have_text(["G2 GemsB Box100%", "B1 Bears87.5%", "Nothing12.5%"])
    player.answer("Close")
    screen.sees_amount("coins", "10")

    screen.deal("dip").click()
    prize = screen.prize.locator("p").text_content()
    assert "2 Gems" in prize
    assert ("1 Bears" in prize) == (screen.saved_amount("bears") == 1)


@playing(FAIR)
def test_a_timer_runs_in_its_row_and_an_event_counts_down(player: Player):
    screen = Screen(player)
    now = player.server.request("GET", "/_dev/clock")["now"]
    screen.pass_time(2 * HOUR - now % (2 * HOUR))
    clocks = screen.page.get_by_role("list", name="Timers and events")
    expect(clocks).to_have_text("Parade1h 0m left")

    light = screen.offer("ovens").get_by_role("button", name="Light: Bake")
    light.click()
    expect(light).to_have_class(DIM)
    player.pass_time(25 * SECOND)
    bar = screen.offer("ovens").get_by_role("progressbar")
    expect(bar).to_have_attribute("aria-valuenow", "25")
    expect(screen.offer("ovens")).to_contain_text("1m 15s")

    # The button is back as the round ends, before the server has said that it is unlocked.
    held = player.hold("play")
    player.pass_time(75 * SECOND)
    screen.sees_amount("coins", "15")
    expect(light).not_to_have_class(DIM)
    screen.page.unroute("**/v1/play")
    for request in held:
        request.continue_()

    screen.pass_time(HOUR)
    expect(clocks).to_have_text("Paradein 58m 20s")


@playing(ORCHARD)
def test_taps_show_at_once_and_are_sent_when_the_page_is_left(player: Player):
    screen = Screen(player)
    account = player.account
    for _ in range(2):
        player.button("Pick").click(click_count=3)
        screen.catch_up()
    player.button("Pick").click(click_count=5)
    screen.sees_amount("apples", "41")
    assert not screen.page.evaluate("game.isSaved")

    screen.page.goto("about:blank")
    player.until(lambda: account.call("play")["game"]["resources"]["apples"]["amount"] == "41")


@playing(ORCHARD)
def test_a_returning_player_is_told_what_they_gained(player: Player):
    screen = Screen(player)
    screen.deal("trees").click()
    screen.catch_up()
    screen.page.goto("about:blank")
    player.server.advance(30 * MINUTE)

    player.visit()
    expect(player.dialog).to_contain_text("You were away for 30 minutes")
    expect(player.dialog).to_contain_text("+1.8K Apples")
    player.answer("Carry on")
    screen.sees_amount("apples", "1.82K")


@playing(MANY_UPGRADES)
def test_the_last_of_300_upgrades_can_be_bought_by_the_ten(player: Player):
    screen = Screen(player)
    screen.page.get_by_role("button", name="×10", exact=True).click()
    last = screen.deal("upgrade299")
    last.scroll_into_view_if_needed()
    expect(last).to_have_accessible_name("Buy ×10: Upgrade299, for 3K Gold")
    last.click()
    screen.sees_amount("gold", "997K")
    screen.agrees_with_server()


@playing((ROOT / "infra/rules/pond.toml").read_text())
def test_a_file_with_no_data_gets_tabs_and_names(player: Player):
    screen = Screen(player)
    expect(screen.tabs).to_have_text(["Shop", "Orders"])
    expect(screen.page.get_by_role("list", name="Timers and events")).to_contain_text("Drift1m 0s")
    player.press("Buy: Spawn, for 10 Pebbles")
    screen.drag((1, 0), (0, 0))
    screen.sees((0, 0), "Tadpole")
    screen.agrees_with_server()
    screen.fits_every_size()


@playing("[resources.constructor]\nstart = 2\n[resources.__proto__]\nprice = { constructor = 1 }")
def test_an_id_can_be_a_word_that_javascript_uses(player: Player):
    screen = Screen(player)
    screen.deal("__proto__").click()
    screen.sees_amount("constructor", "1")
    screen.agrees_with_server()
