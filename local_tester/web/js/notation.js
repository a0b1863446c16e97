// Writes positions as text, and links to the analysis board. The back ends read positions.

import { cellName } from "#format";
import { stonesAfter } from "#groups";

/** @import { Cell, Side } from "#types" */

export const SIZES = Array.from({ length: 15 }, (_, index) => index + 2);

/**
 * The position after some moves, as in `B../.W./...`.
 * @param {number} size
 * @param {Cell[]} moves
 */
export function notationOf(size, moves) {
  const marks = stonesAfter(size, moves).map((side) => (side === undefined ? "." : "BW"[side]));
  return Array.from({ length: size }, (_, row) =>
    marks.slice(row * size, (row + 1) * size).join(""),
  ).join("/");
}

/**
 * An order of play that leaves these stones.
 * @param {(Side | null | undefined)[]} stones
 * @returns {Cell[]}
 */
export function inTurns(stones) {
  const [black, white] = [0, 1].map((side) =>
    [...stones.keys()].filter((cell) => stones[cell] === side),
  );
  if (![0, 1].includes(black.length - white.length)) {
    throw new Error(
      `${black.length} black and ${white.length} white stones cannot arise: ` +
        "Black has as many as White, or one more",
    );
  }
  return black.flatMap((cell, index) => [cell, ...white.slice(index, index + 1)]);
}

/**
 * The end of an address that opens the analysis board.
 * @param {number} size
 * @param {Cell[]} opening the stones that it starts from
 * @param {Cell[] | string} moves one line, or a tree as text
 * @param {number} at how many of the moves are read before the one on the board is reached
 */
export function analysisLink(size, opening, moves, at) {
  const start = opening.length === 0 ? `size=${size}` : `position=${notationOf(size, opening)}`;
  const text =
    typeof moves === "string" ? moves : moves.map((cell) => cellName(cell, size)).join(";");
  return `#analyse&${start}${text === "" ? "" : `&moves=${text}&at=${at}`}`;
}
