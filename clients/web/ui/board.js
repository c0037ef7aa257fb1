import { icon, wellPicture } from "../art/art.js";
import { dropCommand, isBlocked, refusalOf, sameTile, wellAt } from "../game/moves.js";
import { fill, h, pop } from "./dom.js";
import { draggable } from "./drag.js";
import { navigateByKeys } from "./grid-keys.js";

/** @import { Game } from "../api/predict.js" */
/** @import { Command, Coord } from "../api/types.js" */

/** @typedef {{coord: Coord, button: HTMLButtonElement, content?: string, levelNumber?: number}} Tile */

/** The tiles. A well is picked up by a drag, a tap or a key, and put down the same way. */
export class Board {
  element = h("div", { class: "board", role: "group", "aria-label": "Board" });
  /** @type {Tile[]} */
  #tiles = [];
  /** @type {Coord | null} */
  #held = null;
  #size = "";
  #game;
  #play;

  /**
   * @param {() => Game} game
   * @param {(command: Command) => void} play
   */
  constructor(game, play) {
    this.#game = game;
    this.#play = play;
  }

  /** @param {Game} game */
  render(game) {
    this.#layOut(game.rules.board);
    if (this.#held && !wellAt(game, this.#held)) this.#held = null;
    const held = this.#held;
    for (const tile of this.#tiles) {
      const command = held && dropCommand(game, held, tile.coord);
      const allowed = command && !refusalOf(game, command) ? command.type : null;
      const { classList } = tile.button;
      classList.toggle("held", held !== null && sameTile(held, tile.coord));
      classList.toggle("can-move", allowed === "move-well");
      classList.toggle("can-merge", allowed === "merge-wells");
      drawContent(tile, game);
      const label = `${tile.content}, column ${tile.coord.x + 1}, row ${tile.coord.y + 1}`;
      const state = classList.contains("held") ? ", picked up" : "";
      const spoken = label + (allowed === "merge-wells" ? ", can merge" : state);
      if (tile.button.ariaLabel !== spoken) tile.button.ariaLabel = spoken;
    }
  }

  /** @param {{width: number, height: number}} size */
  #layOut({ width, height }) {
    if (this.#size === `${width}x${height}`) return;
    this.#size = `${width}x${height}`;
    this.#tiles = Array.from({ length: width * height }, (_, index) =>
      this.#makeTile({ x: index % width, y: Math.floor(index / width) }),
    );
    const buttons = this.#tiles.map(({ button }) => button);
    navigateByKeys(buttons, width);
    this.element.style.setProperty("--columns", `${width}`);
    this.element.style.setProperty("--rows", `${height}`);
    fill(this.element, ...buttons);
  }

  /** @param {Coord} coord */
  #makeTile(coord) {
    const button = h("button", {
      class: (coord.x + coord.y) % 2 ? "tile odd" : "tile",
      onclick: () => this.#choose(coord),
      onkeydown: ({ key }) => key === "Escape" && this.#hold(null),
    });
    draggable(button, {
      canStart: () => wellAt(this.#game(), coord) !== undefined,
      onStart: () => this.#hold(coord),
      onDrop: (on) => this.#drop(this.#tiles.find((tile) => tile.button.contains(on))?.coord),
    });
    return { coord, button };
  }

  /** @param {Coord} coord */
  #choose(coord) {
    if (this.#held) this.#drop(coord);
    else if (wellAt(this.#game(), coord)) this.#hold(coord);
    else this.#play({ type: "place-well", coord });
  }

  /** @param {Coord | null} coord */
  #hold(coord) {
    this.#held = coord;
    this.render(this.#game());
  }

  /** @param {Coord | undefined} drop */
  #drop(drop) {
    const drag = this.#held;
    this.#hold(null);
    if (drag && drop && !sameTile(drag, drop)) this.#play(dropCommand(this.#game(), drag, drop));
  }
}

/**
 * @param {Tile} tile
 * @param {Game} game
 */
function drawContent(tile, game) {
  const level = wellAt(game, tile.coord)?.level;
  const blocked = isBlocked(game, tile.coord);
  const content = level ? `${level.name} well` : blocked ? "Rock" : "Empty";
  if (content === tile.content && level?.number === tile.levelNumber) return;

  const badge = level && h("span", { class: "badge" }, `${level.number}`);
  const piece = level && h("span", { class: "piece" }, wellPicture(level), badge);
  fill(tile.button, piece, blocked && icon("rock"));
  tile.button.classList.toggle("filled", level !== undefined);
  if (piece && tile.content) pop(piece);
  tile.content = content;
  tile.levelNumber = level?.number;
}
