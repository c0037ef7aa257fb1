"""The board, by drag, tap and keyboard."""

from collections.abc import Callable

from games import WELLS_ALONE, playing
from play_screen import Screen
from player import Player
from playwright.sync_api import expect
from server import MINUTE

GARDEN = """
[board]
width = 4
height = 3
open = "8 + 4 * spades"
start = [
  { x = 0, y = 0, piece = "bean_1" }, { x = 1, y = 0, piece = "bean_1" },
  { x = 2, y = 0, piece = "bean_3" }, { x = 3, y = 0, piece = "pod_2" },
  { x = 3, y = 1, piece = "bean_2", stuck = true },
]
[resources.coins]
start = 10
[resources.spades]
price = { coins = 1 }
max = 1

[chains.bean]
levels = 4
buy = { needs = "level == 1", costs = { coins = 2 } }
sell.gives = { coins = "level" }
[chains.pod]
levels = 2
tap = { costs = { coins = 1 }, gives = { shelling = 1 }, charges = 2, recharge = "5min" }
[loot.shelling]
entries = [{ weight = 3, gives = { bean_1 = 1 } }, { weight = "level", gives = { bean_2 = 1 } }]

[actions.sack]
gives = { bean_4 = 5 }
[actions.soup]
costs = { bean_4 = 2 }
gives = { coins = 50 }
"""


def square(side: int, more: str = "") -> str:
    return f"""
[board]
width = {side}
height = {side}
{more}
[chains.bean]
levels = 3
buy.needs = "level == 1"
sell = {{}}
"""


@playing(GARDEN)
def test_dragging_moves_swaps_merges_and_frees(player: Player):
    screen = Screen(player)
    screen.sees((3, 1), "Bean 2, stuck")
    screen.sees((0, 2), "closed")
    held = player.hold("play")

    screen.drag((0, 0), (0, 1))
    screen.drag((0, 1), (1, 0))
    screen.drag((1, 0), (2, 0))
    screen.drag((2, 0), (3, 1))
    expected = {(1, 0): "bean_3", (3, 0): "pod_2", (3, 1): "bean_3"}
    assert screen.shown_pieces() == expected
    player.until(lambda: held)
    held[0].continue_()
    screen.agrees_with_server()

    screen.drag((1, 0), (0, 2))
    expect(player.toast).to_have_text("That tile is not open yet.")
    screen.deal("spades").click()
    screen.sees((0, 2), "empty")
    screen.drag((1, 0), (0, 2))
    screen.agrees_with_server()
    assert screen.shown_pieces()[0, 2] == "bean_3"


@playing(GARDEN)
def test_a_finger_can_do_everything_with_taps(new_player: Callable[..., Player]):
    player = new_player(has_touch=True, viewport={"width": 375, "height": 667})
    screen = Screen(player)
    screen.tile((0, 0)).tap()
    screen.sees((1, 0), "Bean 1, matching")
    for tile in [(1, 0), (1, 0), (0, 1)]:
        screen.tile(tile).tap()
    screen.sees((0, 1), "Bean 2")

    # Looking at one piece after another must not swap them. That takes the Move button.
    screen.tile((0, 1)).tap()
    screen.tile((2, 0)).tap()
    screen.sees((2, 0), "Bean 3, selected")
    player.button("Move").tap()
    screen.tile((0, 1)).tap()
    screen.sees((0, 1), "Bean 3")

    screen.tile((0, 1)).tap()
    player.button("Sell: Bean 3, for 3 Coins").tap()
    screen.sees((0, 1), "empty")
    screen.sees_amount("coins", "13")
    screen.agrees_with_server()


@playing(GARDEN)
def test_the_keyboard_can_do_everything(player: Player):
    screen = Screen(player)
    screen.tile((0, 0)).focus()
    screen.keys("ArrowLeft", "ArrowUp", "Enter", "ArrowRight", "Enter")
    screen.sees((1, 0), "Bean 2")
    screen.keys("m", "ArrowRight", "m")
    screen.sees((1, 0), "Bean 3")
    screen.keys("m", "Escape", "ArrowDown", "Enter")
    screen.sees((2, 1), "empty")

    screen.catch_up()
    screen.keys("ArrowUp", "Enter", "Tab", "Tab")
    expect(player.button("Sell: Bean 2")).to_be_focused()
    screen.keys("Enter")
    expect(screen.tile((2, 0))).to_be_focused()
    screen.keys("ArrowRight", "Space", "Space")
    screen.sees_amount("coins", "11")
    screen.agrees_with_server()


@playing(GARDEN)
def test_a_spawner_shows_its_odds_first_and_then_runs_down_and_recharges(player: Player):
    screen = Screen(player)
    screen.tile((3, 0)).click()
    player.press("Odds of Shelling")
    expect(player.dialog.locator(".chance > b")).to_have_text(["60%", "40%"])
    player.answer("Close")
    screen.sees((3, 0), "Pod 2, tappable, selected, 2")

    screen.tile((3, 0)).click()
    player.press("Tap: Pod 2, for 1 Coins")
    screen.sees((3, 0), "Pod 2, resting, selected, 5m")
    assert len(screen.shown_pieces()) == 7
    screen.tile((3, 0)).click()
    expect(player.toast).not_to_be_empty()
    screen.sees_amount("coins", "8")

    screen.pass_time(5 * MINUTE)
    screen.sees((3, 0), "Pod 2, tappable, selected, 2")


@playing(GARDEN)
def test_an_order_counts_its_pieces_and_makes_room_for_the_queue(player: Player):
    screen = Screen(player)
    screen.open_tab("Orders")
    expect(screen.offer("soup")).to_contain_text("0/2 Bean 4")
    screen.open_tab("Actions")
    screen.deal("sack").click()
    screen.sees((0, 1), "Bean 4, wanted")
    expect(screen.tray).to_contain_text("The board is full. Merge a pair")

    screen.open_tab("Orders")
    expect(screen.offer("soup").locator(".met")).to_contain_text("3/2 Bean 4")
    player.press("Deliver: Soup")
    player.press("Take: Bean 4, 2 waiting")
    expect(player.button("Take: Bean 4, 1 waiting")).to_be_visible()
    screen.sees_amount("coins", "60")
    screen.agrees_with_server()


@playing(square(1))
def test_a_full_board_with_no_pair_does_not_say_to_merge(player: Player):
    screen = Screen(player)
    screen.deal("bean_1").click()
    screen.catch_up()
    expect(screen.tray).to_contain_text("The board is full. Sell a piece")
    screen.fits_every_size()


@playing(square(64, 'obstacles = 9\nstart = [{ x = 63, y = 63, piece = "bean_1" }]'))
def test_the_largest_board_scrolls_and_keeps_tiles_that_a_finger_can_hit(player: Player):
    screen = Screen(player)
    expect(screen.page.locator('.cell[aria-label^="blocked"]')).to_have_count(9)
    screen.deal("bean_1").click()
    screen.fits_every_size()
    near, far = screen.shown_pieces()
    screen.tile(far).click()
    screen.tile(near).click()
    assert screen.shown_pieces() == {near: "bean_2"}
    assert screen.tile(near).bounding_box()["width"] >= 30


@playing(WELLS_ALONE + "\n[resources.gems]\n")
def test_the_grown_sample_keeps_the_wells_art(player: Player):
    screen = Screen(player)
    expect(screen.holding("water").locator("svg use")).to_have_attribute("href", "#sprite-water")
    screen.deal("well_1").click()
    expect(screen.page.locator('.cell[data-piece="well_1"] svg.well')).to_be_visible()
    screen.sees_amount("water", "900")
