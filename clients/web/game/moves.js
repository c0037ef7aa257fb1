// The rules of placing, moving and merging, so that a move shows or is explained at once.

import { balanceAt, nextPrice } from "../api/predict.js";

/** @import { Game } from "../api/predict.js" */
/** @import { Command, Coord, Level } from "../api/types.js" */

/**
 * @typedef {{name: "space-occupied" | "well-not-found" | "same-tile" | "different-levels"}
 *   | {name: "max-level", level: Level}
 *   | {name: "level-locked" | "not-enough-water", level: Level, missing: number}} Refusal
 */

/**
 * @param {Coord} a
 * @param {Coord} b
 */
export function sameTile(a, b) {
  return a.x === b.x && a.y === b.y;
}

/**
 * @param {Game} game
 * @param {Coord} tile
 */
export function wellAt(game, tile) {
  return game.wells.find((well) => sameTile(well, tile));
}

/**
 * @param {Game} game
 * @param {Coord} tile
 */
export function isBlocked(game, tile) {
  return game.obstacles.some((obstacle) => sameTile(obstacle, tile));
}

/** @param {Game} game */
export function isFull({ wells, obstacles, rules: { board } }) {
  return wells.length + obstacles.length >= board.width * board.height;
}

/**
 * Whether two wells could merge, given the Water.
 * @param {Game} game
 */
export function hasPair({ wells, offers, rules }) {
  return rules.levels.slice(1).some(({ number, unlockAt }) => {
    const isOpen = offers[number - 1].unlockCounter >= unlockAt;
    return isOpen && wells.filter(({ level }) => level.number === number - 1).length >= 2;
  });
}

/**
 * What dropping a well on a tile means.
 * @param {Game} game
 * @param {Coord} drag
 * @param {Coord} drop
 * @returns {Command}
 */
export function dropCommand(game, drag, drop) {
  return { type: wellAt(game, drop) ? "merge-wells" : "move-well", drag, drop };
}

/**
 * The game with its Water paid up to `time`.
 * @param {Game} game
 * @param {number} time
 * @returns {Game}
 */
export function advance(game, time) {
  return { ...game, balance: balanceAt(game, time), time: Math.max(time, game.time) };
}

/**
 * Why the server would refuse a command on tiles of the board, checked in the server's order.
 * @param {Game} game
 * @param {Command} command
 * @returns {Refusal | null}
 */
export function refusalOf(game, command) {
  if (command.type === "place-well") {
    return occupied(game, command.coord) ?? unaffordable(game, 0);
  }
  if (sameTile(command.drag, command.drop)) return { name: "same-tile" };
  const dragged = wellAt(game, command.drag);
  if (!dragged) return { name: "well-not-found" };
  if (command.type === "move-well") return occupied(game, command.drop);

  const target = wellAt(game, command.drop);
  if (!target) return { name: "well-not-found" };
  const { level } = dragged;
  if (level.number !== target.level.number) return { name: "different-levels" };
  if (level.number === game.rules.levels.length) return { name: "max-level", level };
  return unaffordable(game, level.number);
}

/**
 * The game after a command that the server has yet to confirm. A new well yields nothing until
 * the server says when it was made, so the balance is never more than the server's.
 * @param {Game} game
 * @param {Command} command
 * @returns {Game}
 */
export function apply(game, command) {
  if (command.type === "place-well") return buy(game, 0, command.coord);
  const dragged = wellAt(game, command.drag);
  if (!dragged) return game;
  const wells = game.wells.filter((well) => well !== dragged && !sameTile(well, command.drop));
  if (command.type === "move-well") {
    return { ...game, wells: [...wells, { ...dragged, ...command.drop }] };
  }
  const merged = dragged.level.number;
  const offers = game.offers.map((offer, index) =>
    index === merged + 1 ? { ...offer, unlockCounter: offer.unlockCounter + 1 } : offer,
  );
  return buy({ ...game, wells, offers }, merged, command.drop);
}

/**
 * @param {Game} game
 * @param {Coord} tile
 * @returns {Refusal | null}
 */
function occupied(game, tile) {
  return wellAt(game, tile) || isBlocked(game, tile) ? { name: "space-occupied" } : null;
}

/**
 * @param {Game} game
 * @param {number} levelIndex
 * @returns {Refusal | null}
 */
function unaffordable(game, levelIndex) {
  const level = game.rules.levels[levelIndex];
  const { price, unlockCounter } = game.offers[levelIndex];
  if (unlockCounter < level.unlockAt) {
    return { name: "level-locked", level, missing: level.unlockAt - unlockCounter };
  }
  const missing = price - game.balance;
  return missing > 0 ? { name: "not-enough-water", level, missing } : null;
}

/**
 * @param {Game} game
 * @param {number} levelIndex
 * @param {Coord} tile
 * @returns {Game}
 */
function buy(game, levelIndex, tile) {
  const level = game.rules.levels[levelIndex];
  const offer = game.offers[levelIndex];
  return {
    ...game,
    balance: game.balance - offer.price,
    wells: [...game.wells, { ...tile, level, madeAt: null }],
    offers: game.offers.map((each) =>
      each === offer ? { ...offer, price: nextPrice(level, offer.price) } : each,
    ),
  };
}
