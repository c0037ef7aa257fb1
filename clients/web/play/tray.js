// Under the board: the selected piece and what can be done with it, and the queue.

import { fill, h, setText } from "../ui/dom.js";
import { byId } from "./by-id.js";
import { dealButton, makeDeal } from "./deals.js";
import { showOdds } from "./dialogs.js";
import { iconOf } from "./icons.js";
import { listOf, setAttribute, showIf, showText } from "./parts.js";
import { tokens } from "./tokens.js";
import { filledIn, inWords, portions, short, timeUntil } from "./words.js";

/** @import { Board as PlayBoard, Piece } from "../api/play-types.js" */
/** @import { Part } from "./parts.js" */
/** @import { Table } from "./types.js" */

/** @typedef {{board: PlayBoard, piece?: Piece, isLifted: boolean}} Selection */

/**
 * @param {Table} table
 * @param {() => void} onMove
 * @returns {Part<Selection>}
 */
export function tray(table, onMove) {
  const sentence = h("span");
  const advice = h("p", { class: "advice" }, sentence);
  const details = pieceDetails(table, onMove);
  const queue = listOf(h("div"), waiting);
  const line = h("div", { class: "queue" }, h("small", {}, "Waiting"), queue.element);

  /** @param {{id: string, count: number}} first */
  function waiting({ id }) {
    const look = table.looks.of(id);
    const figure = h("b");
    const onclick = () => makeDeal(table, { command: { type: "take", piece: id } }, element);
    const element = h("button", { class: "plain", onclick }, iconOf(look), figure);
    return {
      element,
      draw(/** @type {{count: number}} */ { count }) {
        setText(figure, short(count));
        setAttribute(element, "aria-label", `Take: ${look.name}, ${short(count)} waiting`);
      },
    };
  }

  return {
    element: h("div", { class: "tray" }, details.element, advice, line),
    draw({ board, piece, isLifted }) {
      const queued = Object.entries(board.queue).map(([id, count]) => ({ id, count }));
      queue.draw(queued);
      showIf(line, queued.length);
      setText(sentence, piece ? "" : adviceFor(table, board));
      showIf(advice, !piece);
      showIf(details.element, piece);
      if (piece) details.draw({ board, piece, isLifted });
    },
  };
}

/**
 * @param {Table} table
 * @param {() => void} onMove
 * @returns {Part<Required<Selection>>}
 */
function pieceDetails(table, onMove) {
  const { game, looks } = table;
  let shown = "";
  const picture = h("span", { class: "picture" });
  const [name, note] = [h("b", { class: "clipped" }), h("small", { class: "clipped" })];
  const makes = tokens({ sign: "+", unit: "/s" });
  const odds = tokens({ onOdds: (loot) => showOdds(table, loot, shown) });
  const mergeOdds = tokens({ onOdds: (loot) => showOdds(table, loot, nextOf(table, shown)) });
  const [tap, sell] = [dealButton(table), dealButton(table, "gives")];
  const move = h("button", { class: "plain move", title: "Move (M)", onclick: onMove }, "Move");
  const terms = h("div", { class: "terms" }, odds.element, mergeOdds.element, makes.element, note);
  const about = h("div", { class: "about" }, name, terms);
  sell.element.classList.add("plain");

  /** @param {Record<string, string>} [gives] */
  const lootIn = (gives) => portions(looks, gives).filter(({ look }) => look.kind === "loot");
  return {
    element: h("div", { class: "chosen-piece" }, picture, about, tap.element, move, sell.element),
    draw({ board, piece, isLifted }) {
      const look = looks.of(piece.piece);
      const offers = piece.stuck ? undefined : byId(board.offers, look.id);
      const at = { x: piece.x, y: piece.y };
      if (shown !== look.id) fill(picture, iconOf(look));
      shown = look.id;
      setText(name, look.name);
      showText(note, isLifted ? "Choose a tile for it." : noteOn(table, board, piece));
      setAttribute(about, "title", `${look.name}. ${note.textContent}`);
      makes.draw(portions(looks, offers?.perSecond));
      odds.draw(lootIn({ ...piece.tap?.gives, ...piece.sell?.gives }));
      mergeOdds.draw(lootIn(offers?.merge?.gives));

      const subject = look.name;
      const isLocked = (piece.fullAt ?? 0) > game.now();
      tap.draw({ verb: "Tap", subject, isLocked, price: piece.tap, command: { type: "tap", at } });
      sell.draw({ verb: "Sell", subject, price: piece.sell, command: { type: "sell", at } });
      setAttribute(move, "aria-pressed", `${isLifted}`);
      showIf(tap.element, piece.tap);
      showIf(sell.element, piece.sell);
      showIf(move, !piece.stuck);
    },
  };
}

/**
 * @param {Table} table
 * @param {PlayBoard} board
 * @param {Piece} piece
 */
function noteOn({ game, looks }, board, { piece: id, stuck, fullAt = 0 }) {
  const look = looks.of(id);
  const merge = byId(board.offers, id)?.merge;
  const costs = portions(looks, merge?.costs);
  if (stuck) return "Stuck. Merge its twin onto it.";
  if (fullAt > game.now()) return `Ready in ${timeUntil(game, fullAt)}`;
  if (costs.length) return `Merge: ${inWords(costs)}`;
  if (look.rank?.isTop) return filledIn(game, look.text) || "It merges no further.";
  return merge ? filledIn(game, look.text) || `Level ${look.rank?.level}` : "Merging is locked.";
}

/**
 * @param {Table} table
 * @param {PlayBoard} board
 */
function adviceFor({ game, looks }, { pieces, open, obstacles, width, offers }) {
  const isOpen = (/** @type {{x: number, y: number}} */ { x, y }) => y * width + x < open;
  const inPlay = pieces.filter(isOpen);
  if (inPlay.length + obstacles.filter(isOpen).length < open) {
    return filledIn(game, looks.game.text) || "Drag a piece onto its twin to merge them.";
  }
  const hasPair = Object.entries(offers).some(([id, { merge }]) => {
    return merge && inPlay.filter(({ piece }) => piece === id).length > 1;
  });
  if (hasPair) return "The board is full. Merge a pair to make room.";
  const canSell = inPlay.some(({ sell }) => sell);
  return canSell ? "The board is full. Sell a piece to make room." : "The board is full.";
}

/**
 * The piece that two of these merge into.
 * @param {Table} table
 * @param {string} id
 */
function nextOf({ looks }, id) {
  const { rank } = looks.of(id);
  return rank && `${rank.chain}_${rank.level + 1}`;
}
