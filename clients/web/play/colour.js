// A colour from the rules reaches CSS only as the three numbers that it came to.

/** @typedef {[red: number, green: number, blue: number]} Colour */

/** @type {Colour} */
export const WHITE = [255, 255, 255];
/** @type {Colour} */
export const BLACK = [0, 0, 0];

/** What WCAG asks of ordinary text. */
const READABLE_CONTRAST = 4.5;
const NO_COLOUR = "rgba(0, 0, 0, 0)";

const parser = document.createElement("canvas").getContext("2d");

/**
 * @param {unknown} value
 * @returns {Colour | undefined}
 */
export function parseColour(value) {
  if (typeof value !== "string" || !parser) return undefined;
  // A canvas ignores what is not a colour, and writes the rest in one of two ways.
  parser.fillStyle = NO_COLOUR;
  parser.fillStyle = value;
  const written = `${parser.fillStyle}`;
  if (written === NO_COLOUR) return undefined;
  const hex = /^#(..)(..)(..)$/.exec(written);
  const [, ...channels] = hex ?? /^rgba\((\d+), (\d+), (\d+)/.exec(written) ?? [];
  const [red, green, blue] = channels.map((channel) => Number.parseInt(channel, hex ? 16 : 10));
  return channels.length ? [red, green, blue] : undefined;
}

/**
 * @param {Colour} colour
 * @param {number} [opacity]
 */
export function css(colour, opacity = 1) {
  return `rgba(${colour.map(Math.round).join(", ")}, ${opacity})`;
}

/**
 * @param {Colour} from
 * @param {Colour} to
 * @param {number} share How much of `to`, from 0 to 1.
 */
export function mix(from, to, share) {
  return /** @type {Colour} */ (from.map((channel, i) => channel + (to[i] - channel) * share));
}

/** @param {Colour} colour */
export function isDark(colour) {
  return contrast(colour, WHITE) > contrast(colour, BLACK);
}

/**
 * `colour`, taken as far towards black or white as it must go to be read on `ground`.
 * @param {Colour} colour
 * @param {Colour} ground
 */
export function readable(colour, ground) {
  const extreme = isDark(ground) ? WHITE : BLACK;
  for (let tenths = 0; tenths < 10; tenths++) {
    const candidate = mix(colour, extreme, tenths / 10);
    if (contrast(candidate, ground) >= READABLE_CONTRAST) return candidate;
  }
  return extreme;
}

/**
 * Gives what is inside `node` its own `--tint`, and a faint `--wash` of it.
 * @param {HTMLElement} node
 * @param {Colour | undefined} colour
 */
export function tint(node, colour) {
  node.style.setProperty("--tint", colour ? css(colour) : "");
  node.style.setProperty("--wash", colour ? css(colour, 0.24) : "");
}

/**
 * @param {Colour} one
 * @param {Colour} other
 */
function contrast(one, other) {
  const both = [one, other].map((colour) => luminance(colour) + 0.05);
  return Math.max(...both) / Math.min(...both);
}

/** @param {Colour} colour */
function luminance(colour) {
  const [red, green, blue] = colour.map((channel) => {
    const level = channel / 255;
    return level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
