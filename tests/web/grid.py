"""What a player does with tiles, on either screen's board."""

from abc import ABC, abstractmethod

from playwright.sync_api import Locator, Page, expect

Tile = tuple[int, int]


class Grid(ABC):
    page: Page

    @abstractmethod
    def tile(self, tile: Tile) -> Locator: ...

    def sees(self, tile: Tile, content: str) -> None:
        label = f"{content}, column {tile[0] + 1}, row {tile[1] + 1}"
        expect(self.tile(tile)).to_have_attribute("aria-label", label)

    def centre(self, tile: Tile) -> dict[str, float]:
        box = self.tile(tile).bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def drag(self, source: Tile, target: Tile) -> None:
        mouse = self.page.mouse
        mouse.move(**self.centre(source))
        mouse.down()
        mouse.move(**self.centre(target), steps=2)
        mouse.up()
