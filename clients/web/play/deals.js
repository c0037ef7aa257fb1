// Pressing something. Only the server refuses: what looks too dear is dimmed, and still sent.

import { isProblem } from "../api/error.js";
import { h, setText } from "../ui/dom.js";
import { attempt, toast } from "../ui/feedback.js";
import { byId } from "./by-id.js";
import { confirmRestart } from "./dialogs.js";
import { floatUp } from "./flourish.js";
import { setAttribute } from "./parts.js";
import { tokens } from "./tokens.js";
import { inWords, portions, withShortages } from "./words.js";

/** @import { PlayCommand, Price } from "../api/play-types.js" */
/** @import { Part } from "./parts.js" */
/** @import { Table } from "./types.js" */

/** @typedef {{command: PlayCommand, price?: Price}} Deal */
/** @typedef {Deal & {verb: string, subject: string, isLocked?: boolean}} Proposal */

/**
 * Sends a command, and shows what came of it.
 * @param {Table} table
 * @param {Deal} deal
 * @param {Element} source The control that was used.
 */
export function makeDeal(table, { command, price = {} }, source) {
  const { game, looks } = table;
  return attempt(async () => {
    const action = command.type === "do" ? looks.of(command.action) : undefined;
    if (action?.restarts && !(await confirmRestart(table, action))) return;
    if (!action?.restarts && game.canPay(price.costs ?? {})) {
      const gains = portions(looks, price.gives).filter(({ look }) => look.kind === "resource");
      floatUp(source, gains);
    }
    try {
      const { gave } = await game.send(command);
      const rolls = Object.keys(price.gives ?? {}).some((id) => looks.of(id).kind === "loot");
      // A replay does not say what it gave.
      if (rolls && Object.keys(gave).length) showRoll(table, { command, price }, gave, source);
    } catch (error) {
      const lacking = isProblem(error, "not-enough") ? lackingFor(table, price) : [];
      if (!lacking.length) throw error;
      toast(`You need more ${lacking.join(" and ")}.`);
    }
  });
}

/**
 * A button with a verb, and the price under it.
 * @param {Table} table
 * @param {"costs" | "gives"} [side] The half of the price that the button shows.
 * @returns {Part<Proposal>}
 */
export function dealButton(table, side = "costs") {
  /** @type {Deal} */
  let shown;
  const word = h("span", { class: "clipped" });
  const cost = tokens({ sign: side === "gives" ? "+" : "" });
  const onclick = () => makeDeal(table, shown, element);
  const element = h("button", { class: "deal", onclick }, word, cost.element);
  return {
    element,
    draw(deal) {
      shown = deal;
      const { verb, subject, isLocked, price } = deal;
      const parts = portions(table.looks, price?.[side]);
      const costs = side === "costs" ? withShortages(table.game, parts) : parts;
      const lacking = costs.filter(({ isShort }) => isShort).map(({ look }) => look.name);
      setText(word, verb);
      cost.draw(costs.filter(({ look }) => look.kind === "resource"));
      element.classList.toggle("dim", isLocked || !table.game.canPay(price?.costs ?? {}));
      const terms = costs.length ? `, for ${inWords(costs)}` : "";
      const caveat = lacking.length ? `. You need more ${lacking.join(" and ")}` : "";
      setAttribute(element, "aria-label", `${verb}: ${subject}${terms}${caveat}`);
    },
  };
}

/**
 * Shows what the dice added to the deal's own gifts.
 * @param {Table} table
 * @param {Deal} deal
 * @param {Record<string, string>} gave
 * @param {Element} source
 */
function showRoll({ looks, showPrizes }, { command, price }, gave, source) {
  const prizes = portions(looks, gave)
    .map((each) => ({ ...each, amount: each.amount.minus(byId(price?.gives, each.id) ?? 0) }))
    .filter(({ look, amount }) => look.kind !== "loot" && amount.compare(0) > 0);
  // What is pressed over and over would keep the banner up for good.
  const isBigButton = command.type === "do" && looks.of(command.action).show === "tap";
  const isSpawn = command.type === "tap" && prizes.every(({ look }) => look.kind === "piece");
  if (isBigButton) floatUp(source, prizes);
  else if (!isSpawn) showPrizes(prizes);
}

/**
 * @param {Table} table
 * @param {Price} price
 */
function lackingFor({ game, looks }, { costs }) {
  return portions(looks, costs)
    .filter(({ id, amount }) => game.amount(id).compare(amount) < 0)
    .map(({ look }) => look.name);
}
