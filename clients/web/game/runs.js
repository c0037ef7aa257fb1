import { sleep } from "../api/transport.js";
import { Descent } from "./descent.js";

/** @import { Client } from "../api/client.js" */
/** @import { KeyValueStore } from "../api/types.js" */
/** @import { Tap } from "./descent.js" */

/** Starts and finishes runs. The server keeps an open run's hill, and the device its taps. */
export class Runs {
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
    this.#key = client.storageKey("taps");
  }

  /** A new run, or the open one where it was left. */
  async start() {
    const { run } = await this.#client.startRun();
    if (!run) throw new Error("That run was finished somewhere else.");
    const descent = new Descent(run);
    const saved = JSON.parse(this.#storage.getItem(this.#key) ?? "null");
    if (saved?.run === run.id) for (const tap of saved.taps) descent.tap(tap);
    return descent;
  }

  /**
   * @param {Descent} descent
   * @param {Tap} tap
   */
  tap(descent, tap) {
    const path = descent.tap(tap);
    this.#storage.setItem(this.#key, JSON.stringify({ run: descent.run.id, taps: descent.taps }));
    return path;
  }

  /** @param {Descent} descent */
  async finish({ run, taps }) {
    await sleep(run.startedAt + taps.length * run.msPerTap - this.#client.clock.now());
    return (await this.#client.finishRun(run.id, taps)).result;
  }
}
