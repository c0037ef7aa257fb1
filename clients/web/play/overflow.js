import { h, setText } from "../ui/dom.js";
import { setAttribute, showIf } from "./parts.js";

/** In pixels, since boxes are laid out in fractions of one. */
const SLACK = 2;

/**
 * Holds a list that wraps, and scrolls once it has used its room. A touch screen draws no scroll
 * bar, so a button says how many items are out of sight, and brings up the next of them.
 * @param {HTMLElement} list
 * @param {string} area The class that places it on the screen.
 * @param {number} roomyUpTo With more items than this, they are drawn smaller.
 */
export function overflowBox(list, area, roomyUpTo = Infinity) {
  const more = h("button", { class: "plain more", hidden: true, onclick: turnPage });
  const element = h("div", { class: `overflow ${area}` }, list, more);

  /** How far under the top of the list each item starts, of those that are not wholly in it. */
  function outOfSight() {
    if (list.scrollHeight <= list.clientHeight + SLACK) return [];
    const frame = list.getBoundingClientRect();
    return [...list.children]
      .map((item) => item.getBoundingClientRect())
      .filter(({ top, bottom }) => top < frame.top - SLACK || bottom > frame.bottom + SLACK)
      .map(({ top }) => top - frame.top);
  }

  function turnPage() {
    const next = outOfSight().find((offset) => offset > 0);
    list.scrollTop = next ? list.scrollTop + next : 0;
    draw();
  }

  function draw() {
    element.classList.toggle("crowded", list.children.length > roomyUpTo);
    const unseen = outOfSight();
    showIf(more, unseen.length);
    setText(more, unseen.length ? `+${unseen.length}` : "");
    setAttribute(more, "aria-label", `Show ${unseen.length} more`);
    more.classList.toggle("back", !unseen.some((offset) => offset > 0));
  }
  return { element, draw };
}
