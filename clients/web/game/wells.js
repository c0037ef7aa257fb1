import { isProblem } from "../api/error.js";
import { sleep } from "../api/transport.js";
import { advance, apply, refusalOf } from "./moves.js";

/** @import { Client } from "../api/client.js" */
/** @import { Command } from "../api/types.js" */

/** How far a device's clock may gain on the server's in a long sitting. */
const DRIFT_MS = 1000;

/** The game as the player should see it: the server's, with the moves that are on their way. */
export class Wells {
  /** @type {Set<{command: Command, time: number}>} */
  #pending = new Set();
  #client;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  get isSaved() {
    return this.#pending.size === 0;
  }

  now() {
    let game = this.#client.game;
    if (!game) throw new Error("The game has not been loaded.");
    for (const { command, time } of this.#pending) {
      game = advance(game, time);
      // A move on another device can get in first.
      if (!refusalOf(game, command)) game = apply(game, command);
    }
    return advance(game, this.#client.clock.now());
  }

  /** @param {Command} command */
  async play(command) {
    const move = { command, time: this.#client.clock.now() };
    this.#pending.add(move);
    try {
      await this.#client.play(command);
    } catch (error) {
      if (!isProblem(error, "not-enough-water") || !this.#isAffordableSoon(command)) throw error;
      move.time = this.#client.clock.now() + DRIFT_MS;
      await sleep(DRIFT_MS);
      await this.#client.play(command);
    } finally {
      this.#pending.delete(move);
    }
  }

  /** @param {Command} command */
  #isAffordableSoon(command) {
    const { game, clock } = this.#client;
    return game !== undefined && !refusalOf(advance(game, clock.now() + DRIFT_MS), command);
  }
}
