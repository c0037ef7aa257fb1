// Timers and events: how far along they are, and the strip of those that no tab lists.

import { h, setText } from "../ui/dom.js";
import { aboutButton } from "./about.js";
import { byId } from "./by-id.js";
import { tint } from "./colour.js";
import { showOdds } from "./dialogs.js";
import { iconOf } from "./icons.js";
import { overflowBox } from "./overflow.js";
import { listOf, setAttribute } from "./parts.js";
import { tokens } from "./tokens.js";
import { countdown, portions, timeUntil } from "./words.js";

/** @import { Look } from "./looks.js" */
/** @import { Part } from "./parts.js" */
/** @import { OpenGame, Table } from "./types.js" */

/** @typedef {{text: string, share: number, isRunning: boolean}} Reading */

/** A bar that filled faster than this would only flicker, so it stays full. */
const QUICKEST_ROUND_SECONDS = 0.5;

/**
 * @param {OpenGame} game
 * @param {Look} look A timer or an event.
 * @returns {Reading | undefined} Nothing, if it is neither running nor to come.
 */
export function readClock(game, { id, kind }) {
  if (kind === "event") {
    const { endsAt, startsAt } = byId(game.view.events, id) ?? {};
    if (endsAt) return { text: `${timeUntil(game, endsAt)} left`, share: 1, isRunning: true };
    if (startsAt) return { text: `in ${timeUntil(game, startsAt)}`, share: 0, isRunning: false };
    return undefined;
  }
  const round = game.timer(id);
  if (!round) return undefined;
  if (round.lasts < QUICKEST_ROUND_SECONDS) return { text: "", share: 1, isRunning: true };
  const share = Math.max(0, 1 - round.left / round.lasts) || 0;
  return { text: countdown(round.left), share, isRunning: true };
}

/**
 * @param {string} label
 * @returns {Part<Reading | undefined>}
 */
export function progressBar(label) {
  const filled = h("span");
  const element = h("span", { class: "bar", role: "progressbar", "aria-label": label }, filled);
  let shown = 0;
  return {
    element,
    draw(reading) {
      const share = Math.round((reading?.share ?? 0) * 1000) / 1000;
      if (share === shown) return;
      // It glides forwards, and jumps back for a new round.
      filled.classList.toggle("gliding", share > shown);
      filled.style.transform = `scaleX(${share})`;
      setAttribute(element, "aria-valuenow", `${Math.round(share * 100)}`);
      shown = share;
    },
  };
}

/** @param {Table} table */
export function clockStrip(table) {
  const { game, looks } = table;
  const inRows = new Set(looks.actions.map(({ timer }) => timer));
  const clocks = [...looks.timers, ...looks.events].filter(({ id, group }) => {
    return !group && !inRows.has(id);
  });
  const element = h("ul", { class: "clocks", "aria-label": "Timers and events" });
  const list = listOf(element, (/** @type {Look} */ look) => chip(table, look));
  const box = overflowBox(element, "clocks-area");
  return {
    element: box.element,
    isUsed: clocks.length > 0,
    draw() {
      list.draw(clocks.filter((look) => readClock(game, look)));
      box.draw();
    },
  };
}

/**
 * @param {Table} table
 * @param {Look} look
 */
function chip(table, look) {
  const { game, looks } = table;
  const time = h("b");
  const bar = progressBar(look.name);
  const loot = tokens({ onOdds: (each) => showOdds(table, each) });
  const name = h("span", { class: "clipped" }, look.name);
  const about = aboutButton(game, look);
  const parts = [look.icon && iconOf(look), name, time, about.element, loot.element];
  const element = h("li", { class: "chip" }, ...parts);
  if (look.kind === "timer") element.append(bar.element);
  tint(element, look.colour);
  return {
    element,
    draw() {
      const reading = readClock(game, look);
      const gives = portions(looks, byId(game.view.timers, look.id)?.gives);
      const text = reading?.text ?? "";
      // Its room only grows, so that the strip does not wrap and unwrap as digits come and go.
      if (text !== time.textContent) element.style.minWidth = `min(${element.offsetWidth}px, 100%)`;
      setText(time, text);
      bar.draw(reading);
      loot.draw(gives.filter((portion) => portion.look.kind === "loot"));
      element.classList.toggle("on", look.kind === "event" && Boolean(reading?.isRunning));
      about.draw();
    },
  };
}
