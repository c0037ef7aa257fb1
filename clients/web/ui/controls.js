// Controls that work in a sandboxed frame and over plain http.

import { h } from "./dom.js";
import { act } from "./feedback.js";

/**
 * A labelled field and its button. It is not a form, which a frame may not be allowed to submit.
 * @param {string} label
 * @param {HTMLInputElement} input
 * @param {string} verb
 * @param {() => unknown} action
 */
export function fieldWithButton(label, input, verb, action) {
  const button = h("button", { onclick: act(action) }, verb);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    // Or the same press would answer a dialog that the action opens.
    event.preventDefault();
    button.click();
  });
  return h("div", { class: "row" }, h("label", { class: "grow" }, label, input), button);
}

/**
 * Text with a Copy button. Where the browser will not copy, the text is left selected.
 * @param {string} text
 */
export function copyable(text) {
  const code = h("code", { class: "grow" }, text);
  const button = h("button", { class: "plain small", "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(code);
    button.textContent = (await copySelection(text)) ? "Copied" : "Selected";
  });
  return h("div", { class: "copyable" }, code, button);
}

/**
 * The older way goes first: the Clipboard API needs https, and in a frame the host's permission.
 * @param {string} text
 */
async function copySelection(text) {
  if (document.execCommand("copy")) return true;
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
