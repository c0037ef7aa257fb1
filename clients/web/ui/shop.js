import { characterPicture } from "../art/art.js";
import { fill, h } from "./dom.js";
import { act, toast } from "./feedback.js";
import { coins, count, figure } from "./format.js";

/** @import { Character, Progress } from "../api/types.js" */

/**
 * @param {import("../api/client.js").Client} client
 * @returns {import("./hill-screen.js").Panel}
 */
export function shopPanel(client) {
  const element = h("ul", { class: "list", "aria-label": "Characters" });

  /**
   * @param {Character} character
   * @param {Progress} progress
   */
  function row(character, progress) {
    const { id, name, owned } = character;
    const isSelected = id === progress.selected;
    const outsideRun = (/** @type {() => unknown} */ action) => () =>
      progress.openRun ? toast("Finish your run first.") : action();

    /** @type {(verb: string, price: number, pay: () => unknown) => HTMLElement} */
    const offer = (verb, price, pay) => {
      const missing = price - progress.coins;
      const onclick = act(
        missing > 0 ? () => toast(`You need ${count(missing, "more Coin")}.`) : pay,
      );
      const look = missing > 0 ? "small plain" : "small";
      return h("button", { class: look, "data-key": id, onclick }, `${verb} `, coins(price));
    };
    const choose = act(outsideRun(() => client.selectCharacter(id)));

    return h(
      "li",
      { class: isSelected && "chosen" },
      characterPicture(id),
      h(
        "div",
        { class: "grow" },
        h("b", {}, name),
        owned && h("small", {}, `Level ${character.level} · stage ${character.stage}`),
        stats(character),
      ),
      h(
        "div",
        { class: "actions" },
        owned
          ? offer(
              "Upgrade",
              character.upgradePrice,
              outsideRun(() => client.upgradeCharacter(id)),
            )
          : offer("Buy", character.price, () => client.buyCharacter(id)),
        owned && !isSelected && h("button", { class: "small plain", onclick: choose }, "Choose"),
      ),
    );
  }

  return {
    title: "Characters",
    element,
    render: (progress) => fill(element, ...progress.characters.map((one) => row(one, progress))),
  };
}

/** @param {Character} character */
function stats({ maxHp, damage, heal }) {
  return h(
    "span",
    { class: "stats" },
    figure("heart", maxHp, "HP"),
    figure("sword", damage, "damage"),
    figure("heal", heal, "healing"),
  );
}
