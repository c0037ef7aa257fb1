import { balanceAt } from "../api/predict.js";
import { readRecord } from "./stored.js";

/** @import { Client } from "../api/client.js" */
/** @import { GameReply } from "../api/types.js" */

/** @typedef {{playerId: string, syncedAt: number, time: number, balance: number}} Sighting */
/** @typedef {{ms: number, earned: number, forfeited: number}} Absence */

/**
 * What the wells made while nobody watched. The server counts from its last write, and looking
 * seldom writes, so its figure includes Water that the player has already seen.
 */
export class Absences {
  #client;
  #key;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    this.#key = client.storageKey("last-seen");
  }

  /** Notes that the player can see the counter now. */
  watch() {
    const { game, clock, playerId } = this.#client;
    if (!game || !playerId) return;
    const time = clock.now();
    /** @type {Sighting} */
    const sighting = { playerId, syncedAt: game.time, time, balance: balanceAt(game, time) };
    this.#client.storage.setItem(this.#key, JSON.stringify(sighting));
  }

  /** @returns {Sighting | undefined} */
  lastSighting() {
    const { playerId, syncedAt, time, balance } = readRecord(this.#client.storage, this.#key);
    if (playerId !== this.#client.playerId) return undefined;
    const isWhole = [syncedAt, time, balance].every(Number.isSafeInteger);
    return isWhole ? /** @type {Sighting} */ ({ playerId, syncedAt, time, balance }) : undefined;
  }
}

/**
 * @param {Sighting | undefined} seen
 * @param {GameReply} reply The first since the player came back.
 * @returns {Absence}
 */
export function absenceSince(seen, { state, production: { since, earned, forfeited } }) {
  // If the last write was not seen from here, it is the player's last known visit.
  if (!seen || since > seen.syncedAt) return { ms: state.timestamp - since, earned, forfeited };
  const unseen = state.currencyBalance - seen.balance;
  return { ms: state.timestamp - seen.time, earned: Math.min(unseen, earned), forfeited };
}
