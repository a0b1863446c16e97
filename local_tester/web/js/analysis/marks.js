// What the engine says, drawn on the cells. One unit of the drawing is one cell.

import { centre } from "#board";
import { svg } from "#dom";
import { CLASSES, mover, other, signed } from "#format";

/** @import { Cell, Line, Report, Side } from "#types" */

/** Where each grade of loss ends, in points for each stone that a side gets. */
const GRADES = [0, 0.25, 0.65, 1.3];
/** Worse moves are smaller, so that the stones and the good moves stand out. */
const WIDTHS = [0.86, 0.78, 0.7, 0.62, 0.58];
/** The width of a digit, as a part of the font's size. */
const DIGIT = 0.64;
/** The smallest font that is easy to read, in pixels, and the largest that suits a tile. */
const [LEGIBLE, LARGEST] = [9.5, 0.42];
/** The widest tile. */
const FULL = 0.96;

/**
 * From 0 for a best move to 4 for a blunder.
 * @param {number} size
 * @param {Line} line
 * @param {Line} best
 */
export function gradeOf(size, line, best) {
  const loss = (best.margin - line.margin) / Math.ceil(size ** 2 / 2);
  return GRADES.filter((end) => loss > end).length;
}

/** Draws labelled tiles that can be read on a board of some width. */
export class Tiles {
  /** The size of the smallest font, in cells. */
  #least;

  /**
   * @param {number} size
   * @param {number} pixels the board's width
   */
  constructor(size, pixels) {
    this.size = size;
    this.#least = Math.min((LEGIBLE * size) / pixels, FULL / (3 * DIGIT));
  }

  /** @param {string} label */
  fit = (label) => label.length <= 3 || this.#widthOf(label) <= FULL;

  /** Whether labels of three characters would touch their neighbours. */
  get areCramped() {
    return this.#widthOf("+00") > 0.9;
  }

  /** @param {Line[]} lines */
  haveRoomFor = (lines) => lines.every((line) => this.fit(marginLabel(line)));

  /** @param {string} label */
  #widthOf = (label) => this.#least * DIGIT * label.length;

  /**
   * @param {Cell} cell
   * @param {string} kind its classes
   * @param {{ width: number, rounding: number, label?: string }} shape it grows to hold its label
   */
  draw(cell, kind, { width: wanted, rounding, label = "" }) {
    const [x, y] = centre(this.size, cell);
    const width = Math.max(wanted, Math.min(FULL, 1.15 * this.#widthOf(label)));
    const filling = (0.85 * width) / (DIGIT * label.length);
    const font = Math.max(this.#least, Math.min(LARGEST * width, filling));
    const corner = { x: x - width / 2, y: y - width / 2 };
    return svg(
      "g",
      { class: kind, "data-cell": cell },
      svg("rect", { ...corner, width, height: width, rx: rounding * width }),
      svg("text", { x, y, dy: "0.35em", "font-size": font }, label),
    );
  }
}

/** @param {Line} line */
const marginLabel = ({ margin }) => signed(margin).replace(",", "");

/**
 * Three characters at most.
 * @param {number} loss
 */
const lossLabel = (loss) => (loss < 1000 ? String(loss) : `${Math.round(loss / 1000)}k`);

/**
 * An estimate is round, and a proved margin square. Small cells show the loss against the best.
 * @param {Tiles} tiles
 * @param {Report} report
 */
export function marginMarks(tiles, { lines }) {
  const hasRoom = tiles.haveRoomFor(lines);
  return lines.map((line) => {
    const grade = gradeOf(tiles.size, line, lines[0]);
    const margin = tiles.areCramped ? marginLabel(line).replace("+", "") : marginLabel(line);
    const label = hasRoom ? margin : lossLabel(lines[0].margin - line.margin);
    const kind = `value grade-${grade} ${line.exact ? "proved" : "estimate"}`;
    const shape = { width: WIDTHS[grade], rounding: line.exact ? 0.06 : 0.5, label };
    return tiles.draw(line.moves[0], kind, shape);
  });
}

/**
 * @param {Tiles} tiles
 * @param {Report} report
 */
export const policyMarks = (tiles, { policy }) =>
  policy.flatMap((probability, cell) => {
    const percent = Math.round(100 * probability);
    if (percent === 0) return [];
    const label = tiles.fit("100%") ? `${percent}%` : String(percent);
    const mark = tiles.draw(cell, "chance", { width: 0.78, rounding: 0.5, label });
    const weight = Math.sqrt(probability / Math.max(...policy));
    mark.style.setProperty("--weight", `${Math.round(100 * weight)}%`);
    mark.classList.toggle("likely", weight > 0.7);
    return [mark];
  });

/**
 * A square's area is the part of its side's stones that the cell's group is expected to hold.
 * @param {Tiles} tiles
 * @param {Report} report
 * @param {Side} toMove
 */
export const ownerMarks = (tiles, { ownership }, toMove) =>
  ownership.flatMap((share, cell) => {
    if (share === 0) return [];
    const width = 0.84 * Math.sqrt(Math.min(1, Math.abs(share)));
    const side = share > 0 ? toMove : other(toMove);
    return [tiles.draw(cell, `owner ${CLASSES[side]}`, { width, rounding: 1 / 8 })];
  });

/**
 * The moves of a line as numbered stones.
 * @param {Tiles} tiles
 * @param {Cell[]} moves
 * @param {Side} toMove
 */
export const lineMarks = (tiles, moves, toMove) =>
  moves.map((cell, index) => {
    const kind = `foreseen ${CLASSES[mover(toMove + index)]}${index === 0 ? " first" : ""}`;
    return tiles.draw(cell, kind, { width: 0.76, rounding: 0.5, label: String(index + 1) });
  });
