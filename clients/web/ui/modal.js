import { h } from "./dom.js";

/**
 * Opens a dialog, and keeps the player out of the rest of the page until it is closed.
 * @param {HTMLDialogElement} node
 * @param {() => void} onEscape
 * @returns {() => void} Closes it, and gives the focus back.
 */
export function showModal(node, onEscape) {
  if (!node.showModal) return imitateModal(node, onEscape);
  node.addEventListener("close", () => onEscape());
  node.showModal();
  return () => node.close();
}

/**
 * Before Safari 15.4, a `<dialog>` is an element like any other.
 * @param {HTMLElement} node
 * @param {() => void} onEscape
 */
function imitateModal(node, onEscape) {
  const opener = document.activeElement;
  const backdrop = h("div", { class: "backdrop" });
  const enter = () => node.querySelector("button")?.focus();
  const keepFocus = (/** @type {FocusEvent} */ { target }) => {
    if (target instanceof Element && !target.closest("dialog")) enter();
  };

  node.before(backdrop);
  node.setAttribute("open", "");
  node.setAttribute("aria-modal", "true");
  node.addEventListener("keydown", ({ key }) => key === "Escape" && onEscape());
  document.addEventListener("focusin", keepFocus);
  enter();
  return () => {
    document.removeEventListener("focusin", keepFocus);
    backdrop.remove();
    if (opener instanceof HTMLElement) opener.focus();
  };
}
