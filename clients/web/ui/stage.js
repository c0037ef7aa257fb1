import { isProblem } from "../api/error.js";
import { characterPicture, icon } from "../art/art.js";
import { animate, fill, h } from "./dom.js";
import { act, attempt, confirmed, messageOf } from "./feedback.js";
import { coins, count, short } from "./format.js";
import { HillView } from "./hill-view.js";

/** @import { Client } from "../api/client.js" */
/** @import { HillTile, Progress, RunResult } from "../api/types.js" */
/** @import { Descent, Tap } from "../game/descent.js" */
/** @import { Runs } from "../game/runs.js" */
/** @import { Child } from "./dom.js" */

/** @type {Partial<Record<string, Tap>>} */
const KEYS = { ArrowLeft: "L", KeyA: "L", ArrowRight: "R", KeyD: "R" };
const HEADLINES = { won: "You won!", escaped: "You got away", lost: "You fell" };
const FLINCH = [{ scale: 1 }, { scale: 1.12 }, { scale: 1 }];
const LEGEND = [
  ["sword", "hits the storm"],
  ["strike", "hurts you"],
  ["heart", "heals you"],
  ["lock", "takes two taps"],
];

/** @type {HillTile[][]} Scenery for before the first run. */
const FOOTHILL = Array.from({ length: 18 }, (_, row) =>
  Array(6 - (row % 2)).fill({ ground: "normal" }),
);

/** Where runs are played: the hill, the two fighters, and the two buttons. */
export class Stage {
  #scene = h("div", { class: "scene" });
  #fighters = h("div", { class: "fighters" });
  #controls = h("div", { class: "controls" });
  element = h("section", { class: "stage" }, this.#scene, this.#fighters, this.#controls);
  /** @type {{descent: Descent, view: HillView} | null} While taps count. */
  #playing = null;
  #inLobby = true;
  #client;
  #runs;

  /**
   * @param {Client} client
   * @param {Runs} runs
   */
  constructor(client, runs) {
    this.#client = client;
    this.#runs = runs;
    addEventListener("keydown", (event) => {
      const tap = KEYS[event.code];
      const meantForOthers = event.altKey || event.ctrlKey || event.metaKey;
      if (!tap || meantForOthers || event.repeat || !this.#playing) return;
      if (!this.element.isConnected || document.querySelector("dialog, input:focus")) return;
      event.preventDefault();
      this.#tap(tap);
    });
  }

  /** @param {Progress} progress */
  render({ characters, selected, openRun }) {
    const character = characters.find(({ id }) => id === selected);
    if (!this.#inLobby || !character) return;
    fill(this.#scene, new HillView(FOOTHILL, selected, { row: 0, index: 2 }).element);
    fill(this.#fighters);
    const legend = LEGEND.map(([name, effect]) => h("li", {}, icon(name), effect));
    this.#showCard(
      `${character.name} · stage ${character.stage}`,
      h("p", {}, "Hop left or right down the hill, and beat the storm. Mind the holes and edges."),
      h("ul", { class: "legend" }, ...legend),
      this.#startButton(openRun ? "Resume run" : "Start run"),
    );
  }

  /** Picks up the open run, unless it is on the stage already. */
  async resume() {
    if (this.#inLobby && this.#client.progress?.openRun) await this.#start();
  }

  async #start() {
    const descent = await this.#runs.start();
    const view = new HillView(descent.run.rows, descent.run.character, descent.spot);
    this.#inLobby = false;
    this.#playing = { descent, view };
    this.element.dataset.theme = descent.run.theme;
    this.element.classList.add("running");
    fill(this.#scene, view.element);
    fill(
      this.#controls,
      this.#hopButton("L", "Left", "↙"),
      h("button", { class: "plain small give-up", onclick: () => this.#giveUp() }, "Give up"),
      this.#hopButton("R", "Right", "↘"),
    );
    this.#showFighters(descent);
    scrollTo(0, 0);
    if (descent.ending) await this.#finish(descent);
  }

  /** @param {Tap} tap */
  #tap(tap) {
    if (!this.#playing) return;
    const { descent, view } = this.#playing;
    const { hp, enemyLives } = descent;
    view.follow(this.#runs.tap(descent, tap));
    const [hero, enemy] = this.#showFighters(descent);
    if (descent.hp !== hp) animate(hero, FLINCH, 300);
    if (descent.enemyLives !== enemyLives) animate(enemy, FLINCH, 300);
    if (descent.result.outcome === "lost" && descent.ending) view.fall();
    if (descent.ending) this.#finish(descent);
  }

  async #giveUp() {
    const cost = "It counts as a fall. You keep the Coins that you picked up.";
    if ((await confirmed("Give up this run?", cost, "Give up")) && this.#playing) {
      await this.#finish(this.#playing.descent);
    }
  }

  /** @param {Descent} descent */
  async #finish(descent) {
    this.#playing = null;
    const defeated = descent.ending === "defeated";
    const headline = (/** @type {RunResult} */ { outcome }) =>
      defeated ? "Knocked out" : HEADLINES[outcome];
    this.#showCard(headline(descent.result), h("p", {}, "Counting your Coins…"));
    try {
      const result = await this.#runs.finish(descent);
      const limited = result.coins < descent.result.coins;
      this.#showCard(
        headline(result),
        h("p", { class: "windfall" }, coins(result.coins)),
        h("p", {}, `${count(result.rows, "row")} down.`, limited && " Runs pay no more today."),
        this.#startButton("Run again"),
        h("button", { class: "plain", onclick: () => this.#leave() }, "Back to camp"),
      );
    } catch (error) {
      const closed = isProblem(error, "run-not-open");
      const onclick = () => (closed ? this.#leave() : attempt(() => this.#finish(descent)));
      const next = h("button", { onclick }, closed ? "Back to camp" : "Try again");
      this.#showCard("This run was not counted", h("p", {}, messageOf(error)), next);
    }
    this.#controls.querySelector("button")?.focus();
  }

  #leave() {
    this.#inLobby = true;
    this.element.classList.remove("running");
    if (this.#client.progress) this.render(this.#client.progress);
  }

  /** @param {Descent} descent */
  #showFighters({ run, hp, enemyLives, coins: pickedUp, spot }) {
    const hero = fighter(characterPicture(run.character), "HP", hp, run.hero.maxHp);
    const enemy = fighter(icon("enemy"), "Storm", enemyLives, run.enemy.lives);
    const where = h("small", {}, `Stage ${run.stage} · row ${spot.row}`);
    fill(this.#fighters, hero, h("div", { class: "tally" }, coins(pickedUp), where), enemy);
    return [hero, enemy];
  }

  /**
   * @param {string} title
   * @param {...Child} body
   */
  #showCard(title, ...body) {
    fill(this.#controls, h("div", { class: "card" }, h("h2", {}, title), ...body));
  }

  /** @param {string} label */
  #startButton(label) {
    return h("button", { "data-key": "start", onclick: act(() => this.#start()) }, label);
  }

  /**
   * @param {Tap} tap
   * @param {string} label
   * @param {string} arrow
   */
  #hopButton(tap, label, arrow) {
    const onclick = () => this.#tap(tap);
    // The variation selector keeps phones from drawing the arrow as an emoji.
    return h("button", { class: "hop", "aria-label": label, onclick }, `${arrow}\uFE0E`);
  }
}

/**
 * @param {SVGElement} picture
 * @param {string} label
 * @param {number} value
 * @param {number} max
 */
function fighter(picture, label, value, max) {
  const text = h("b", {}, `${label} ${short(value)}/${short(max)}`);
  const bar = h("progress", { value, max, "aria-label": label });
  return h("div", { class: "fighter" }, picture, h("div", { class: "grow" }, text, bar));
}
