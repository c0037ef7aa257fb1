/** @type {Partial<Record<string, [number, number]>>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Lets the arrow keys move through a grid. It is one stop for the Tab key, which returns to the
 * tile that it left.
 * @param {HTMLElement[]} tiles In reading order.
 * @param {number} width
 */
export function navigateByKeys(tiles, width) {
  let tabStop = tiles[0];
  for (const [index, tile] of tiles.entries()) {
    tile.tabIndex = tile === tabStop ? 0 : -1;
    tile.addEventListener("focus", () => {
      tabStop.tabIndex = -1;
      tabStop = tile;
      tile.tabIndex = 0;
    });
    tile.addEventListener("keydown", (event) => {
      const step = ARROWS[event.key];
      if (!step) return;
      event.preventDefault();
      const [across, down] = step;
      const column = (index % width) + across;
      if (column >= 0 && column < width) tiles[index + across + down * width]?.focus();
    });
  }
}
