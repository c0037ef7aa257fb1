import assert from "node:assert/strict";
import { test } from "node:test";
import { LiveGame } from "../../clients/web/api/live-game.js";
import { drop, gate, hang } from "./support/network.mjs";
import { act, HOUR, MINUTE, memoryStorage, SECOND, tile, World } from "./support/world.mjs";

const PUMP = { type: "tap", at: tile(0, 1) };
const BUSH = { type: "tap", at: tile(2, 1) };

/** Closes the page. Only what it has started with `keepalive` by then reaches the server. */
async function leave(world, game) {
  world.network.take();
  game.pause();
  // A browser runs the microtasks of its last event, and nothing else.
  await new Promise((resolve) => process.nextTick(resolve));
  const last = world.network.take();
  world.network.isDown = true;
  await world.network.settle();
  world.time.cancelTimers();
  assert.ok(last.every(({ keepalive }) => keepalive));
  return last;
}

async function absencesOf(world, client = world.client()) {
  const game = new LiveGame(client);
  const absences = [];
  game.cameBack.listen((absence) => absences.push(JSON.parse(JSON.stringify(absence))));
  await game.open();
  return { game, absences };
}

test("leaving sends what waits, in one request", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  game.send(BUSH);
  game.send(BUSH);
  assert.equal((await leave(world, game)).length, 1);
  assert.equal(await world.otherDevice().amount("berries"), "2");
});

test("leaving does not wait for a look that is in flight", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  world.network.spoil("play", hang);
  await world.time.pass(30 * SECOND);
  game.send(BUSH);
  await leave(world, game);
  assert.equal(await world.otherDevice().amount("berries"), "1");
});

test("leaving does not wait for a retry", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  world.network.spoil("play", drop);
  game.send(act("order"));
  await world.time.pass(0);
  game.send(BUSH);
  await leave(world, game);
  assert.equal(await world.otherDevice().amount("berries"), "11");
});

test("leaving does not wait to renew a token that is near its end", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  world.time.sleep(54 * MINUTE - SECOND);
  await world.time.pass(0);
  game.send(BUSH);
  await world.time.pass(0);
  world.time.sleep(2 * SECOND);
  world.network.take();
  world.network.spoil("sign-in", hang);
  game.pause();
  await world.network.settle();
  assert.equal(await world.otherDevice().amount("berries"), "1");
  assert.ok(world.network.take().some(({ route }) => route === "sign-in"));
});

test("a page that was only hidden applies nothing twice", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  const slow = gate();
  world.network.spoil("play", slow);
  const order = game.send(act("order"));
  await world.time.pass(0);
  const tap = game.send(BUSH);
  game.pause();
  await world.time.pass(SECOND);
  slow.open();

  assert.deepEqual(await Promise.all([order, tap]), Array(2).fill({ times: "1", gave: {} }));
  assert.equal(`${game.amount("berries")}`, "11");
  await world.agrees(game);
});

test("a refusal is not final while a copy of its batch could still succeed", async (t) => {
  const world = await World.start(t, "mine");
  const game = await world.game();
  const [first, copy] = [gate(), gate()];
  world.network.spoil("play", first, copy);
  const sent = Promise.all([game.send(act("retire")), game.send(act("pan"))]);
  await world.time.pass(0);
  game.pause();
  first.open();
  await world.time.pass(0);
  await world.otherDevice().setAmounts({ ore: 200 });
  copy.open();

  await sent;
  assert.equal(await world.otherDevice().amount("gems"), "2");
});

test("a new visit is welcomed with only what the player has not seen", async (t) => {
  const world = await World.start(t, "mine");
  const first = await absencesOf(world);
  await world.time.pass(5 * MINUTE + 3 * SECOND);
  first.game.close();
  await world.time.pass(HOUR);

  const { absences } = await absencesOf(world);
  assert.deepEqual(first.absences, []);
  assert.deepEqual(absences, [{ ms: HOUR, earned: { ore: "1200", stars: "5.4e402" } }]);
});

test("an absence is counted from the last write, on a device that saw none of it", async (t) => {
  const world = await World.start(t, "yard");
  (await world.game()).close();
  await world.time.pass(HOUR);
  await world.otherDevice().play(PUMP);
  await world.time.pass(7 * MINUTE);
  const key = world.client().storageKey("last-sighting");

  for (const sighting of [
    world.storage.getItem(key),
    "null",
    '{"time":1,"amounts":{"eggs":"x"}}',
  ]) {
    world.storage.setItem(key, sighting);
    const { absences } = await absencesOf(world);
    assert.deepEqual(absences, [{ ms: 7 * MINUTE, earned: { eggs: "360" } }]);
  }
});

test("neither a short absence nor an outage that the player watched is welcomed", async (t) => {
  const world = await World.start(t, "mine");
  const { game, absences } = await absencesOf(world, world.client({ storage: memoryStorage() }));
  game.pause();
  await world.time.pass(50 * SECOND);
  game.resume();
  await world.time.pass(0);
  world.network.isDown = true;
  await world.time.pass(5 * MINUTE);
  world.network.isDown = false;
  await world.time.until(game.look());
  assert.deepEqual(absences, []);
});

for (const stopsClock of [true, false]) {
  test(`a sleep is noticed with no event, if the clock ${stopsClock ? "stops" : "runs"}`, async (t) => {
    const world = await World.start(t, "mine");
    const { game, absences } = await absencesOf(world);
    world.time.sleep(3 * HOUR, { stopsClock });
    await world.time.pass(SECOND);

    await world.agrees(game);
    assert.equal(absences.length, 1);
    assert.equal(Math.floor(absences[0].earned.ore), 3600);
  });
}
