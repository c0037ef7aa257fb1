"""Small screens, long names and large amounts."""

from games import WELLS, playing
from player import Player
from playwright.sync_api import expect

SCREENS = [{"width": w, "height": h} for w, h in [(1280, 800), (375, 667), (667, 375)]]

# The middle of the top of each block in the next four rows, if it is covered or off the screen.
HIDDEN_BLOCKS = """() => {
    const rows = [...document.querySelector(".camera > g").children].slice(1, 5);
    return rows.flatMap(row => [...row.children]).flatMap(block => {
        const { x, y } = new DOMPoint(50, 25).matrixTransform(block.getScreenCTM());
        const top = document.elementsFromPoint(x, y).find(node => !node.matches(".controls"));
        return top?.closest(".hill-view") ? [] : [[x, y]];
    });
}"""

# Whatever is wider than the room that it has.
OVERFLOWING = """() => [...document.querySelectorAll("html, .card, li, .grow, .counter, .hint")]
    .filter(node => node.scrollWidth > node.clientWidth + 1)
    .map(node => node.textContent.slice(0, 60))"""

LONG_NAME = "W" * 40
HUGE = 9_000_000_000_000_000
OVERSIZED = (
    WELLS.replace('"Wood"', f'"{LONG_NAME}"')
    .replace('"Flint"', f'"{LONG_NAME}"')
    .replace('"Better together"', f'"{LONG_NAME}"')
    .replace("cost = 100\n", f"cost = {HUGE}\n")
    .replace("price = 2500", f"price = {HUGE}")
    .replace("reward = 100", f"reward = {HUGE}")
    .replace("gifts = [10,", f"gifts = [{HUGE},")
)


def test_the_rows_ahead_on_the_hill_are_in_view_on_every_screen(player: Player) -> None:
    player.open().go_to("Hill")
    player.press("Start run")
    for screen in SCREENS:
        player.page.set_viewport_size(screen)
        for name in ["Left", "Right", "Give up"]:
            expect(player.button(name)).to_be_in_viewport(ratio=1)
        assert player.page.evaluate(HIDDEN_BLOCKS) == [], screen


@playing(OVERSIZED)
def test_long_names_and_amounts_stay_in_their_rows(player: Player) -> None:
    def fits() -> None:
        for screen in SCREENS:
            player.page.set_viewport_size(screen)
            assert player.page.evaluate(OVERFLOWING) == [], screen

    player.arrange(2**53 - 1)
    fits()
    player.server.operate("player", "grant", player.account.id, f"--coins={HUGE}", "--id=rich")
    player.go_to("Hill")
    for panel in ["Characters", "Rewards"]:
        player.press(panel)
        expect(player.row(LONG_NAME)).to_be_visible()
        fits()
