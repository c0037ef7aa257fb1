import { World } from "../../client/support/world.mjs";
import { TableMeter } from "./table-meter.mjs";
import { NOTHING } from "./usage.mjs";

/** @import { TestContext } from "node:test" */
/** @import { Server } from "../../client/support/server.mjs" */
/** @import { Exchange } from "./usage.mjs" */

/** A hosted page is on another origin than its API. */
const ORIGIN = "https://game.example";
/** Safari keeps a preflight no longer than this, whatever it is told. Others keep one for longer. */
const PREFLIGHT_SECONDS_MAX = 600;
const CLOUDWATCH_BYTES_A_LINE = 26;
const LEADERBOARD_LENGTH = 100;
/** The routes whose only item is the save, which a warm function can remember. */
const ACTION = /^\/v1\/(play|place-well|move-well|merge-wells|batch|reset)$/;

/** A world in which all that AWS would charge for is written down. */
export class Meter {
  /** @type {World} */
  world;
  /** @type {TableMeter} */
  #table;
  /** @type {Exchange[]} */
  #exchanges = [];
  /** @type {Map<string, number>} When the browser forgets each path's preflight. */
  #preflights = new Map();

  /**
   * @param {TestContext} t
   * @param {string} example
   */
  static async start(t, example) {
    const meter = new Meter();
    meter.#table = await TableMeter.start(t);
    const options = ["--memory", "--example", example, "--dynamodb-endpoint", meter.#table.url];
    meter.world = await World.on(t, options);
    meter.#table.take();

    // One at a time, so that units and log lines are put down to the right request.
    let latest = Promise.resolve();
    meter.world.relay = (...request) => {
      latest = latest.then(() => meter.#relay(...request));
      return latest;
    };
    return meter;
  }

  /** The exchanges since this was last called. */
  take() {
    return this.#exchanges.splice(0);
  }

  /**
   * @param {Server} server
   * @param {string} path
   * @param {string} body
   * @param {Record<string, string>} ownHeaders
   */
  async #relay(server, path, body, ownHeaders) {
    const preflight = await this.#preflight(server, path, ownHeaders);
    const headers = { ...ownHeaders, origin: ORIGIN };
    const reply = await server.send("POST", path, body, headers);
    if (reply.status >= 500) throw new Error(`${path} answered ${reply.body}`);
    const { readUnits, writeUnits } = this.#table.take();
    const kind = kindOf(path, JSON.parse(body));
    const rivals = this.#rivals(kind, reply);
    // However much the one local server remembers, on Lambda a request can reach a new function.
    const coldReadUnits = Math.max(1, readUnits) + rivals.readUnits;
    this.#exchanges.push({
      kind,
      requests: 1,
      preflights: preflight ? 1 : 0,
      requestBytes: bytesOf({ headers, body }) + (preflight?.requestBytes ?? 0),
      replyBytes: bytesOf(reply) + rivals.replyBytes + (preflight?.replyBytes ?? 0),
      logBytes: Buffer.byteLength(await server.nextLine()) + CLOUDWATCH_BYTES_A_LINE,
      readUnits: coldReadUnits,
      avoidableReadUnits: ACTION.test(path) && writeUnits > 0 ? coldReadUnits : 0,
      writeUnits,
    });
    return reply;
  }

  /**
   * What other players would add to the sight of a leaderboard that has only the model player.
   * @param {string} kind
   * @param {{body: string}} reply
   */
  #rivals(kind, reply) {
    const ranksAll = kind === "leaderboard: view";
    if (!ranksAll && kind !== "progression/leaderboard") return NOTHING;
    const { entries, own } = JSON.parse(reply.body);
    const entryBytes = Buffer.byteLength(`${JSON.stringify(own)},`);
    return {
      replyBytes: (LEADERBOARD_LENGTH - entries.length) * entryBytes,
      readUnits: ranksAll ? this.#table.unitsOfRanking : 0,
    };
  }

  /**
   * Asks first, where a browser would.
   * @param {Server} server
   * @param {string} path
   * @param {Record<string, string>} ownHeaders
   */
  async #preflight(server, path, ownHeaders) {
    if (Date.now() < (this.#preflights.get(path) ?? 0)) return undefined;
    const headers = {
      origin: ORIGIN,
      "access-control-request-method": "POST",
      "access-control-request-headers": Object.keys(ownHeaders).join(),
    };
    const reply = await server.send("OPTIONS", path, "", headers);
    const seconds = Math.min(reply.headers["access-control-max-age"], PREFLIGHT_SECONDS_MAX);
    this.#preflights.set(path, Date.now() + seconds * 1000);
    return { requestBytes: bytesOf({ headers, body: "" }), replyBytes: bytesOf(reply) };
  }
}

/**
 * The route, and what the request was for where a route has several uses.
 * @param {string} path
 * @param {{commands?: {type: string}[], entries?: boolean}} request
 */
function kindOf(path, { commands, entries }) {
  const route = path.replace("/v1/", "");
  // The last command is the one that would not wait.
  if (route === "play") return `play: ${commands?.at(-1).type ?? "look"}`;
  if (route === "leaderboard") return `leaderboard: ${entries ? "view" : "post"}`;
  return route;
}

/**
 * With the headers as HTTP/1.1 writes them, which HTTP/2 only shortens.
 * @param {{headers: Record<string, string>, body: string}} message
 */
function bytesOf({ headers, body }) {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return Buffer.byteLength(`${lines.join("")}\r\n${body}`);
}
