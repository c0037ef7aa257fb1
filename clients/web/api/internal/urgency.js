import { pieceAt } from "./board.js";
import { byId } from "./by-id.js";
import { isOnce } from "./preview.js";

/** @import { PlayCommand, Price, View } from "../play-types.js" */
/** @import { Preview } from "./preview.js" */

/**
 * How long a command can wait for others to join it.
 * - "now": only the server knows how it ends.
 * - "prompt": it is shown, but changes the player's income, which starts when the server has it.
 * - "soon": it is shown, but may have consequences that a reply does not describe.
 * - "lazy": it only adds to resources.
 * @typedef {"now" | "prompt" | "soon" | "lazy"} Urgency
 */

/** Judges commands by what the replies have shown, since the rules' formulas are not to be had. */
export class Urgencies {
  /** @type {Set<string>} The actions that were on offer at the same cost after their last use. */
  #repeatable = new Set();

  /**
   * @param {PlayCommand} command
   * @param {Price} price
   * @param {Preview} preview Before the command.
   * @returns {Urgency}
   */
  of(command, { costs = {}, gives = {} }, preview) {
    const [paid, given] = [costs, gives].map(Object.keys);
    if (![...paid, ...given].every((id) => preview.isResource(id))) return "now";
    const { board } = preview.view;
    switch (command.type) {
      case "move":
      case "swap":
        return "soon";
      case "merge":
      case "sell":
      case "take":
        return "prompt";
      case "buy":
        return "now";
      case "tap":
        // After its last charge a piece either rests or is gone.
        if (board && pieceAt(board, command.at)?.charges === "1") return "now";
        break;
      case "do":
        if (!isOnce(command.times) || !this.#repeatable.has(command.action)) return "now";
        if (paid.length > 0 && preview.isResource(command.action)) return "prompt";
    }
    // A deal that gives nothing is there for what it clears or finishes.
    if (given.length === 0) return "now";
    return paid.length > 0 ? "soon" : "lazy";
  }

  /**
   * @param {PlayCommand[]} applied
   * @param {View} before
   * @param {View} after
   */
  learn(applied, before, after) {
    for (const command of applied) {
      if (command.type !== "do") continue;
      const [old, next] = [before, after].map(({ actions }) => byId(actions, command.action));
      const isSame = old && next && JSON.stringify(old.costs) === JSON.stringify(next.costs);
      if (isSame) this.#repeatable.add(command.action);
      else this.#repeatable.delete(command.action);
    }
  }
}
