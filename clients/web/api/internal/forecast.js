// What time does to a reply's game, as docs/play.md says under "Predicting amounts".

import { Amount } from "../amount.js";
import { byId } from "./by-id.js";

/** @import { PlayGame, Timer } from "../play-types.js" */

/**
 * Past `steadyUntil` this goes on at the same terms, which is the best guess until the next reply.
 * @param {PlayGame} game
 * @param {string} id A resource.
 * @param {number} time
 */
export function resourceAt(game, id, time) {
  const seconds = secondsAfter(game, time);
  const { amount, growth = [], cap } = byId(game.resources, id) ?? {};
  let gain = growth.reduceRight((sum, term) => sum.plus(term).times(seconds), Amount.of(0));
  for (const timer of Object.values(game.timers)) {
    const reward = byId(timer.gives, id);
    if (reward) gain = gain.plus(roundsEnded(timer, seconds).times(reward));
  }
  const start = Amount.of(amount);
  const end = start.plus(gain);
  if (cap === undefined || end.compare(cap) <= 0) return end;
  return start.compare(cap) > 0 ? start : Amount.of(cap);
}

/**
 * @param {PlayGame} game
 * @param {string} id
 * @param {number} time
 * @returns {{left: number, lasts: number} | undefined} In seconds, if it is running.
 */
export function timerAt(game, id, time) {
  const timer = byId(game.timers, id);
  if (!timer) return undefined;
  const seconds = secondsAfter(game, time);
  const rounds = roundsEnded(timer, seconds);
  if (!rounds.isZero && !timer.repeats) return undefined;
  const left = rounds.times(timer.lasts).plus(timer.left).minus(seconds);
  return { left: left.toNumber(), lasts: Number(timer.lasts) };
}

/**
 * The first moment at which the server may have news. `steadyUntil` speaks only of amounts, so it
 * can be later than the end of a cooldown or of a piece's rest.
 * @param {PlayGame} game
 */
export function nextChange({ steadyUntil, timers, board }) {
  const endings = Object.values(timers).map(({ repeats, endsAt }) => (repeats ? Infinity : endsAt));
  const rests = board?.pieces.map(({ fullAt }) => fullAt ?? Infinity) ?? [];
  return Math.min(steadyUntil, ...endings, ...rests);
}

/**
 * @param {PlayGame} game
 * @param {number} time
 */
function secondsAfter(game, time) {
  return Amount.of(Math.max(0, time - game.time) / 1000);
}

/**
 * @param {Timer} timer
 * @param {Amount} seconds
 */
function roundsEnded({ left, lasts, repeats }, seconds) {
  if (seconds.compare(left) < 0) return Amount.of(0);
  return repeats ? seconds.minus(left).dividedBy(lasts).floor().plus(1) : Amount.of(1);
}
