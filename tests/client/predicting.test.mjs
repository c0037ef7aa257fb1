import assert from "node:assert/strict";
import { test } from "node:test";
import { act, SECOND, tile, verdicts, World } from "./support/world.mjs";

const row = (game, y = 0) =>
  game.view.board.pieces.filter((piece) => piece.y === y).map(({ x, piece }) => `${x} ${piece}`);

test("growth, caps and repeating timers are predicted with no request", async (t) => {
  const world = await World.start(t, "mine");
  const game = await world.game();
  await game.send(act("robots"));
  world.network.take();
  // The first step ends exactly on a round, where doubles would count one too few.
  for (const ms of [2100, 1, 4000, 13_777]) {
    await world.time.pass(ms);
    await world.agrees(game);
  }
  assert.deepEqual(world.network.take(), []);
  assert.deepEqual(game.timer("breath"), { left: 0.422, lasts: 0.7 });
  assert.equal(game.timer("constructor"), undefined);
});

test("the game looks again when a boost ends", async (t) => {
  const world = await World.start(t, "mine");
  const game = await world.game();
  await game.send(act("hurry"));
  await world.time.pass(15 * SECOND);
  assert.deepEqual(game.timer("rush"), { left: 5, lasts: 20 });
  await world.time.pass(9 * SECOND);
  assert.equal(game.timer("rush"), undefined);
  await world.agrees(game);
});

test("taps show at once, and each has its own result", async (t) => {
  const world = await World.start(t, "mine");
  const game = await world.game();
  await game.send(act("dig"));
  const shown = [];
  game.changed.listen(() => shown.push(game.amount("ore").floor().toNumber()));
  const taps = [game.send(act("dig")), game.send(act("dig"))];
  assert.equal(game.isSaved, false);
  await game.look();

  assert.deepEqual(shown, [102, 103, 103]);
  assert.deepEqual(await Promise.all(taps), Array(2).fill({ times: "1", gave: { ore: "1" } }));
  assert.equal(game.isSaved, true);
});

test("a purchase shows at once, at its quoted price if it is of many", async (t) => {
  const world = await World.start(t, "mine");
  const game = await world.game();
  game.watchQuotes([{ action: "robots", times: 2 }, { action: "nothing" }]);
  assert.equal(game.quote("robots", 2), undefined);
  await world.time.pass(3 * SECOND);
  assert.equal(game.quote("nothing", 1).refusal, "unknown-id");
  assert.ok(game.canPay(game.quote("robots", 2).costs));

  const purchase = game.send(act("robots", 2));
  assert.deepEqual([`${game.amount("ore")}`, `${game.amount("robots")}`], ["71", "2"]);
  await purchase;
  assert.deepEqual(game.quote("robots", 2).costs, { ore: "120" });
  assert.equal(game.canPay({ ore: "120" }), false);
});

test("a quote that would fail every request is turned away", async (t) => {
  const world = await World.start(t, "mine");
  const game = await world.game();
  for (const times of [0, 1.5, "lots", "1.55e1", NaN]) {
    assert.throws(() => game.watchQuotes([{ action: "dig", times }]), TypeError);
  }
  const many = [1e21, "1.5e30", "max", ...Array.from({ length: 60 }, (_, index) => index + 1)];
  game.watchQuotes(many.map((times) => ({ action: "dig", times })));
  await game.look();
  assert.deepEqual(game.quote("dig", "1.5e30").gives, { ore: "1.5e30" });
});

test("the server decides, even where the client expects a refusal", async (t) => {
  const world = await World.start(t, "mine");
  const game = await world.game();
  await assert.rejects(game.send(act("retire")), { name: "locked", code: 203 });
  await world.otherDevice().setAmounts({ ore: "1e6" });
  assert.equal(game.canPay({ ore: 200 }), false);
  assert.equal((await game.send(act("robots", 10))).times, "10");
  await world.agrees(game);
});

test("the board's commands show at once, as the server will have them", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  const steps = [
    [{ type: "move", from: tile(0), to: tile(4) }, ["1 hen_1", "2 hen_2", "4 hen_1"], 100],
    [{ type: "merge", from: tile(4), to: tile(1) }, ["1 hen_2", "2 hen_2"], 100],
    [{ type: "merge", from: tile(1), to: tile(2) }, ["2 hen_3"], 100],
    [{ type: "buy", piece: "hen_1" }, ["0 hen_1", "2 hen_3"], 90],
    [{ type: "swap", from: tile(0), to: tile(2) }, ["0 hen_3", "2 hen_1"], 90],
    [act("order"), ["0 hen_3"], 90],
  ];
  const sent = steps.map(([command, pieces, eggs]) => {
    const result = game.send(command);
    assert.deepEqual([row(game), game.amount("eggs").toNumber()], [pieces, eggs]);
    return result;
  });
  assert.equal(`${game.amount("hen_3")}`, "1");
  await Promise.all(sent);
  assert.deepEqual(row(game), ["0 hen_3"]);
  await world.agrees(game);
});

test("a sale and a take show at once", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  await game.send(act("flock"));
  const sent = [
    game.send({ type: "sell", at: tile(1) }),
    game.send({ type: "take", piece: "hen_1" }),
  ];
  const shown = [row(game), game.view.board.queue, `${game.amount("eggs")}`];
  assert.deepEqual(shown.slice(1), [{ hen_1: 1 }, "104"]);
  await game.look();
  await Promise.all(sent);
  assert.deepEqual([row(game), game.view.board.queue, `${game.amount("eggs")}`], shown);
});

test("charges count down, and come back when the piece has rested", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  const bush = () => game.view.board.pieces.find(({ piece }) => piece === "bush_1");
  const taps = ["2", "1", "0"].map((charges) => {
    const result = game.send({ type: "tap", at: tile(2, 1) });
    assert.equal(bush().charges, charges);
    return result;
  });
  await Promise.all(taps);
  assert.equal(bush().fullAt, game.now() + 20 * SECOND);
  await world.time.pass(20 * SECOND);
  assert.equal(bush().charges, "3");
});

test("a command that cannot work leaves the view alone, and gets the server's reason", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  const { view } = game;
  const refused = [
    ["space-occupied", { type: "move", from: tile(0), to: tile(1) }],
    ["off-board", { type: "move", from: tile(0), to: tile(5, 1) }],
    ["stuck", { type: "swap", from: tile(0), to: tile(2) }],
    ["same-tile", { type: "merge", from: tile(0), to: tile(0) }],
    ["different-levels", { type: "merge", from: tile(0), to: tile(2) }],
    ["not-enough", { type: "take", piece: "hen_1" }],
    ["not-allowed", { type: "sell", at: tile(0, 1) }],
    ["unknown-id", act("constructor")],
    ["malformed-request", { type: "move", from: tile(0) }],
    ["malformed-request", { type: "move", from: tile(0), to: tile(3.5) }],
    ["malformed-request", { type: "jump" }],
  ];
  const sent = refused.map(([, command]) => game.send(command));
  assert.deepEqual(game.view, view);
  assert.deepEqual(
    await verdicts(sent),
    refused.map(([name]) => name),
  );
});

test("a move onto the tile that a spawner has just filled is taken back", async (t) => {
  const world = await World.start(t, "yard");
  const game = await world.game();
  const tap = game.send({ type: "tap", at: tile(1, 1) });
  await Promise.resolve();
  const move = verdicts([game.send({ type: "move", from: tile(0), to: tile(3, 1) })]);
  assert.deepEqual(row(game), ["1 hen_1", "2 hen_2"]);
  await tap;

  await world.agrees(game);
  assert.deepEqual(await world.time.until(move), ["space-occupied"]);
  assert.equal(game.isSaved, true);
});
