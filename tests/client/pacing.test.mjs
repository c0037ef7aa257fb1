import assert from "node:assert/strict";
import { test } from "node:test";
import { act, MINUTE, SECOND, tile, verdicts, World } from "./support/world.mjs";

const TAPPING = {
  "an action": ["mine", act("dig")],
  "an action whose gift reads a rate": ["mine", act("blast")],
  "a piece": ["yard", { type: "tap", at: tile(0, 1) }],
  "an action, beside a quick stepped timer": ["bank", act("save")],
};

for (const [name, [rules, command]] of Object.entries(TAPPING)) {
  test(`ten minutes of five taps a second on ${name} take at most 100 requests`, async (t) => {
    const world = await World.start(t, rules);
    const game = await world.game();
    if (rules === "mine") await game.send(act("robots"));
    const taps = [];
    while (taps.length < 3000) {
      taps.push(game.send(command));
      await world.time.pass(200);
    }
    await game.look();

    assert.deepEqual(new Set(await verdicts(taps)), new Set(["ok"]));
    await world.agrees(game);
    const countWithSignInAndOpen = world.network.take().length + 2;
    t.diagnostic(`${countWithSignInAndOpen} requests`);
    assert.ok(countWithSignInAndOpen <= 100);
  });
}

test("an idle game looks every 30 seconds, and not while it is paused", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  await world.time.pass(2 * MINUTE);
  assert.equal(world.network.take().length, 4);

  game.pause();
  await world.time.pass(10 * MINUTE);
  assert.equal(world.network.take().length, 0);
  game.resume();
  await world.time.pass(30 * SECOND);
  assert.equal(world.network.take().length, 2);
});

test("a quick timer cannot make an idle game hammer the server", async (t) => {
  const world = await World.start(t, "bank");
  await world.game();
  await world.time.pass(2 * MINUTE);
  const { length } = world.network.take();
  assert.ok(length >= 16 && length <= 20, `${length} requests`);
});

test("what cannot be predicted goes at once, behind what waits", async (t) => {
  const world = await World.start(t, "mine");
  const game = await world.game();
  await game.send(act("dig"));
  const commands = ["welcome", "robots", "robots", "pan", "pan", "hurry", "hurry", "retire"];
  for (const action of commands) {
    world.network.take();
    game.send(act("dig"));
    await world.time.pass(100);
    game.send(act(action));
    await world.time.pass(0);
    const sent = world.network.take().map(({ body }) => body.commands.map(({ action }) => action));
    assert.deepEqual(sent, [["dig", action]]);
  }
  await world.agrees(game);
});

test("a merge waits a second at most, however many there have been", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  await world.otherDevice().setAmounts({ eggs: 1000 });
  for (let round = 0; round < 8; round++) {
    const buy = (x) => game.send({ type: "buy", piece: "hen_1", to: tile(x) });
    await Promise.all([buy(3), buy(4)]);
    game.send({ type: "merge", from: tile(3), to: tile(4) });
    await world.time.pass(999);
    assert.equal(game.isSaved, false);
    await world.time.pass(1);
    assert.equal(game.isSaved, true);
    await world.time.until(game.send({ type: "sell", at: tile(4) }));
  }
});

test("taps that are made during a boost are sent before it ends", async (t) => {
  const world = await World.start(t, "mine");
  const game = await world.game();
  await game.send(act("hurry"));
  const boosted = await game.send(act("blast"));
  await world.time.pass(17 * SECOND);
  assert.deepEqual(await world.time.until(game.send(act("blast"))), boosted);
});

test("a timer that the player starts is met on time, however often", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  for (let round = 0; round < 12; round++) {
    await game.send(act("post"));
    await world.time.pass(2 * SECOND);
    assert.equal(game.view.timers.parcel, undefined);
  }
});

test("looks that are asked for together share a request", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  await Promise.all([game.send({ type: "tap", at: tile(0, 1) }), game.look(), game.look()]);
  assert.equal(world.network.take().length, 1);
});

test("a closed game sends what waits, and leaves no timer", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  const tap = game.send({ type: "tap", at: tile(0, 1) });
  game.close();
  await tap;
  game.resume();
  await assert.rejects(game.send(act("flock")), { name: "game-closed" });
  assert.equal(world.time.timerCount, 0);
  assert.equal(world.network.take().length, 1);
});
