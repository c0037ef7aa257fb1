import { h } from "../ui/dom.js";
import { toast } from "../ui/feedback.js";
import { setAttribute } from "./parts.js";
import { filledIn } from "./words.js";

/**
 * Covers a thing that has no room for its `text`, which a pointer or a press then brings up.
 * @param {import("./types.js").OpenGame} game
 * @param {import("./looks.js").Look} look
 */
export function aboutButton(game, { name, text }) {
  const words = () => (text ? `${name}: ${filledIn(game, text)}` : name);
  const onclick = () => toast(words());
  const element = h("button", { class: "cover", "aria-label": `About ${name}`, onclick });
  return { element, draw: () => setAttribute(element, "title", words()) };
}
