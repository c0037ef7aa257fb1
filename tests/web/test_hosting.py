"""The site that `wellspring site` writes, on other origins and in frames."""

from collections.abc import Callable
from pathlib import Path

import pytest
from games import ORCHARD, playing
from player import NETWORK_FAILURE, STORAGE_BLOCKED, Player
from playwright.sync_api import expect

ILLUSTRATED = ORCHARD.replace("start = 30", 'start = 30\ndata = { icon = "red apple.svg" }')


@pytest.mark.parametrize("host", ["static.test", "127.0.0.1"])
def test_the_wells_play_with_no_developer_tools(player: Player, port: int, host: str) -> None:
    player.open(f"http://{host}:{port}/games/mine/")
    assert player.page.evaluate("isSecureContext") == (host == "127.0.0.1")
    player.button("Empty").first.click()
    player.saved()
    player.reload()

    expect(player.button("Wood well")).to_have_count(1)
    expect(player.page.get_by_label("Developer tools")).to_have_count(0)
    assert [each.url for each in player.requests if "dev/" in each.url] == []


@playing(ILLUSTRATED)
def test_another_game_has_its_images_and_nothing_of_the_wells(player: Player, port: int) -> None:
    site = f"http://static.test:{port}/games/mine/"
    held = player.hold("catalogue")
    player.page.goto(site)
    player.until(lambda: held)
    assert "well" not in (player.page.title() + player.page.inner_text("body")).lower()
    expect(player.page.locator("main .notice")).to_have_text("Loading…")
    held[0].continue_()

    player.press("Pick")
    expect(player.page.locator("main")).to_contain_text("31")
    expect(player.page.locator("main img").first).to_have_js_property("naturalWidth", 9)
    expect(player.page).to_have_title("Orchard")
    urls = [each.url for each in player.requests if each.url.startswith("http")]
    assert all(url.startswith((site, f"{player.server.url}/v1/")) for url in urls)
    assert not [url for url in urls if url.endswith(("horizon.svg", "icon.svg"))]


def test_a_portals_frame_with_no_storage_or_forms_plays_copies_and_signs_in(
    new_player: Callable[..., Player], port: int, tmp_path: Path
) -> None:
    account = new_player().arrange(5, {(2, 2): 4}).account
    code = account.call("account/create-recovery-code")["recoveryCode"]
    (tmp_path / "www/portal.html").write_text(
        f"""<link rel="icon" href="data:,"><input>
        <iframe src="http://static.test:{port}/games/mine/" width="900" height="600"
            sandbox="allow-scripts allow-same-origin"></iframe>"""
    )
    portal = new_player().page
    portal.add_init_script(STORAGE_BLOCKED)
    portal.goto(f"http://127.0.0.1:{port}/portal.html")
    game = portal.frame_locator("iframe")

    def press(name: str) -> None:
        game.get_by_role("button", name=name).last.click()

    expect(game.get_by_role("alert")).to_contain_text("not storing your game")
    press("OK")
    press("Empty")
    expect(game.locator("#saving")).to_have_text("Saved")
    assert game.locator(".tile .well use").evaluate("part => part.getBBox().width") > 0

    game.get_by_role("link", name="Account").click()
    press("Make a recovery code")
    game.get_by_role("dialog").get_by_role("button", name="Copy").click()
    expect(game.get_by_role("button", name="Copied")).to_be_visible()
    shown = game.locator("dialog code").text_content()
    press("Done")
    portal.locator("input").press("Control+V")
    expect(portal.locator("input")).to_have_value(shown)

    game.get_by_label("Recovery code").fill(code)
    press("Sign in")
    press("Switch")
    expect(game.get_by_role("button", name="Gold well")).to_be_visible()


@pytest.mark.usefixtures("port")
def test_a_site_opened_as_a_file_says_that_it_needs_a_server(
    player: Player, tmp_path: Path
) -> None:
    player.page.goto((tmp_path / "www/games/mine/index.html").as_uri())

    expect(player.page.locator("main")).to_contain_text("Put its folder on a web server")
    expect(player.page.locator("main")).not_to_contain_text("Loading")
    expect(player.page).to_have_title("This game needs a web server")
    player.excuse("Access to script at 'file:", NETWORK_FAILURE)
