import { ApiError } from "./error.js";
import { isForeign } from "./internal/hallmarks.js";
import { Stops } from "./internal/stops.js";
import { Signal } from "./signal.js";

const FIRST_BACKOFF_MS = 400;
const LONGEST_BACKOFF_MS = 15_000;
/** An outage ends by itself, but a fault in the server can be a 500 for ever. */
const INTERNAL_ERRORS_MAX = 5;
const BODY_BYTES_MAX = 16_384;
/** These can last for days, and every later call would wait behind the one that met them. */
const LASTING_FAULTS = ["save-unusable", "purchase-delayed"];

/** @typedef {{body: any, replayed: boolean}} Reply */

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Repeats a request, unchanged, until the server gives a verdict on it. */
export class Transport {
  /** @type {Signal<boolean>} Whether a request is waiting to be tried again. */
  retrying = new Signal();
  /** @internal */
  stops = new Stops();
  #url;
  #timeoutMs;
  /** @type {Record<string, string>} */
  #ownHeaders;
  /** @type {(() => void) | undefined} */
  #endBackoff;

  /**
   * @param {string} url
   * @param {number} timeoutMs
   * @param {string} [clientVersion]
   */
  constructor(url, timeoutMs, clientVersion) {
    this.#url = url;
    this.#timeoutMs = timeoutMs;
    this.#ownHeaders = clientVersion ? { "Client-Version": clientVersion } : {};
  }

  /**
   * @param {string} route
   * @param {object} body
   * @param {Record<string, string>} [headers]
   * @param {{keepalive?: boolean}} [options] With `keepalive`, an attempt outlives the page.
   * @returns {Promise<Reply>}
   */
  async post(route, body, headers = {}, { keepalive = false } = {}) {
    this.stops.throwIfOutdated();
    // Made out here so that a bad URL or header throws, and is not taken for a network failure.
    const url = new URL(`${this.#url}/v1/${route}`);
    const request = requestOf(body, { ...this.#ownHeaders, ...headers }, keepalive);
    let internalErrors = 0;
    try {
      for (let attempt = 0; ; attempt++) {
        try {
          return await this.#attempt(route, url, request);
        } catch (error) {
          const answer = error instanceof ApiError ? error : null;
          if (answer) this.stops.note(answer);
          if (answer && isVerdict(answer)) throw answer;
          if (answer?.status === 500 && ++internalErrors === INTERNAL_ERRORS_MAX) throw answer;
          await this.backOff(attempt, answer?.retryAfterMs);
        }
      }
    } finally {
      this.retrying.emit(false);
    }
  }

  /** @internal */
  retryNow() {
    this.#endBackoff?.();
  }

  /**
   * Makes one attempt, which outlives the page.
   * @param {string} route
   * @param {object} body
   * @param {Record<string, string>} headers
   * @returns {Promise<Reply | undefined>} Nothing, if it failed in any way.
   * @internal
   */
  async postAndForget(route, body, headers) {
    try {
      const request = requestOf(body, { ...this.#ownHeaders, ...headers }, true);
      return await this.#attempt(route, new URL(`${this.#url}/v1/${route}`), request);
    } catch {
      // Whoever needs the verdict sends the request again.
      return undefined;
    }
  }

  /**
   * Waits before the next `post`, or its next attempt.
   * @param {number} attempt The one that failed, from 0.
   * @returns {Promise<void>}
   * @internal
   */
  backOff(attempt, retryAfterMs = 0) {
    this.retrying.emit(true);
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, retryAfterMs + backoffMs(attempt));
      this.#endBackoff = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  /**
   * @param {string} route
   * @param {URL} url
   * @param {RequestInit} request
   */
  async #attempt(route, url, request) {
    // Safari 15 has no `AbortSignal.timeout`.
    const controller = new AbortController();
    const timeout = setTimeout(() => controller.abort(), this.#timeoutMs);
    try {
      const response = await fetch(url, { ...request, signal: controller.signal });
      if (!response.ok) throw await errorFrom(response);
      const body = await response.json();
      if (isForeign(route, body)) throw new Error("The reply is not one of Wellspring's.");
      return { body, replayed: response.headers.has("Idempotent-Replayed") };
    } finally {
      clearTimeout(timeout);
    }
  }
}

/**
 * @param {object} body
 * @param {Record<string, string>} headers
 * @param {boolean} keepalive
 * @returns {RequestInit}
 */
function requestOf(body, headers, keepalive) {
  const json = JSON.stringify(body);
  // Far past the limit, a browser or a gateway drops the request in a way that looks like an outage.
  if (new TextEncoder().encode(json).length > BODY_BYTES_MAX) {
    const detail = `A request can have at most ${BODY_BYTES_MAX} bytes.`;
    throw new ApiError({ name: "body-too-large", status: 413, detail });
  }
  const allHeaders = new Headers({ "Content-Type": "application/json", ...headers });
  return { method: "POST", headers: allHeaders, body: json, keepalive };
}

/** @param {ApiError} error */
function isVerdict({ name, status }) {
  return LASTING_FAULTS.includes(name) || (status < 500 && status !== 408 && status !== 429);
}

/** @param {Response} response */
async function errorFrom(response) {
  const { status, headers } = response;
  // Gateways and proxies answer in formats of their own.
  const isProblemJson = headers.get("Content-Type")?.startsWith("application/problem+json");
  const body = isProblemJson ? await response.json() : undefined;
  const problem = body?.name
    ? { ...body, status }
    : { name: "http-error", status, detail: `The server answered with status ${status}.` };
  return new ApiError(problem, Number(headers.get("Retry-After")) * 1000 || 0);
}

/**
 * Jittered, so that the players who saw one outage do not all come back together.
 * @param {number} attempt
 */
function backoffMs(attempt) {
  return Math.min(FIRST_BACKOFF_MS * 2 ** attempt, LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2);
}
