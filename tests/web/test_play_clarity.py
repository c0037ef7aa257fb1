"""The player can see what they hold, what a deal takes and gives, and what came of it."""

from games import playing
from play_screen import SIZES, Screen
from player import Player
from playwright.sync_api import Locator, expect
from server import MINUTE, SECOND

FEN = """
[values]
rank = "7"
[resources.coins]
start = 20
per_second = "1 / 3"
data.text = "Rank {rank}, not {rnak}."
[resources.reeds]
[actions.wade]
needs = "not trip"
gives = { trip = 1 }
data.timer = "trip"
[actions.row]
gives = { trip = 2 }
[actions.dive]
gives = { trip = 1 }
data.show = "tap"
[actions.weave]
costs = { coins = 5, reeds = 2 }
[timers.trip]
lasts = "45s"
gives = { finds = 1 }
[resources.nets]
price = { coins = 1 }
[timers.trawl]
lasts = "5s"
repeats = "nets"
gives = { finds = 1 }
[loot.finds]
entries = [{ weight = 1, gives = { coins = 4, reeds = 2 } }]
[events.fair]
from = 2020-01-01
lasts = "1d"
every = "2d"
data.text = "Stalls for rank {rank}."
"""

IN_SIGHT = """(list) => {
    const frame = list.getBoundingClientRect();
    return [...list.children].flatMap((item, index) => {
        const { top, right, bottom } = item.getBoundingClientRect();
        const isIn = top > frame.top - 2 && bottom < frame.bottom + 2 && right < frame.right + 2;
        return isIn ? [index] : [];
    });
}"""


def crowd(size: int) -> str:
    """A game with this many things in the wallet, in the strip and as tabs."""
    return "".join(
        f'[resources.herb{n}]\nstart = 1\n[actions.pick{n}]\ndata.group = "Garden {n}"\n'
        f'[timers.wait{n}]\nlasts = "1h"\nrepeats = true\n'
        for n in range(size)
    )


def in_sight(items: Locator) -> set[int]:
    return set(items.evaluate(IN_SIGHT))


@playing(crowd(10))
def test_ten_resources_and_ten_tabs_are_all_in_sight(player: Player):
    screen = Screen(player)
    for width, height in SIZES[:2]:
        screen.page.set_viewport_size({"width": width, "height": height})
        screen.catch_up()
        for items in [".wallet", ".groups"]:
            assert len(in_sight(screen.page.locator(items))) == 10, (items, width)


@playing(crowd(24))
def test_what_does_not_fit_is_counted_and_can_be_reached(player: Player):
    screen = Screen(player)
    screen.fits_every_size()
    screen.catch_up()
    for name in [".wallet", ".groups", ".clocks"]:
        items, more = screen.page.locator(name), screen.page.locator(f"{name} + .more")
        first = in_sight(items)
        expect(more).to_have_text(f"+{24 - len(first)}")
        seen = set(first)
        for _ in range(24):
            more.click()
            if in_sight(items) == first:
                break
            seen |= in_sight(items)
        assert len(seen) == 24, name


@playing(FEN)
def test_a_timed_action_says_beforehand_how_long_it_takes_and_what_it_gives(player: Player):
    screen = Screen(player)
    screen.open_tab("Actions")
    for deal, length in [("wade", "45s"), ("row", "1m 30s"), ("dive", "45s")]:
        place = screen.page.locator(f'[data-id="{deal}"]')
        expect(place).to_contain_text(length)
        place.get_by_role("button", name="Odds of Finds").click()
        expect(player.dialog).to_contain_text("2 Reeds")
        player.answer("Close")


@playing(FEN)
def test_a_timers_loot_is_announced_once_and_apart_from_income(player: Player):
    screen = Screen(player)
    screen.open_tab("Actions")
    screen.deal("wade").click()
    screen.pass_time(20 * SECOND)
    screen.pass_time(26 * SECOND)
    expect(screen.prize).to_have_text("You got C4 CoinsR2 Reeds")

    screen.prize.evaluate("banner => banner.replaceChildren()")
    screen.pass_time(SECOND)
    assert screen.prize.text_content() == ""

    screen.deal("wade").click()
    screen.pass_time(2 * MINUTE)
    expect(player.dialog).to_contain_text("+2 Reeds")
    assert screen.prize.text_content() == ""


@playing(FEN)
def test_a_quick_repeating_timers_loot_only_floats_up(player: Player):
    screen = Screen(player)
    screen.open_tab("Shop")
    screen.deal("nets").click()
    screen.page.evaluate("""() => {
        window.floated = "";
        new MutationObserver((changes) => {
            for (const { addedNodes } of changes) floated += addedNodes[0]?.textContent ?? "";
        }).observe(document.body, { childList: true });
    }""")
    screen.pass_time(6 * SECOND)
    assert "+2 Reeds" in screen.page.evaluate("floated")
    assert screen.prize.text_content() == ""


@playing(FEN)
def test_a_price_marks_the_parts_that_are_short(player: Player):
    screen = Screen(player)
    screen.open_tab("Actions")
    short = screen.deal("weave").locator(".short")
    expect(short).to_have_text(["R2 Reeds"])
    screen.grant(coins=1, reeds=2)
    expect(short).to_have_text(["C5 Coins"])


@playing(FEN)
def test_a_press_shows_the_text_of_the_wallet_and_the_strip(player: Player):
    Screen(player)
    player.press("About Coins")
    expect(player.toast).to_have_text("Coins: Rank 7, not {rnak}.")
    player.press("About Fair")
    expect(player.toast).to_have_text("Fair: Stalls for rank 7.")


@playing(FEN + '[resources.luck]\ndata.show = "hidden"\n[actions.wish]\ncosts = { luck = 1 }')
def test_a_buttons_word_says_that_the_amount_under_it_is_a_price(player: Player) -> None:
    screen = Screen(player)
    screen.open_tab("Actions")

    expect(screen.deal("weave")).to_have_accessible_name(
        "Spend: Weave, for 5 Coins, 2 Reeds. You need more Reeds"
    )
    expect(screen.deal("row")).to_have_text("Go")
    expect(screen.deal("wish")).to_have_text("Go")
