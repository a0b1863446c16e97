// The buttons that lie over the board, one to a cell, for mouse, touch, keyboard and screen reader.

import { html } from "#dom";
import { COLOURS } from "#format";
import { neighbour, stonesAfter } from "#groups";

/** @import { Cell } from "#types" */

/** In the order of the headings of `neighbour`. */
const ARROWS = ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"];

export class Cells {
  #holder;
  #choose;
  #size = 0;
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  /** The one cell that the tab key stops at. */
  #current = 0;

  /**
   * @param {HTMLElement} holder
   * @param {(cell: Cell) => void} choose
   */
  constructor(holder, choose) {
    this.#holder = holder;
    this.#choose = choose;
    holder.addEventListener("keydown", (event) => {
      if (!ARROWS.includes(event.key)) return;
      event.preventDefault();
      const next = neighbour(this.#size, this.#current, ARROWS.indexOf(event.key));
      if (next >= 0) this.focus(next);
    });
  }

  /**
   * @param {number} size
   * @param {Cell[]} moves
   */
  show(size, moves) {
    if (size !== this.#size) this.#build(size);
    stonesAfter(size, moves).forEach((side, cell) => {
      const content = side === undefined ? "empty" : COLOURS[side];
      this.#buttons[cell].ariaLabel =
        `Row ${Math.floor(cell / size)}, column ${cell % size}: ${content}`;
      this.#buttons[cell].classList.toggle("empty", side === undefined);
    });
  }

  /** @param {Cell} cell */
  focus(cell = this.#current) {
    this.#buttons[cell].focus({ preventScroll: true });
  }

  /** @param {number} size */
  #build(size) {
    this.#size = size;
    this.#current = Math.floor(size / 2) * (size + 1);
    this.#buttons = Array.from({ length: size * size }, (_, cell) => {
      const element = html("button", { tabindex: cell === this.#current ? 0 : -1 });
      element.addEventListener("click", () => this.#choose(cell));
      element.addEventListener("focus", () => {
        this.#buttons[this.#current].tabIndex = -1;
        element.tabIndex = 0;
        this.#current = cell;
      });
      return element;
    });
    this.#holder.replaceChildren(...this.#buttons);
  }
}
