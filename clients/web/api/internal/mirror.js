import { nextChange } from "./forecast.js";
import { Preview } from "./preview.js";
import { Quotes } from "./quotes.js";
import { Urgencies } from "./urgency.js";

/** @import { PlayCommand, PlayReply, QuoteRequest } from "../play-types.js" */
/** @import { ServerClock } from "../clock.js" */
/** @import { Needs } from "./pace.js" */
/** @import { Urgency } from "./urgency.js" */

/** The client's copy of a game: the latest reply, and the commands that it does not include. */
export class Mirror {
  quotes = new Quotes();
  /** @type {Map<PlayCommand, {urgency: Urgency, madeAt: number}>} In the order they were made. */
  waiting = new Map();
  /** @type {Preview | undefined} With no command. */
  #confirmed;
  /** @type {Preview | undefined} With them all, once it has been asked for. */
  #preview;
  #urgencies = new Urgencies();
  #clock;

  /** @param {ServerClock} clock */
  constructor(clock) {
    this.#clock = clock;
  }

  get catalogue() {
    return this.#confirmed?.catalogue;
  }

  get preview() {
    return this.#preview ?? (this.#confirmed && this.#replay(this.#confirmed));
  }

  /** @returns {Needs} */
  get needs() {
    const steadyMs = this.#confirmed ? nextChange(this.#confirmed.view) - this.#clock.now() : 0;
    return {
      waiting: [...this.waiting.values()],
      changesAt: performance.now() + steadyMs,
      lacksQuotes: !this.quotes.areAsked,
    };
  }

  /**
   * @param {PlayCommand} command
   * @returns {Urgency}
   */
  add(command) {
    const before = this.preview;
    const shown = before?.after(command, this.#clock.now());
    const urgency = before && shown ? this.#urgencies.of(command, shown.price, before) : "now";
    this.#preview = shown?.preview ?? before;
    this.waiting.set(command, { urgency, madeAt: performance.now() });
    return urgency;
  }

  /** @param {PlayCommand} command One that was rejected. */
  drop(command) {
    this.waiting.delete(command);
    this.#preview = undefined;
  }

  /**
   * @param {PlayReply} reply
   * @param {{commands?: PlayCommand[], quotes: QuoteRequest[]}} request
   */
  adopt({ game, locked = {}, odds = {}, rounds = {}, ...reply }, { commands = [], quotes }) {
    const catalogue = reply.catalogue ?? this.catalogue;
    if (!catalogue) throw new Error("The server sent no catalogue.");
    const view = { ...game, locked, odds, rounds };
    const applied = commands.slice(0, reply.applied);
    for (const command of applied) this.waiting.delete(command);
    if (reply.catalogue) this.#urgencies = new Urgencies();
    else if (this.#confirmed) this.#urgencies.learn(applied, this.#confirmed.view, view);
    this.quotes.adopt(quotes, reply.quotes ?? []);
    this.#clock.sync(game.time);
    this.#confirmed = new Preview(view, catalogue, this.quotes);
    return this.#replay(this.#confirmed);
  }

  /**
   * Tries each waiting command afresh. One that no longer fits is not shown.
   * @param {Preview} confirmed
   */
  #replay(confirmed) {
    const now = this.#clock.now();
    this.#preview = [...this.waiting.keys()].reduce(
      (preview, command) => preview.after(command, now)?.preview ?? preview,
      confirmed,
    );
    return this.#preview;
  }
}
