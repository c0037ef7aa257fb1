import { onWake } from "../api/clock.js";
import { icon } from "../art/art.js";
import { fill, h } from "./dom.js";
import { attempt } from "./feedback.js";
import { short } from "./format.js";
import { leaderboardsPanel } from "./leaderboards.js";
import { rewardsPanel } from "./rewards.js";
import { shopPanel } from "./shop.js";
import { Stage } from "./stage.js";

/** @import { Client } from "../api/client.js" */
/** @import { Progress } from "../api/types.js" */

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {HTMLElement} element
 * @property {(progress: Progress) => void} render
 * @property {(progress: Progress) => boolean} [hasNews]
 */

/**
 * @param {Client} client
 * @param {import("../game/runs.js").Runs} runs
 * @returns {import("./screens.js").Screen}
 */
export function hillScreen(client, runs) {
  const stage = new Stage(client, runs);
  const panels = [shopPanel(client), rewardsPanel(client), leaderboardsPanel(client)];
  let open = panels[0];

  const balance = h("strong", { id: "coins" });
  const today = h("span");
  const tabs = h("div", { class: "tabs" });
  const content = h("div", {}, open.element);
  const counter = h("div", { class: "counter" }, balance, today);
  const camp = h(
    "aside",
    {},
    h("section", { class: "card purse" }, icon("coin"), counter),
    h("section", { class: "card" }, tabs, content),
  );
  const element = h("div", { class: "hill" });

  /** @param {Progress} progress */
  function render(progress) {
    const { coins, runCoinsToday, dailyCoinLimit } = progress;
    fill(balance, short(coins));
    fill(today, `Coins · ${short(runCoinsToday)} of ${short(dailyCoinLimit)} from runs today`);
    fill(tabs, ...panels.map((panel) => tab(panel, progress)));
    open.render(progress);
    stage.render(progress);
    if (!element.contains(camp)) fill(element, stage.element, camp);
  }

  /**
   * @param {Panel} panel
   * @param {Progress} progress
   */
  function tab(panel, progress) {
    const onclick = () => {
      open = panel;
      fill(content, panel.element);
      render(progress);
    };
    const news = panel.hasNews?.(progress) && h("i", { class: "news", title: "Ready to claim" });
    const state = { "data-key": panel.title, "aria-pressed": `${panel === open}` };
    return h("button", { ...state, onclick }, panel.title, news);
  }

  async function load() {
    await client.getProgress();
    await stage.resume();
  }

  const catchUp = () => !document.hidden && element.isConnected && attempt(load);
  client.progressChanged.listen(render);
  onWake(catchUp);
  document.addEventListener("visibilitychange", catchUp);
  return { id: "hill", title: "Hill", icon: "hill", element, onShow: () => attempt(load) };
}
