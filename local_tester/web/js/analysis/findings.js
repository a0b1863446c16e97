// The engine's findings beside the board: the verdict, the best lines, and a planned game.

import { gradeOf } from "#analysis/marks";
import { drawBoard } from "#board";
import { button, html, part } from "#dom";
import { COLOURS, cellName, count, duration, mover, other, plural, signed } from "#format";
import { pointsAfter } from "#groups";

/** @import { Cell, Line, Report, Side } from "#types" */

const ROWS = 5;
/** More of a line would not fit its row. */
const MOVES_IN_A_ROW = 16;

export class Findings {
  /** @type {Line[]} */
  #lines = [];
  /** Rows are kept and refilled, so that one does not vanish from under a click. */
  #rows = Array.from({ length: ROWS }, () => ({
    element: html("button"),
    margin: html("b"),
    move: html("b"),
    rest: html("span", { class: "quiet" }),
  }));

  /**
   * @param {object} listener
   * @param {(cell: Cell, byFinger: boolean) => void} listener.choose
   * @param {(cell?: Cell) => void} listener.point
   * @param {(moves: Cell[]) => void} listener.adopt
   */
  constructor({ choose, point, adopt }) {
    let byFinger = false;
    for (const [index, { element, margin, move, rest }] of this.#rows.entries()) {
      const cell = () => this.#lines[index]?.moves[0];
      element.append(margin, move, rest);
      element.addEventListener(
        "pointerdown",
        (event) => (byFinger = event.pointerType === "touch"),
      );
      element.addEventListener("click", (event) => {
        // The second click of a double click would play the next position's move.
        if (byFinger || event.detail < 2) choose(cell(), byFinger && event.detail > 0);
      });
      element.addEventListener("pointerenter", (event) => {
        if (event.pointerType !== "touch") point(cell());
      });
      element.addEventListener("focus", () => element.matches(":focus-visible") && point(cell()));
      for (const leaving of ["pointerleave", "blur"]) {
        element.addEventListener(leaving, () => point());
      }
      part("lines").append(element);
    }
    button("adopt-plan").addEventListener("click", () => adopt(this.#lines[0].moves));
  }

  /**
   * @param {number} size
   * @param {Cell[]} stones
   * @param {Report | undefined} report
   */
  show(size, stones, report) {
    const lines = (this.#lines = report?.lines ?? []);
    for (const [index, { element, margin, move, rest }] of this.#rows.entries()) {
      const line = lines[index];
      element.disabled = !line;
      if (!line) continue;
      const [first, ...others] = line.moves.map((cell) => cellName(cell, size));
      margin.textContent = signed(line.margin);
      margin.className = `chip grade-${gradeOf(size, line, lines[0])} ${line.exact ? "proved" : "estimate"}`;
      move.textContent = first;
      rest.textContent = others.slice(0, MOVES_IN_A_ROW).join("  ");
    }
    drawVerdict(size, stones, report);
  }

  /**
   * Against a server the plan keeps its place while there is none, so that nothing else moves.
   * @param {number} size
   * @param {Cell[]} stones
   * @param {Report | undefined} report
   * @param {boolean} isAgainstServer
   */
  showPlan(size, stones, report, isAgainstServer) {
    const plan = report?.planned ? report.lines[0].moves : undefined;
    const end = plan ? [...stones, ...plan] : [];
    const [black, white] = pointsAfter(size, end);
    part("plan").hidden = !isAgainstServer;
    button("adopt-plan").disabled = !plan;
    drawBoard(part("plan-board"), size, end);
    part("plan-result").textContent = plan ? lead(black - white, 0) : "none";
    part("plan-note").textContent = plan
      ? `Every answer of this server can be computed. After ${plural(plan.length, "more move")} ` +
        `the game ends ${count(black)} : ${count(white)}.`
      : report?.drawn
        ? "The server draws this move by lot. The one shown is only one that it may play."
        : "A whole game can be planned if the server’s ties are fixed.";
  }
}

/**
 * @param {number} margin
 * @param {Side} side whose it is
 */
const lead = (margin, side) =>
  margin === 0
    ? "Level"
    : `${COLOURS[margin > 0 ? side : other(side)]} ${signed(Math.abs(margin))}`;

/**
 * @param {number} size
 * @param {Cell[]} stones
 * @param {Report | undefined} report
 */
function drawVerdict(size, stones, report) {
  const [black, white] = pointsAfter(size, stones);
  const best = report?.lines[0];
  const isFull = stones.length === size ** 2;
  const margin = isFull
    ? black - white
    : best && (mover(stones.length) === 0 ? 1 : -1) * best.margin;
  const kind = report?.planned ? "planned" : best?.exact ? "proved" : best && "estimate";
  part("verdict").textContent = margin === undefined ? "–" : lead(margin, 0);
  part("certainty").textContent = isFull ? "final" : (kind ?? "");
  part("effort").textContent = report
    ? `Depth ${report.depth} · ${plural(report.nodes, "node")} · ${duration(report.ms)}`
    : "";
  // Small leads matter most, so the bar moves with the square root.
  const share = Math.sqrt(Math.abs(margin ?? 0)) / Math.ceil(size ** 2 / 2);
  part("balance").style.width = `${50 + 50 * Math.sign(margin ?? 0) * share}%`;
}
