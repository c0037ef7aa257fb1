/** @import { LiveGame } from "../api/live-game.js" */
/** @import { Catalogue, View } from "../api/play-types.js" */

/** @typedef {LiveGame & {view: View, catalogue: Catalogue}} OpenGame One that has had a reply. */

/**
 * @typedef {object} Choices What the player has set, which outlasts a change of rules.
 * @property {string} [group] The open tab.
 * @property {1 | 10 | "max"} times
 * @property {boolean} isListLarge Whether the list covers the board, on an upright phone.
 */

/**
 * @typedef {object} Table What every part of the screen shares, for one catalogue.
 * @property {OpenGame} game
 * @property {import("./looks.js").Looks} looks
 * @property {Choices} choices
 * @property {() => void} draw Brings the screen up to date now.
 * @property {(prizes: import("./words.js").Portion[]) => void} showPrizes
 */

export {};
