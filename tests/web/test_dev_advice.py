"""The local server's page points out mistakes in `data`."""

import pytest
from games import ORCHARD, RulesFile, playing
from player import Player, status_line
from playwright.sync_api import expect
from server import ROOT

EXAMPLES = sorted([*ROOT.glob("infra/cli/games/*/game.toml"), *ROOT.glob("infra/rules/*.toml")])

MISTAKEN = """
[game]
data.colours = { backgrund = "red", accent = "bleu" }
[board]
width = 2
height = 2
[values]
level_cap = "3"
_secret = "4"
[resources.gold]
data = { icon = "lost.png", gruop = "Bank", tier = 2, sound = "clink", show = "tap" }
[resources.mine]
price = { gold = 1 }
data = { text = "{gold} {level_cap} {egg_2} {egg_3} {_secret}", button = 7, timer = "gold" }
[chains.egg]
levels = 2
data.icons = ["🥚", "../egg.png"]
"""

ADVICE = [
    'game.data.colours.accent is "bleu", which is no colour.',
    "game.data.colours.backgrund is not read by the page. Did you mean background?",
    "resources.gold.data.gruop is not read by the page. Did you mean group?",
    "resources.gold.data.icon names images/lost.png, which does not load.",
    'resources.gold.data.show is "tap". Here it can be "hidden" or "wallet".',
    "resources.mine.data.button should be text in quotes.",
    "resources.mine.data.text has {egg_3}, which is no value, resource or piece that the page "
    "knows.",
    "resources.mine.data.text has {_secret}, which is no value, resource or piece that the page "
    "knows. A value that begins with _ is not sent to it.",
    'resources.mine.data.timer is "gold", which is not a timer.',
    'chains.egg.data.icons, item 2, is "../egg.png", which is neither short nor a file in images/.',
]


@playing(MISTAKEN)
def test_mistakes_are_listed_until_they_are_mended(player: Player, rules_file: RulesFile):
    advice = player.visit().page.locator(".data-advice")
    advice.get_by_text(f"Advice on data ({len(ADVICE)})").click()
    assert sorted(advice.get_by_role("listitem").all_inner_texts()) == sorted(ADVICE)

    rules_file.save(ORCHARD)
    expect(advice).to_be_hidden()
    player.excuse_any(status_line(404))


@pytest.mark.parametrize(
    "server_options",
    [["--rules", str(path)] for path in EXAMPLES],
    ids=[path.parent.name if path.stem == "game" else path.stem for path in EXAMPLES],
)
def test_an_example_raises_no_advice(player: Player):
    advice = player.visit().page.locator(".data-advice")
    expect(advice).to_have_attribute("aria-busy", "false")
    assert advice.locator("li").all_text_contents() == []
