// One leaderboard: its round, its prizes and its ranks.

import { Amount } from "../api/amount.js";
import { icon } from "../art/art.js";
import { fill, h } from "../ui/dom.js";
import { number, ordinal } from "../ui/format.js";
import { standingRow } from "../ui/standings.js";
import { byId } from "./by-id.js";
import { iconOf } from "./icons.js";
import { showText } from "./parts.js";
import { fixedTokens } from "./tokens.js";
import { filledIn, portions, timeUntil } from "./words.js";

/** @import { Leaderboard, Placing } from "../api/play-types.js" */
/** @import { Look, Looks } from "./looks.js" */
/** @import { OpenGame } from "./types.js" */

/** Rivals' scores are close, so these keep the digits that an amount would lose. */
const IN_FULL = { from: 1000, below: 1e12 };

/** @param {OpenGame} game */
export function leaderboardView(game) {
  const heading = h("div", { class: "heading" });
  const clock = h("small");
  const about = h("p", { class: "quiet" });
  const prizes = h("ul", { class: "prizes", "aria-label": "Prizes" });
  const list = h("ol", { class: "standings", tabindex: 0, "aria-label": "Top players" });
  const remark = h("p", { class: "vacant" });
  const own = h("ul", { class: "standings", "aria-label": "Your rank" });
  const parts = [heading, about, prizes, list, remark, own];
  const element = h("section", { class: "card stack leaderboard" }, ...parts);
  /** @type {{board: Look, looks: Looks, reply?: Leaderboard}} */
  let shown;

  function tick() {
    const { board, reply } = shown;
    showText(clock, reply ? roundInWords(game, board.id, reply.round) : "");
  }

  return {
    element,
    tick,
    /**
     * Shows what is known of a board before its reply.
     * @param {Looks} looks
     * @param {Look} board
     */
    begin(looks, board) {
      shown = { looks, board };
      const title = h("div", { class: "grow" }, h("h2", {}, board.name), clock);
      fill(heading, board.icon ? iconOf(board) : icon("trophy"), title);
      showText(about, filledIn(game, board.text));
      showText(remark, "Loading…");
      for (const part of [prizes, list, own]) fill(part);
      tick();
    },
    /** @param {Leaderboard} reply */
    show(reply) {
      shown.reply = reply;
      const { entries } = reply;
      fill(prizes, ...prizeRows(shown.looks, reply.prizes));
      fill(list, ...entries.map((entry) => row(entry, entry.rank === reply.own.rank)));
      fill(own, row(reply.own, true));
      showText(remark, entries.length ? "" : "Nobody has a score yet.");
      tick();
    },
  };
}

/**
 * @param {OpenGame} game
 * @param {string} board
 * @param {Leaderboard["round"]} round
 */
function roundInWords(game, board, round) {
  if (round && game.now() < round.endsAt) return `Ends in ${timeUntil(game, round.endsAt)}`;

  const event = game.catalogue.leaderboards?.find(({ id }) => id === board)?.event;
  const { startsAt, endsAt } = (event && byId(game.view.events, event)) || {};
  const next =
    startsAt && !endsAt
      ? `The ${round ? "next" : "first"} round begins in ${timeUntil(game, startsAt)}.`
      : "";
  const last = round && (round.final ? "These ranks are final." : "This round is over.");
  return [last, next].filter(Boolean).join(" ");
}

/**
 * @param {Looks} looks
 * @param {Leaderboard["prizes"]} prizes
 */
function prizeRows(looks, prizes) {
  return prizes.map(({ rank, gives }, index) => {
    const first = (prizes[index - 1]?.rank ?? 0) + 1;
    const ranks = first === rank ? ordinal(rank) : `${ordinal(first)}–${ordinal(rank)}`;
    return h("li", {}, h("small", {}, ranks), fixedTokens(portions(looks, gives)));
  });
}

/**
 * @param {Placing} placing
 * @param {boolean} isOwn
 */
function row(placing, isOwn) {
  const score = Amount.of(placing.score);
  const isInFull = score.compare(IN_FULL.from) >= 0 && score.compare(IN_FULL.below) < 0;
  return standingRow(placing, isInFull ? number(score.floor().toNumber()) : score.format(), isOwn);
}
