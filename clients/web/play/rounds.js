// What a timer's round takes and pays, which the player wants to know before they start it.

import { h, setText } from "../ui/dom.js";
import { byId } from "./by-id.js";
import { showOdds } from "./dialogs.js";
import { iconOf } from "./icons.js";
import { listOf } from "./parts.js";
import { tokens } from "./tokens.js";
import { portions, timeSpan } from "./words.js";

/** @import { Part } from "./parts.js" */
/** @import { OpenGame, Table } from "./types.js" */
/** @import { Portion } from "./words.js" */

/**
 * The round that is running, or else one that started now.
 * @param {OpenGame} game
 * @param {string} id
 */
export function roundOf({ view }, id) {
  return byId(view.timers, id) ?? byId(view.rounds, id);
}

/**
 * @param {OpenGame} game
 * @param {string} id
 * @param {Portion["amount"] | string | number} [lengths] How many of them a deal gives.
 */
export function lengthOf(game, id, lengths = 1) {
  const round = roundOf(game, id);
  return round ? timeSpan(Number(round.lasts) * Number(`${lengths}`)) : "";
}

/**
 * A deal's gifts, in which each timer has its length and what it will pay.
 * @param {Table} table
 * @param {string} [piece] The piece whose deal it is, on which odds may depend.
 * @returns {Part<Portion[]>}
 */
export function giftList(table, piece) {
  const atOnce = tokens({ sign: "+", onOdds: (loot) => showOdds(table, loot, piece) });
  const later = listOf(h("span", { class: "tokens" }), (/** @type {Portion} */ { look }) => {
    const length = h("b");
    const name = h("span", { class: "clipped" }, look.name);
    const label = h("span", { class: "token" }, look.icon && iconOf(look), name, length);
    const pays = tokens({ sign: "+", onOdds: (loot) => showOdds(table, loot) });
    return {
      element: h("span", { class: "tokens round" }, label, pays.element),
      draw({ id, amount }) {
        setText(length, lengthOf(table.game, id, amount));
        pays.draw(portions(table.looks, roundOf(table.game, id)?.gives));
      },
    };
  });
  return {
    element: h("span", { class: "gifts" }, atOnce.element, later.element),
    draw(gifts) {
      atOnce.draw(gifts.filter(({ look }) => look.kind !== "timer"));
      later.draw(gifts.filter(({ look }) => look.kind === "timer"));
    },
  };
}
