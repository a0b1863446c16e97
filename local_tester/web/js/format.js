// Numbers and cells as the pages print them.

/** @import { Cell, RunTitle, Side } from "#types" */

export const COLOURS = /** @type {const} */ (["Black", "White"]);
export const CLASSES = /** @type {const} */ (["black", "white"]);
export const SIDES = /** @type {const} */ ([0, 1]);

const grouped = new Intl.NumberFormat("en");

/** @param {number} value */
export const count = (value) => grouped.format(value);

/**
 * @param {number} value
 * @param {string} noun
 */
export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/**
 * @param {number} value
 * @param {number} decimals
 */
export function signed(value, decimals = 0) {
  const digits = Math.abs(value).toFixed(decimals);
  if (Number(digits) === 0) return digits;
  return (value > 0 ? "+" : "−") + (decimals === 0 ? count(Number(digits)) : digits);
}

/**
 * The decimals that an error needs to show, unless it is none at all.
 * @param {number | null} error
 * @param {number} least
 */
export function decimalsFor(error, least) {
  const MOST = 9;
  for (let decimals = least; decimals <= MOST; decimals++) {
    if ((error ?? 0) * 10 ** decimals > 0.5) return decimals;
  }
  return least;
}

/** @param {number} ms */
export function duration(ms) {
  if (ms >= 1000) return `${Number((ms / 1000).toPrecision(3))} s`;
  return `${Number(ms.toPrecision(ms < 10 ? 2 : 3))} ms`;
}

/** @param {number} mb */
export const megabytes = (mb) => `${count(Math.round(mb))} MB`;

const moments = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/**
 * A run's name, and when it began by the reader's clock.
 * @param {RunTitle} run
 */
export const runName = ({ name, began }) =>
  began === null ? name : `${name}, ${moments.format(new Date(began))}`;

/** @param {number} size */
export const boardName = (size) => `${size}×${size}`;

/**
 * @param {Cell} cell
 * @param {number} size
 */
export const cellName = (cell, size, separator = ",") =>
  `${Math.floor(cell / size)}${separator}${cell % size}`;

/**
 * Who plays the move with this index, counted from 0.
 * @param {number} index
 * @returns {Side}
 */
export const mover = (index) => (index % 2 === 0 ? 0 : 1);

/** @param {Side} side */
export const other = (side) => mover(side + 1);

/**
 * An error as a sentence.
 * @param {unknown} error
 */
export function sentence(error) {
  const message = error instanceof Error ? error.message : String(error);
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

// eslint-disable-next-line no-control-regex
const TERMINAL_CODES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\(?./g;

/**
 * A program's output without its codes for colour and the cursor.
 * @param {string} text
 */
export const plainText = (text) => text.replace(TERMINAL_CODES, "").replace(/\r\n?/g, "\n");
