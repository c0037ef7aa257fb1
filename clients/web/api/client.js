import { ServerClock } from "./clock.js";
import { ApiError, isProblem } from "./error.js";
import { clientError } from "./internal/client-error.js";
import { Connection, connections } from "./internal/connection.js";
import { SafeStorage } from "./internal/safe-storage.js";
import { snapshot } from "./internal/snapshot.js";
import { gameFrom } from "./predict.js";
import { Queue } from "./queue.js";
import { Session } from "./session.js";
import { Signal } from "./signal.js";
import { sleep, Transport } from "./transport.js";

/** @import { Catalogue, Leaderboard, Notice, Redemption, Store } from "./play-types.js" */
/** @import { Game } from "./predict.js" */
/** @import { Credential } from "./session.js" */
/** @import * as Wire from "./types.js" */

/** The commands that have a route of their own name. Any other type must not be taken for a route. */
const WELL_ROUTES = ["place-well", "move-well", "merge-wells"];
/** A purchase with any other outcome, such as one that a later server adds, may still be owed. */
const FINAL_OUTCOMES = ["granted", "already-granted", "refunded"];

/**
 * A Wellspring player's connection to the API. The first call signs in, as a new guest if the
 * store holds no session. Calls go one at a time, in order, and are retried until they have a
 * verdict. A refusal rejects with an `ApiError`.
 */
export class Client {
  clock = new ServerClock();
  /** @type {Game | undefined} As of the latest reply, a refusal included. */
  game;
  /** @type {Wire.Progress | undefined} As of the latest reply, a refusal included. */
  progress;

  /** @type {Signal<Game>} */
  gameChanged = new Signal();
  /** @type {Signal<Wire.Progress>} */
  progressChanged = new Signal();

  #transport;
  #session;
  /** @type {Queue} */
  #queue = new Queue((commands) => this.#sendCommands(commands));
  #connection;
  #storage;
  /** Whether the board that the caller last saw belongs to a player whom another tab replaced. */
  #isBoardForeign = false;
  /** @type {Wire.UpdatedState | undefined} The latest reply that had rules. */
  #ruled;

  /**
   * @param {object} options
   * @param {string} options.url
   * @param {Wire.KeyValueStore | null} [options.storage]
   * @param {number} [options.timeoutMs]
   * @param {string} [options.clientVersion] Your game's, for the rules' `min_client`.
   */
  constructor({ url, storage, timeoutMs = 15_000, clientVersion }) {
    this.url = url.replace(/\/+$/, "");
    this.#transport = new Transport(this.url, timeoutMs, clientVersion);
    this.#storage = new SafeStorage(storage);
    this.#session = new Session(this.#transport, this.#storage, this.storageKey("session"));
    this.#connection = new Connection(this.#session, this.#queue);
    connections.set(this, this.#connection);
    this.retrying = this.#transport.retrying;
    this.maintenanceChanged = this.#transport.stops.maintenanceChanged;
    this.outdated = this.#transport.stops.outdated;
    this.sessionEnded = this.#session.ended;
    this.playerChanged = this.#session.playerChanged;
    this.failed = this.#queue.failed;
    this.storageFailed = this.#storage.failed;
    this.playerChanged.listen(() => {
      this.game = this.progress = undefined;
      this.#isBoardForeign = true;
    });
  }

  /** @returns {Wire.KeyValueStore} The given store, or memory where that fails. It never throws. */
  get storage() {
    return this.#storage;
  }

  /** If not, what is stored from now on may be gone when the page closes, a new guest included. */
  get isStorageWorking() {
    return this.#storage.isWorking;
  }

  get playerId() {
    return this.#session.playerId;
  }

  /** What the App Store takes in place of `playerId`. Both are known after the first call. */
  get appAccountToken() {
    return this.#session.appAccountToken;
  }

  /** The operator's message, while calls are waiting for maintenance to end. */
  get maintenance() {
    return this.#transport.stops.maintenance;
  }

  /** Ends the wait of a request that is to be tried again. */
  retryNow() {
    this.#transport.retryNow();
  }

  /**
   * A key for something stored about this API, which no other deployment's client will read.
   * @param {string} name
   */
  storageKey(name) {
    return `wellspring ${name} ${this.url}`;
  }

  /**
   * Replaces this device's player, or keeps them if it fails. `{}` makes a new guest.
   * @param {Credential} credential
   */
  signIn(credential) {
    return this.#queue.call(async () => {
      await this.#session.open(credential);
      this.game = this.progress = undefined;
      this.#isBoardForeign = false;
    });
  }

  /** Ends this device's session, after what is waiting. No new guest is made until `signIn({})`. */
  signOut() {
    return this.#queue.call(() => this.#session.close());
  }

  /**
   * Ends every other session, and voids the recovery code.
   * @param {{unlink?: boolean}} [options] `unlink` also removes every linked identity.
   */
  signOutOthers({ unlink = false } = {}) {
    return this.#queue.call(() => this.#session.closeOthers(unlink));
  }

  /**
   * Lets an outside identity sign in as this player.
   * @param {string} idToken
   * @returns {Promise<{linked: string[]}>} The issuer of each identity that now can.
   */
  link(idToken) {
    return this.#call("account/link", { idToken });
  }

  /** The bearer token, for a request of your own. What is waiting is sent first. */
  accessToken() {
    return this.#queue.call(() => this.#session.accessToken());
  }

  /** Makes the next call get a new access token first. */
  expireAccessToken() {
    this.#session.expire();
  }

  /** @returns {Promise<Catalogue>} The names and `data` of the rules. It starts no game. */
  async getCatalogue() {
    return (await this.#call("catalogue")).catalogue;
  }

  getUpdatedState() {
    return this.#queue.call(() => this.#fetchState());
  }

  /**
   * Places, moves or merges. Commands that have to wait for another call are sent as one batch.
   * @param {Wire.Command} command
   */
  play(command) {
    return this.#queue.command(command);
  }

  /**
   * For the wells, when `getUpdatedState` says `hasNotices`. A `LiveGame` collects its own.
   * @returns {Promise<Notice[]>} Each is given once.
   */
  collectNotices() {
    return this.#queue.call(async () => {
      const { body } = await this.#session.post("play", {}, this.#connection.stamp());
      this.#connection.versions.game = body.version;
      return body.notices ?? [];
    });
  }

  /** Ends the game, and starts the next. */
  reset() {
    return this.#queue.call(async () => {
      await this.#changeGame("reset", {});
      return this.#fetchState();
    });
  }

  /**
   * Has a purchase granted, once however often it is presented. After any rejection, leave it open
   * with its store. Even `proof-invalid` can come of a mistake in the rules.
   * @param {Store} store
   * @param {string} proof
   * @returns {Promise<Redemption>}
   */
  redeem(store, proof) {
    return this.#queue.call(async () => {
      const { body } = await this.#session.post("purchases/redeem", { store, proof });
      const { game: _, version, rulesRevision: __, ...result } = body;
      this.#connection.versions.game = version;
      // The purchase has its verdict, which a failure here must not change.
      if (this.game) await Promise.allSettled([this.#fetchState()]);
      return { gave: {}, ...result, shouldFinish: FINAL_OUTCOMES.includes(result.outcome) };
    });
  }

  /**
   * Where this player can pay for a product, if Stripe sells it.
   * @param {{stripeUrl?: string}} product One of the catalogue's.
   */
  stripeUrl({ stripeUrl }) {
    // A payment that named nobody would have to be delivered by hand.
    if (!stripeUrl || !this.playerId) return undefined;
    const url = new URL(stripeUrl);
    url.searchParams.set("client_reference_id", this.playerId);
    return url.href;
  }

  /**
   * Posts the player's score to a leaderboard of the rules, and has any prize that is due paid.
   * @param {string} board
   * @param {{entries?: boolean}} [options] Without `entries`, it ranks nobody, and is cheap.
   * @returns {Promise<Leaderboard>}
   */
  getLeaderboard(board, { entries = true } = {}) {
    return this.#call("leaderboard", { board, entries });
  }

  /**
   * @param {string} name For every leaderboard. `""` clears it.
   * @returns {Promise<{name: string | null}>}
   */
  setDisplayName(name) {
    return this.#call("account/set-name", { name });
  }

  /** @returns {Promise<Wire.PlayerData>} */
  getData() {
    return this.#call("account/get-data");
  }

  /**
   * @param {unknown} data
   * @param {number} version That of the data which this replaces.
   * @returns {Promise<Wire.PlayerData>}
   */
  async setData(data, version) {
    return this.#call("account/set-data", snapshot({ data, version }), this.#connection.stamp());
  }

  /** @returns {Promise<{recoveryCode: string}>} */
  createRecoveryCode() {
    return this.#call("account/create-recovery-code", {}, this.#connection.stamp());
  }

  /** @returns {Promise<Wire.Export>} And all else that is stored. */
  exportData() {
    return this.#call("account/export");
  }

  /** The dead session stays in the store, so that no new guest is made until `signIn({})`. */
  async deleteAccount() {
    await this.#call("account/delete", {}, this.#connection.stamp());
  }

  /** @returns {Promise<Wire.ProgressReply>} */
  getProgress() {
    return this.#queue.call(() => this.#postProgress("get", {}));
  }

  /** @param {string} character */
  buyCharacter(character) {
    return this.#changeProgress("buy-character", { character });
  }

  /** @param {string} character */
  upgradeCharacter(character) {
    return this.#changeProgress("upgrade-character", { character });
  }

  /** @param {string} character */
  selectCharacter(character) {
    return this.#changeProgress("select-character", { character });
  }

  /** @returns {Promise<Wire.ProgressReply & {run?: Wire.Run}>} A new run, or the open one. */
  startRun() {
    return this.#changeProgress("start-run", {});
  }

  /**
   * Waits for as long as the server says that the taps came too quickly.
   * @param {string} run
   * @param {string} taps
   * @returns {Promise<Wire.ProgressReply & {result: Wire.RunResult}>}
   */
  async finishRun(run, taps) {
    for (;;) {
      try {
        return await this.#changeProgress("finish-run", { run, taps });
      } catch (error) {
        if (!isProblem(error, "run-too-quick")) throw error;
        const { playerId } = this;
        await sleep(Math.max(error.retryAfterMs, 1000));
        if (this.playerId !== playerId) throw clientError("player-changed");
      }
    }
  }

  /** @returns {Promise<Wire.ProgressReply & {reward: number}>} */
  claimGift() {
    return this.#changeProgress("claim-gift", {});
  }

  /**
   * @param {string} achievement
   * @returns {Promise<Wire.ProgressReply & {reward: number}>}
   */
  claimAchievement(achievement) {
    return this.#changeProgress("claim-achievement", { achievement });
  }

  /** @param {string} name `""` clears it. */
  setName(name) {
    return this.#changeProgress("set-name", { name });
  }

  /**
   * @param {"stage" | "distance"} board
   * @returns {Promise<Wire.Standings>}
   */
  leaderboard(board) {
    return this.#call("progression/leaderboard", { board });
  }

  /**
   * @param {string} route
   * @param {Record<string, string>} [headers]
   */
  #call(route, body = {}, headers = {}) {
    return this.#queue.call(async () => (await this.#session.post(route, body, headers)).body);
  }

  /** @returns {Promise<Wire.UpdatedState>} */
  async #fetchState() {
    const { body } = await this.#session.post("get-updated-state", {});
    this.#ruled = body;
    this.#isBoardForeign = false;
    await this.#adoptGame(body, true);
    return body;
  }

  /** @param {Wire.Command[]} commands */
  async #sendCommands(commands) {
    if (this.#isBoardForeign) throw clientError("player-changed");
    const [{ type, ...operands }] = commands;
    const isAlone = commands.length === 1 && WELL_ROUTES.includes(type);
    const [route, request] = isAlone ? [type, operands] : ["batch", { commands }];
    const { body, replayed } = await this.#changeGame(route, request);
    const reply = { applied: 1, ...body };
    await this.#adoptGame(reply, reply.applied > 0 && !replayed);
    return reply;
  }

  /**
   * @param {string} route
   * @param {object} request
   */
  async #changeGame(route, request) {
    await this.#connection.learnVersion("game", () => this.#fetchState());
    try {
      return await this.#session.post(route, request, this.#connection.stamp("game"));
    } catch (error) {
      if (error instanceof ApiError && "version" in error.problem) {
        await this.#adoptGame(/** @type {any} */ (error.problem), false);
      }
      throw error;
    }
  }

  /**
   * @param {Wire.GameReply} reply
   * @param {boolean} collected
   */
  async #adoptGame(reply, collected) {
    this.#connection.versions.game = reply.version;
    if (!reply.state || reply.rulesRevision !== this.#ruled?.rulesRevision) {
      // The call has its verdict, which a failure here must not change. The next one asks again.
      await Promise.allSettled([this.#fetchState()]);
      return;
    }
    this.clock.sync(reply.state.timestamp);
    this.game = gameFrom(reply, this.#ruled.rules, collected);
    this.gameChanged.emit(this.game);
  }

  /**
   * @param {string} name
   * @param {object} body
   */
  #changeProgress(name, body) {
    return this.#queue.call(async () => {
      await this.#connection.learnVersion("progress", () => this.#postProgress("get", {}));
      return this.#postProgress(name, body, this.#connection.stamp("progress"));
    });
  }

  /**
   * @param {string} name
   * @param {object} request
   * @param {Record<string, string>} [headers]
   */
  async #postProgress(name, request, headers) {
    try {
      const { body } = await this.#session.post(`progression/${name}`, request, headers);
      this.#adoptProgress(body);
      return body;
    } catch (error) {
      if (error instanceof ApiError && "progress" in error.problem) {
        this.#adoptProgress(/** @type {any} */ (error.problem));
      }
      throw error;
    }
  }

  /** @param {Wire.ProgressReply} reply */
  #adoptProgress({ progress, version }) {
    this.#connection.versions.progress = version;
    this.clock.sync(progress.timestamp);
    this.progress = progress;
    this.progressChanged.emit(progress);
  }
}
