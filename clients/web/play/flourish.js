// Passing signs that something happened.

import { animate, fill, h, pop } from "../ui/dom.js";
import { fixedTokens } from "./tokens.js";

/** @import { Portion } from "./words.js" */

const FLOAT_MS = 900;
const PRIZE_MS = 4000;

/**
 * Lets a gain drift up from the control that earned it.
 * @param {Element} source
 * @param {Portion[]} gains
 */
export function floatUp(source, gains) {
  if (!gains.length || !source.isConnected) return;
  const { x, y, width, height } = source.getBoundingClientRect();
  const content = fixedTokens(gains, { sign: "+" });
  const node = h("div", { class: "floater", "aria-hidden": "true" }, content);
  node.style.left = `${x + width * (0.25 + Math.random() / 2)}px`;
  node.style.top = `${y + height * 0.3}px`;
  document.body.append(node);
  const frames = [
    { transform: "translate(-50%, 0)" },
    { opacity: 1, offset: 0.6 },
    { transform: "translate(-50%, -70px)", opacity: 0 },
  ];
  animate(node, frames, FLOAT_MS).onfinish = () => node.remove();
}

/** Says what a roll of the dice gave, without getting in the way of the next press. */
export function prizeBanner() {
  const element = h("div", { class: "prize", "aria-live": "polite" });
  let timer = 0;
  return {
    element,
    /** @param {Portion[]} prizes */
    show(prizes) {
      const got = prizes.length ? fixedTokens(prizes, { named: true }) : "nothing this time";
      const card = h("p", {}, "You got ", got);
      fill(element, card);
      pop(card);
      clearTimeout(timer);
      timer = setTimeout(() => fill(element), PRIZE_MS);
    },
  };
}
