/**
 * The server's time, carried forward by a clock that the player cannot set.
 *
 * A reply was stamped before it arrived, so this runs a little behind the server: what it says is
 * affordable already is. Some devices pause it while asleep, so call the server again on waking.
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
