// What the player is told when something stands between them and their game.

import { resetButton } from "./account.js";
import { find, h } from "./dom.js";
import { messageOf } from "./feedback.js";

/** @import { Child } from "./dom.js" */

/** @param {import("../api/client.js").Client} client */
export function showWarnings(client) {
  client.retrying.listen((retrying) => {
    find("#offline").hidden = !retrying;
  });

  const unstored = find("#unstored");
  unstored.hidden = client.isStorageWorking;
  client.storageFailed.listen(() => {
    unstored.hidden = false;
  });
  find("#unstored button").onclick = () => unstored.remove();
}

/**
 * @param {unknown} error
 * @param {() => void} tryAgain
 */
export function failureNotice(error, tryAgain) {
  const again = h("button", { onclick: tryAgain }, "Try again");
  return notice("The game could not start", messageOf(error), again);
}

/**
 * @param {import("../shell/page.js").Page} page
 * @returns {import("./screens.js").Screen}
 */
export function unusableSaveScreen(page) {
  const element = notice(
    "Your save cannot be loaded",
    "It has been left as it is, and may work again after an update. You can try later, or start " +
      "over. If Reset fails too, send the game's makers the player id under Account.",
    h("button", { onclick: () => page.reload() }, "Try again"),
    resetButton(page),
  );
  return { id: "save", title: "Game", icon: "lock", element };
}

/**
 * @param {string} title
 * @param {string} text
 * @param {...Child} buttons
 */
function notice(title, text, ...buttons) {
  const choices = h("div", { class: "row" }, ...buttons);
  return h("div", { class: "card notice" }, h("h2", {}, title), h("p", {}, text), choices);
}
