// What stands on the cells: one of the engine's overlays, or the line of the cell that is pointed at.

import { Tiles, lineMarks, marginMarks, ownerMarks, policyMarks } from "#analysis/marks";
import { find, part, radioValue } from "#dom";
import { cellName, mover, signed } from "#format";

/** @import { Cell, Line, Report } from "#types" */

/** A pointer on its way across the board should not set off every line. */
const PREVIEW_DELAY_MS = 200;

export class Overlay {
  #size = 0;
  #stones = 0;
  /** @type {Report | undefined} */
  #report;
  /** @type {Cell | undefined} The cell under the mouse or the keyboard. */
  #pointed;
  /** @type {Cell | undefined} The cell that a second tap would play. */
  selected;
  #timer = 0;

  constructor() {
    part("overlays").addEventListener("change", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(part("study-cells"));
  }

  /**
   * @param {number} size
   * @param {number} stones how many are on the board
   * @param {Report | undefined} report
   */
  show(size, stones, report) {
    [this.#size, this.#stones, this.#report] = [size, stones, report];
    this.draw();
  }

  forgetCells() {
    clearTimeout(this.#timer);
    this.#pointed = this.selected = undefined;
  }

  /** @param {Cell} [cell] */
  point(cell) {
    clearTimeout(this.#timer);
    const show = (/** @type {Cell | undefined} */ pointed) => {
      if (pointed === this.#pointed) return;
      this.#pointed = pointed;
      this.draw();
    };
    show(undefined);
    if (cell !== undefined) this.#timer = window.setTimeout(show, PREVIEW_DELAY_MS, cell);
  }

  /** @param {Cell | undefined} cell */
  lineFrom(cell) {
    return this.#report?.lines.find(({ moves }) => moves[0] === cell);
  }

  draw() {
    const [size, report, toMove] = [this.#size, this.#report, mover(this.#stones)];
    const tiles = new Tiles(size, part("study-cells").clientWidth);
    const overlay = radioValue("overlay");
    const line = this.lineFrom(
      this.selected ?? (overlay === "margins" ? this.#pointed : undefined),
    );
    const draw = { margins: marginMarks, policy: policyMarks, owners: ownerMarks }[overlay];
    const marks = line
      ? lineMarks(tiles, line.moves, toMove)
      : report && draw?.(tiles, report, toMove);
    const layer = find("marks", SVGSVGElement);
    layer.setAttribute("viewBox", `0 0 ${size} ${size}`);
    layer.replaceChildren(...(marks ?? []));
    part("legend").dataset.shows = line ? "line" : overlay;
    part("values-note").textContent = tiles.haveRoomFor(report?.lines ?? [])
      ? "Final margins for the side to move."
      : "Points lost against the best move.";
    part("line-note").textContent = line ? this.#caption(line) : "";
  }

  /** @param {Line} line */
  #caption({ moves, margin, exact }) {
    const kind = exact ? "proved" : this.#report?.planned ? "planned" : "expected";
    const isWhole = this.#stones + moves.length === this.#size ** 2;
    const line = isWhole ? "with this line" : "with a line that starts like this";
    return `${cellName(moves[0], this.#size)}: ${signed(margin)}, ${kind}, ${line}.`;
  }
}
