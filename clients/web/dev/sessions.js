// One local address serves many data folders over time, and each has players of its own.

import { Client } from "../api/client.js";
import { isProblem } from "../api/error.js";

/** @import { KeyValueStore } from "../api/types.js" */

/**
 * The part of `storage` that belongs to the data folder with this id.
 * @param {KeyValueStore} storage
 * @param {string} id
 * @returns {Promise<KeyValueStore>}
 */
export async function shareOf(storage, id) {
  /** @type {KeyValueStore} */
  const share = {
    getItem: (key) => storage.getItem(`${key} ${id}`),
    setItem: (key, value) => storage.setItem(`${key} ${id}`, value),
  };
  const url = location.origin;
  const [shared, own] = [storage, share].map((storage) => new Client({ url, storage }));
  const key = shared.storageKey("session");
  // A session that was stored with no id belongs to whichever folder knows it.
  const unclaimed = shared.storage.getItem(key);
  if (unclaimed && !own.storage.getItem(key) && (await isKnown(shared))) {
    own.storage.setItem(key, unclaimed);
  }
  return share;
}

/** @param {Client} client */
async function isKnown(client) {
  try {
    await client.accessToken();
    return true;
  } catch (error) {
    return isProblem(error, "player-banned");
  }
}
