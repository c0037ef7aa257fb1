/** @import { Run, RunResult } from "../api/types.js" */

/** @typedef {"L" | "R"} Tap */
/** @typedef {{row: number, index: number}} Spot The index is outside the row after a fall. */
/** @typedef {"won" | "defeated" | "fell" | "escaped"} Ending */

/** @type {Partial<Record<string, Tap>>} */
const SLIDES = { left: "L", right: "R" };

/** A character on its way down a hill, by the rules that the server replays. */
export class Descent {
  taps = "";
  coins = 0;
  isStuck = false;
  /** @type {Ending | null} */
  ending = null;

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    /** @type {Spot} The last tile landed on. */
    this.spot = { row: 0, index: run.start };
    this.hp = run.hero.maxHp;
    this.enemyLives = run.enemy.lives;
  }

  /**
   * Takes a tap and any slides that follow it.
   * @param {Tap} tap
   * @returns {Spot[]} Where it led, in order.
   */
  tap(tap) {
    if (this.ending) return [];
    this.taps += tap;
    if (this.isStuck) {
      this.isStuck = false;
      return [];
    }
    const path = [];
    /** @type {Tap | undefined} */
    let direction = tap;
    while (direction && !this.ending) {
      const { row, index } = this.spot;
      const leftward = row % 2 === 0 ? index - 1 : index;
      /** @type {Spot} */
      const spot = { row: row + 1, index: direction === "L" ? leftward : leftward + 1 };
      path.push(spot);
      direction = this.#land(spot);
    }
    return path;
  }

  /** @returns {RunResult} What stopping now comes to, before the daily limit on Coins. */
  get result() {
    const { ending } = this;
    return {
      outcome: ending === "won" || ending === "escaped" ? ending : "lost",
      coins: this.coins + (ending === "won" ? this.run.winCoins : 0),
      rows: this.spot.row,
    };
  }

  /**
   * @param {Spot} spot
   * @returns {Tap | undefined} The slide that follows.
   */
  #land(spot) {
    const { rows, hero, enemy, pickupCoins } = this.run;
    const tile = rows[spot.row][spot.index];
    if (!tile) {
      this.ending = "fell";
      return;
    }
    this.spot = spot;
    this.isStuck = tile.ground === "locked";

    if (tile.item === "coin") this.coins += pickupCoins;
    if (tile.item === "sword") this.enemyLives = Math.max(0, this.enemyLives - hero.damage);
    if (tile.item === "heart") this.hp = Math.min(hero.maxHp, this.hp + hero.heal);
    if (tile.item === "strike") this.hp = Math.max(0, this.hp - enemy.damage);

    if (tile.ground === "hole") this.ending = "fell";
    else if (this.enemyLives === 0) this.ending = "won";
    else if (this.hp === 0) this.ending = "defeated";
    else if (spot.row === rows.length - 1) this.ending = "escaped";
    return SLIDES[tile.ground];
  }
}
