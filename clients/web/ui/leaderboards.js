import { fieldWithButton } from "./controls.js";
import { fill, h } from "./dom.js";
import { attempt, toast } from "./feedback.js";
import { number } from "./format.js";

/** @import { Standing, Standings } from "../api/types.js" */

/**
 * @param {import("../api/client.js").Client} client
 * @returns {import("./hill-screen.js").Panel}
 */
export function leaderboardsPanel(client) {
  const name = h("input", { autocomplete: "nickname", placeholder: "Anonymous" });
  const saveName = async () => {
    await client.setName(name.value);
    toast(client.progress?.name ? "Name saved." : "Name cleared.");
  };
  const stage = h("ol", { class: "standings", "aria-label": "Highest stage" });
  const distance = h("ol", { class: "standings", "aria-label": "Longest distance" });
  const element = h(
    "div",
    { class: "stack" },
    fieldWithButton("Your name", name, "Save", saveName),
    h("h3", {}, "Highest stage"),
    stage,
    h("h3", {}, "Longest distance ", h("small", {}, "rows without a loss")),
    distance,
  );

  return {
    title: "Leaders",
    element,
    render(progress) {
      // The default shows until the player types, so a reply never overwrites their typing.
      name.defaultValue = progress.name ?? "";
      attempt(async () => {
        fill(stage, ...rows(await client.leaderboard("stage")));
        fill(distance, ...rows(await client.leaderboard("distance")));
      });
    },
  };
}

/** @param {Standings} standings */
function rows({ entries, own }) {
  const listed = entries.map((entry) => row(entry, entry.rank === own.rank));
  return own.rank ? listed : [...listed, row(own, true)];
}

/**
 * @param {Standing} standing
 * @param {boolean} isOwn
 */
function row({ rank, name, score }, isOwn) {
  return h(
    "li",
    { class: isOwn && "chosen" },
    h("span", { class: "rank" }, `${rank ?? "–"}`),
    h("span", { class: "grow" }, h("bdi", {}, name), isOwn && h("small", {}, " (you)")),
    h("b", {}, number(score)),
  );
}
