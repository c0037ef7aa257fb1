"""The local server's panel, and its many data folders at one address."""

from collections.abc import Callable
from pathlib import Path

from games import ORCHARD, playing
from player import NETWORK_FAILURE, Player, status_line
from playwright.sync_api import expect
from server import DAY, HOUR, MINUTE

READ_AMOUNTS = """async texts => {
    const { readAmount } = await import("/dev/amount-text.js");
    return texts.map(text => { try { return Number(readAmount(text)) } catch { return null } });
}"""


@playing(ORCHARD)
def test_each_skip_moves_the_clock_of_any_game(player: Player) -> None:
    now = player.server.stop_clock()
    player.visit()
    skips = {"1 minute": MINUTE, "1 hour": HOUR, "1 day": DAY, "1 week": 7 * DAY}
    for length, ms in skips.items():
        player.skip(length)
        now += ms
        assert player.calls("play")[-1].response().json()["game"]["time"] == now


@playing(ORCHARD)
def test_an_amount_is_set_after_the_taps_that_came_before_it(player: Player) -> None:
    player.visit().press("Pick")
    player.set_amount("apples", "7.89e400")
    expect(player.page.locator("main")).to_contain_text("7.89e400")

    player.press("Pick")
    player.set_amount("apples", "250")
    player.visit()
    assert player.account.call("play")["game"]["resources"]["apples"]["amount"] == "250"


def test_an_amount_is_read_as_people_write_it_or_is_explained(player: Player) -> None:
    player.open().set_amount("water", " 2,500 ")
    player.sees_water(2500)
    player.set_amount("water", "2,5")
    expect(player.toast).to_contain_text("Type an amount of 0 or more")
    player.sees_water(2500)

    good = {
        "0": 0,
        ".5": 0.5,
        "7.": 7,
        "1E9": 1e9,
        "2e-3": 0.002,
        "1 000.5": 1000.5,
        "1.5 M": 1.5e6,
    }
    bad = dict.fromkeys(["", ".", "k", "-1", "1e", "1,23", "1.2.3", "0x10", "1e3k", "lots"])
    texts = list(good | bad)
    assert dict(zip(texts, player.page.evaluate(READ_AMOUNTS, texts), strict=True)) == good | bad


def test_a_stopped_server_is_asked_less_and_less_often(player: Player) -> None:
    player.open().page.evaluate(
        """() => {
            const original = setTimeout;
            window.waits = [];
            window.setTimeout = (callback, ms) => {
                if (ms > 400) waits.push(ms);
                return original(callback, waits.length < 6 ? 0 : 1e6);
            };
        }"""
    )
    player.server.close()
    player.until(lambda: player.page.evaluate("waits.length") == 6)
    assert player.page.evaluate("waits") == [800, 1600, 3200, 6400, 10_000, 10_000]
    expect(player.toast).to_be_empty()

    player.skip("1 hour")
    expect(player.toast).to_have_text("The local server is not running.")
    player.excuse_any(NETWORK_FAILURE)


def test_each_data_folder_keeps_a_player_of_its_own(
    player: Player, serve_instead: Callable[..., None], tmp_path: Path
) -> None:
    serve_instead(tmp_path / "saves")
    player.arrange(5)

    serve_instead()
    player.sees_water(1000)
    # A hidden page does not watch, so this time it is a move that meets the other server.
    player.set_hidden(True)
    serve_instead(tmp_path / "saves")
    player.button("Empty").first.click()
    player.sees_water(5)
    player.excuse_any(status_line(401))


def test_a_session_stored_with_no_id_goes_to_the_folder_that_knows_it(
    player: Player, serve_instead: Callable[..., None], tmp_path: Path
) -> None:
    serve_instead(tmp_path / "saves")
    player.arrange(5).page.evaluate(
        "([key, session]) => { localStorage.clear(); localStorage.setItem(key, session) }",
        [f"wellspring session {player.server.url}", player.session_token],
    )

    serve_instead()
    player.sees_water(1000)
    serve_instead(tmp_path / "saves")
    player.sees_water(5)
    player.excuse_any(status_line(401))
