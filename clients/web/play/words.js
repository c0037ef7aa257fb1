// Numbers, times and prices, as the player reads them.

import { Amount } from "../api/amount.js";

/** @import { OpenGame } from "./types.js" */
/** @import { Amounts } from "../api/play-types.js" */
/** @import { Look, Looks } from "./looks.js" */

/** @type {[string, number][]} */
const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
];
const LONGEST_COUNTDOWN_DAYS = 999;

/**
 * A member of a reply's table. An id can be `constructor`, which every object seems to have.
 * @template T
 * @param {Record<string, T> | undefined} table
 * @param {string} id
 * @returns {T | undefined}
 */
export function entry(table, id) {
  return Object.getOwnPropertyDescriptor(table ?? {}, id)?.value;
}

/** @param {Amount | string | number | undefined} amount */
export function short(amount) {
  return Amount.of(amount).format();
}

/**
 * A counter drops its fraction once that is only a flicker.
 * @param {Amount} amount
 */
export function counted(amount) {
  return (amount.compare(10) < 0 ? amount : amount.floor()).format();
}

/**
 * A rate, in the shortest unit of time in which it comes to something.
 * @param {string | undefined} perSecond
 */
export function rate(perSecond) {
  const amount = Amount.of(perSecond);
  if (amount.isZero) return "";
  if (amount.compare(0.1) >= 0) return `+${amount.format()}/s`;
  if (amount.times(60).compare(1) >= 0) return `+${amount.times(60).format()}/min`;
  return `+${amount.times(3600).format()}/h`;
}

/**
 * The two largest units, such as "3h 20m".
 * @param {number} seconds
 */
export function countdown(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  if (whole > LONGEST_COUNTDOWN_DAYS * UNITS[0][1]) return `${LONGEST_COUNTDOWN_DAYS}d+`;
  if (whole < 60) return `${whole}s`;
  const index = UNITS.findIndex(([, size]) => whole >= size);
  const [[large, size], [small, smallSize]] = UNITS.slice(index);
  return `${Math.floor(whole / size)}${large} ${Math.floor((whole % size) / smallSize)}${small}`;
}

/**
 * A designer's text, with a number in place of each `{id}`.
 * @param {OpenGame} game
 * @param {string} [text]
 */
export function filledIn(game, text = "") {
  return text.replace(/\{([A-Za-z_]\w*)\}/g, (_, id) => {
    return short(entry(game.view.values, id) ?? game.amount(id));
  });
}

/**
 * What a player may see of a price or a reward.
 * @param {Looks} looks
 * @param {Amounts | Record<string, Amount>} [amounts]
 * @returns {Portion[]}
 */
export function portions(looks, amounts = {}) {
  return Object.entries(amounts)
    .map(([id, amount]) => ({ id, look: looks.of(id), amount: Amount.of(amount) }))
    .filter(({ look, amount }) => look.show !== "hidden" && !amount.isZero)
    .sort((one, other) => (one.look.place ?? 0) - (other.look.place ?? 0));
}

/** @typedef {{id: string, look: Look, amount: Amount}} Portion */

/** @param {Portion[]} list */
export function inWords(list) {
  return list.map(({ look, amount }) => `${amount.format()} ${look.name}`).join(", ");
}
