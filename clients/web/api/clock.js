const WAKE_CHECK_MS = 1000;
/** A busy page can keep a timer waiting, but not for this long. */
const SHORTEST_SLEEP_MS = 4000;

/**
 * The server's time, carried forward by a clock that the player cannot set.
 *
 * A reply was stamped before it arrived, so this runs a little behind the server: what it says is
 * affordable already is. Some devices pause it while asleep, so call the server `onWake`.
 */
export class ServerClock {
  #serverTime = 0;
  #syncedAt = 0;

  /** @param {number} serverTime From a reply that has just arrived. */
  sync(serverTime) {
    this.#serverTime = serverTime;
    this.#syncedAt = performance.now();
  }

  now() {
    return this.#serverTime + Math.floor(performance.now() - this.#syncedAt);
  }
}

/**
 * Calls `listener` after the device has slept, which need not make a page hidden. A hidden page's
 * timers are slowed, and that looks the same.
 * @param {() => void} listener
 * @returns {() => void} Stops watching.
 */
export function onWake(listener) {
  // The monotonic clock stands still in some devices' sleep, and the wall clock can be set back.
  const read = () => [performance.now(), Date.now()];
  let last = read();
  const timer = setInterval(() => {
    const before = last;
    last = read();
    const lateness = last.map((time, index) => time - before[index] - WAKE_CHECK_MS);
    if (Math.max(...lateness) >= SHORTEST_SLEEP_MS) listener();
  }, WAKE_CHECK_MS);
  return () => clearInterval(timer);
}
