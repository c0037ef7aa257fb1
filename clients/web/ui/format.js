import { icon } from "../art/art.js";
import { h } from "./dom.js";

/** @type {[string, number][]} */
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
  ["second", 1000],
];

export const number = new Intl.NumberFormat("en").format;

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** @param {number} ms */
export function duration(ms) {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? UNITS[UNITS.length - 1];
  return count(Math.floor(ms / size), unit);
}

/**
 * A number beside an icon, whose meaning screen readers get in words.
 * @param {string} iconName
 * @param {number} amount
 * @param {string} meaning
 */
export function figure(iconName, amount, meaning) {
  const spoken = h("span", { class: "spoken" }, ` ${meaning}`);
  return h("span", { class: "figure", title: meaning }, icon(iconName), number(amount), spoken);
}

/** @param {number} amount */
export function coins(amount) {
  return figure("coin", amount, "Coins");
}
