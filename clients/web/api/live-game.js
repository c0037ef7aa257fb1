import { Amount } from "./amount.js";
import { ApiError } from "./error.js";
import { byId } from "./internal/by-id.js";
import { clientError } from "./internal/client-error.js";
import { connections } from "./internal/connection.js";
import { findsBetween } from "./internal/finds.js";
import { timerAt } from "./internal/forecast.js";
import { Lookout } from "./internal/lookout.js";
import { Mirror } from "./internal/mirror.js";
import { PlayRoute } from "./internal/play-route.js";
import { Scorekeeper } from "./internal/scorekeeper.js";
import { Sightings } from "./internal/sightings.js";
import { snapshot } from "./internal/snapshot.js";
import { Signal } from "./signal.js";

/** @import { AmountLike } from "./amount.js" */
/** @import { Client } from "./client.js" */
/** @import * as Wire from "./play-types.js" */

/** Ten minutes of five taps a second with no connection. */
const WAITING_MAX = 3000;

/**
 * One player's game under any rules, as they should see it now: the server's latest reply, carried
 * forward in time, with the commands that are on their way. Only the server refuses a command.
 */
export class LiveGame {
  /** @type {Signal<void>} `view` or an amount has changed, other than by time. */
  changed = new Signal();
  /** @type {Signal<Wire.Catalogue>} The first catalogue has come, or that of new rules. */
  catalogueChanged = new Signal();
  /** @type {Signal<{ms: number, earned: Record<string, Amount>}>} What an absence brought. */
  cameBack = new Signal();
  /** @type {Signal<{tables: string[], prizes: Record<string, Amount>}>} A timer rolled loot. */
  found = new Signal();
  /** @type {Signal<Wire.Notice[]>} What was done to the game from outside it. Each comes once. */
  noticed = new Signal();

  #client;
  #connection;
  #route;
  /** @type {Mirror} */
  #mirror;
  #sightings;
  #scorekeeper;
  /** @type {Set<string>} A replay repeats the notices of its first reply. */
  #noticeIds = new Set();
  #lookout = new Lookout({
    needs: () => this.#mirror.needs,
    look: () => this.#lookUnasked(),
    watch: () => this.#watch(),
  });
  /** @type {Wire.PlayReply | undefined} */
  #lastReply;
  #isLookOwed = false;
  #isDropAnnounced = true;
  #isPaused = false;
  /** @type {Error | undefined} Why it has stopped for good. */
  #closedBy;
  #stopListening;

  /** @param {Client} client */
  constructor(client) {
    const connection = connections.get(client);
    if (!connection) throw new TypeError("A LiveGame needs a Client.");
    this.#connection = connection;
    this.#client = client;
    this.#route = new PlayRoute(connection);
    this.#mirror = new Mirror(client.clock);
    this.#sightings = new Sightings(client);
    this.#scorekeeper = new Scorekeeper(connection, client.clock, () => this.#lookForPrize());
    const endings = [client.playerChanged, client.sessionEnded, client.outdated];
    this.#stopListening = endings.map((signal) => signal.listen((error) => this.#end(error)));
  }

  get catalogue() {
    return this.#mirror.catalogue;
  }

  /** The latest reply's `game`, with the board as the waiting commands leave it. */
  get view() {
    return this.#mirror.preview?.view;
  }

  /** What the player can claim. */
  get mail() {
    return this.view?.mail ?? [];
  }

  /** What the player can buy now, which leaves out the unlocks that they own. */
  get products() {
    return onOffer(this.catalogue?.products, this.view?.products);
  }

  /** The ads that would pay now. */
  get ads() {
    return onOffer(this.catalogue?.ads, this.view?.ads);
  }

  get isSaved() {
    return this.#mirror.waiting.size === 0;
  }

  now() {
    return this.#client.clock.now();
  }

  /** @param {string} id A resource, which is negative in debt, or a piece to count on the board. */
  amount(id) {
    return this.#mirror.preview?.amount(id, this.now()) ?? Amount.of(0);
  }

  /** @param {string} id */
  timer(id) {
    return this.view && timerAt(this.view, id, this.now());
  }

  /** @param {Record<string, AmountLike>} [costs] */
  canPay(costs = {}) {
    return this.#mirror.preview?.canPay(costs, this.now()) ?? false;
  }

  /** @param {Wire.QuoteRequest[]} requests The first 50 are priced in every reply from now on. */
  watchQuotes(requests) {
    this.#mirror.quotes.watch(requests);
    this.#lookout.plan();
  }

  /**
   * @param {string} action
   * @param {Wire.Times} [times]
   */
  quote(action, times) {
    return this.#mirror.quotes.get(action, times);
  }

  /** Makes the first look. From then on the game looks again by itself. */
  open() {
    return this.look();
  }

  /** Asks the server now, and sends what is waiting. */
  async look() {
    if (this.#closedBy) throw this.#closedBy;
    // Any request that starts from now on will do, such as the one with the waiting commands.
    this.#isLookOwed = true;
    const lookIfOwed = async () => this.#isLookOwed && this.#ask();
    await this.#lookout.during(() => this.#connection.queue.call(lookIfOwed));
  }

  /**
   * Shows a command at once, as far as it can be predicted, and sends it in its turn.
   * @param {Wire.PlayCommand} command
   * @returns {Promise<Wire.Result>}
   */
  async send(command) {
    if (this.#closedBy) throw this.#closedBy;
    if (this.#mirror.waiting.size >= WAITING_MAX) throw clientError("too-many-waiting");
    const sent = snapshot(command);
    const urgency = this.#mirror.add(sent);
    const canWait = urgency !== "now" && !this.#isPaused;
    const answer = this.#connection.queue.add(sent, this.#sendBatch, canWait);
    this.#lookout.expect(urgency);
    this.changed.emit();
    try {
      const { reply, index } = await answer;
      return reply.results?.[index] ?? replayed(sent);
    } catch (error) {
      this.#drop(sent);
      throw error;
    }
  }

  /** @param {string} id One of `mail`. */
  claim(id) {
    return this.send({ type: "do", action: id });
  }

  /**
   * As the client's `redeem`, and then the game shows the goods, and `noticed` tells of them.
   * @param {Wire.Store} store
   * @param {string} proof
   */
  async redeem(store, proof) {
    if (this.#closedBy) throw this.#closedBy;
    const redemption = await this.#client.redeem(store, proof);
    // That reply is not a whole view, and has no notices. Its verdict stands even if this fails.
    await Promise.allSettled([this.look()]);
    return redemption;
  }

  /** After an ad or a payment that a store reports itself: looks often, until a notice comes. */
  expectNotice() {
    this.#lookout.expectNotice();
  }

  /**
   * The top 100 and the player's own rank, with the waiting commands counted.
   * @param {string} board
   */
  async getLeaderboard(board) {
    if (this.#closedBy) throw this.#closedBy;
    const askedAt = this.now();
    const reply = await this.#client.getLeaderboard(board);
    this.#scorekeeper.noteReply(board, reply, askedAt);
    return reply;
  }

  /** Starts again with only what is permanent. */
  async reset() {
    if (this.#closedBy) throw this.#closedBy;
    const connection = this.#connection;
    await connection.queue.call(async () => {
      await connection.learnVersion("game", () => this.#ask());
      await this.#write(connection.session.post("reset", {}, connection.stamp("game")));
      await this.#ask();
    });
  }

  /** For a page that is hidden or closing: sends what is waiting, and stops looking. */
  pause() {
    if (this.#isPaused || this.#closedBy) return;
    this.#route.flush(this.#sendBatch);
    this.#watch();
    this.#isPaused = true;
    this.#lookout.stop();
    this.#scorekeeper.setPaused(true);
  }

  resume() {
    if (!this.#isPaused) return;
    this.#isPaused = false;
    if (this.view && !this.#closedBy) this.#lookout.start();
    this.#lookUnasked();
    this.#scorekeeper.setPaused(false);
  }

  /** Sends what is waiting, and stops for good. */
  close() {
    this.pause();
    this.#end(clientError("game-closed"));
  }

  /** @type {import("./queue.js").Sender} */
  #sendBatch = async (commands, batch) => {
    await this.#connection.learnVersion("game", () => this.#ask());
    return this.#write(this.#ask(commands, batch));
  };

  /**
   * A conflict means that the game has moved on elsewhere, and its reply is not a whole view.
   * @template T
   * @param {Promise<T>} request
   */
  async #write(request) {
    try {
      return await request;
    } catch (error) {
      const isConflict = error instanceof ApiError && error.status === 409;
      if (isConflict) await Promise.allSettled([this.#ask()]);
      throw error;
    }
  }

  /**
   * @param {Wire.PlayCommand[]} [commands]
   * @param {object} [batch]
   */
  #ask(commands, batch) {
    return this.#lookout.during(async () => {
      const quotes = this.#mirror.quotes.ask();
      const catalogueTag = this.catalogue?.tag ?? "";
      // A hidden page may be closed unseen, and it looks anyway when it is shown.
      const extras = { locked: true, odds: true, rounds: true, notices: !this.#isPaused };
      const request = { commands, quotes, catalogueTag, ...extras };
      this.#isLookOwed = false;
      const reply = await this.#route.post(request, batch).catch((error) => {
        this.#isLookOwed = true;
        throw error;
      });
      this.#connection.versions.game = reply.version;
      const preview = this.#mirror.adopt(reply, request);
      const absence = this.#sightings.arrive(reply, preview);
      const finds = this.#lastReply && findsBetween(this.#lastReply, reply, preview.catalogue);
      this.#lastReply = reply;
      if (!this.#isPaused && !this.#closedBy) this.#lookout.start();
      if (reply.catalogue) this.catalogueChanged.emit(reply.catalogue);
      this.changed.emit();
      if (absence) this.cameBack.emit(absence);
      else if (finds) this.found.emit(finds);
      this.#announce(reply.notices);
      this.#scorekeeper.noteGame(reply.game, preview.catalogue);
      return reply;
    });
  }

  /**
   * Thousands can be rejected together, and each redraw would try all the rest again.
   * @param {Wire.PlayCommand} command
   */
  #drop(command) {
    this.#mirror.drop(command);
    if (!this.#isDropAnnounced) return;
    this.#isDropAnnounced = false;
    queueMicrotask(() => {
      this.#isDropAnnounced = true;
      this.#lookout.plan();
      this.changed.emit();
    });
  }

  /** @param {Wire.Notice[]} [notices] */
  #announce(notices = []) {
    const fresh = notices.filter(({ id }) => !this.#noticeIds.has(id));
    for (const { id } of fresh) this.#noticeIds.add(id);
    if (fresh.length === 0) return;
    this.#lookout.noticeCame();
    this.noticed.emit(fresh);
  }

  /** A paused game looks when it resumes. */
  #lookForPrize() {
    if (!this.#isPaused) this.#lookUnasked();
  }

  #watch() {
    if (this.#mirror.preview) this.#sightings.watch(this.#mirror.preview);
  }

  #lookUnasked() {
    // Nobody waits for this one, and the next will follow. A lasting fault rejects their commands.
    this.look().catch(() => {});
  }

  /** @param {Error} reason */
  #end(reason) {
    this.#closedBy ??= reason;
    for (const stop of this.#stopListening) stop();
    this.#connection.queue.release();
    this.#lookout.stop();
    this.#scorekeeper.stop();
  }
}

/**
 * @template {Wire.Listing} Listing
 * @param {Listing[]} [listings]
 * @param {Record<string, Wire.Offering>} [offerings]
 * @returns {(Listing & Wire.Offering)[]}
 */
function onOffer(listings = [], offerings) {
  return listings.flatMap((listing) => {
    const offering = byId(offerings, listing.id);
    return offering ? [{ ...listing, ...offering }] : [];
  });
}

/**
 * All that is known of a command whose first reply was lost.
 * @param {Wire.PlayCommand} command
 * @returns {Wire.Result}
 */
function replayed(command) {
  const times = command.type === "do" && command.times !== "max" ? command.times : 1;
  return { times: String(times || 1), gave: {} };
}
