import { balanceAt } from "../api/predict.js";

/** @import { Client } from "../api/client.js" */
/** @import { KeyValueStore } from "../api/types.js" */

/** @typedef {{playerId: string, syncedAt: number, time: number, balance: number}} Sighting */
/** @typedef {{ms: number, earned: number, forfeited: number}} Absence */

/**
 * What the wells made while nobody watched. The server counts from its last write, and looking
 * seldom writes, so its figure includes Water that the player has already seen.
 */
export class Absences {
  #client;
  #storage;
  #key;

  /**
   * @param {Client} client
   * @param {KeyValueStore} storage
   */
  constructor(client, storage) {
    this.#client = client;
    this.#storage = storage;
    this.#key = client.storageKey("last-seen");
  }

  /** Notes that the player can see the counter now. */
  watch() {
    const { game, clock, playerId } = this.#client;
    if (!game || !playerId) return;
    const time = clock.now();
    /** @type {Sighting} */
    const sighting = { playerId, syncedAt: game.time, time, balance: balanceAt(game, time) };
    this.#storage.setItem(this.#key, JSON.stringify(sighting));
  }

  /**
   * Catches up with the server.
   * @returns {Promise<Absence>}
   */
  async comeBack() {
    /** @type {Sighting | null} */
    const seen = JSON.parse(this.#storage.getItem(this.#key) ?? "null");
    const { state, production } = await this.#client.getUpdatedState();
    this.watch();

    const { since, earned, forfeited } = production;
    if (!seen || seen.playerId !== this.#client.playerId || since > seen.syncedAt) {
      // The last write was not seen from here, so it is the player's last known visit.
      return { ms: state.timestamp - since, earned, forfeited };
    }
    const unseen = state.currencyBalance - seen.balance;
    return { ms: state.timestamp - seen.time, earned: Math.min(unseen, earned), forfeited };
  }
}
