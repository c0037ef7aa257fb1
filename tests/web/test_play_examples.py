"""Each example, played through the page. The players go by what it offers, and know no prices."""

from itertools import cycle

import pytest
from play_screen import Screen
from player import Player
from playwright.sync_api import expect
from server import SECOND

IN_REACH = ".offer .deal:not(.dim):not([hidden])"


def example(*names: str) -> pytest.MarkDecorator:
    return pytest.mark.parametrize("server_options", [["--example", n] for n in names], ids=names)


def restarts(screen: Screen) -> list[str]:
    actions = screen.player.account.call("catalogue")["catalogue"]["actions"]
    return [action["id"] for action in actions if action.get("restarts")]


def shop(screen: Screen, most: int, avoiding: list[str]) -> int:
    """Presses up to `most` buttons that are in reach on each tab, and says how many that was."""
    pressed = 0
    others = "".join(f':not([data-id="{thing}"])' for thing in avoiding)
    buttons = screen.page.locator(IN_REACH.replace(".offer", f".offer{others}"))
    for title in screen.tabs.all_inner_texts():
        screen.open_tab(title)
        for index in range(most):
            screen.catch_up()
            if index < buttons.count():
                buttons.nth(index).click()
                pressed += 1
        screen.agrees_with_server()
    return pressed


def merge_a_pair(screen: Screen) -> bool:
    """Leaves alone what an order wants, unless there are more than two of it."""
    loose = screen.shown_pieces(':not([data-marks~="stuck"])')
    wanted = screen.shown_pieces('[data-marks~="wanted"]').values()
    reachable = screen.shown_pieces(':not([data-marks~="closed"])')
    for source, piece in loose.items():
        twins = [tile for tile in reachable if reachable[tile] == piece and tile != source]
        if len(twins) > (piece in wanted):
            screen.drag(source, twins[-1])
            return True
    return False


@example("clicker", "tycoon", "swarm", "idle-merge")
def test_an_idle_example_plays_to_its_first_prestige(player: Player):
    screen = Screen(player)
    prestiges = restarts(screen)
    prestige = prestiges[0]
    money = screen.page.locator(".wallet li").first.get_attribute("data-id")
    screen.agrees_with_server()

    for button in screen.page.locator(".big").all():
        button.click(click_count=20)
    if screen.shown_pieces():
        assert merge_a_pair(screen)
    assert shop(screen, 1, prestiges) > 0
    before = screen.saved_amount(money)
    screen.pass_time(50 * SECOND)
    assert screen.saved_amount(money) > before
    screen.agrees_with_server()

    for digits in range(6, 200, 6):
        screen.grant(**{money: f"1e{digits}"})
        if prestige in screen.saved_game()["actions"]:
            break
    assert shop(screen, 2, prestiges) >= 2
    screen.open_tab(screen.tabs.first.inner_text())
    screen.fits_every_size()

    for title in screen.tabs.all_inner_texts():
        screen.open_tab(title)
        if screen.offer(prestige).count():
            break
    screen.catch_up()
    [(prize, due)] = screen.saved_game()["actions"][prestige]["gives"].items()
    fortune = screen.saved_amount(money)
    screen.deal(prestige).click()
    promised = player.dialog.locator(".haul b").first.inner_text()
    player.answer("Start again")
    screen.sees_amount(prize, promised.removeprefix("+"))
    screen.agrees_with_server()
    assert screen.saved_amount(prize) == int(due)
    assert screen.saved_amount(money) < fortune / 100


@example("merge")
def test_the_merge_example_plays_to_its_fifth_order(player: Player):
    screen = Screen(player)
    screen.open_tab("Orders")
    ready = screen.page.locator(IN_REACH)
    spawners = cycle(screen.page.locator('.cell[data-marks~="tappable"]').element_handles())
    delivered = 0

    for _ in range(120):
        screen.catch_up()
        if ready.count():
            order = ready.first.locator("..")
            expect(order.locator(".wants .token:not(.met)")).to_have_count(0)
            pieces = len(screen.shown_pieces())
            ready.first.click()
            assert len(screen.shown_pieces()) < pieces
            screen.agrees_with_server()
            delivered += 1
            if delivered == 5:
                break
        elif not merge_a_pair(screen):
            screen.keys("Escape")
            next(spawners).click(click_count=5)

    assert delivered == 5
    expect(player.toast).to_be_empty()
    assert screen.saved_amount("acorns") > 0
    screen.fits_every_size()
