// What the panel lists, and under which tab. Nothing here touches the page.

import { byId } from "./by-id.js";
import { readClock } from "./clocks.js";

/** @import { Price } from "../api/play-types.js" */
/** @import { Look } from "./looks.js" */
/** @import { Table } from "./types.js" */

/**
 * @typedef {object} Offer One row.
 * @property {string} id
 * @property {Look} look
 * @property {"open" | "waiting" | "locked" | "secret" | "done" | "fact"} state It is `waiting` while
 * its timer locks it, `secret` while it is locked with no hint, and a `fact` if it has no deal.
 * @property {Price} [price]
 * @property {Look} [clock] The timer or event whose progress the row shows.
 * @property {Offer} [starter] The action that starts that timer, if it shares the row.
 */

/** @typedef {{id: string, offers: Offer[], done: Offer[]}} Group Its id is its title. */

/**
 * @param {Table} table
 * @returns {Group[]}
 */
export function groupsOf(table) {
  const { game, looks } = table;
  const facts = [...looks.unpriced, ...looks.timers, ...looks.events, ...looks.loot];
  const actions = looks.actions.filter(({ show }) => show !== "tap");
  const offers = [
    ...pieceOffers(table),
    ...withStarters(actions.map((look) => actionOffer(table, look))),
    ...facts.filter(({ group }) => group).map(factOffer),
  ];

  /** @type {Map<string, Offer[]>} */
  const byTitle = new Map();
  for (const offer of offers) {
    const title = offer.look.group ?? usualGroup(table, offer);
    if (!byTitle.get(title)?.push(offer)) byTitle.set(title, [offer]);
  }

  /** @param {Offer} offer */
  const isWorthListing = ({ look }) => {
    if (look.kind === "resource") return look.show === "wallet" || !game.amount(look.id).isZero;
    return look.kind === "loot" || readClock(game, look);
  };
  const groups = [...byTitle].map(([id, all]) => {
    const only = (/** @type {Offer["state"][]} */ ...states) => {
      return all.filter(({ state }) => states.includes(state));
    };
    const listed = [
      ...only("open", "waiting"),
      ...only("fact").filter(isWorthListing),
      ...only("locked"),
      // What only starts a timer is no prize to look forward to.
      ...only("secret")
        .filter(({ look }) => look.kind === "resource" || !look.timer)
        .slice(0, 1),
    ];
    return { id, offers: listed, done: only("done") };
  });
  return groups.filter(({ offers, done }) => {
    return done.length || offers.some(({ state }) => state !== "secret");
  });
}

/**
 * @param {Table} table
 * @param {Look} look
 * @returns {Offer}
 */
export function actionOffer({ game, looks }, look) {
  const { id } = look;
  const open = byId(game.view.actions, id);
  const price = open ?? byId(game.view.locked, id);
  const named = look.timer ? looks.of(look.timer) : undefined;
  const clock = named?.kind === "timer" ? named : undefined;
  if (open) return { id, look, state: "open", price, clock };

  const timers = clock ? [clock.id] : Object.keys(price?.gives ?? {});
  const awaited = timers.find((timer) => byId(game.view.timers, timer));
  if (awaited) {
    // Once the wait is over the lock has most likely gone, though no reply has said so yet.
    const state = price && !game.timer(awaited) ? "open" : "waiting";
    return { id, look, state, price, clock: looks.of(awaited) };
  }
  if (!price) return { id, look, state: "done" };
  const isKnown = look.hint || !game.amount(id).isZero;
  return { id, look, state: isKnown ? "locked" : "secret", price, clock };
}

/**
 * Whether an offer is an order: an action that costs pieces.
 * @param {Table} table
 * @param {Offer} offer
 */
export function isOrder({ looks }, { look, price }) {
  const ids = Object.keys(price?.costs ?? {});
  return look.kind === "action" && ids.some((id) => looks.of(id).kind === "piece");
}

/**
 * A resource that is on sale takes into its row an action that names the same timer, so that a
 * business is one row, where it is both run and enlarged.
 * @param {Offer[]} offers
 * @returns {Offer[]}
 */
function withStarters(offers) {
  const timed = offers.filter(({ clock }) => clock);
  const starters = new Set();
  const joined = offers.map((offer) => {
    if (offer.look.kind !== "resource" || !timed.includes(offer)) return offer;
    const starter = timed.find(
      ({ look, clock }) => look.kind === "action" && clock === offer.clock,
    );
    starters.add(starter);
    return { ...offer, starter };
  });
  return joined.filter((offer) => !starters.has(offer));
}

/**
 * The pieces for sale, and the next of each chain that has a hint.
 * @param {Table} table
 * @returns {Offer[]}
 */
function pieceOffers({ game, looks }) {
  /** @type {Offer[]} */
  const offers = [];
  /** @type {Map<string | undefined, Offer>} */
  const next = new Map();
  for (const look of looks.pieces) {
    const { id, hint, rank } = look;
    const price = byId(game.view.board?.offers, id)?.buy;
    const locked = byId(game.view.locked, id);
    if (price) {
      offers.push({ id, look, state: "open", price });
      next.delete(rank?.chain);
    } else if (locked && hint && !next.has(rank?.chain)) {
      next.set(rank?.chain, { id, look, state: "locked", price: locked });
    }
  }
  return [...offers, ...next.values()];
}

/**
 * @param {Look} look
 * @returns {Offer}
 */
function factOffer(look) {
  const isClock = look.kind === "timer" || look.kind === "event";
  const price = look.kind === "loot" ? { gives: { [look.id]: "1" } } : undefined;
  return { id: look.id, look, state: "fact", price, clock: isClock ? look : undefined };
}

/**
 * @param {Table} table
 * @param {Offer} offer
 */
function usualGroup(table, offer) {
  if (offer.look.restarts) return "Prestige";
  if (offer.look.kind !== "action") return "Shop";
  return isOrder(table, offer) ? "Orders" : "Actions";
}
