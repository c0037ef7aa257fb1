import { Amount } from "../amount.js";
import { byId } from "./by-id.js";
import { resourceAt } from "./forecast.js";

/** @import { Catalogue, PlayReply } from "../play-types.js" */

/** Beside an income, less than this share is only the difference between two ways of rounding. */
const NOISE = 1e-9;
const PRIZE_DIGITS = 6;

/**
 * What timers have rolled between two replies. A roll is always saved, so only one reply has it.
 * That reply adds it to all else that time has earned, which is taken off here.
 * @param {PlayReply} before
 * @param {PlayReply} reply
 * @param {Catalogue} catalogue
 * @returns {{tables: string[], prizes: Record<string, Amount>} | undefined}
 */
export function findsBetween(before, { absence, game, odds }, catalogue) {
  const loot = catalogue.loot.map(({ id }) => id);
  const tables = loot.filter((id) => byId(absence?.earned, id));
  if (!absence || tables.length === 0) return undefined;

  const entries = tables.flatMap((id) => [byId(before.odds, id) ?? [], byId(odds, id) ?? []]);
  const possible = new Set(entries.flat().flatMap(({ gives }) => Object.keys(gives)));
  const reported = before.absence?.since === absence.since ? before.absence.earned : {};
  const prizes = Object.entries(absence.earned).flatMap(([id, earned]) => {
    if (!possible.has(id) || loot.includes(id)) return [];
    const income = resourceAt(before.game, id, game.time)
      .minus(resourceAt(before.game, id, absence.since))
      .plus(byId(reported, id) ?? 0);
    const prize = Amount.of(earned).minus(income);
    if (prize.compare(income.times(NOISE)) <= 0) return [];
    return [/** @type {const} */ ([id, income.isZero ? prize : rounded(prize)])];
  });
  return { tables, prizes: Object.fromEntries(prizes) };
}

/** @param {Amount} amount */
function rounded(amount) {
  const number = amount.toNumber();
  return Number.isFinite(number) ? Amount.of(Number(number.toPrecision(PRIZE_DIGITS))) : amount;
}
