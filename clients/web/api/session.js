import { endsSession, isProblem } from "./error.js";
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

  /**
   * @param {string} route
   * @param {object} body
   * @param {Record<string, string>} [headers]
   */
  async post(route, body, headers) {
    for (let renewals = 0; ; renewals++) {
      try {
        const Authorization = `Bearer ${await this.#accessToken()}`;
        return await this.#transport.post(route, body, { ...headers, Authorization });
      } catch (error) {
        if (endsSession(error)) this.ended.emit(error);
        const renewable = isProblem(error, "token-missing", "token-invalid", "token-expired");
        if (!renewable || renewals === RENEWALS_MAX) throw error;
        this.expire();
      }
    }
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
    this.#grant = await this.#signIn(credential);
    this.#storage.setItem(this.#key, this.#grant.sessionToken);
  }

  async #accessToken() {
    const sessionToken = this.#storage.getItem(this.#key) ?? (await this.#fillEmptyStore());
    if (this.#grant?.sessionToken !== sessionToken || performance.now() >= this.#grant.renewAt) {
      this.#grant = await this.#signIn({ sessionToken });
    }
    return this.#grant.accessToken;
  }

  async #fillEmptyStore() {
    this.#grant ??= await this.#signIn({});
    // Another tab may have made a guest meanwhile. Theirs may have been played, and ours has not.
    const theirs = this.#storage.getItem(this.#key);
    if (theirs !== null) return theirs;
    this.#storage.setItem(this.#key, this.#grant.sessionToken);
    return this.#grant.sessionToken;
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
