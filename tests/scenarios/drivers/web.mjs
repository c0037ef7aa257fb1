// The browser's client, as ../device.py drives it.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { mock } from "node:test";
import { Amount } from "../../../clients/web/api/amount.js";
import { Client } from "../../../clients/web/api/client.js";
import { LiveGame } from "../../../clients/web/api/live-game.js";
import { Network } from "../../client/support/network.mjs";
import { send } from "../../client/support/server.mjs";
import { Time } from "../../client/support/time.mjs";

const [url, folder, clientVersion] = process.argv.slice(2);
const fileOf = (key) => join(folder, encodeURIComponent(key));
const storage = {
  getItem: (key) => (existsSync(fileOf(key)) ? readFileSync(fileOf(key), "utf8") : null),
  setItem: (key, value) => writeFileSync(fileOf(key), value),
};

// These two take over `fetch` and the timers for the length of a test, which here is the process.
const forEver = { mock, after() {} };
const network = new Network(forEver, (path, ...rest) => send("POST", url + path, ...rest));
const time = new Time(forEver, () => network.settle());

const client = new Client({ url, storage, clientVersion });
const game = new LiveGame(client);

const CALLS = {
  open: () => game.open(),
  reset: () => game.reset(),
  pause: () => game.pause(),
  resume: () => game.resume(),
  expectNotice: () => game.expectNotice(),
  send: ({ command }) => game.send(command),
  quote({ action, times }) {
    game.watchQuotes([{ action, times }]);
    return game.quote(action, times);
  },
  redeem: ({ store, proof }) => game.redeem(store, proof),
  leaderboard: async ({ board }) => (await game.getLeaderboard(board)).own,
  setName: ({ text }) => client.setDisplayName(text),
  getData: () => client.getData(),
  setData: ({ data, version }) => client.setData(data, version),
  createRecoveryCode: async () => (await client.createRecoveryCode()).recoveryCode,
  recover: ({ code }) => client.signIn({ recoveryCode: code }),
  link: async ({ idToken }) => (await client.link(idToken)).linked,
  signOut: () => client.signOut(),
  format: ({ amount }) => Amount.of(amount).format(),
  compare: ({ amount, other }) => Amount.of(amount).compare(other),
};

const outcomes = [];
const events = [];
const report = (name) => (members) => events.push({ ...members, name });
game.noticed.listen((notices) => notices.forEach(report("noticed")));
game.cameBack.listen(report("cameBack"));
game.found.listen(report("found"));
game.catalogueChanged.listen(() => report("catalogueChanged")());
client.maintenanceChanged.listen((message) => message && report("maintenance")({ message }));
for (const signal of [client.outdated, client.sessionEnded, client.playerChanged]) {
  signal.listen(({ name }) => report("stopped")({ reason: name }));
}

async function start({ id, name, ...members }) {
  try {
    outcomes.push({ id, value: (await CALLS[name](members)) ?? null });
  } catch (error) {
    outcomes.push({ id, error: error.name });
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { monotonic, wall, calls } = JSON.parse(line);
  time.sleep(monotonic - performance.now());
  time.real = wall;
  for (const call of calls) start(call);
  await time.pass(0);

  const resources = game.catalogue?.resources ?? [];
  const sees = {
    playerId: client.playerId ?? null,
    amounts: Object.fromEntries(resources.map(({ id }) => [id, game.amount(id)])),
    pieces: game.view?.board.pieces ?? [],
    mail: game.mail.map(({ id }) => id),
    isSaved: game.isSaved,
  };
  console.log(JSON.stringify({ ...sees, outcomes: outcomes.splice(0), events: events.splice(0) }));
}
