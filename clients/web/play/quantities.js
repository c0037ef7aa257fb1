// Buying x1, x10 or max. The server prices these, since the page holds no formula.

import { h } from "../ui/dom.js";
import { attempt } from "../ui/feedback.js";
import { setAttribute, showIf } from "./parts.js";

/** @import { Deal } from "./deals.js" */
/** @import { Offer } from "./offers.js" */
/** @import { Choices, Table } from "./types.js" */

/** @type {Choices["times"][]} */
const QUANTITIES = [1, 10, "max"];
const MOST_QUOTES = 50;
/** How many the player can afford goes out of date as they earn. */
const MAX_QUOTE_LASTS_MS = 8000;

/** @param {Table} table */
export function quantityPicker(table) {
  const { game, choices } = table;
  let watched = "";
  let askedAt = 0;
  const buttons = QUANTITIES.map((times) => {
    const onclick = () => {
      choices.times = times;
      table.draw();
      if (times !== 1) ask();
    };
    return h("button", { onclick }, times === "max" ? "Max" : `×${times}`);
  });
  const attributes = { class: "quantities", role: "group", "aria-label": "How many to buy" };
  const element = h("div", attributes, ...buttons);

  function ask() {
    askedAt = game.now();
    attempt(() => game.look());
  }

  /**
   * @param {Offer[]} offers Those of the open tab.
   * @param {Set<string>} idsInSight
   */
  function draw(offers, idsInSight) {
    const { times } = choices;
    const ids = offers.filter((offer) => sellsInBulk(table, offer)).map(({ id }) => id);
    showIf(element, ids.length);
    buttons.forEach((button, index) => {
      setAttribute(button, "aria-pressed", `${QUANTITIES[index] === times}`);
    });

    const few = ids.length > MOST_QUOTES ? ids.filter((id) => idsInSight.has(id)) : ids;
    const requests = times === 1 ? [] : few.map((action) => ({ action, times }));
    if (JSON.stringify(requests) !== watched) game.watchQuotes(requests);
    watched = JSON.stringify(requests);
    const isStale = game.now() - Math.max(askedAt, game.view.time) > MAX_QUOTE_LASTS_MS;
    if (times === "max" && requests.length && isStale) ask();
  }
  return { element, draw };
}

/**
 * Doing an action as many times as the player has chosen, or once until that has a price.
 * @param {Table} table
 * @param {Offer} offer
 * @returns {Deal & {count: string}}
 */
export function chosenDeal(table, offer) {
  const { id: action, price } = offer;
  const chosen = sellsInBulk(table, offer) ? table.choices.times : 1;
  const answer = chosen === 1 ? undefined : table.game.quote(action, chosen);
  // With none in reach at the last reply, the price of one says what to save for.
  const quote = answer?.times === "0" ? undefined : answer;
  const count = quote?.times ?? "1";
  const times = chosen === "max" ? chosen : count;
  return { count, price: quote ?? price, command: { type: "do", action, times } };
}

/**
 * Whether x10 and max apply. They leave alone what is gambled on, waited for or given up, where a
 * setting forgotten from another tab would be costly.
 * @param {Table} table
 * @param {Offer} offer
 */
function sellsInBulk({ looks }, { look, state, price = {} }) {
  const ids = Object.keys({ ...price.costs, ...price.gives });
  const isPlain = ids.every((id) => looks.of(id).kind === "resource");
  const hasCost = Object.keys(price.costs ?? {}).length > 0;
  return state === "open" && look.kind !== "piece" && !look.restarts && hasCost && isPlain;
}
