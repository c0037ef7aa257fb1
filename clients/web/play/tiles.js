// The board's grid: what each tile looks like, and which one a pointer or a key means.

import { fill, h, pop, setText } from "../ui/dom.js";
import { draggable } from "../ui/drag.js";
import { navigateByKeys } from "../ui/grid-keys.js";
import { tint } from "./colour.js";
import { iconOf } from "./icons.js";
import { setAttribute } from "./parts.js";

/** @import { Look } from "./looks.js" */

/**
 * @typedef {object} Face What one tile shows.
 * @property {Look} [piece]
 * @property {string[]} marks Words such as "stuck", which are both spoken and styled.
 * @property {string} [note] Its charges, or the wait for them.
 */

/**
 * @typedef {object} Hooks Tiles are numbered in reading order.
 * @property {(tile: number) => void} onPress
 * @property {(tile: number) => boolean} canDrag
 * @property {(tile: number) => void} onLift
 * @property {(tile: number | undefined) => void} onDrop
 */

/** A board that would need smaller tiles than a finger can hit scrolls instead. */
const SMALLEST_TILE_PX = 30;
const LARGEST_TILE_PX = 116;
const FRAME_PX = 12;

export class Tiles {
  /** @type {HTMLButtonElement[]} */
  buttons;
  #width;
  #grid;
  /** @type {string[]} */
  #drawn = [];
  /** @type {(Look | undefined)[]} */
  #pieces = [];

  /**
   * @param {{width: number, height: number}} size
   * @param {Hooks} hooks
   */
  constructor({ width, height }, hooks) {
    this.#width = width;
    this.buttons = Array.from({ length: width * height }, (_, tile) => this.#make(tile, hooks));
    navigateByKeys(this.buttons, width);
    this.#grid = h("div", { class: "grid", role: "group", "aria-label": "Board" }, ...this.buttons);
    this.element = h("div", { class: "grounds" }, this.#grid);
    this.element.style.setProperty("--columns", `${width}`);
    this.element.style.setProperty("--rows", `${height}`);

    new ResizeObserver(() => {
      const { offsetWidth, offsetHeight } = this.element;
      const room = Math.min((offsetWidth - FRAME_PX) / width, (offsetHeight - FRAME_PX) / height);
      const side = Math.max(SMALLEST_TILE_PX, Math.min(Math.floor(room), LARGEST_TILE_PX));
      this.#grid.style.setProperty("--tile", `${side}px`);
      this.#grid.classList.toggle("scrolls", room < SMALLEST_TILE_PX);
    }).observe(this.element);
  }

  /**
   * @param {number} tile
   * @param {Face} face
   */
  draw(tile, { piece, marks, note = "" }) {
    const summary = `${piece?.id} ${marks} ${note}`;
    if (summary === this.#drawn[tile]) return;
    const button = this.buttons[tile];
    if (piece !== this.#pieces[tile]) {
      const figure = piece && h("span", { class: "figurine" }, iconOf(piece));
      fill(button, figure, piece && h("span", { class: "note" }));
      tint(button, piece?.colour);
      if (figure && this.#drawn[tile]) pop(figure);
    }
    if (button.lastChild) setText(button.lastChild, note);
    setAttribute(button, "data-piece", piece?.id ?? false);
    setAttribute(button, "data-marks", marks.join(" "));

    const place = `column ${(tile % this.#width) + 1}, row ${Math.floor(tile / this.#width) + 1}`;
    const label = [piece?.name, ...marks, note, place].filter(Boolean).join(", ");
    setAttribute(button, "aria-label", label);
    this.#drawn[tile] = summary;
    this.#pieces[tile] = piece;
  }

  /**
   * @param {number} tile
   * @param {Hooks} hooks
   */
  #make(tile, { onPress, canDrag, onLift, onDrop }) {
    const isOdd = ((tile % this.#width) + Math.floor(tile / this.#width)) % 2;
    const button = h("button", {
      class: isOdd ? "cell odd" : "cell",
      onclick: () => onPress(tile),
    });
    draggable(button, {
      canStart: () => canDrag(tile),
      onStart: () => onLift(tile),
      onDrop: (on) => {
        const target = this.buttons.findIndex((each) => each.contains(on));
        onDrop(target < 0 ? undefined : target);
      },
    });
    return button;
  }
}
