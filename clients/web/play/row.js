import { h, setText } from "../ui/dom.js";
import { progressBar, readClock } from "./clocks.js";
import { tint } from "./colour.js";
import { dealButton } from "./deals.js";
import { showOdds } from "./dialogs.js";
import { iconOf } from "./icons.js";
import { isOrder } from "./offers.js";
import { setAttribute, showIf, showText } from "./parts.js";
import { chosenDeal } from "./quantities.js";
import { tokens, wants } from "./tokens.js";
import { counted, entry, filledIn, portions, rate, short } from "./words.js";

/** @import { Deal } from "./deals.js" */
/** @import { Look } from "./looks.js" */
/** @import { Offer } from "./offers.js" */
/** @import { Part } from "./parts.js" */
/** @import { Table } from "./types.js" */

/**
 * @param {Table} table
 * @param {Look} look
 * @returns {Part<Offer>}
 */
export function offerRow(table, look) {
  const { game, looks } = table;
  const [name, count] = [h("b", { class: "name" }), h("span", { class: "count" })];
  const [text, hint] = [h("small"), h("small", { class: "unlock" })];
  const gain = h("em");
  const needs = wants(game);
  const onOdds = (/** @type {Look} */ loot) => showOdds(table, loot, look.id);
  const gives = tokens({ sign: "+", onOdds });
  const makes = tokens({ sign: "+", unit: "/s" });
  const [bar, time] = [progressBar(look.name), h("small")];
  const pays = tokens({ sign: "+", onOdds });
  const progress = h("div", { class: "progress" }, bar.element, time, pays.element);
  const button = dealButton(table);
  const picture = h("span", { class: "picture" }, iconOf(look));
  const terms = h("div", { class: "terms" }, needs.element, gives.element, makes.element, gain);
  const title = h("div", { class: "title" }, name, count);
  const about = h("div", { class: "about" }, title, text, hint, terms, progress);
  const element = h("li", { class: "offer", "data-id": look.id }, picture, about, button.element);
  tint(element, look.colour);

  /** @param {Offer} offer */
  function draw(offer) {
    const { state, clock } = offer;
    const isSecret = state === "secret";
    const deal = dealOf(table, offer);
    const held = game.amount(look.id);
    const { cap, perSecond } = entry(game.view.resources, look.id) ?? {};
    setAttribute(element, "data-state", state);
    setText(name, isSecret ? "???" : look.name);
    const limit = cap === undefined ? "" : `/${short(cap)}`;
    showText(count, held.isZero ? "" : `${counted(held)}${limit}`);
    showText(text, isSecret ? "" : filledIn(game, look.text));
    showText(hint, state === "locked" ? filledIn(game, look.hint) : "");
    showText(gain, rate(perSecond));

    const costs = portions(looks, isSecret ? {} : deal.price?.costs);
    needs.draw(costs.filter((cost) => cost.look.kind === "piece"));
    const gifts = portions(looks, isSecret ? {} : deal.price?.gives);
    gives.draw(gifts.filter(({ id }) => state === "fact" || (id !== look.id && id !== clock?.id)));
    makes.draw(portions(looks, entry(game.view.board?.offers, look.id)?.perSecond));

    const reading = clock && readClock(game, clock);
    showIf(progress, clock);
    bar.draw(reading);
    setText(time, reading?.text ?? "");
    pays.draw(portions(looks, clock && entry(game.view.timers, clock.id)?.gives));

    const runsByItself = state === "waiting" && entry(game.view.timers, clock?.id ?? "")?.repeats;
    showIf(button.element, offer.price && state !== "fact" && !isSecret && !runsByItself);
    if (!isSecret) button.draw({ ...deal, subject: look.name, isLocked: state !== "open" });
  }
  return { element, draw };
}

/**
 * What a press would do.
 * @param {Table} table
 * @param {Offer} offer
 * @returns {Deal & {verb: string}}
 */
function dealOf(table, offer) {
  const { id, look, price } = offer;
  const verb = look.button ?? usualVerb(table, offer);
  if (look.kind === "piece") return { verb, price, command: { type: "buy", piece: id } };

  const { count, ...deal } = chosenDeal(table, offer);
  return { ...deal, verb: count === "1" ? verb : `${verb} ×${short(count)}` };
}

/**
 * @param {Table} table
 * @param {Offer} offer
 */
function usualVerb(table, offer) {
  if (offer.look.restarts) return "Restart";
  if (offer.look.kind !== "action") return "Buy";
  if (isOrder(table, offer)) return "Deliver";
  return offer.price?.costs ? "Get" : "Go";
}
