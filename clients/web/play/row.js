import { h, setText } from "../ui/dom.js";
import { byId } from "./by-id.js";
import { progressBar, readClock } from "./clocks.js";
import { tint } from "./colour.js";
import { dealButton } from "./deals.js";
import { showOdds } from "./dialogs.js";
import { iconOf } from "./icons.js";
import { isOrder } from "./offers.js";
import { setAttribute, showIf, showText } from "./parts.js";
import { chosenDeal } from "./quantities.js";
import { giftList, lengthOf, roundOf } from "./rounds.js";
import { tokens, wants } from "./tokens.js";
import { counted, filledIn, portions, rate, short } from "./words.js";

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
  const picture = h("span", { class: "picture" }, iconOf(look));
  const [start, button] = [dealButton(table), dealButton(table)];
  const [facts, progress] = [description(table, look), clockLine(table, look)];
  const about = h("div", { class: "about" }, ...facts.elements, progress.element);
  const parts = [picture, start.element, about, button.element];
  const element = h("li", { class: "offer", "data-id": look.id }, ...parts);
  start.element.classList.add("starter");
  start.element.prepend(iconOf(look));
  tint(element, look.colour);

  /**
   * @param {Part<import("./deals.js").Proposal>} control
   * @param {Offer | undefined} offer
   */
  function drawButton(control, offer) {
    const isShown = offer && hasButton(table, offer);
    showIf(control.element, isShown);
    if (!isShown) return;
    const isLocked = offer.state !== "open";
    control.draw({ ...dealOf(table, offer), subject: offer.look.name, isLocked });
  }

  return {
    element,
    draw(offer) {
      const { state, starter } = offer;
      const runs = starter ? ["open", "waiting"].includes(starter.state) : state !== "secret";
      setAttribute(element, "data-state", state);
      facts.draw({ ...offer, price: dealOf(table, offer).price });
      progress.draw(runs ? (starter ?? offer) : undefined);
      drawButton(button, offer);
      drawButton(start, runs ? starter : undefined);
      showIf(picture, start.element.hidden);
    },
  };
}

/**
 * A thing's name and count, its text, and what its deal wants and gives.
 * @param {Table} table
 * @param {Look} look
 */
function description(table, look) {
  const { game, looks } = table;
  const [name, count] = [h("b", { class: "name" }), h("span", { class: "count" })];
  const [text, hint, gain] = [h("small"), h("small", { class: "unlock" }), h("em")];
  const needs = wants(game);
  const gives = giftList(table, look.id);
  const makes = tokens({ sign: "+", unit: "/s" });
  const title = h("div", { class: "title" }, name, count);
  const terms = h("div", { class: "terms" }, gain, needs.element, gives.element, makes.element);
  return {
    elements: [title, text, hint, terms],
    /** @param {Offer} offer */
    draw({ state, price, clock }) {
      const isSecret = state === "secret";
      const { costs, gives: gifts } = (isSecret ? undefined : price) ?? {};
      const { cap, perSecond } = byId(game.view.resources, look.id) ?? {};
      const held = game.amount(look.id);
      const isNews = (/** @type {{id: string}} */ { id }) => id !== look.id && id !== clock?.id;
      setText(name, isSecret ? "???" : look.name);
      showText(count, held.isZero ? "" : `${counted(held)}${cap ? `/${short(cap)}` : ""}`);
      showText(gain, rate(perSecond));
      showText(text, isSecret ? "" : filledIn(game, look.text));
      showText(hint, state === "locked" ? filledIn(game, look.hint) : "");
      needs.draw(portions(looks, costs).filter((cost) => cost.look.kind === "piece"));
      gives.draw(portions(looks, gifts).filter((gift) => state === "fact" || isNews(gift)));
      makes.draw(portions(looks, byId(game.view.board?.offers, look.id)?.perSecond));
    },
  };
}

/**
 * A bar, with the time left and what the round will pay. An idle timer has those of its next round.
 * @param {Table} table
 * @param {Look} look
 * @returns {Part<Offer | undefined>}
 */
function clockLine(table, look) {
  const { game, looks } = table;
  const [bar, time] = [progressBar(look.name), h("small")];
  const pays = tokens({ sign: "+", onOdds: (loot) => showOdds(table, loot) });
  const element = h("div", { class: "progress" }, bar.element, time, pays.element);
  return {
    element,
    draw(offer) {
      const clock = offer?.clock;
      const length = clock && lengthOf(game, clock.id, byId(offer.price?.gives, clock.id));
      const reading = clock && readClock(game, clock);
      showIf(element, clock);
      bar.draw(reading);
      setText(time, reading?.text ?? length ?? "");
      pays.draw(portions(looks, clock && roundOf(game, clock.id)?.gives));
    },
  };
}

/**
 * @param {Table} table
 * @param {Offer} offer
 */
function hasButton({ game }, { state, price, clock }) {
  const runsByItself = state === "waiting" && byId(game.view.timers, clock?.id ?? "")?.repeats;
  return price !== undefined && state !== "fact" && state !== "secret" && !runsByItself;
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
  // The price is drawn under the word, and the two are read as one phrase.
  return portions(table.looks, offer.price?.costs).length ? "Spend" : "Go";
}
