import { characterFigure, sprite, svg } from "../art/art.js";
import { animate } from "./dom.js";

/** @import { HillTile } from "../api/types.js" */
/** @import { Spot } from "../game/descent.js" */

// In the units of sprites.svg, where the blocks of one row meet those of the next exactly.
const BLOCK_WIDTH = 100;
const ROW_HEIGHT = 67;
const MARGIN = 20;
const SKY = 190;
const VALLEY = 20_000;

const ROWS_BEHIND = 4;
const ROWS_AHEAD = 18;
const HOP_MS = 140;

/** A hill and the character on it. Only the rows near the character are drawn. */
export class HillView {
  /** @type {Map<number, SVGElement>} */
  #drawn = new Map();
  #ground = svg("g", {});
  #hero;
  #camera;
  #rows;
  #spot;

  /**
   * @param {HillTile[][]} rows
   * @param {string} character
   * @param {Spot} spot
   */
  constructor(rows, character, spot) {
    this.#rows = rows;
    this.#spot = spot;
    const figure = svg(
      "g",
      { transform: "translate(12 -38) scale(.76)" },
      characterFigure(character),
    );
    this.#hero = svg("g", { class: "hero" }, figure);
    const y = (rows.length - 1) * ROW_HEIGHT;
    const valley = svg("rect", {
      class: "valley",
      x: -VALLEY / 2,
      y,
      width: VALLEY,
      height: VALLEY,
    });
    this.#camera = svg("g", { class: "camera" }, valley, this.#ground, this.#hero);
    const viewBox = `${-MARGIN} ${-SKY} ${rows[0].length * BLOCK_WIDTH + 2 * MARGIN} 1`;
    const frame = { class: "hill-view", viewBox, preserveAspectRatio: "xMidYMin", role: "img" };
    this.element = svg("svg", { ...frame, "aria-label": "The hill" }, this.#camera);
    this.#stand(spot);
  }

  /** @param {Spot[]} path */
  follow(path) {
    if (path.length === 0) {
      animate(
        this.#hero,
        [-8, 8, 0].map((x) => ({ translate: place(this.#spot, x) })),
        HOP_MS,
      );
      return;
    }
    const frames = [{ translate: place(this.#spot) }];
    for (const spot of path) {
      const [from, to] = [position(this.#spot), position(spot)];
      frames.push({ translate: `${(from.x + to.x) / 2}px ${from.y - 10}px` });
      frames.push({ translate: place(spot) });
      this.#stand(spot);
    }
    animate(this.#hero, frames, HOP_MS * path.length);
  }

  fall() {
    this.#hero.classList.add("fallen");
  }

  /** @param {Spot} spot */
  #stand(spot) {
    this.#spot = spot;
    this.#hero.style.translate = place(spot);
    this.#camera.style.translate = `0 ${-spot.row * ROW_HEIGHT}px`;

    const first = Math.max(0, spot.row - ROWS_BEHIND);
    const end = Math.min(this.#rows.length, spot.row + ROWS_AHEAD);
    for (let row = first; row < end; row++) {
      if (!this.#drawn.has(row)) this.#drawn.set(row, this.#ground.appendChild(this.#draw(row)));
    }
    this.#drawn.get(first - 1)?.remove();
    this.#drawn.get(spot.row)?.children[spot.index]?.querySelector(".item")?.remove();
  }

  /** @param {number} row */
  #draw(row) {
    const blocks = this.#rows[row].map(({ ground, item }, index) => {
      const { x, y } = position({ row, index });
      const block = svg("g", { transform: `translate(${x} ${y})` }, sprite(`ground-${ground}`));
      if (item)
        block.append(sprite(item, { class: "item", transform: "translate(25 -14) scale(.5)" }));
      return block;
    });
    return svg("g", {}, ...blocks);
  }
}

/** @param {Spot} spot */
function position({ row, index }) {
  return { x: (index + (row % 2) / 2) * BLOCK_WIDTH, y: row * ROW_HEIGHT };
}

/** @param {Spot} spot */
function place(spot, nudge = 0) {
  const { x, y } = position(spot);
  return `${x + nudge}px ${y}px`;
}
