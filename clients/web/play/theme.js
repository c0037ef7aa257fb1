import { fill, find, h } from "../ui/dom.js";
import { BLACK, css, isDark, mix, readable, WHITE } from "./colour.js";
import { iconOf, iconText, imageUrl } from "./icons.js";
import { gameColours, Looks } from "./looks.js";

/** @import { Catalogue } from "../api/play-types.js" */
/** @import { Colour } from "./colour.js" */

/** @type {Colour} */
const PLAIN_BACKGROUND = [226, 238, 243];
/** @type {Colour} */
const PLAIN_ACCENT = [20, 121, 184];
const WALLPAPER_ICONS = 54;

const wallpaper = h("div", { class: "wallpaper" });

/**
 * Gives the whole page the game's name, icon and colours.
 * @param {Catalogue} catalogue
 */
export function applyTheme(catalogue) {
  const looks = new Looks(catalogue);
  const look = looks.game;
  document.title = look.name;
  fill(find("h1"), look.icon && iconOf(look), h("span", { class: "clipped" }, look.name));
  find("link[rel=icon]").setAttribute("href", imageUrl(look) ?? textAsImage(iconText(look)));

  const colours = palette(gameColours(catalogue));
  const { style } = document.documentElement;
  for (const [name, colour] of Object.entries(colours)) style.setProperty(`--${name}`, css(colour));
  style.setProperty("background", css(colours.ground));
  style.setProperty("color-scheme", isDark(colours.paper) ? "dark" : "light");
  find("meta[name=theme-color]").setAttribute("content", css(colours.ground));
  document.body.classList.add("themed");
  document.body.append(wallpaper);
  fill(wallpaper, ...pattern(looks));
}

/**
 * The game's own icons, repeated, for a backdrop that needs no art.
 * @param {Looks} looks
 */
function pattern({ game, resources, pieces }) {
  const motifs = [game, ...pieces, ...resources].filter(({ icon }) => icon);
  const length = motifs.length && WALLPAPER_ICONS;
  return Array.from({ length }, (_, index) =>
    iconOf({ ...motifs[index % motifs.length], rank: undefined }),
  );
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
    glow: mix(ground, paper, 0.9),
    halo: mix(ground, accent, 0.4),
    frame: isDark(ground) ? mix(ground, BLACK, 0.4) : mix(ground, accent, 0.24),
    chequer: mix(paper, isDark(paper) ? ink : ground, isDark(paper) ? 0.05 : 0.6),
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
