/**
 * A command as it will be sent, whatever its maker does with it afterwards. Throws if it cannot be.
 * @template T
 * @param {T} command
 * @returns {T}
 */
export function snapshot(command) {
  const json = JSON.stringify(command);
  if (!json?.startsWith("{")) throw new TypeError("A command has to be an object.");
  return JSON.parse(json);
}
