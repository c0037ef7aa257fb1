"""The open page follows the rules file."""

from collections.abc import Callable
from pathlib import Path

from games import ORCHARD, PROGRESSION, WELLS, WELLS_ALONE, RulesFile, playing
from player import Player, status_line
from playwright.sync_api import expect
from server import wellspring


def tabs(player: Player, *titles: str) -> None:
    expect(player.page.get_by_role("navigation").get_by_role("link")).to_have_text(list(titles))


@playing(ORCHARD)
def test_a_saved_file_shows_with_no_reload(player: Player, rules_file: RulesFile) -> None:
    player.visit().page.evaluate("window.isFirstLoad = true")
    rules_file.edit('"Plant a tree"\nprice = { apples = 10 }', '"Sow"\nprice = { apples = 17 }')

    main = player.page.locator("main")
    expect(main).to_contain_text("Sow")
    expect(main).to_contain_text("17")
    assert player.page.evaluate("window.isFirstLoad")


@playing(WELLS)
def test_a_broken_file_is_shown_and_play_goes_on_until_it_is_mended(
    player: Player, rules_file: RulesFile
) -> None:
    player.freeze_time().arrange(1000).page.evaluate("window.isFirstLoad = true")
    alert = player.page.get_by_role("alert")
    rules_file.edit("cost = 100\n", 'cost = "<b>ten</b>"\n')
    expect(alert).to_contain_text("game.toml has an error")
    error = player.server.request("GET", "/_dev/server")["rules"]["error"]
    assert "<b>ten</b>" in error
    assert alert.locator("pre").text_content() == error

    player.tile((0, 3)).click()
    player.saved()
    player.sees_water(900)

    rules_file.edit('"<b>ten</b>"', "10")
    expect(alert).to_be_hidden()
    expect(player.row("Wood")).to_contain_text("10 Water")
    assert player.page.evaluate("window.isFirstLoad")


@playing(WELLS)
def test_the_page_changes_its_screens_with_the_rules(player: Player, rules_file: RulesFile) -> None:
    player.freeze_time().arrange(1000, {(0, 0): 1})
    rules_file.save(WELLS_ALONE)
    tabs(player, "Wells", "Account")

    rules_file.save(WELLS_ALONE + ORCHARD)
    expect(player.button("Pick")).to_be_visible()
    rules_file.save(WELLS_ALONE + ORCHARD + PROGRESSION)
    player.go_to("Hill")
    expect(player.button("Start run")).to_be_visible()

    rules_file.save(WELLS)
    player.go_to("Wells")
    player.sees((0, 0), "Wood well")


@playing(ORCHARD)
def test_taps_that_wait_are_saved_before_a_reload(player: Player, rules_file: RulesFile) -> None:
    player.visit()
    for _ in range(3):
        player.press("Pick")
    rules_file.save(ORCHARD + PROGRESSION)

    expect(player.page.get_by_role("link", name="Hill")).to_be_visible()
    assert player.account.call("play")["game"]["resources"]["apples"]["amount"] == "33"


def test_a_hosted_page_finds_out_about_a_publish_at_its_next_move(
    player: Player, rules_file: RulesFile, serve_instead: Callable[..., None], tmp_path: Path
) -> None:
    def publish(text: str) -> None:
        rules_file.save(text)
        wellspring("rules", "publish", rules_file.path, "--yes", "--data", tmp_path / "saves")

    serve_instead(tmp_path / "saves")
    # A hosted page has no such route to watch.
    unchanging = player.server.request("GET", "/_dev/server")
    player.page.route("**/_dev/server", lambda route: route.fulfill(json=unchanging))
    player.arrange(1000)

    publish(WELLS_ALONE)
    player.tile((0, 0)).click()
    tabs(player, "Wells", "Account")

    publish(ORCHARD)
    player.tile((1, 0)).click()
    expect(player.button("Pick")).to_be_visible()
    player.excuse_any(status_line(404))
