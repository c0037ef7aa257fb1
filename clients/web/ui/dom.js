/** @typedef {Node | string | false | null | undefined} Child Strings always become text. */

/**
 * Makes an element. A function is a listener (`onclick`), and `false` leaves an attribute out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | ((event: any) => void)>} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value !== false) node.setAttribute(name, value === true ? "" : `${value}`);
  }
  fill(node, ...children);
  return node;
}

/**
 * Replaces what is in `parent`. Focus passes to the control with the same `data-key`.
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const key = parent.contains(focused) && focused?.getAttribute("data-key");
  parent.replaceChildren(...children.flatMap((child) => child || []));
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus();
}

/** @param {string} selector */
export function find(selector) {
  const node = document.querySelector(selector);
  if (!(node instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return node;
}

/**
 * Leaves unchanged text alone, which spares the layout and keeps a selection.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {Element} node
 * @param {Keyframe[]} frames
 * @param {number} ms
 */
export function animate(node, frames, ms) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  return node.animate(frames, { duration: still ? 0 : ms, easing: "ease-out" });
}

/**
 * Draws the eye to something that has just appeared.
 * @param {Element} node
 */
export function pop(node) {
  animate(node, [{ scale: 0.5 }, { scale: 1.15 }, { scale: 1 }], 250);
}
