/**
 * Reads back what was stored as JSON. Anything may have written there since, so check each member.
 * @param {import("../api/types.js").KeyValueStore} storage
 * @param {string} key
 * @returns {Record<string, unknown>}
 */
export function readRecord(storage, key) {
  try {
    return { ...JSON.parse(storage.getItem(key) ?? "{}") };
  } catch {
    return {};
  }
}
