import { ApiError, isProblem } from "./error.js";
import { snapshot } from "./internal/snapshot.js";
import { Signal } from "./signal.js";

/** @import { Command, GameReply, Problem } from "./types.js" */

const BATCH_MAX = 50;

/** @typedef {GameReply & {applied: number, refusal?: Problem}} BatchReply */
/** @typedef {{command: Command, resolve: (reply: GameReply) => void, reject: (error: unknown) => void}} Waiting */

/**
 * @internal
 * @typedef {{applied: number, refusal?: Problem}} Verdict
 */

/**
 * Sends commands as one request. `batch` is the same object for as long as they are that request.
 * @internal
 * @typedef {(commands: any[], batch: object) => Promise<Verdict>} Sender
 */

/**
 * @internal
 * @typedef {object} Entry A command, or a call.
 * @property {Sender} send
 * @property {unknown} [command]
 * @property {boolean} [isHeld]
 * @property {object} [batch] Set once it is settled which commands this one goes with.
 * @property {(answer: {reply: any, index: number}) => void} resolve
 * @property {(error: unknown) => void} reject
 */

/** Runs calls one at a time and in order. Commands that wait next to each other go together. */
export class Queue {
  /**
   * @type {Signal<ApiError>} A call or a whole batch was rejected, whoever made it.
   * @internal
   */
  failed = new Signal();
  /** @type {Entry[]} */
  #waiting = [];
  /** @type {{entries: Entry[], abandonedBy?: Error} | undefined} */
  #inFlight;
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
  async call(call) {
    // A call is a batch of one, since no other entry has its sender.
    const { reply } = await this.add(undefined, async () => ({ applied: 1, value: await call() }));
    return reply.value;
  }

  /**
   * @param {Command} command
   * @returns {Promise<GameReply>}
   */
  async command(command) {
    return (await this.add(snapshot(command), this.#send)).reply;
  }

  /**
   * @param {unknown} command
   * @param {Sender} send
   * @param {boolean} [isHeld] It then waits for a full batch, an entry that is not held, or `release`.
   * @returns {Promise<{reply: any, index: number}>} The reply that applied it, and its place there.
   * @internal
   */
  add(command, send, isHeld = false) {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ command, send, isHeld, resolve, reject });
      if (!isHeld || this.#waiting.length >= BATCH_MAX) this.release();
    });
  }

  /** @internal */
  release() {
    for (const entry of this.#waiting) entry.isHeld = false;
    // Later, so that commands which are made together go together.
    queueMicrotask(() => this.#run());
  }

  /**
   * Settles how the unanswered commands of `send` are batched, so that they can be sent ahead of
   * their turn and be the same requests when it comes.
   * @param {Sender} send
   * @returns {{commands: any[], batch: object, isNext: boolean}[]} `isNext` if nothing is in its way.
   * @internal
   */
  seal(send) {
    const groups = this.#inFlight ? [this.#inFlight.entries] : [];
    for (let rest = this.#waiting; rest.length > 0; ) {
      const group = firstBatch(rest);
      groups.push(group);
      rest = rest.slice(group.length);
    }
    return groups.flatMap((group, index) => {
      if (group[0].send !== send) return [];
      const isNext = index === 0 && !this.#inFlight;
      return { commands: group.map(({ command }) => command), batch: bind(group), isNext };
    });
  }

  /**
   * Rejects all that has not been sent.
   * @param {Error} error
   * @internal
   */
  abandon(error) {
    if (this.#inFlight) this.#inFlight.abandonedBy = error;
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }

  async #run() {
    while (!this.#inFlight && this.#waiting.length > 0 && !this.#waiting[0].isHeld) {
      const entries = this.#waiting.splice(0, firstBatch(this.#waiting).length);
      this.#inFlight = { entries };
      const untried = await settle(entries, this.failed);
      const { abandonedBy } = this.#inFlight;
      this.#inFlight = undefined;
      for (const entry of untried) entry.isHeld = false;
      this.#waiting.unshift(...untried);
      if (abandonedBy)
        for (const { reject } of this.#waiting.splice(0, untried.length)) reject(abandonedBy);
    }
  }
}

/**
 * Gives each command the verdict that it would have had alone.
 * @param {Entry[]} entries
 * @param {Signal<ApiError>} failed
 * @returns {Promise<Entry[]>} Those that have none yet, and have to be sent again.
 */
async function settle(entries, failed) {
  const commands = entries.map(({ command }) => command);
  try {
    const reply = await entries[0].send(commands, bind(entries));
    const { applied, refusal } = reply;
    for (const [index, { resolve }] of entries.slice(0, applied).entries())
      resolve({ reply, index });
    const rest = entries.slice(applied);
    // The commands of a request share its limit on work, so this one may fit in the next.
    const wasCrowdedOut = applied > 0 && refusal?.name === "too-many-steps";
    if (refusal && !wasCrowdedOut) rest.shift()?.reject(new ApiError(refusal));
    return rest.map(unbound);
  } catch (error) {
    if (entries.length > 1 && isProblem(error, "malformed-request", "body-too-large")) {
      // None was applied. Halving the batch finds the ones to blame.
      const halves = entries.map(unbound);
      bind(halves.slice(0, halves.length / 2));
      return halves;
    }
    for (const { reject } of entries) reject(error);
    if (error instanceof ApiError) failed.emit(error);
    return [];
  }
}

/** @param {Entry[]} entries */
function firstBatch(entries) {
  const [{ send, batch }] = entries;
  const most = entries.slice(0, BATCH_MAX);
  const end = most.findIndex((entry) => entry.send !== send || entry.batch !== batch);
  return end < 0 ? most : most.slice(0, end);
}

/** @param {Entry[]} entries */
function bind(entries) {
  const batch = entries[0].batch ?? {};
  for (const entry of entries) entry.batch = batch;
  return batch;
}

/**
 * @param {Entry} entry
 * @returns {Entry}
 */
function unbound(entry) {
  return { ...entry, batch: undefined };
}
