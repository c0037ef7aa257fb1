// What the page keeps about its player, in browsers that may keep nothing.

/** @import { Client } from "../api/client.js" */
/** @import { KeyValueStore } from "../api/types.js" */

const SESSION = "session";
const PLAYER_ID = "player-id";

/**
 * Even naming `localStorage` throws where it is blocked. This leaves that to each use, which the
 * client guards.
 * @returns {KeyValueStore}
 */
export function browserStorage() {
  return {
    getItem: (key) => localStorage.getItem(key),
    setItem: (key, value) => localStorage.setItem(key, value),
  };
}

/** @param {Client} client */
export function storedSession(client) {
  return client.storage.getItem(client.storageKey(SESSION));
}

/**
 * The server tells a banned player nothing, so their id is kept from when it did.
 * @param {Client} client
 */
export function rememberPlayerId(client) {
  if (client.playerId) client.storage.setItem(client.storageKey(PLAYER_ID), client.playerId);
}

/** @param {Client} client */
export function lastPlayerId(client) {
  return client.playerId ?? client.storage.getItem(client.storageKey(PLAYER_ID));
}

/**
 * A session that is only in memory would end with a reload. The tab's history can carry it across.
 * @param {Client} client
 */
export function handOverSession(client) {
  if (!client.isStorageWorking) history.replaceState({ session: storedSession(client) }, "");
}

/** @param {Client} client */
export function takeOverSession(client) {
  const session = history.state?.session;
  if (typeof session !== "string") return;
  history.replaceState(null, "");
  client.storage.setItem(client.storageKey(SESSION), session);
}
