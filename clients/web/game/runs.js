import { sleep } from "../api/transport.js";
import { Descent } from "./descent.js";
import { readRecord } from "./stored.js";

/** @import { Client } from "../api/client.js" */
/** @import { Tap } from "./descent.js" */

/** Starts and finishes runs. The server keeps an open run's hill, and the device its taps. */
export class Runs {
  #client;
  #key;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
    this.#key = client.storageKey("taps");
  }

  /** A new run, or the open one where it was left. */
  async start() {
    const { run } = await this.#client.startRun();
    if (!run) throw new Error("That run was finished somewhere else.");
    const descent = new Descent(run);
    const saved = readRecord(this.#client.storage, this.#key);
    const taps = saved.run === run.id && typeof saved.taps === "string" ? saved.taps : "";
    for (const tap of taps) if (tap === "L" || tap === "R") descent.tap(tap);
    return descent;
  }

  /**
   * @param {Descent} descent
   * @param {Tap} tap
   */
  tap(descent, tap) {
    const path = descent.tap(tap);
    const saved = { run: descent.run.id, taps: descent.taps };
    this.#client.storage.setItem(this.#key, JSON.stringify(saved));
    return path;
  }

  /** @param {Descent} descent */
  async finish({ run, taps }) {
    await sleep(run.startedAt + taps.length * run.msPerTap - this.#client.clock.now());
    return (await this.#client.finishRun(run.id, taps)).result;
  }
}
