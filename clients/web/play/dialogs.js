import { h } from "../ui/dom.js";
import { announce, attempt, dialog } from "../ui/feedback.js";
import { duration } from "../ui/format.js";
import { byId } from "./by-id.js";
import { iconOf } from "./icons.js";
import { fixedTokens, tokens } from "./tokens.js";
import { filledIn, portions } from "./words.js";

/** @import { Amount } from "../api/amount.js" */
/** @import { Look } from "./looks.js" */
/** @import { Table } from "./types.js" */

const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 3 });

/**
 * @param {Table} table
 * @param {{ms: number, earned: Record<string, Amount>}} absence
 */
export function welcomeBack({ looks }, { ms, earned }) {
  const gains = portions(looks, earned).filter(({ look }) => look.kind !== "timer");
  if (!gains.length) return;
  const body = [
    looks.game.icon && emblem(looks.game),
    h("p", {}, `You were away for ${duration(ms)}. Meanwhile, you gained:`),
    h("p", { class: "haul" }, fixedTokens(gains, { named: true, sign: "+" })),
  ];
  announce("Welcome back", body);
}

/**
 * Asks whether to do an action that restarts the game.
 * @param {Table} table
 * @param {Look} action
 */
export async function confirmRestart({ game, looks }, action) {
  const [gains, costs] = [tokens({ named: true, sign: "+" }), tokens({ named: true })];
  const gained = h("p", { class: "haul" }, "You gain ", gains.element);
  const paid = h("p", { class: "haul" }, "You pay ", costs.element);
  const draw = () => {
    const deal = byId(game.view.actions, action.id);
    gains.draw(portions(looks, deal?.gives));
    costs.draw(portions(looks, deal?.costs));
    gained.hidden = !gains.element.firstChild;
    paid.hidden = !costs.element.firstChild;
  };
  draw();
  const stopDrawing = game.changed.listen(draw);
  // The gain usually follows a growing amount, which only the server can put a figure on.
  attempt(() => game.look());

  const warning = "This starts the game again. Only your lasting progress is kept.";
  const text = action.text && h("p", { class: "quiet" }, filledIn(game, action.text));
  const body = [emblem(action), h("p", {}, warning), gained, paid, text];
  const cancel = h("button", { class: "plain" }, "Not yet");
  const proceed = h("button", { value: "yes" }, "Start again");
  const answer = await dialog(action.name, body, [cancel, proceed]);
  stopDrawing();
  return answer === "yes";
}

/**
 * @param {Pick<Table, "game" | "looks">} table
 * @param {Look} loot
 * @param {string} [piece] The piece whose deal rolls it, on which the odds may depend.
 */
export function showOdds(table, loot, piece) {
  const text = loot.text && h("p", { class: "quiet" }, filledIn(table.game, loot.text));
  const body = [text, oddsList(table, loot, piece)];
  dialog(`Odds: ${loot.name}`, body, [h("button", {}, "Close")]);
}

/**
 * @param {Pick<Table, "game" | "looks">} table
 * @param {Look} loot
 * @param {string} [piece]
 * @returns {HTMLElement}
 */
function oddsList(table, loot, piece) {
  const { odds } = table.game.view;
  const entries = byId(odds, `${loot.id}:${piece}`) ?? byId(odds, loot.id);
  if (!entries)
    return h("p", { class: "quiet" }, "These odds depend on the piece that rolls them.");

  const lines = entries.map(({ chance, gives }) => {
    const prizes = portions(table.looks, gives);
    const line = h(
      "div",
      { class: "chance" },
      prizes.length ? fixedTokens(prizes, { named: true }) : h("span", {}, "Nothing"),
      h("b", {}, percent.format(Number(chance))),
    );
    // A hidden table has no token, but its prizes are still part of the odds.
    const inner = Object.keys(gives)
      .map((id) => table.looks.of(id))
      .filter(({ kind }) => kind === "loot");
    if (inner.length && !prizes.length) line.firstElementChild?.replaceChildren("One of these");
    return h("li", {}, line, ...inner.map((look) => oddsList(table, look, piece)));
  });
  return h("ul", { class: "chances" }, ...lines);
}

/** @param {Look} look */
export function emblem(look) {
  return h("p", { class: "emblem" }, iconOf(look));
}
