// The big buttons.

import { animate, h } from "../ui/dom.js";
import { readClock } from "./clocks.js";
import { tint } from "./colour.js";
import { makeDeal } from "./deals.js";
import { iconOf } from "./icons.js";
import { actionOffer } from "./offers.js";
import { listOf, showIf, showText } from "./parts.js";
import { giftList } from "./rounds.js";
import { tokens } from "./tokens.js";
import { filledIn, portions, withShortages } from "./words.js";

/** @import { Offer } from "./offers.js" */
/** @import { Table } from "./types.js" */

const SQUASH = [{ transform: "scale(0.9) rotate(-4deg)" }, { transform: "none" }];

/** @param {Table} table */
export function tapButtons(table) {
  const actions = table.looks.actions.filter(({ show }) => show === "tap");
  const list = listOf(h("div", { class: "taps" }), (/** @type {Offer} */ first) => {
    return tapButton(table, first);
  });
  return {
    element: list.element,
    isUsed: actions.length > 0,
    draw() {
      const offers = actions.map((look) => actionOffer(table, look));
      const shown = offers.filter(({ state }) => state !== "secret" && state !== "done");
      list.draw(shown);
      showIf(list.element, shown.length);
    },
  };
}

/**
 * @param {Table} table
 * @param {Offer} shown
 */
function tapButton(table, shown) {
  const { game, looks } = table;
  const { id, look } = shown;
  const icon = iconOf(look);
  const onclick = () => {
    animate(icon, SQUASH, 160);
    makeDeal(table, { command: { type: "do", action: id }, price: shown.price }, button);
  };
  const button = h("button", { class: "big", "aria-label": look.name, onclick }, icon);
  const costs = tokens({ sign: "−" });
  const gives = giftList(table);
  const note = h("small");
  const name = h("b", { class: "clipped" }, look.button ?? look.name);
  const terms = h("div", { class: "terms" }, costs.element, gives.element);
  const caption = h("div", { class: "tap-caption" }, name, terms, note);
  const element = h("div", { class: "tap", "data-id": id }, button, caption);
  tint(element, look.colour);
  return {
    element,
    /** @param {Offer} offer */
    draw(offer) {
      shown = offer;
      const { state, price, clock } = offer;
      costs.draw(withShortages(game, portions(looks, price?.costs)));
      gives.draw(portions(looks, price?.gives));
      const wait = clock && readClock(game, clock)?.text;
      showText(note, wait || filledIn(game, state === "locked" ? look.hint : look.text));
      button.classList.toggle("dim", state !== "open" || !game.canPay(price?.costs ?? {}));
    },
  };
}
