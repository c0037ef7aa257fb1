// What commands do to the tiles, as docs/board.md says. Nothing here changes what it is given.

import { Amount } from "../amount.js";
import { byId } from "./by-id.js";

/** @import { Board, Catalogue, Piece, PlayCommand, Price } from "../play-types.js" */
/** @import { Coord } from "../types.js" */

/**
 * The board after a command, and the price that is still to pay for it. There is none if the server
 * seems sure to refuse the command, which may be malformed too.
 * @param {Board} board
 * @param {Exclude<PlayCommand, {type: "do"}>} command
 * @param {Catalogue} catalogue
 * @returns {{board: Board, price: Price} | undefined}
 */
export function playOn(board, command, catalogue) {
  switch (command.type) {
    case "buy":
    case "take": {
      const { type, piece } = command;
      const to = command.to ?? firstFreeTile(board);
      if (!to || !isFree(board, to)) return undefined;
      const placed = replace(board, [], [standing({ piece }, to)]);
      if (type === "take") return takeFromQueue(placed, piece);
      const price = byId(board.offers, piece)?.buy;
      return price && { board: placed, price };
    }
    case "move": {
      const piece = loosePieceAt(board, command.from);
      if (!piece || !isFree(board, command.to)) return undefined;
      return { board: replace(board, [piece], [standing(piece, command.to)]), price: {} };
    }
    case "swap": {
      const [one, other] = [command.from, command.to].map((tile) => loosePieceAt(board, tile));
      if (!one || !other || one === other) return undefined;
      const swapped = [standing(one, other), standing(other, one)];
      return { board: replace(board, [one, other], swapped), price: {} };
    }
    case "merge": {
      const [one, other] = [loosePieceAt(board, command.from), pieceAt(board, command.to)];
      if (!one || one === other || one.piece !== other?.piece) return undefined;
      const piece = nextLevel(one.piece, catalogue);
      // A piece that a waiting command made has no offers yet, and most merges are free.
      const price = (byId(board.offers, one.piece) ?? { merge: {} }).merge;
      if (!piece || !price) return undefined;
      return { board: replace(board, [one, other], [standing({ piece }, other)]), price };
    }
    case "sell": {
      const piece = loosePieceAt(board, command.at);
      return piece?.sell && { board: replace(board, [piece], []), price: piece.sell };
    }
    case "tap": {
      const piece = loosePieceAt(board, command.at);
      if (!piece?.tap || piece.charges === "0") return undefined;
      if (piece.charges === undefined) return { board, price: piece.tap };
      const charges = Amount.of(piece.charges).minus(1).toString();
      return { board: replace(board, [piece], [{ ...piece, charges }]), price: piece.tap };
    }
  }
}

/**
 * The pieces of one kind that count and can be spent, in the order in which they would be.
 * @param {Board} board
 * @param {string} id
 */
export function piecesOf(board, id) {
  return board.pieces.filter(({ piece, stuck }) => piece === id && !stuck);
}

/**
 * @param {Board} board
 * @param {Piece[]} gone
 * @param {Piece[]} added
 * @returns {Board}
 */
export function replace(board, gone, added) {
  const pieces = [...board.pieces.filter((piece) => !gone.includes(piece)), ...added];
  return { ...board, pieces: pieces.sort((a, b) => a.y - b.y || a.x - b.x) };
}

/**
 * @param {Board} board
 * @param {Coord} tile
 */
export function pieceAt(board, tile) {
  return isOpen(board, tile) ? board.pieces.find((piece) => isAt(piece, tile)) : undefined;
}

/**
 * @param {Board} board
 * @param {Coord} tile
 */
function loosePieceAt(board, tile) {
  const piece = pieceAt(board, tile);
  return piece?.stuck ? undefined : piece;
}

/**
 * @param {Board} board
 * @param {string} piece
 */
function takeFromQueue(board, piece) {
  const count = byId(board.queue, piece);
  if (!count) return undefined;
  const queue = { ...board.queue, [piece]: count - 1 };
  if (count === 1) delete queue[piece];
  return { board: { ...board, queue }, price: {} };
}

/**
 * @param {string} piece
 * @param {Catalogue} catalogue
 */
function nextLevel(piece, { chains }) {
  const cut = piece.lastIndexOf("_");
  const chain = chains.find(({ id }) => id === piece.slice(0, cut));
  const level = Number(piece.slice(cut + 1)) + 1;
  return chain && level <= chain.levels ? `${chain.id}_${level}` : undefined;
}

/** @param {Board} board */
function firstFreeTile({ width, open, pieces, obstacles }) {
  const taken = new Set([...pieces, ...obstacles].map(({ x, y }) => y * width + x));
  let index = 0;
  while (taken.has(index)) index++;
  return index < open ? { x: index % width, y: Math.floor(index / width) } : undefined;
}

/**
 * @param {Board} board
 * @param {Coord} tile
 */
function isFree(board, tile) {
  const things = [...board.pieces, ...board.obstacles];
  return isOpen(board, tile) && !things.some((thing) => isAt(thing, tile));
}

/**
 * @param {Board} board
 * @param {Coord | undefined} tile
 */
function isOpen({ width, open }, tile) {
  if (!tile || ![tile.x, tile.y].every((at) => Number.isInteger(at) && at >= 0)) return false;
  return tile.x < width && tile.y * width + tile.x < open;
}

/**
 * @param {Coord} thing
 * @param {Coord} tile
 */
function isAt(thing, tile) {
  return thing.x === tile.x && thing.y === tile.y;
}

/**
 * @param {Omit<Piece, "x" | "y">} piece
 * @param {Coord} tile
 * @returns {Piece}
 */
function standing(piece, { x, y }) {
  return { ...piece, x, y };
}
