import { ApiError } from "./error.js";

/** @import { Command, GameReply, Problem } from "./types.js" */

const BATCH_MAX = 50;

/** @typedef {GameReply & {applied: number, refusal?: Problem}} BatchReply */
/** @typedef {{command: Command, resolve: (reply: GameReply) => void, reject: (error: unknown) => void}} Waiting */

/** Runs calls one at a time and in order. Commands that wait next to each other go together. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** @type {Waiting[] | null} The commands at the back of the queue, which others may still join. */
  #gathering = null;
  #send;

  /** @param {(commands: Command[]) => Promise<BatchReply>} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * @template T
   * @param {() => Promise<T>} call
   * @returns {Promise<T>}
   */
  call(call) {
    this.#gathering = null;
    const result = this.#last.then(call);
    this.#last = Promise.allSettled([result]);
    return result;
  }

  /**
   * @param {Command} command
   * @returns {Promise<GameReply>}
   */
  command(command) {
    return new Promise((resolve, reject) => {
      if (!this.#gathering) {
        /** @type {Waiting[]} */
        const group = [];
        this.call(() => this.#drain(group));
        this.#gathering = group;
      }
      this.#gathering.push({ command, resolve, reject });
    });
  }

  /**
   * Gives each command the verdict that it would have had alone: those behind a refusal were never
   * tried, so they go in the next request.
   * @param {Waiting[]} group
   */
  async #drain(group) {
    while (group.length > 0) {
      const batch = group.slice(0, BATCH_MAX);
      try {
        const reply = await this.#send(batch.map(({ command }) => command));
        for (const { resolve } of group.splice(0, reply.applied)) resolve(reply);
        if (reply.refusal) group.shift()?.reject(new ApiError(reply.refusal));
      } catch (error) {
        for (const { reject } of group.splice(0, batch.length)) reject(error);
      }
    }
    if (this.#gathering === group) this.#gathering = null;
  }
}
