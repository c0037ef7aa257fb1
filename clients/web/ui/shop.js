import { isProblem } from "../api/error.js";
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
   * A listener that leaves the verdict to the server, which may know of Coins that the page does not.
   * @param {() => Promise<unknown>} call
   */
  function request(call, price = 0) {
    return act(async () => {
      try {
        await call();
      } catch (error) {
        const missing = price - (client.progress?.coins ?? price);
        if (isProblem(error, "run-open")) toast("Finish your run first.");
        else if (!isProblem(error, "not-enough-coins") || missing <= 0) throw error;
        else toast(`You need ${count(missing, "more Coin")}.`);
      }
    });
  }

  /**
   * @param {Character} character
   * @param {Progress} progress
   */
  function row(character, progress) {
    const { id, name, owned } = character;
    const isSelected = id === progress.selected;

    /** @type {(verb: string, price: number, pay: () => Promise<unknown>) => HTMLElement} */
    const offer = (verb, price, pay) => {
      const look = price > progress.coins ? "small plain" : "small";
      const onclick = request(pay, price);
      return h("button", { class: look, "data-key": id, onclick }, `${verb} `, coins(price));
    };
    const choose = request(() => client.selectCharacter(id));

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
          ? offer("Upgrade", character.upgradePrice, () => client.upgradeCharacter(id))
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
