"""Playing the wells."""

from collections.abc import Callable

from player import NETWORK_FAILURE, Player
from playwright.sync_api import expect


def test_a_new_game_reaches_gold_through_a_reload_and_a_dropped_connection(player: Player) -> None:
    player.open()
    player.sees_water(1000)
    rocks = {(rock["x"], rock["y"]) for rock in player.account.state()["obstacles"]}
    free = [(x, y) for y in range(5) for x in range(5) if (x, y) not in rocks]

    def merge_pairs(tiles: list[tuple[int, int]], into: str) -> list[tuple[int, int]]:
        for source, target in zip(tiles[::2], tiles[1::2], strict=True):
            player.drag(source, target)
            player.sees(target, f"{into} well")
        player.saved()
        return tiles[1::2]

    for tile in free[:8]:
        player.tile(tile).click()
    player.saved()
    player.skip("1 hour")
    player.answer("Carry on")
    for tile in free[8:16]:
        player.tile(tile).click()
    expect(player.row("Silver")).to_contain_text("0 of 4 Bronze made")
    bronze = merge_pairs(free[:16], "Bronze")

    player.reload()
    player.page.route("**/v1/merge-wells", lambda route: route.abort(), times=1)
    silver = merge_pairs(bronze, "Silver")
    player.excuse(NETWORK_FAILURE)
    gold = merge_pairs(silver[:2], "Gold")

    assert player.account.wells(4) == set(gold)
    assert player.account.wells(3) == set(silver[2:])


def test_a_mouse_drag_lights_up_its_targets_and_moves_a_well(player: Player) -> None:
    player.arrange(1000, {(0, 0): 1, (1, 0): 1, (2, 0): 2})
    mouse = player.page.mouse
    mouse.move(**player.centre((0, 0)))
    mouse.down()
    mouse.move(**player.centre((2, 2)), steps=2)

    expect(player.page.locator(".can-merge")).to_have_accessible_name(
        "Wood well, column 2, row 1, can merge"
    )
    expect(player.page.locator(".can-move")).to_have_count(25 - 3 - 1)
    mouse.up()
    player.saved()
    expect(player.page.locator(".can-move, .held")).to_have_count(0)
    assert player.account.wells(1) == {(1, 0), (2, 2)}


def test_touch_places_drags_and_taps(new_player: Callable[..., Player]) -> None:
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    player = new_player(**phone).arrange(1000)
    player.tile((0, 0)).tap()
    player.tile((0, 2)).tap()

    # The browser would swallow the next tap if it took this for a fling.
    player.flick((0, 0), (0, 1), (0, 2))
    player.sees((0, 2), "Bronze well")

    player.tile((0, 2)).tap()
    player.tile((3, 3)).tap()
    player.sees((3, 3), "Bronze well")
    player.saved()
    assert player.account.wells(2) == {(3, 3)}
    assert player.page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_keyboard_places_merges_moves_and_cancels(player: Player) -> None:
    player.arrange(1000)
    past_the_screen_tabs = "Tab Tab Tab Tab"
    place_two = "Enter ArrowRight Space"
    merge_left = "Enter ArrowLeft Enter"
    move_down = "Enter ArrowDown Enter"
    cancel_and_place = "Enter ArrowDown Escape Enter"
    for keys in [past_the_screen_tabs, place_two, merge_left, move_down, cancel_and_place]:
        for key in keys.split():
            player.page.keyboard.press(key)
    player.saved()
    assert (player.account.wells(1), player.account.wells(2)) == ({(0, 2)}, {(0, 1)})


def test_forbidden_moves_are_explained_and_not_sent(player: Player) -> None:
    wells = {(0, 0): 1, (1, 0): 1, (0, 1): 2, (1, 1): 2, (0, 2): 4, (1, 2): 4}
    player.freeze_time().arrange(60, wells)
    for source, target, why in [
        ((0, 0), (4, 4), "A rock is in the way."),
        ((0, 0), (0, 1), "Only two wells of the same kind can merge."),
        ((0, 0), (1, 0), "You need 140 more Water for a Bronze well."),
        ((0, 1), (1, 1), "Make 4 more Bronze wells to unlock Silver."),
        ((0, 2), (1, 2), "Gold is the best well there is."),
    ]:
        player.drag(source, target)
        expect(player.toast).to_have_text(why)
    player.tile((3, 3)).click()
    expect(player.toast).to_have_text("You need 40 more Water for a Wood well.")
    assert player.calls() == player.calls("get-updated-state")
    assert len(player.calls()) == 1, "one look, in case the server knows of more Water"


def test_reset_asks_first(player: Player) -> None:
    player.arrange(5, {(0, 0): 3})
    player.press("Reset game")
    player.answer("Cancel")
    assert player.account.wells(3) == {(0, 0)}

    player.press("Reset game")
    player.answer("Reset")
    player.sees_water(1000)
    assert player.account.wells(3) == set()
    # The look after Cancel could have come before a wrongly sent request landed.
    assert len(player.calls("reset")) == 1


def test_what_is_first_drawn_with_no_connection_has_its_picture(player: Player) -> None:
    player.arrange(1000)
    player.page.context.set_offline(True)
    player.tile((0, 0)).click()
    player.tile((1, 0)).click()
    player.drag((0, 0), (1, 0))
    player.sees((1, 0), "Bronze well")

    widths = player.page.evaluate(
        "[...document.querySelectorAll('.tile use')].map(part => part.getBBox().width)"
    )
    assert len(widths) == 3, "a rock, and a well in two parts"
    assert all(widths)
    player.page.context.set_offline(False)
    player.saved()
    player.excuse_any(NETWORK_FAILURE)


def test_the_hint_says_to_merge_only_when_two_wells_can(player: Player) -> None:
    tiles = [(x, y) for y in range(5) for x in range(5)][:-1]
    gold = dict.fromkeys(tiles, 4)
    for wells, hint in [
        ({(0, 0): 1, (1, 0): 2}, "Dig another"),
        (gold | {(0, 0): 1, (1, 0): 1}, "onto its twin"),
        (gold | {(0, 0): 1}, "The board is full"),
        # Silver is locked.
        (gold | {(0, 0): 2, (1, 0): 2}, "The board is full"),
    ]:
        player.arrange(0, wells)
        expect(player.page.locator(".hint")).to_contain_text(hint)
