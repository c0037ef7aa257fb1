"""Rules other than the default."""

from contextlib import closing
from pathlib import Path

import pytest
from player import Player, status_line
from playwright.sync_api import expect
from server import HOUR, MINUTE, ROOT, Account, Server, wellspring

deep_springs = pytest.mark.parametrize(
    "server_options", [["--rules", str(ROOT / "infra/rules/deep-springs.toml")]], ids=["deep"]
)
CAP_SECONDS = 14_400


@deep_springs
def test_every_level_of_a_larger_game_has_a_look_of_its_own(player: Player) -> None:
    player.arrange(0, {(level % 8, 5 + level // 8): level for level in range(1, 10)})
    expect(player.page.locator(".tile")).to_have_count(8 * 7)
    player.sees((4, 5), "Source fraîche well")
    player.sees((1, 6), "Hidden ocean well")
    pictures = player.page.locator(".tile .well").all()
    assert len({picture.inner_html() for picture in pictures}) == 9


@deep_springs
def test_growing_prices_are_predicted_ahead_of_the_server(player: Player) -> None:
    player.freeze_time().arrange(1000)
    held = player.hold("place-well")
    for x in range(4):
        player.tile((x, 0)).click()
    player.drag((0, 0), (1, 0))
    player.drag((2, 0), (3, 0))
    left = 1000 - (10 + 11 + 12 + 13) - (30 + 31)
    player.sees_water(left)
    expect(player.row("Puddle")).to_contain_text("14 Water")
    expect(player.row("Trickle")).to_contain_text("32 Water")
    expect(player.row("Brook")).to_contain_text("2 of 3 Trickle made")

    held[0].continue_()
    player.saved()
    game = player.account.call("get-updated-state")
    assert (game["state"]["currencyBalance"], game["prices"][:2]) == (left, [14, 32])


@deep_springs
def test_the_counter_stops_at_the_offline_cap_until_the_wells_are_restarted(player: Player) -> None:
    player.freeze_time().arrange(0, {(0, 0): 3})
    player.pass_time(5 * HOUR)
    player.sees_water(7 * CAP_SECONDS)
    player.press("Restart wells")
    player.saved()
    player.pass_time(MINUTE)
    player.sees_water(7 * (CAP_SECONDS + 60))
    assert player.account.state()["currencyBalance"] == 7 * (CAP_SECONDS + 60)


@deep_springs
def test_a_refusal_does_not_restart_the_cap(player: Player) -> None:
    player.freeze_time().arrange(100, {(0, 0): 3})
    player.account.call("move-well", drag={"x": 0, "y": 0}, drop={"x": 1, "y": 1})
    player.pass_time(HOUR)
    player.tile((1, 1)).click()
    player.sees((1, 1), "Brook well")
    player.excuse(status_line(422))

    player.pass_time(9 * HOUR)
    player.sees_water(100 + 7 * CAP_SECONDS)
    assert player.account.state()["currencyBalance"] == 100 + 7 * CAP_SECONDS


@deep_springs
def test_a_returning_player_is_told_what_the_cap_cost(player: Player) -> None:
    player.freeze_time().arrange(0, {(0, 0): 3})
    player.skip("1 day")
    expect(player.dialog).to_contain_text(f"{7 * CAP_SECONDS:,} Water")
    expect(player.dialog).to_contain_text(f"{7 * (86_400 - CAP_SECONDS):,} spilled")


@deep_springs
def test_there_is_no_hill_when_progression_is_off(player: Player) -> None:
    player.open(f"{player.server.url}/#hill")
    expect(player.page.get_by_role("link")).to_have_text(["Wells", "Account"])


def test_published_rules_arrive_with_the_next_move(player: Player, tmp_path: Path) -> None:
    player.arrange(1000)
    default = wellspring("rules", "init")
    rules = tmp_path / "rules.toml"
    rules.write_text(default.replace("width = 5", "width = 6").replace('"Wood"', '"<b>Oak</b>"'))
    player.server.operate("rules", "publish", str(rules))
    # The server looks for new rules twice a minute, but at once on meeting a save made under them.
    with closing(Server(database=player.server.database)) as fresh:
        Account(fresh, player.session_token).call("place-well", coord={"x": 5, "y": 0})

    player.tile((0, 0)).click()
    expect(player.page.locator(".tile")).to_have_count(6 * 5)
    player.sees((0, 0), "<b>Oak</b> well")
    expect(player.row("<b>Oak</b>")).to_be_visible()
    player.sees((5, 0), "<b>Oak</b> well")
