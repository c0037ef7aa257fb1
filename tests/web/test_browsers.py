"""Browsers that store nothing, or that lack what is recent."""

import json
import re

import pytest
from games import ORCHARD, playing
from player import STORAGE_BLOCKED, Player, status_line
from playwright.sync_api import expect
from server import ROOT

STORAGE_FULL = """Storage.prototype.setItem = () => {
    throw new DOMException("No room", "QuotaExceededError");
}"""

# What tsc cannot rule out, as it has one description of the DOM for all years.
AS_SAFARI_15 = """
    delete AbortSignal.timeout;
    delete AbortSignal.any;
    delete AbortSignal.prototype.throwIfAborted;
    delete Crypto.prototype.randomUUID;
    delete Navigator.prototype.locks;
    delete Element.prototype.checkVisibility;
    for (const name of ["show", "showModal", "close", "open", "returnValue"]) {
        delete HTMLDialogElement.prototype[name];
    }
    delete window.structuredClone;
    delete window.reportError;
    delete window.requestIdleCallback;
    delete window.BroadcastChannel;
"""
CSS_AFTER_SAFARI_15 = {
    "nesting": r"&|^ *[\w-]+:[^;{}]*;[^{}]*\{",
    "a range in a media query": r"@media[^{]*[<>]",
    "a selector": r":has\(",
    "a colour function": r"\b(color-mix|light-dark|oklch|oklab)\(",
    "a unit": r"\d([dsl]v(h|w|min|max)|cq(w|h|i|b|min|max))\b",
    "an at-rule": r"@(container|layer|property|scope)\b",
}


@pytest.mark.parametrize("script", [STORAGE_BLOCKED, STORAGE_FULL], ids=["blocked", "full"])
def test_with_no_storage_it_warns_and_plays_from_memory(player: Player, script: str) -> None:
    player.page.add_init_script(script)
    player.open()
    expect(player.page.get_by_role("alert")).to_contain_text("not storing your game")
    player.press("OK")
    player.button("Empty").first.click()
    player.saved()
    player.go_to("Hill")
    player.press("Start run")
    player.press("Left")

    player.go_to("Wells")
    expect(player.button("Wood well")).to_have_count(1)
    expect(player.page.get_by_role("alert")).to_be_hidden()
    assert len(player.calls("sign-in")) == 1


def test_junk_in_storage_is_ignored(player: Player) -> None:
    account = player.freeze_time().arrange(5, {(0, 0): 1}).account
    run = account.call("progression/start-run")["run"]
    near_miss = {"playerId": account.id, "time": "noon", "run": run["id"], "taps": 7}
    url, folder = player.server.url, player.server.id
    for junk in ["{not json", "null", json.dumps(near_miss)]:
        stored = {f"wellspring {name} {url} {folder}": junk for name in ["last-seen", "taps"]}
        # A page that is playing would write over it on leaving.
        player.page.goto(f"{url}/config.js")
        player.page.evaluate("stored => Object.assign(localStorage, stored)", stored)
        player.visit(f"{url}/#hill")
        expect(player.page.locator(".tally")).to_contain_text("row 0")
        expect(player.dialog).to_have_count(0)
    player.excuse_any(status_line(404))


def test_a_blank_session_is_taken_for_none(player: Player) -> None:
    player.open().page.evaluate("key => localStorage.setItem(key, ' ')", player.session_key)
    player.reload()
    assert player.account.state()["currencyBalance"] == 1000
    assert player.session_token.strip()


def test_the_wells_play_without_what_safari_15_lacks(player: Player) -> None:
    player.page.add_init_script(AS_SAFARI_15)
    player.arrange(500).tile((0, 0)).click()
    player.saved()
    assert player.account.wells(1) == {(0, 0)}

    player.press("Reset game")
    expect(player.button("Cancel")).to_be_focused()
    player.page.keyboard.press("Shift+Tab")
    expect(player.dialog.locator(":focus")).to_have_count(1)
    player.page.keyboard.press("Escape")
    expect(player.button("Reset game")).to_be_focused()
    player.press("Reset game")
    player.answer("Reset")
    player.sees_water(1000)


@playing(ORCHARD)
def test_any_game_plays_without_what_safari_15_lacks(player: Player) -> None:
    player.page.add_init_script(AS_SAFARI_15)
    player.visit().press("Pick")
    player.set_hidden(True)
    account = player.account
    player.until(lambda: account.call("play")["game"]["resources"]["apples"]["amount"] == "31")


def test_no_style_needs_more_than_safari_15_has() -> None:
    sheets = list((ROOT / "clients/web").rglob("*.css"))
    assert sheets
    exempt = r"/\*.*?\*/|^@supports.*?^\}"
    found = [
        f"{sheet.name} has {feature}: {match[0]}"
        for sheet in sheets
        for text in [re.sub(exempt, "", sheet.read_text(), flags=re.DOTALL | re.MULTILINE)]
        for feature, pattern in CSS_AFTER_SAFARI_15.items()
        if (match := re.search(pattern, text, re.MULTILINE))
    ]
    assert found == []


def test_a_code_that_the_browser_will_not_copy_is_left_selected(player: Player) -> None:
    player.page.add_init_script(
        "document.execCommand = () => false; delete Navigator.prototype.clipboard"
    )
    player.open().go_to("Account")
    player.press("Make a recovery code")
    player.answer("Copy")
    expect(player.button("Selected")).to_be_visible()
    selected = player.page.evaluate("getSelection().toString()")
    assert selected == player.dialog.locator("code").text_content()
