// Pictures, put together from sprites.svg. The rules can name any levels and characters, so those
// that have no look of their own are given one.

/** @import { Level } from "../api/types.js" */

const SPRITES = new URL("sprites.svg", import.meta.url).href;

const GOLDEN_RATIO = 1.618;

const WELL_PARTS = ["basin", "winch", "roof", "gem", "banners", "sparkles"];
const WELL_TINTS = new Map([
  ["wood", "#9a6b3f"],
  ["bronze", "#d9773a"],
  ["silver", "#b4c2d1"],
  ["gold", "#f7be22"],
]);

const CHARACTER_LOOKS = new Map([
  ["pip", { tint: "#ffd166", crest: "leaf" }],
  ["cobble", { tint: "#a3adb8", crest: "stones" }],
  ["thistle", { tint: "#a984e0", crest: "spikes" }],
  ["dewdrop", { tint: "#62c8f2", crest: "drop" }],
  ["flint", { tint: "#e0685a", crest: "flame" }],
]);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Node} children
 */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, `${value}`);
  node.append(...children);
  return node;
}

/**
 * Puts the sprites in the page. A picture that pointed at the file would fetch it when it was
 * first drawn, and stay blank for good if that happened with no connection.
 */
export async function loadSprites() {
  const response = await fetch(SPRITES);
  if (!response.ok) throw new Error(`The game's art is missing: ${SPRITES}`);
  const sheet = new DOMParser().parseFromString(await response.text(), "image/svg+xml");
  const sprites = sheet.querySelectorAll("svg > [id]");
  const holder = { class: "sprites", "aria-hidden": "true" };
  document.body.append(svg("svg", holder, svg("defs", {}, ...sprites)));
}

/** @param {string} name */
export function sprite(name, attributes = {}) {
  return svg("use", { href: `#sprite-${name}`, ...attributes });
}

/** @param {string} name */
export function icon(name) {
  return picture("icon", sprite(name));
}

/** @param {Pick<Level, "id" | "number">} level */
export function wellPicture({ id, number }) {
  const tint = WELL_TINTS.get(id) ?? nthTint(number - 1);
  const parts = WELL_PARTS.slice(0, number).map((part) => sprite(`well-${part}`));
  return picture("well", tinted(tint, parts));
}

/** @param {string} id */
export function characterFigure(id) {
  const { tint, crest } = CHARACTER_LOOKS.get(id) ?? inventLook(id);
  return tinted(tint, [sprite(`crest-${crest}`), sprite("body")]);
}

/** @param {string} id */
export function characterPicture(id) {
  return picture("portrait", characterFigure(id));
}

/** @param {string} id */
function inventLook(id) {
  const seed = [...id].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 3600, 0);
  const looks = [...CHARACTER_LOOKS.values()];
  return { ...looks[seed % looks.length], tint: nthTint(seed) };
}

/**
 * Steps of the golden ratio keep neighbours apart, however many there are. The hues leave out
 * green, which would be lost on the grass.
 * @param {number} index
 */
function nthTint(index) {
  return `hsl(${185 + ((index * GOLDEN_RATIO) % 1) * 230} 68% 58%)`;
}

/**
 * @param {string} tint
 * @param {Node[]} parts
 */
function tinted(tint, parts) {
  const group = svg("g", {}, ...parts);
  group.style.setProperty("--tint", tint);
  return group;
}

/**
 * @param {string} kind
 * @param {Node} content
 */
function picture(kind, content) {
  return svg("svg", { class: kind, viewBox: "0 0 100 100", "aria-hidden": "true" }, content);
}
