import { isProblem } from "../error.js";

/** @import { Queue } from "../queue.js" */
/** @import { Session } from "../session.js" */

/** @typedef {"game" | "progress"} Save The server counts their writes apart. */

/** @type {WeakMap<object, Connection>} Each client's, which its `LiveGame` shares. */
export const connections = new WeakMap();

/** One player's line to the server, and what lets it apply a write once however often it is sent. */
export class Connection {
  /** @type {Partial<Record<Save, number>>} As of the latest reply. */
  versions = {};

  /**
   * @param {Session} session
   * @param {Queue} queue
   */
  constructor(session, queue) {
    this.session = session;
    this.queue = queue;
    session.playerChanged.listen((error) => {
      this.versions = {};
      queue.abandon(error);
    });
  }

  /**
   * The headers of a new write.
   * @param {Save} [save]
   * @returns {Record<string, string>}
   */
  stamp(save) {
    // Pages served over plain http have no `crypto.randomUUID`.
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const version = save && this.versions[save];
    return {
      "Idempotency-Key": key,
      ...(version !== undefined && { "Base-Version": `${version}` }),
    };
  }

  /**
   * Reads a save if its version is not known, since a write without one could be applied twice.
   * @param {Save} save
   * @param {() => Promise<unknown>} read
   */
  async learnVersion(save, read) {
    try {
      if (this.versions[save] === undefined) await read();
    } catch (error) {
      // Such a save has no version to give, and Reset is the way out of it.
      if (!isProblem(error, "save-unusable")) throw error;
    }
  }
}
