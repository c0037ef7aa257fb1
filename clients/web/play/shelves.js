// What a game with no board has to look at: everything that the player has bought, in rows.

import { h, pop, setText } from "../ui/dom.js";
import { byId } from "./by-id.js";
import { tint } from "./colour.js";
import { iconOf } from "./icons.js";
import { listOf, showText } from "./parts.js";
import { counted, filledIn } from "./words.js";

/** @import { Amount } from "../api/amount.js" */
/** @import { Look } from "./looks.js" */
/** @import { OpenGame, Table } from "./types.js" */

const MOST_SHELVES = 12;
const ONE_FOR_ONE = 5;
const MOST_ICONS = 20;

/**
 * @param {Table} table
 * @param {boolean} hasEmblem Whether the game's icon stands in for a big button.
 */
export function shelves({ game, looks }, hasEmblem) {
  const goods = looks.actions.filter(({ kind }) => kind === "resource");
  const motto = h("p", { class: "motto" });
  const list = listOf(h("ul", { "aria-hidden": "true" }), (/** @type {Look} */ look) => {
    return shelf(game, look);
  });
  const mascot = [looks.game, ...looks.resources].find(({ icon }) => icon);
  const emblem = hasEmblem && mascot && h("p", { class: "emblem" }, iconOf(mascot));

  /** An upgrade that is bought once is no collection. */
  const isCollected = (/** @type {Look} */ { id }) => {
    const isOnSale = byId(game.view.actions, id) !== undefined;
    return game.amount(id).compare(isOnSale ? 1 : 2) >= 0;
  };
  return {
    element: h("div", { class: "shelves" }, emblem, motto, list.element),
    draw() {
      showText(motto, filledIn(game, looks.game.text));
      list.draw(goods.filter(isCollected).slice(0, MOST_SHELVES));
    },
  };
}

/**
 * @param {OpenGame} game
 * @param {Look} look
 */
function shelf(game, look) {
  const [crowd, count] = [h("span", { class: "crowd" }), h("b")];
  const label = h(
    "span",
    { class: "shelf-label" },
    h("small", { class: "clipped" }, look.name),
    count,
  );
  const element = h("li", {}, crowd, label);
  tint(element, look.colour);
  return {
    element,
    draw() {
      const held = game.amount(look.id);
      const size = crowdSize(held);
      setText(count, counted(held));
      while (crowd.children.length > size) crowd.lastElementChild?.remove();
      while (crowd.children.length < size) pop(crowd.appendChild(iconOf(look)));
    },
  };
}

/**
 * One icon each for the first few, and then one more each time the amount doubles.
 * @param {Amount} amount
 */
function crowdSize(amount) {
  const count = amount.toNumber();
  const size = count <= ONE_FOR_ONE ? count : ONE_FOR_ONE + Math.log2(count / ONE_FOR_ONE) + 1;
  return Math.min(Math.floor(size), MOST_ICONS);
}
