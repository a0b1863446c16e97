// The games of a file of records, as far as the analysis board needs them.

import { COLOURS, boardName } from "#format";
import { SIZES } from "#notation";

/** @import { Cell } from "#types" */
/** @typedef {{ title: string, size: number, moves: Cell[] }} Recorded */

/**
 * A damaged line is named, and does not cost the others.
 * @param {string} text
 */
export function readRecords(text) {
  /** @type {Recorded[]} */
  const games = [];
  /** @type {string[]} */
  const damage = [];
  for (const [index, line] of linesOf(text).entries()) {
    if (line.trim() === "") continue;
    try {
      const game = readRecord(line.trim());
      games.push({ ...game, title: `${index + 1}. ${game.title}` });
    } catch (error) {
      const reason = error instanceof SyntaxError ? "it is cut short, or is not JSON" : error;
      damage.push(`line ${index + 1} is a damaged record: ${Object(reason).message ?? reason}`);
    }
  }
  return { games, damage };
}

/**
 * An editor may have spread one record over many lines.
 * @param {string} text
 */
function linesOf(text) {
  try {
    return [JSON.stringify(JSON.parse(text.trim()))];
  } catch {
    return text.split(/\r\n?|\n/);
  }
}

/**
 * @param {string} line
 * @returns {Recorded}
 */
function readRecord(line) {
  const { version, size, opening, moves, players, black, white } = Object(JSON.parse(line));
  if (typeof version === "number" && ![1, 2].includes(version)) {
    throw new Error(`it has format version ${version}, and this page reads versions 1 and 2`);
  }
  if (!version || !SIZES.includes(size) || ![opening, moves].every(Array.isArray)) {
    throw new Error("it lacks a version, a size from 2 to 16, an opening or moves");
  }
  const cells = new Set();
  for (const pair of [...opening, ...moves]) {
    const isOnBoard = (/** @type {number} */ at) => Number.isInteger(at) && at >= 0 && at < size;
    if (!Array.isArray(pair) || pair.length !== 2 || !pair.every(isOnBoard)) {
      throw new Error(`move ${cells.size + 1} is not a cell of the board`);
    }
    if (cells.has(pair[0] * size + pair[1])) throw new Error(`cell ${pair} is played twice`);
    cells.add(pair[0] * size + pair[1]);
  }
  const names = [black, white].map((seat, side) => players?.[seat?.player]?.name ?? COLOURS[side]);
  return { title: `${boardName(size)}, ${names.join(" against ")}`, size, moves: [...cells] };
}
