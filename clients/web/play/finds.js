// Telling the player what their timers have rolled.

import { byId } from "./by-id.js";
import { floatUp } from "./flourish.js";
import { portions } from "./words.js";

/** @import { Amount } from "../api/amount.js" */
/** @import { Table } from "./types.js" */

/** A banner for each round of a timer that repeats faster than this would be a nuisance. */
const QUICK_ROUND_SECONDS = 60;

/**
 * @param {Table} table
 * @param {{tables: string[], prizes: Record<string, Amount>}} finds
 */
export function showFinds({ game, looks, showPrizes }, { tables, prizes }) {
  const gains = portions(looks, prizes);
  const quick = Object.values(game.view.timers).filter(({ lasts }) => {
    return Number(lasts) < QUICK_ROUND_SECONDS;
  });
  const rolledAgain = new Set(quick.flatMap(({ gives }) => Object.keys(gives ?? {})));
  // A set's loop takes in what is added to it, which here is the tables inside tables.
  for (const id of rolledAgain) {
    for (const { gives } of byId(game.view.odds, id) ?? []) {
      for (const inner of Object.keys(gives)) rolledAgain.add(inner);
    }
  }

  const awaited = tables.filter((id) => !rolledAgain.has(id));
  if (awaited.some((id) => gains.length || looks.of(id).show !== "hidden")) {
    showPrizes(gains);
    return;
  }
  for (const gain of gains) {
    const holding = document.querySelector(`.wallet [data-id="${CSS.escape(gain.id)}"]`);
    if (holding) floatUp(holding, [gain]);
  }
}
