import { endsSession } from "../api/error.js";
import { find, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

const TOAST_MS = 4500;
let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const node = find("#toast");
  node.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => node.replaceChildren(), TOAST_MS);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Runs something that the player asked for, and tells them if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    // An ended session has a screen of its own.
    if (!endsSession(error)) toast(messageOf(error));
  }
}

/**
 * A listener that ignores repeats while its action runs, so that a double tap buys once.
 * @param {() => unknown} action
 */
export function act(action) {
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    const control = /** @type {Element} */ (event.currentTarget);
    if (control.hasAttribute("aria-busy")) return;
    control.setAttribute("aria-busy", "true");
    await attempt(action);
    control.removeAttribute("aria-busy");
  };
}

/**
 * @param {string} title
 * @param {Child[]} body
 * @param {HTMLButtonElement[]} buttons
 * @returns {Promise<string>} The value of the button that closed it.
 */
export function dialog(title, body, buttons) {
  const form = h("form", { method: "dialog", class: "row" }, ...buttons);
  const node = h("dialog", { class: "card", "aria-label": title }, h("h2", {}, title), ...body);
  node.append(form);
  document.body.append(node);
  node.showModal();
  return new Promise((resolve) => {
    node.addEventListener("close", () => {
      node.remove();
      resolve(node.returnValue);
    });
  });
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} verb
 */
export async function confirmed(question, consequence, verb) {
  const cancel = h("button", { class: "plain" }, "Cancel");
  const proceed = h("button", { class: "danger", value: "yes" }, verb);
  return (await dialog(question, [h("p", {}, consequence)], [cancel, proceed])) === "yes";
}
