import { Signal } from "../signal.js";

/** @import { KeyValueStore } from "../types.js" */

/** A store that never throws. What the real one will not keep or give is held in memory. */
export class SafeStorage {
  /** @type {Signal<void>} Once, when the real store first fails. */
  failed = new Signal();
  /** @type {Map<string, string>} What was written here, and could not be read back from there. */
  #memory = new Map();
  #store;

  /** @param {KeyValueStore | null | undefined} store */
  constructor(store) {
    this.#store = store;
    this.isWorking = Boolean(store);
  }

  /** @param {string} key */
  getItem(key) {
    return this.#memory.get(key) ?? this.#attempt(() => this.#store?.getItem(key)) ?? null;
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  setItem(key, value) {
    this.#memory.set(key, value);
    this.#attempt(() => {
      this.#store?.setItem(key, value);
      // Some stores take a value without complaint, and keep nothing.
      if (this.#store?.getItem(key) !== value) throw new Error("The value was not kept.");
      this.#memory.delete(key);
    });
  }

  /**
   * @template T
   * @param {() => T} access
   */
  #attempt(access) {
    try {
      return access();
    } catch {
      const wasWorking = this.isWorking;
      this.isWorking = false;
      if (wasWorking) this.failed.emit();
      return undefined;
    }
  }
}
