import { icon } from "../art/art.js";
import { fill, find, h } from "./dom.js";

/**
 * @typedef {object} Screen
 * @property {string} id Its place in the URL, so that a reload and the Back button keep to it.
 * @property {string} title
 * @property {string} icon
 * @property {HTMLElement} element
 * @property {() => void} [onShow]
 */

/** @param {Screen[]} screens */
export function showScreens(screens) {
  const tabs = screens.map((screen) => {
    return h("a", { href: `#${screen.id}` }, icon(screen.icon), screen.title);
  });
  fill(find("nav"), ...tabs);

  window.onhashchange = () => {
    const shown = screens.find(({ id }) => location.hash === `#${id}`) ?? screens[0];
    for (const tab of tabs) tab.ariaCurrent = tab.hash === `#${shown.id}` ? "page" : null;
    fill(find("main"), shown.element);
    scrollTo(0, 0);
    shown.onShow?.();
  };
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * Replaces the whole game, until the page is reloaded.
 * @param {HTMLElement} element
 */
export function showOnly(element) {
  window.onhashchange = null;
  fill(find("nav"));
  fill(find("main"), element);
}
