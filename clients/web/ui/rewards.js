import { icon } from "../art/art.js";
import { fill, h } from "./dom.js";
import { act, toast } from "./feedback.js";
import { coins, count, duration, short } from "./format.js";

/** @import { Achievement, Progress } from "../api/types.js" */

/** @type {Partial<Record<string, (threshold: number, level: string) => string>>} */
const GOALS = {
  merges: (threshold) => `Make ${count(threshold, "merge")} in one game`,
  "wells-made": (threshold, level) => `Make ${count(threshold, `${level} well`)} in one game`,
  "stages-won": (threshold) => `Win ${count(threshold, "run")}`,
  "coins-earned": (threshold) => `Earn ${count(threshold, "Coin")}`,
  "characters-owned": (threshold) => `Own ${count(threshold, "character")}`,
};

/**
 * @param {import("../api/client.js").Client} client
 * @returns {import("./hill-screen.js").Panel}
 */
export function rewardsPanel(client) {
  const element = h("ul", { class: "list", "aria-label": "Rewards" });

  /**
   * @param {number} amount
   * @param {() => Promise<{reward: number}>} claim
   */
  function claimButton(amount, claim) {
    const onclick = act(async () => toast(`You got ${count((await claim()).reward, "Coin")}.`));
    return h("button", { class: "small", onclick }, "Claim ", coins(amount));
  }

  /** @param {Progress} progress */
  function giftRow({ gift, timestamp }) {
    const next = gift.streak % gift.amounts.length;
    const days = gift.amounts.map((amount, day) =>
      h("span", { class: day < next ? "done" : day === next && "next" }, short(amount)),
    );
    const note = gift.available
      ? "Come back each day for more"
      : `Next in ${duration(gift.availableAt - timestamp)}`;
    return h(
      "li",
      { class: "gift" },
      icon("gift"),
      h("div", { class: "grow" }, h("b", {}, "Daily gift"), h("small", {}, note)),
      gift.available && claimButton(gift.coins, () => client.claimGift()),
      h("div", { class: "days" }, ...days),
    );
  }

  /** @param {Achievement} achievement */
  function achievementRow(achievement) {
    const { id, name, counter, level, value, threshold, reward, claimed } = achievement;
    const levelName = client.game?.rules.levels.find((each) => each.id === level)?.name ?? level;
    const goal = h("small", {}, GOALS[counter]?.(threshold, levelName ?? ""));
    const bar = !claimed && h("progress", { value, max: threshold, "aria-label": name });
    return h(
      "li",
      {},
      h("div", { class: "grow" }, h("b", {}, name), goal, bar),
      claimed && h("span", { class: "quiet" }, "Claimed"),
      isClaimable(achievement) && claimButton(reward, () => client.claimAchievement(id)),
      !claimed && !isClaimable(achievement) && coins(reward),
    );
  }

  return {
    title: "Rewards",
    element,
    hasNews: ({ gift, achievements }) => gift.available || achievements.some(isClaimable),
    render: (progress) =>
      fill(element, giftRow(progress), ...progress.achievements.map(achievementRow)),
  };
}

/** @param {Achievement} achievement */
function isClaimable({ claimed, value, threshold }) {
  return !claimed && value >= threshold;
}
