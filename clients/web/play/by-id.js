/**
 * `record[id]`, for ids that a designer chose: one of them may be "constructor".
 * @template T
 * @param {Record<string, T> | undefined} record
 * @param {string} id
 * @returns {T | undefined}
 */
export function byId(record, id) {
  return record && Object.getOwnPropertyDescriptor(record, id)?.value;
}
