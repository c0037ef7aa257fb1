// Playing on the board. A press selects a piece, and another taps it. A drag, the M key or the Move
// button lifts it, and it is then put down on any tile.

import { h } from "../ui/dom.js";
import { toast } from "../ui/feedback.js";
import { byId } from "./by-id.js";
import { makeDeal } from "./deals.js";
import { actionOffer } from "./offers.js";
import { Tiles } from "./tiles.js";
import { tray } from "./tray.js";
import { countdown, short } from "./words.js";

/** @import { Board as PlayBoard, Piece } from "../api/play-types.js" */
/** @import { Table } from "./types.js" */
/** @import { Face } from "./tiles.js" */

export class Board {
  #table;
  #tiles;
  #tray;
  #state;
  /** @type {Map<number, Piece>} By tile, in reading order. */
  #pieces = new Map();
  /** @type {Set<number>} */
  #obstacles = new Set();
  /** @type {Set<string>} The pieces that an open order asks for. */
  #wanted = new Set();
  /** @type {number | undefined} */
  #selected;
  #isLifted = false;

  /**
   * @param {Table} table
   * @param {PlayBoard} state
   */
  constructor(table, state) {
    this.#table = table;
    this.#state = state;
    this.#tiles = new Tiles(state, {
      onPress: (tile) => this.#press(tile),
      canDrag: (tile) => this.#isMovable(tile),
      onLift: (tile) => this.#select(tile, true),
      onDrop: (tile) => this.#drop(tile),
    });
    this.#tray = tray(table, () => this.#toggleLift(this.#selected));
    const onkeydown = (/** @type {KeyboardEvent} */ event) => this.#shortcut(event);
    const parts = [this.#tiles.element, this.#tray.element];
    this.element = h("div", { class: "boardside", onkeydown }, ...parts);
  }

  /** Takes in a change to the game. A board can have 4,096 tiles, so time alone skips this. */
  update() {
    const { game, looks } = this.#table;
    const before = this.#held;
    const isTrayFocused = this.#tray.element.contains(document.activeElement);
    this.#state = game.view.board ?? this.#state;
    this.#pieces = new Map(this.#state.pieces.map((piece) => [this.#tileAt(piece), piece]));
    this.#obstacles = new Set(this.#state.obstacles.map((at) => this.#tileAt(at)));
    const offers = looks.actions.map((look) => actionOffer(this.#table, look));
    const open = offers.filter(({ state }) => state === "open");
    this.#wanted = new Set(open.flatMap(({ price }) => Object.keys(price?.costs ?? {})));
    if (this.#held?.piece === before?.piece) return this.#drawTiles();
    // The piece's buttons go with it, so the focus returns to where it stood.
    if (before && isTrayFocused) this.#tiles.buttons[this.#tileAt(before)].focus();
    this.#select(undefined);
  }

  draw() {
    for (const [tile, { fullAt }] of this.#pieces) {
      if (fullAt) this.#tiles.draw(tile, this.#faceOf(tile));
    }
    this.#tray.draw({ board: this.#state, piece: this.#held, isLifted: this.#isLifted });
  }

  get #held() {
    return this.#selected === undefined ? undefined : this.#pieces.get(this.#selected);
  }

  #drawTiles() {
    for (const tile of this.#tiles.buttons.keys()) this.#tiles.draw(tile, this.#faceOf(tile));
  }

  /**
   * @param {number} tile
   * @returns {Face}
   */
  #faceOf(tile) {
    const { game, looks } = this.#table;
    const piece = this.#pieces.get(tile);
    const isClosed = tile >= this.#state.open;
    if (!piece) {
      return { marks: [isClosed ? "closed" : this.#obstacles.has(tile) ? "blocked" : "empty"] };
    }
    const wait = ((piece.fullAt ?? 0) - game.now()) / 1000;
    const marks = {
      closed: isClosed,
      stuck: piece.stuck,
      resting: wait > 0,
      tappable: piece.tap && wait <= 0,
      wanted: !piece.stuck && this.#wanted.has(piece.piece),
      selected: tile === this.#selected,
      lifted: tile === this.#selected && this.#isLifted,
      matching: this.#canMergeOnto(tile),
    };
    const charges = piece.charges && !piece.fullAt ? short(piece.charges) : "";
    return {
      piece: looks.of(piece.piece),
      marks: Object.entries(marks).flatMap(([mark, applies]) => (applies ? mark : [])),
      note: wait > 0 ? countdown(wait).split(" ")[0] : charges,
    };
  }

  /** @param {number} tile */
  #press(tile) {
    const [held, piece] = [this.#held, this.#pieces.get(tile)];
    const isObvious = this.#canMergeOnto(tile) || (!piece && this.#isFree(tile));
    // A piece that is tapped over and over must not be carried off by a finger that strays.
    const isSteered = held && !held.tap && !held.stuck && isObvious;
    if (this.#isLifted || isSteered) this.#drop(tile);
    else if (tile !== this.#selected)
      this.#select(piece && tile < this.#state.open ? tile : undefined);
    else if (!piece?.tap) this.#select(undefined);
    else this.#play(tile, { type: "tap", at: this.#coordOf(tile) }, piece.tap);
  }

  /** @param {KeyboardEvent} event */
  #shortcut({ key, target, ctrlKey, metaKey, altKey }) {
    if (key === "Escape") this.#select(undefined);
    if (key.toLowerCase() !== "m" || ctrlKey || metaKey || altKey) return;
    const tile = this.#tiles.buttons.indexOf(/** @type {HTMLButtonElement} */ (target));
    if (tile >= 0 && this.#isLifted) this.#drop(tile);
    else this.#toggleLift(tile < 0 ? this.#selected : tile);
  }

  /** @param {number | undefined} tile */
  #toggleLift(tile) {
    if (tile === undefined || !this.#isMovable(tile)) return;
    this.#select(tile, !this.#isLifted);
    this.#tiles.buttons[tile].focus();
  }

  /**
   * @param {number | undefined} tile
   * @param {boolean} [isLifted]
   */
  #select(tile, isLifted = false) {
    this.#selected = tile;
    this.#isLifted = isLifted;
    this.#drawTiles();
    this.draw();
  }

  /** @param {number | undefined} tile */
  #drop(tile) {
    const held = this.#held;
    if (!held || tile === undefined || tile === this.#selected) {
      this.#select(this.#selected);
      return;
    }
    const merges = this.#canMergeOnto(tile);
    const path = { from: { x: held.x, y: held.y }, to: this.#coordOf(tile) };
    this.#select(undefined);
    if (tile >= this.#state.open) toast("That tile is not open yet.");
    else if (!merges) this.#play(tile, { type: this.#pieces.has(tile) ? "swap" : "move", ...path });
    else this.#play(tile, { type: "merge", ...path }, byId(this.#state.offers, held.piece)?.merge);
  }

  /**
   * @param {number} tile
   * @param {import("./deals.js").Deal["command"]} command
   * @param {import("./deals.js").Deal["price"]} [price]
   */
  #play(tile, command, price) {
    makeDeal(this.#table, { command, price }, this.#tiles.buttons[tile]);
  }

  /** @param {number} tile */
  #canMergeOnto(tile) {
    const held = this.#held;
    if (!held || held.stuck || tile === this.#selected || tile >= this.#state.open) return false;
    const isTop = this.#table.looks.of(held.piece).rank?.isTop;
    return !isTop && this.#pieces.get(tile)?.piece === held.piece;
  }

  /** @param {number} tile */
  #isMovable(tile) {
    const piece = this.#pieces.get(tile);
    return piece !== undefined && !piece.stuck;
  }

  /** @param {number} tile */
  #isFree(tile) {
    return tile < this.#state.open && !this.#obstacles.has(tile);
  }

  /** @param {{x: number, y: number}} coord */
  #tileAt({ x, y }) {
    return y * this.#state.width + x;
  }

  /** @param {number} tile */
  #coordOf(tile) {
    return { x: tile % this.#state.width, y: Math.floor(tile / this.#state.width) };
  }
}
