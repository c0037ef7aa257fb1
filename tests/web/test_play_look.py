"""What the page makes of names and `data`."""

import json
import re

import pytest
from games import ORCHARD, RulesFile, playing
from play_screen import Screen
from player import NETWORK_FAILURE, Player, status_line
from playwright.sync_api import expect
from server import MINUTE

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'
KEYS = ["icon", "text", "colour", "color", "group", "show", "hint", "button", "timer"]
MARKUP = '"><img src=x id=planted>'

CONTRASTS = r"""() => {
    const luminance = (colour) => {
        const [r, g, b] = colour.match(/[\d.]+/g).map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const grounds = { h1: "html", ".name": ".panel", ".groups *": ".panel", ".deal": ".deal" };
    return Object.entries(grounds).map((pair) => {
        const [text, ground] = pair.map((each) => getComputedStyle(document.querySelector(each)));
        const both = [luminance(text.color), luminance(ground.backgroundColor)];
        return Math.max(...both) / Math.min(...both);
    });
}"""


def everything(name: str, value: object, amount: str = "1000") -> str:
    """A game with one of each thing, all called `name`, and with `value` for each key of `data`."""
    written = json.dumps(value)
    keys = ", ".join(f"{key} = {written}" for key in KEYS)
    colours = ", ".join(f"{key} = {written}" for key in ["background", "panel", "text", "accent"])
    data = f"data = {{ {keys}, icons = [{written}], colours = {{ {colours} }} }}"
    label = f"name = {json.dumps(name)}\n{data}"
    return f"""
[game]
{label}
[board]
width = 3
height = 3
start = [{{ x = 0, y = 0, piece = "box_1" }}]
[resources.gold]
name = {json.dumps(name)}
data = {{ icon = {written}, text = {written}, colour = {written} }}
start = "{amount}"
per_second = "{amount}"
[resources.mine]
{label}
start = "{amount}"
price = {{ gold = "{amount}" }}
[actions.locked]
{label}
needs = "false"
costs = {{ box_1 = 1 }}
[actions.roll]
{label}
gives = {{ dice = 1, wait = 1 }}
[actions.again]
{label}
gives = {{ mine = "{amount}" }}
restarts = true
[timers.wait]
name = {json.dumps(name)}
lasts = "1h"
[loot.dice]
{label}
entries = [{{ weight = 1, gives = {{ gold = "{amount}" }} }}]
[events.fair]
{label}
from = 2020-01-01
lasts = "1d"
every = "2d"
[chains.box]
{label}
levels = 2
names = [{json.dumps(name)}, {json.dumps(name)}]
buy = {{}}
sell.gives = {{ gold = "{amount}" }}
tap.gives = {{ dice = 1 }}
"""


def see_everything(screen: Screen, name: str) -> None:
    """Brings up each place where a name is drawn."""
    player = screen.player
    screen.tile((0, 0)).click()
    expect(screen.tray).to_contain_text(name)
    for title in screen.tabs.all_text_contents():
        screen.open_tab(title)
        if screen.offer("roll").count():
            screen.deal("roll").click()
            expect(screen.prize).to_contain_text(name)
            screen.offer("roll").locator(".odds").click()
            expect(player.dialog).to_contain_text(name)
            player.answer("Close")
        if screen.offer("again").count():
            screen.deal("again").click()
            expect(player.dialog).to_contain_text(name)
            player.answer("Not yet")
    player.sleep(5 * MINUTE)
    expect(player.dialog).to_contain_text(name)
    player.answer("Carry on")


@playing(everything(MARKUP, MARKUP))
def test_markup_in_names_and_data_stays_text(player: Player):
    player.page.add_init_script(
        """new MutationObserver(() => window.planted ||= !!document.querySelector("#planted"))
            .observe(document, { childList: true, subtree: true })"""
    )
    screen = Screen(player)
    expect(screen.page).to_have_title(MARKUP)
    expect(screen.tabs).to_have_text([MARKUP])
    for part in [".glyph", ".name", ".about > small:not(.unlock)", ".unlock", ".deal .clipped"]:
        expect(screen.offer("locked").locator(part).locator("visible=true").first).to_have_text(
            MARKUP
        )
    see_everything(screen, MARKUP)
    assert screen.page.evaluate("window.planted") is False


@pytest.mark.parametrize(
    "value",
    ["//static.test/x.png", "../art/icon.svg", "url(//static.test/x)", 7, ["a"]],
    ids=["other-site", "other-folder", "css", "number", "list"],
)
@playing(ORCHARD)
def test_odd_data_is_ignored_and_loads_nothing(player: Player, rules_file: RulesFile, value):
    screen = Screen(player)
    plain = screen.page.evaluate("document.documentElement.style.cssText")
    player.requests.clear()
    rules_file.save(everything("Odd", value))
    screen.sees((0, 0), "Odd, tappable")
    screen.catch_up()
    assert screen.page.evaluate("document.documentElement.style.cssText") == plain
    expect(screen.page.locator("img")).to_have_count(0)
    expect(screen.page.locator('[style*="url"]')).to_have_count(0)
    assert [each.url for each in player.requests if each.resource_type == "image"] == []


@playing(everything("W" * 90, "Long words " * 20, amount="7.89e1234567"))
def test_long_names_and_amounts_break_nothing(player: Player):
    screen = Screen(player)
    screen.tile((0, 0)).click()
    screen.deal("roll").click()
    screen.catch_up()
    screen.fits_every_size()


@playing(ORCHARD)
def test_a_reskin_shows_without_a_reload_and_stays_readable(player: Player, rules_file: RulesFile):
    screen = Screen(player)
    for name, colours in [
        ("Night", 'colours = { background = "#102", accent = "navy" }'),
        ("Fog", 'colors = { background = "#888", panel = "#999", text = "#aaa", accent = "#777" }'),
        ("Noon", 'colours = { background = "black", panel = "white", accent = "hsl(60 99% 50%)" }'),
    ]:
        rules_file.save(ORCHARD.replace('"Orchard"', f'"{name}"\ndata.icon = "🍏"\ndata.{colours}'))
        expect(screen.page.get_by_role("heading", level=1)).to_have_text(f"🍏{name}")
        assert min(screen.page.evaluate(CONTRASTS)) >= 4.45
    expect(screen.deal("trees")).to_have_css("background-color", "rgb(254, 254, 1)")
    expect(screen.page).to_have_title("Noon")
    assert screen.page.evaluate("game.catalogue.name") == "Noon"


@playing("""
[board]
width = 2
height = 1
start = [{ x = 0, y = 0, piece = "egg_1" }, { x = 1, y = 0, piece = "egg_1" }]
[resources.straw]
data.icon = "lost.png"
[chains.egg]
levels = 2
data.icons = ["🥚", "birds/a chick.svg"]
""")
def test_images_are_there_offline_and_a_missing_one_is_a_letter(
    player: Player, rules_file: RulesFile
):
    folder = rules_file.path.parent / "images/birds"
    folder.mkdir(parents=True)
    (folder / "a chick.svg").write_text(PICTURE)
    with player.page.expect_request_finished(lambda request: "chick" in request.url):
        screen = Screen(player)
    expect(screen.holding("straw").locator(".glyph")).to_have_text("S")

    screen.page.context.set_offline(True)
    screen.drag((0, 0), (1, 0))
    image = screen.tile((1, 0)).locator("img")
    expect(image).to_have_attribute("src", re.compile("^images/birds/"))
    expect(image).to_have_js_property("naturalWidth", 9)
    screen.page.close()
    player.excuse_any(status_line(404), NETWORK_FAILURE)


@playing(ORCHARD)
def test_reduced_motion_stills_the_big_button(player: Player):
    screen = Screen(player)
    press = "button => (button.click(), document.getAnimations().length)"
    screen.page.emulate_media(reduced_motion="reduce")
    assert player.button("Pick").evaluate(press) == 0
    screen.page.emulate_media(reduced_motion="no-preference")
    assert player.button("Pick").evaluate(press) > 0
