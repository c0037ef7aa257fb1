import { h, setText } from "../ui/dom.js";
import { aboutButton } from "./about.js";
import { byId } from "./by-id.js";
import { tint } from "./colour.js";
import { iconOf } from "./icons.js";
import { overflowBox } from "./overflow.js";
import { listOf, showText } from "./parts.js";
import { counted, rate, short } from "./words.js";

/** @import { Look } from "./looks.js" */
/** @import { OpenGame, Table } from "./types.js" */

const ROOMY_HOLDINGS = 6;
/** In digits. */
const LEAST_ROOM = 4;
/** How wide a digit of a cap or a rate is, beside one of the amount. */
const SMALL_PRINT = 0.66;

/**
 * The top bar. A resource that has appeared stays, so that spending it all moves nothing.
 * @param {Table} table
 */
export function wallet({ game, looks }) {
  const loose = new Set(looks.unpriced.filter(({ group }) => !group));
  const candidates = looks.resources.filter((look) => look.show === "wallet" || loose.has(look));
  const shown = new Set(candidates.filter(({ show }, index) => show === "wallet" || index === 0));
  const element = h("ul", { class: "wallet", "aria-label": "Wallet" });
  const list = listOf(element, (/** @type {Look} */ look) => holding(game, look));
  const box = overflowBox(element, "wallet-area", ROOMY_HOLDINGS);
  return {
    element: box.element,
    draw() {
      for (const look of candidates) if (!game.amount(look.id).isZero) shown.add(look);
      list.draw(candidates.filter((look) => shown.has(look)));
      box.draw();
    },
  };
}

/**
 * @param {OpenGame} game
 * @param {Look} look
 */
function holding(game, look) {
  const [amount, limit, gain] = [h("b", { class: "amount" }), h("small"), h("em")];
  const figures = h("span", { class: "figures" }, amount, limit);
  const name = h("span", { class: "clipped" }, look.name);
  const caption = h("small", { class: "caption" }, gain, name);
  const lines = h("div", {}, figures, caption);
  const about = aboutButton(game, look);
  const element = h("li", { "data-id": look.id }, iconOf(look), lines, about.element);
  let room = LEAST_ROOM;
  tint(element, look.colour);
  return {
    element,
    draw() {
      const { cap, perSecond } = byId(game.view.resources, look.id) ?? {};
      const held = game.amount(look.id);
      const isFull = cap !== undefined && held.compare(cap) >= 0;
      setText(amount, counted(held));
      element.classList.toggle("owed", held.compare(0) < 0);
      showText(limit, cap === undefined ? "" : `/${short(cap)}`);
      showText(gain, isFull ? "Full" : rate(perSecond));
      // Its room only grows, so that nothing shakes as digits come and go.
      const [large, small, pace] = [amount, limit, gain].map(
        (node) => node.textContent?.length ?? 0,
      );
      room = Math.max(room, large + small * SMALL_PRINT, pace * SMALL_PRINT);
      lines.style.setProperty("--room", `${room}ch`);
      about.draw();
    },
  };
}
