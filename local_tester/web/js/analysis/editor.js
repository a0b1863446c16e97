// Setting up a position, stone by stone.

import { button, part, radioValue, stored } from "#dom";
import { COLOURS, mover, sentence } from "#format";
import { inTurns } from "#notation";

/** @import { Cell, Side, Stones } from "#types" */

/** @type {Record<string, Side>} */
const TOOLS = { black: 0, white: 1 };

const KEY = "pseudotonga-set-up";

export class Editor {
  /** @type {Stones | undefined} Absent unless a position is being set up. */
  stones;
  #changed;
  #address;

  /**
   * @param {() => void} changed
   * @param {(opening: Cell[]) => void} finish
   * @param {() => string} address that of the board beneath
   */
  constructor(changed, finish, address) {
    this.#changed = changed;
    this.#address = address;
    button("edit-clear").addEventListener("click", () => this.edit(this.stones?.fill(undefined)));
    button("edit-cancel").addEventListener("click", () => this.edit(undefined));
    button("edit-done").addEventListener("click", () => finish(inTurns(this.stones ?? [])));
  }

  /** Takes up the position that this tab was setting up on this board, if there is one. */
  resume() {
    /** @type {{ address: string, stones: (Side | null)[] } | undefined} */
    const kept = stored(() => JSON.parse(sessionStorage.getItem(KEY) ?? ""));
    const stones = kept?.address === this.#address() ? kept.stones : undefined;
    this.#show(stones?.map((side) => side ?? undefined));
  }

  /** @param {Stones | undefined} stones */
  edit(stones) {
    stored(() => sessionStorage.setItem(KEY, JSON.stringify({ address: this.#address(), stones })));
    this.#show(stones);
    this.#changed();
  }

  /** @param {Stones | undefined} stones */
  #show(stones) {
    this.stones = stones;
    part("study").classList.toggle("editing", stones !== undefined);
    try {
      const next = mover(inTurns(stones ?? []).length);
      part("edit-note").textContent = `${COLOURS[next]} is to move.`;
      button("edit-done").disabled = false;
    } catch (error) {
      part("edit-note").textContent = sentence(error);
      button("edit-done").disabled = true;
    }
  }

  /**
   * Puts down the chosen stone, or takes it away if it is there.
   * @param {Cell} cell
   */
  touch(cell) {
    const side = TOOLS[radioValue("tool")];
    this.edit(this.stones?.with(cell, this.stones[cell] === side ? undefined : side));
  }
}
