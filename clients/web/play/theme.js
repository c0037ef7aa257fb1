import { fill, find, h } from "../ui/dom.js";
import { BLACK, css, isDark, mix, readable, WHITE } from "./colour.js";
import { iconOf, iconText, imageUrl } from "./icons.js";
import { gameColours, gameLook } from "./looks.js";

/** @import { Catalogue } from "../api/play-types.js" */
/** @import { Colour } from "./colour.js" */

/** @type {Colour} */
const PLAIN_BACKGROUND = [226, 238, 243];
/** @type {Colour} */
const PLAIN_ACCENT = [20, 121, 184];

/**
 * Gives the whole page the game's name, icon and colours.
 * @param {Catalogue} catalogue
 */
export function applyTheme(catalogue) {
  const look = gameLook(catalogue);
  document.title = look.name;
  fill(find("h1"), look.icon && iconOf(look), h("span", { class: "clipped" }, look.name));
  find("link[rel=icon]").setAttribute("href", imageUrl(look) ?? textAsImage(iconText(look)));

  const colours = palette(gameColours(catalogue));
  const { style } = document.documentElement;
  for (const [name, colour] of Object.entries(colours)) style.setProperty(`--${name}`, css(colour));
  style.setProperty("color-scheme", isDark(colours.paper) ? "dark" : "light");
  find("meta[name=theme-color]").setAttribute("content", css(colours.ground));
  document.body.classList.add("themed");
}

/**
 * Fills in what the designer left out, and keeps text readable whatever they chose.
 * @param {ReturnType<typeof gameColours>} chosen
 */
function palette({ background: ground = PLAIN_BACKGROUND, panel, text, accent = PLAIN_ACCENT }) {
  const paper = panel ?? mix(ground, WHITE, isDark(ground) ? 0.1 : 0.85);
  const wanted = text ?? mix(ground, isDark(paper) ? WHITE : BLACK, 0.85);
  const sand = mix(paper, readable(wanted, paper), 0.09);
  const ink = readable(wanted, sand);
  return {
    ground,
    paper,
    sand,
    ink,
    blue: accent,
    glow: mix(ground, accent, 0.22),
    halo: mix(ground, accent, 0.4),
    frame: mix(mix(ground, accent, 0.2), BLACK, isDark(ground) ? 0.45 : 0.06),
    soft: mix(paper, accent, 0.16),
    faded: readable(mix(ink, paper, 0.35), sand),
    "on-ground": readable(ink, ground),
    "on-accent": isDark(accent) ? WHITE : readable(mix(accent, BLACK, 0.8), accent),
    "accent-ink": readable(accent, sand),
  };
}

/** @param {string} text */
function textAsImage(text) {
  const escaped = [...text].map((letter) => `&#${letter.codePointAt(0)};`).join("");
  const drawing = `<text x="50" y="82" font-size="84" text-anchor="middle">${escaped}</text>`;
  const image = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">${drawing}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(image)}`;
}
