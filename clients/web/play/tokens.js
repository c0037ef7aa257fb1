// A token is an icon with an amount: one line of a price or of a reward.

import { h, setText } from "../ui/dom.js";
import { iconOf } from "./icons.js";
import { listOf } from "./parts.js";

/** @import { OpenGame } from "./types.js" */
/** @import { Look } from "./looks.js" */
/** @import { Part } from "./parts.js" */
/** @import { Portion } from "./words.js" */

/**
 * @param {object} [options]
 * @param {boolean} [options.named] Whether to name even a resource that has an icon.
 * @param {string} [options.sign] What goes before the amount of a resource.
 * @param {string} [options.unit] What goes after it.
 * @param {(loot: Look) => void} [options.onOdds] Makes each loot table a button.
 * @returns {Part<Portion[]>}
 */
export function tokens({ named = false, sign = "", unit = "", onOdds } = {}) {
  return listOf(h("span", { class: "tokens" }), ({ look }) => {
    const isResource = look.kind === "resource";
    const figure = h("b");
    const isNamed = named || !isResource || !look.icon;
    const name = h("span", { class: isNamed ? "clipped" : "spoken" }, ` ${look.name}`);
    const content = [iconOf(look), figure, name];
    const element =
      look.kind === "loot" && onOdds
        ? oddsButton(look, content, onOdds)
        : h("span", { class: "token", title: look.name }, ...content);
    return {
      element,
      draw({ amount, isShort = false }) {
        element.classList.toggle("short", isShort);
        const several = amount.compare(1) === 0 ? "" : `${amount.format()}×`;
        setText(figure, isResource ? `${sign}${amount.format()}${unit}` : several);
      },
    };
  });
}

/**
 * Pieces that an order wants, each with how many of them are on the board.
 * @param {OpenGame} game
 * @returns {Part<Portion[]>}
 */
export function wants(game) {
  return listOf(h("span", { class: "tokens wants" }), ({ look }) => {
    const figure = h("b");
    const name = h("span", { class: "clipped" }, ` ${look.name}`);
    const element = h("span", { class: "token", title: look.name }, iconOf(look), figure, name);
    return {
      element,
      draw({ amount }) {
        const held = game.amount(look.id);
        setText(figure, `${held.format()}/${amount.format()}`);
        element.classList.toggle("met", held.compare(amount) >= 0);
      },
    };
  });
}

/**
 * Tokens that never change, for a dialog or a flourish.
 * @param {Portion[]} portions
 * @param {Parameters<typeof tokens>[0]} [options]
 */
export function fixedTokens(portions, options) {
  const list = tokens(options);
  list.draw(portions);
  return list.element;
}

/**
 * @param {Look} loot
 * @param {HTMLElement[]} content
 * @param {(loot: Look) => void} onOdds
 */
function oddsButton(loot, content, onOdds) {
  const label = `Odds of ${loot.name}`;
  const attributes = { class: "token odds", "aria-label": label, onclick: () => onOdds(loot) };
  return h("button", attributes, ...content, h("u", {}, "Odds"));
}
