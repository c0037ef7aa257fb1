/** @import { Quote, QuoteRequest, Times } from "../play-types.js" */

const QUOTES_MAX = 50;
const ID = /^\w{1,64}$/;
/** "max", or a whole number from 1 in no more digits than the server has. */
const TIMES = /^(?:max|[1-9]\d{0,33}|[1-9](?:\.(\d{1,33}))?e\+?(\d{1,9}))$/;

/** The prices that every request asks for, and the latest answers. */
export class Quotes {
  /** @type {QuoteRequest[]} */
  #watched = [];
  /** @type {Set<string>} */
  #asked = new Set();
  /** @type {Map<string, Quote>} */
  #answers = new Map();

  /**
   * Throws on a malformed one, which would fail every request that it went with.
   * @param {QuoteRequest[]} requests
   */
  watch(requests) {
    this.#watched = requests.slice(0, QUOTES_MAX).map(({ action, times = 1 }) => {
      if (typeof action !== "string" || !ID.test(action) || !isTimes(times)) {
        throw new TypeError(`"${action}" cannot be quoted "${times}" times.`);
      }
      return { action, times: typeof times === "number" ? times : String(times) };
    });
  }

  /** Whether the last request had them all, even if it failed. */
  get areAsked() {
    return this.#watched.every(({ action, times }) => this.#asked.has(keyOf(action, times)));
  }

  /** The `quotes` of a request that is about to start. */
  ask() {
    this.#asked = new Set(this.#watched.map(({ action, times }) => keyOf(action, times)));
    return this.#watched;
  }

  /**
   * @param {QuoteRequest[]} asked
   * @param {Quote[]} answers
   */
  adopt(asked, answers) {
    const keys = asked.map(({ action, times }) => keyOf(action, times));
    this.#answers = new Map(keys.map((key, index) => [key, answers[index]]));
  }

  /**
   * @param {string} action
   * @param {Times} [times]
   */
  get(action, times) {
    return this.#answers.get(keyOf(action, times));
  }
}

/** @param {Times} times */
function isTimes(times) {
  const [whole, fraction = "", exponent = "0"] = TIMES.exec(String(times)) ?? [];
  return whole !== undefined && fraction.length <= Number(exponent);
}

/**
 * @param {string} action
 * @param {Times} [times]
 */
function keyOf(action, times = 1) {
  return `${action} ${times}`;
}
