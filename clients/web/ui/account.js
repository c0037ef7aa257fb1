import { h } from "./dom.js";
import { act, confirmed, dialog } from "./feedback.js";
import { showOnly } from "./screens.js";

/** @import { Client } from "../api/client.js" */
/** @import { Child } from "./dom.js" */

/** @type {Partial<Record<string, string>>} */
const REASONS = {
  "player-deleted": "This player and all of their data have been deleted.",
  "player-banned": "This player has been banned.",
};

/**
 * @param {Client} client
 * @returns {import("./screens.js").Screen}
 */
export function accountScreen(client) {
  async function makeCode() {
    const { hasRecoveryCode } = await client.exportData();
    const loss = "The code that you made before will stop working.";
    if (hasRecoveryCode && !(await confirmed("Replace your code?", loss, "Replace"))) return;
    const { recoveryCode } = await client.createRecoveryCode();
    const advice =
      "Keep it somewhere safe. It is not shown again, and whoever has it can play as you.";
    const body = [h("code", { class: "secret" }, recoveryCode), h("p", {}, advice)];
    await dialog("Your recovery code", body, [h("button", {}, "Done")]);
  }

  async function download() {
    const json = JSON.stringify(await client.exportData(), null, 2);
    const href = `data:application/json,${encodeURIComponent(json)}`;
    h("a", { href, download: "wellspring-data.json" }).click();
  }

  async function erase() {
    const loss = "Your wells, Coins, characters and scores will be gone for good, on every device.";
    if (!(await confirmed("Delete everything?", loss, "Delete"))) return;
    await client.deleteAccount();
    showOnly(signedOutScreen(client, "player-deleted"));
  }

  const leaving = "The game on this device will be lost, unless you have a recovery code for it.";
  const playerId = h("code");
  const element = h(
    "div",
    { class: "account" },
    card(
      "Keep your game",
      h("p", {}, "Only this browser holds the key to your game. A recovery code is a spare."),
      h("button", { onclick: act(makeCode) }, "Make a recovery code"),
    ),
    card(
      "Bring a game here",
      recoveryForm(client, () => confirmed("Switch games?", leaving, "Switch")),
    ),
    card(
      "Your data",
      h("p", { class: "quiet" }, "Player ", playerId),
      h(
        "div",
        { class: "row" },
        h("button", { class: "plain", onclick: act(download) }, "Download my data"),
        h("button", { class: "danger", onclick: act(erase) }, "Delete my data"),
      ),
    ),
  );
  const onShow = () => playerId.replaceChildren(client.playerId ?? "");
  return { id: "account", title: "Account", icon: "person", element, onShow };
}

/**
 * @param {Client} client
 * @param {string} problem The name of the error that ended the session.
 */
export function signedOutScreen(client, problem) {
  async function startAfresh() {
    const loss = "This device will forget the old game. Only a recovery code could bring it back.";
    const nothingToLose = problem === "player-deleted";
    if (nothingToLose || (await confirmed("Start a new game?", loss, "Start"))) {
      await switchPlayer(client, {});
    }
  }

  return h(
    "div",
    { class: "account" },
    card(
      "You are signed out",
      h("p", {}, REASONS[problem] ?? "The server no longer knows this device's session."),
      recoveryForm(client, async () => true),
      h("button", { class: "plain", onclick: act(startAfresh) }, "Start a new game"),
    ),
  );
}

/**
 * @param {Client} client
 * @param {() => Promise<boolean>} mayLeave
 */
function recoveryForm(client, mayLeave) {
  const code = h("input", { required: true, autocomplete: "off", spellcheck: "false" });
  const onsubmit = act(async () => {
    if (await mayLeave()) await switchPlayer(client, { recoveryCode: code.value });
  });
  const field = h("label", { class: "grow" }, "Recovery code", code);
  return h("form", { class: "row", onsubmit }, field, h("button", {}, "Sign in"));
}

/**
 * Starting the page again leaves nothing of the old player on any screen.
 * @param {Client} client
 * @param {import("../api/session.js").Credential} credential
 */
async function switchPlayer(client, credential) {
  await client.signIn(credential);
  history.replaceState(null, "", "#wells");
  location.reload();
}

/**
 * @param {string} title
 * @param {...Child} body
 */
function card(title, ...body) {
  return h("section", { class: "card stack" }, h("h2", {}, title), ...body);
}
