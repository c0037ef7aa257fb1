// Numbers, times and prices, as the player reads them.

import { Amount } from "../api/amount.js";
import { byId } from "./by-id.js";

/** @import { OpenGame } from "./types.js" */
/** @import { Amounts, Catalogue } from "../api/play-types.js" */
/** @import { Look, Looks } from "./looks.js" */

/** @type {[string, number][]} */
const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
];
const LONGEST_COUNTDOWN_DAYS = 999;

export const PLACEHOLDER = /\{([A-Za-z_]\w*)\}/g;

/** @param {Amount | string | number | undefined} amount */
export function short(amount) {
  return Amount.of(amount).format();
}

/**
 * A counter drops its fraction once that is only a flicker.
 * @param {Amount} amount
 */
export function counted(amount) {
  const isSmall = amount.compare(10) < 0 && amount.compare(-10) > 0;
  return (isSmall ? amount : amount.floor()).format();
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
 * @param {OpenGame} game
 * @param {number} moment By the server's clock.
 */
export function timeUntil(game, moment) {
  return countdown((moment - game.now()) / 1000);
}

/**
 * How long something takes, such as "0.25s" or "2m".
 * @param {number} seconds
 */
export function timeSpan(seconds) {
  return seconds < 10 ? `${short(seconds)}s` : countdown(seconds).replace(/ 0\w$/, "");
}

/**
 * Whether `id` is a value, a resource or a piece.
 * @param {Catalogue} catalogue
 * @param {string} id
 */
export function hasNumber({ values, resources, chains }, id) {
  const [, chain, level] = /^(.+)_([1-9]\d*)$/.exec(id) ?? [];
  const isPiece = chains.some((each) => each.id === chain && Number(level) <= each.levels);
  return isPiece || values.includes(id) || resources.some((each) => each.id === id);
}

/**
 * A designer's text, with a number in place of each `{id}` that has one.
 * @param {OpenGame} game
 * @param {string} [text]
 */
export function filledIn(game, text = "") {
  return text.replace(PLACEHOLDER, (written, id) => {
    if (!hasNumber(game.catalogue, id)) return written;
    return short(byId(game.view.values, id) ?? game.amount(id));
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

/** @typedef {{id: string, look: Look, amount: Amount, isShort?: boolean}} Portion */

/**
 * Marks what the player lacks of a price. One with a single part leaves no doubt.
 * @param {OpenGame} game
 * @param {Portion[]} costs
 * @returns {Portion[]}
 */
export function withShortages(game, costs) {
  if (costs.length < 2) return costs;
  return costs.map((cost) => ({ ...cost, isShort: !game.canPay({ [cost.id]: cost.amount }) }));
}

/** @param {Portion[]} list */
export function inWords(list) {
  return list.map(({ look, amount }) => `${amount.format()} ${look.name}`).join(", ");
}
