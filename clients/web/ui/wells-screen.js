import { icon, wellPicture } from "../art/art.js";
import { hasPair, isFull, refusalOf } from "../game/moves.js";
import { resetButton } from "./account.js";
import { Board } from "./board.js";
import { fill, h, setText } from "./dom.js";
import { act, attempt, toast } from "./feedback.js";
import { count, duration, figure, number, short } from "./format.js";

/** @import { Client } from "../api/client.js" */
/** @import { Game } from "../api/predict.js" */
/** @import { Command, Level } from "../api/types.js" */
/** @import { Refusal } from "../game/moves.js" */
/** @import { Wells } from "../game/wells.js" */

const TICK_MS = 100;

/**
 * @param {Client} client
 * @param {Wells} wells
 * @returns {import("./screens.js").Screen}
 */
export function wellsScreen(client, wells) {
  const board = new Board(() => wells.now(), play);
  const water = h("strong", { id: "water" });
  const rate = h("span", { id: "rate" });
  const saving = h("span", { id: "saving", class: "quiet" });
  const restart = h("button", { class: "small", onclick: act(() => wells.look()) });
  restart.append("Restart wells");
  const hint = h("p", { class: "hint" });
  const levels = h("ol", { class: "levels" });
  const cap = h("p", { class: "quiet" });

  const counter = h("div", { class: "counter" }, water, h("span", {}, "Water · ", rate));
  const element = h(
    "div",
    { class: "wells" },
    h("section", { class: "card purse" }, icon("water"), counter, restart, saving),
    h("section", { class: "field" }, board.element, hint),
    h(
      "aside",
      {},
      h("section", { class: "card" }, h("h2", {}, "Wells"), levels, cap),
      resetButton(wells),
    ),
  );

  /** @param {Command} command */
  async function play(command) {
    const game = wells.now();
    const refusal = refusalOf(game, command);
    if (refusal) {
      toast(explain(refusal, game));
      if (!("missing" in refusal && (await wells.recheck(command)))) return;
      toast("");
    }
    const played = attempt(() => wells.play(command));
    render();
    await played;
    render();
  }

  function tick() {
    if (document.hidden || !element.isConnected || !client.game) return;
    const game = wells.now();
    const perSecond = game.wells.reduce((sum, { level }) => sum + level.perSecond, 0);
    const isDry = wells.isSaved && perSecond > 0 && game.time >= game.dryAt;
    setText(water, number(game.balance));
    water.style.setProperty("--length", `${water.textContent.length}`);
    setText(rate, isDry ? "wells are full" : `+${short(perSecond)} a second`);
    setText(saving, isDry ? "" : wells.isSaved ? "Saved" : "Saving…");
    setText(hint, advice(game));
    restart.hidden = !isDry;
    board.render(game);
  }

  function render() {
    if (!client.game) return;
    const game = wells.now();
    const seconds = game.rules.offlineCapSeconds;
    fill(levels, ...game.rules.levels.map((level) => levelRow(level, game)));
    fill(cap, seconds !== null && `Left alone, wells fill up after ${duration(seconds * 1000)}.`);
    tick();
  }

  // Not at once: the moves that a reply confirms are still counted as pending when it arrives.
  client.gameChanged.listen(() => setTimeout(render));
  setInterval(tick, TICK_MS);
  return { id: "wells", title: "Wells", icon: "water", element, onShow: render };
}

/**
 * @param {Level} level
 * @param {Game} game
 */
function levelRow(level, { offers, rules }) {
  const { price, unlockCounter } = offers[level.number - 1];
  const locked = unlockCounter < level.unlockAt;
  const below = rules.levels[level.number - 2]?.name;
  const recipe = below ? `Merge 2 ${below}` : "Tap a tile";
  const note = locked
    ? `${unlockCounter} of ${level.unlockAt} ${below} made`
    : `${recipe} · +${short(level.perSecond)}/s`;
  return h(
    "li",
    { class: locked && "locked" },
    wellPicture(level),
    h(
      "div",
      { class: "grow" },
      h("b", {}, level.name, locked && icon("lock")),
      h("small", {}, note),
      locked &&
        h("progress", { value: unlockCounter, max: level.unlockAt, "aria-label": "Unlock" }),
    ),
    figure("water", price, "Water"),
  );
}

/** @param {Game} game */
function advice(game) {
  if (hasPair(game)) return "Drag a well onto its twin to merge them.";
  if (isFull(game)) return "The board is full, and no two wells can merge.";
  if (game.wells.length === 0) return `Tap a tile to dig a ${game.rules.levels[0].name} well.`;
  return game.rules.levels.length > 1
    ? "Dig another. Two of a kind can be merged."
    : "Dig another.";
}

/**
 * @param {Refusal} refusal
 * @param {Game} game
 */
function explain(refusal, { rules }) {
  switch (refusal.name) {
    case "space-occupied":
      return "A rock is in the way.";
    case "well-not-found":
      return "That well is gone.";
    case "same-tile":
      return "The well is there already.";
    case "different-levels":
      return "Only two wells of the same kind can merge.";
    case "max-level":
      return `${refusal.level.name} is the best well there is.`;
    case "level-locked": {
      const needed = count(
        refusal.missing,
        `more ${rules.levels[refusal.level.number - 2].name} well`,
      );
      return `Make ${needed} to unlock ${refusal.level.name}.`;
    }
    case "not-enough-water":
      return `You need ${number(refusal.missing)} more Water for a ${refusal.level.name} well.`;
  }
}
