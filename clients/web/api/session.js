import { endsSession, isProblem } from "./error.js";
import { clientError } from "./internal/client-error.js";
import { Signal } from "./signal.js";

/** @import { ApiError } from "./error.js" */
/** @import { Transport } from "./transport.js" */
/** @import { KeyValueStore } from "./types.js" */

/** @typedef {{recoveryCode: string} | {idToken: string} | Record<string, never>} Credential */

/**
 * @typedef {{
 *   playerId: string, accessToken: string, sessionToken: string, renewAt: number,
 *   appAccountToken?: string,
 * }} Grant
 */

/** The share of an access token's life after which it is renewed without waiting for a 401. */
const RENEW_AFTER = 0.9;

/**
 * Who is playing. The stored session token decides that, so tabs that share a store agree.
 * Only `open` ever replaces it.
 */
export class Session {
  /** @type {Signal<ApiError>} The server will not take this session again. Ask the player. */
  ended = new Signal();
  /**
   * @type {Signal<ApiError>} Here or in another tab. The error is for what was meant for the last.
   * @internal
   */
  playerChanged = new Signal();
  /** @type {Grant | undefined} */
  #grant;
  #transport;
  #storage;
  #key;

  /**
   * @param {Transport} transport
   * @param {KeyValueStore} storage
   * @param {string} key
   */
  constructor(transport, storage, key) {
    this.#transport = transport;
    this.#storage = storage;
    this.#key = key;
  }

  get playerId() {
    return this.#grant?.playerId;
  }

  /** @internal */
  get appAccountToken() {
    return this.#grant?.appAccountToken;
  }

  /**
   * Whether a request can start without signing in first.
   * @internal
   */
  get isReady() {
    const grant = this.#grant;
    return grant?.sessionToken === this.#storedToken && performance.now() < grant.renewAt;
  }

  /**
   * @param {string} route
   * @param {object} body
   * @param {Record<string, string>} [headers]
   * @param {{keepalive?: boolean}} [options]
   */
  async post(route, body, headers, options) {
    try {
      for (let renewals = 0; ; renewals++) {
        try {
          const Authorization = `Bearer ${await this.accessToken()}`;
          return await this.#transport.post(route, body, { ...headers, Authorization }, options);
        } catch (error) {
          if (endsSession(error)) this.ended.emit(error);
          if (!isProblem(error, "token-invalid", "token-expired")) throw error;
          // While the signing secret rotates, one function's new tokens are refused by another.
          if (renewals > 0) await this.#transport.backOff(renewals - 1);
          this.expire();
        }
      }
    } finally {
      // Only here, since a token can run out and be renewed while the maintenance goes on.
      this.#transport.stops.endMaintenance();
    }
  }

  /**
   * Starts one attempt before it returns, with the token in hand even if that is due for renewal.
   * @param {string} route
   * @param {object} body
   * @param {Record<string, string>} headers
   * @internal
   */
  async postAndForget(route, body, headers) {
    if (this.#grant?.sessionToken !== this.#storedToken) return undefined;
    const Authorization = `Bearer ${this.#grant.accessToken}`;
    return this.#transport.postAndForget(route, body, { ...headers, Authorization });
  }

  expire() {
    if (this.#grant) this.#grant.renewAt = 0;
  }

  /** @param {Credential} credential */
  async open(credential) {
    // The server takes a blank credential for none at all, and would make a new guest.
    if (Object.values(credential).some((secret) => !secret?.trim())) {
      throw new TypeError("A recovery code or ID token cannot be blank.");
    }
    const grant = await this.#signIn(credential);
    this.#storage.setItem(this.#key, grant.sessionToken);
    this.#adopt(grant);
  }

  /**
   * @param {boolean} unlink
   * @returns {Promise<{linked: string[]}>}
   * @internal
   */
  async closeOthers(unlink) {
    const { linked, ...grant } = await this.#postAboutSelf("account/sign-out-others", { unlink });
    this.#adopt(grantFrom(grant));
    return { linked };
  }

  /** @internal */
  async close() {
    await this.#postAboutSelf("account/sign-out", {});
    // The server would take the token in hand until it ran out.
    this.expire();
    this.ended.emit(clientError("session-unknown"));
  }

  /**
   * Rejects with "player-changed" if it finds that another tab has signed in as someone else.
   * @internal
   */
  async accessToken() {
    const sessionToken = await this.#ownToken();
    if (this.#grant && this.isReady) return this.#grant.accessToken;
    const grant = await this.#signIn({ sessionToken });
    const change = this.#adopt(grant);
    if (change) throw change;
    return grant.accessToken;
  }

  /** The server would take a blank token for none, and make a new guest at every call. */
  get #storedToken() {
    return this.#storage.getItem(this.#key)?.trim() || null;
  }

  /**
   * @param {string} route
   * @param {object} request
   */
  async #postAboutSelf(route, request) {
    const sessionToken = await this.#ownToken();
    return (await this.post(route, { ...request, sessionToken })).body;
  }

  async #ownToken() {
    return this.#storedToken ?? this.#fillEmptyStore();
  }

  /** @param {Grant} grant */
  #adopt(grant) {
    const previous = this.playerId;
    this.#grant = grant;
    if (previous === undefined || previous === grant.playerId) return undefined;
    const change = clientError("player-changed");
    this.playerChanged.emit(change);
    return change;
  }

  async #fillEmptyStore() {
    const grant = this.#grant ?? (await this.#signIn({}));
    // Another tab may have made a guest meanwhile. Theirs may have been played, and ours has not.
    const theirs = this.#storedToken;
    if (theirs !== null) return theirs;
    this.#grant = grant;
    this.#storage.setItem(this.#key, grant.sessionToken);
    return grant.sessionToken;
  }

  /**
   * @param {Credential | {sessionToken: string}} credential
   * @returns {Promise<Grant>}
   */
  async #signIn(credential) {
    return grantFrom((await this.#transport.post("sign-in", credential)).body);
  }
}

/**
 * @param {Omit<Grant, "renewAt"> & {expiresIn: number}} reply One that has just arrived.
 * @returns {Grant}
 */
function grantFrom(reply) {
  return { ...reply, renewAt: performance.now() + reply.expiresIn * 1000 * RENEW_AFTER };
}
