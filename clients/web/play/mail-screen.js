import { isProblem } from "../api/error.js";
import { icon } from "../art/art.js";
import { h, setText } from "../ui/dom.js";
import { act, toast } from "../ui/feedback.js";
import { redrawScreens } from "../ui/screens.js";
import { iconOf } from "./icons.js";
import { Looks, letterLook } from "./looks.js";
import { listOf, showIf, showText, whileShown } from "./parts.js";
import { tokens } from "./tokens.js";
import { inWords, portions, timeUntil } from "./words.js";

/** @import { Letter } from "../api/play-types.js" */
/** @import { OpenGame } from "./types.js" */

/**
 * @param {OpenGame} game
 * @returns {import("../ui/screens.js").Screen}
 */
export function mailScreen(game) {
  const letters = listOf(h("ul", { class: "stack" }), (/** @type {Letter} */ letter) => {
    return letterCard(game, letter);
  });
  const empty = h("p", { class: "card vacant" }, icon("mail"), "You have no mail.");
  const element = h("section", { class: "column", "aria-label": "Mail" }, letters.element, empty);

  function draw() {
    letters.draw(game.mail);
    showIf(empty, game.mail.length === 0);
  }

  game.changed.listen(redrawScreens);
  // A card keeps the icons of the rules that it was made under.
  game.catalogueChanged.listen(() => letters.draw([]));
  whileShown(element, draw);
  return {
    id: "mail",
    title: "Mail",
    icon: "mail",
    element,
    onShow: draw,
    isOffered: () => game.catalogue.mail === true,
    count: () => game.mail.length,
  };
}

/**
 * @param {OpenGame} game
 * @param {Letter} letter
 * @returns {import("./parts.js").Part<Letter>}
 */
function letterCard(game, letter) {
  const [looks, look] = [new Looks(game.catalogue), letterLook(letter)];
  const gifts = tokens({ named: true, sign: "+" });
  const [deadline, button] = [h("small"), h("button", { onclick: act(claim) })];
  const title = h("div", { class: "grow" }, h("h2", {}, letter.title), deadline);
  const element = h(
    "li",
    { class: "card stack mail" },
    h("div", { class: "heading" }, look.icon ? iconOf(look) : icon("mail"), title),
    letter.body && h("p", { class: "message" }, letter.body),
    h("div", { class: "row" }, gifts.element, button),
  );

  async function claim() {
    try {
      const { gave } = await game.claim(letter.id);
      const gains = portions(looks, gave).filter(({ look }) => look.kind !== "loot");
      if (gains.length) toast(`You got ${inWords(gains)}.`);
    } catch (error) {
      if (!isProblem(error, "at-max", "locked", "unknown-id")) throw error;
      toast("That mail has ended, or has been claimed already.");
    }
  }

  return {
    element,
    draw({ gives, until }) {
      const shown = portions(looks, gives);
      gifts.draw(shown);
      setText(button, shown.length ? "Claim" : "Dismiss");
      showText(deadline, until ? `${timeUntil(game, until)} left` : "");
    },
  };
}
