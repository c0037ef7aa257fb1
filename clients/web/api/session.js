import { endsSession, isProblem } from "./error.js";
import { clientError } from "./internal/client-error.js";
import { Signal } from "./signal.js";

/** @import { ApiError } from "./error.js" */
/** @import { Transport } from "./transport.js" */
/** @import { KeyValueStore } from "./types.js" */

/** @typedef {{recoveryCode: string} | {idToken: string} | Record<string, never>} Credential */
/** @typedef {{playerId: string, accessToken: string, sessionToken: string, renewAt: number}} Grant */

/** The share of an access token's life after which it is renewed without waiting for a 401. */
const RENEW_AFTER = 0.9;
const RENEWALS_MAX = 2;

/**
 * Who is playing. The stored session token decides that, so tabs that share a store agree.
 * Only `open` ever replaces it.
 */
export class Session {
  /** @type {Signal<ApiError>} The server will not take this session again. Ask the player. */
  ended = new Signal();
  /** @type {Signal<ApiError>} Here or in another tab. The error is for what was meant for the last. */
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

  /** Whether a request can start without signing in first. */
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
    for (let renewals = 0; ; renewals++) {
      try {
        const Authorization = `Bearer ${await this.accessToken()}`;
        return await this.#transport.post(route, body, { ...headers, Authorization }, options);
      } catch (error) {
        if (endsSession(error)) this.ended.emit(error);
        const renewable = isProblem(error, "token-missing", "token-invalid", "token-expired");
        if (!renewable || renewals === RENEWALS_MAX) throw error;
        this.expire();
      }
    }
  }

  /**
   * Starts one attempt before it returns, with the token in hand even if that is due for renewal.
   * @param {string} route
   * @param {object} body
   * @param {Record<string, string>} headers
   */
  async postAndForget(route, body, headers) {
    if (this.#grant?.sessionToken !== this.#storedToken) return;
    const Authorization = `Bearer ${this.#grant.accessToken}`;
    await this.#transport.postAndForget(route, body, { ...headers, Authorization });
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

  /** Rejects with "player-changed" if it finds that another tab has signed in as someone else. */
  async accessToken() {
    const sessionToken = this.#storedToken ?? (await this.#fillEmptyStore());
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
    const { body } = await this.#transport.post("sign-in", credential);
    return { ...body, renewAt: performance.now() + body.expiresIn * 1000 * RENEW_AFTER };
  }
}
