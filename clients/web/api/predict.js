// What the server would answer, worked out between calls.

/** @import { Coord, GameReply, Level, Rules } from "./types.js" */

const AMOUNT_MAX = BigInt(Number.MAX_SAFE_INTEGER);

/** @typedef {Coord & {level: Level, madeAt: number | null}} Well One with no time yields nothing. */
/** @typedef {{price: number, unlockCounter: number}} Offer */

/**
 * @typedef {object} Game
 * @property {Rules} rules
 * @property {number} time
 * @property {number} balance The Water at `time`.
 * @property {number} dryAt When the offline cap stops the wells. Infinity without one.
 * @property {Coord[]} obstacles
 * @property {Well[]} wells
 * @property {Offer[]} offers One for each of the rules' levels.
 */

/**
 * @param {GameReply} reply
 * @param {Rules} rules
 * @param {boolean} collected Whether the call restarted the offline cap.
 * @returns {Game}
 */
export function gameFrom({ state, prices, production }, rules, collected) {
  const lastWrite = collected ? state.timestamp : production.since;
  return {
    rules,
    time: state.timestamp,
    balance: state.currencyBalance,
    dryAt: lastWrite + (rules.offlineCapSeconds ?? Infinity) * 1000,
    obstacles: state.obstacles,
    wells: rules.levels.flatMap((level) =>
      state[`wells_level${level.number}`].map(({ x, y, timestamp }) => {
        return { x, y, level, madeAt: timestamp };
      }),
    ),
    offers: rules.levels.map(({ number }, index) => ({
      price: prices[index],
      unlockCounter: state.unlockCounters[`Well_Level${number}`],
    })),
  };
}

/**
 * @param {Game} game
 * @param {number} time
 */
export function balanceAt(game, time) {
  const until = Math.max(game.time, Math.min(time, game.dryAt));
  let balance = BigInt(game.balance);
  for (const well of game.wells) balance += outputBy(well, until) - outputBy(well, game.time);
  return saturate(balance);
}

/**
 * The price of the well after one that cost `price`.
 * @param {Level} level
 * @param {number} price
 */
export function nextPrice(level, price) {
  return saturate((BigInt(price) * BigInt(100 + level.costGrowthPercent) + 99n) / 100n);
}

/**
 * @param {Well} well
 * @param {number} time
 */
function outputBy({ level, madeAt }, time) {
  return madeAt === null ? 0n : (BigInt(time - madeAt) * BigInt(level.perSecond)) / 1000n;
}

/** @param {bigint} amount */
function saturate(amount) {
  return Number(amount < AMOUNT_MAX ? amount : AMOUNT_MAX);
}
