// Keeps this tab's game, and takes the person's actions to the back end one after the other.

import { stored } from "#dom";
import { notationOf } from "#notation";

/** @import { Action, Backend, Line, Table } from "#types" */

const KEY = "pseudotonga-game-1";
const HINT_MS = 700;

export class Session {
  #backend;
  #changed;
  /** Settles when all actions so far have been answered. */
  #queue = Promise.resolve();
  #actions = 0;
  /** Ends the work on a reply or a hint, which any action makes useless. */
  #errand = new AbortController();
  /** @type {Table | undefined} */
  table;
  /** @type {Line | undefined} */
  hint;
  /** @type {"engine" | "action" | "reply" | "hint" | undefined} What is being waited for. */
  awaited;
  /** @type {unknown} Why the last request failed. */
  problem;
  /** @type {Action | undefined} The action that `problem` is about, if it is about one. */
  refused;

  /**
   * @param {Backend} backend
   * @param {() => void} changed
   */
  constructor(backend, changed) {
    this.#backend = backend;
    this.#changed = changed;
  }

  /**
   * Takes an action once the earlier ones are done, and then lets the bot move if it is its turn.
   * @param {(table?: Table) => Action | false | undefined} choose sees what those have led to
   */
  act(choose) {
    this.#errand.abort();
    this.#actions++;
    this.#wait(this.table ? "action" : "engine");
    this.#queue = this.#queue.then(async () => {
      /** @type {Action | undefined} */
      let action;
      try {
        await this.#backend.ready();
        action = choose(this.table) || undefined;
        if (action) this.#take(await this.#send(action));
      } catch (error) {
        [this.problem, this.refused] = [error, action];
      }
      if (--this.#actions > 0) return this.#changed();
      if (this.table?.turn === "bot" && !this.problem) this.#reply();
      else this.#finish();
    });
    return this.#queue;
  }

  askHint() {
    const { setup, moves, server } = /** @type {Table} */ (this.table);
    const [position, assume] = [notationOf(setup.size, moves), server ?? "strong"];
    const query = { position, assume, opponentMoves: false, lines: 1, ms: HINT_MS };
    return this.#runErrand("hint", async (signal) => {
      /** @type {Line | undefined} */
      let best;
      await this.#backend.analyse(query, ({ lines }) => (best = lines[0]), signal);
      if (!signal.aborted) this.hint = best;
    });
  }

  #reply() {
    this.#runErrand("reply", async (signal) => {
      const table = await this.#send("reply", signal);
      if (!signal.aborted) this.#take(table);
    });
  }

  /**
   * @param {"reply" | "hint"} awaited
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  async #runErrand(awaited, work) {
    const { signal } = (this.#errand = new AbortController());
    this.#wait(awaited);
    await work(signal).catch((error) => signal.aborted || (this.problem = error));
    if (!signal.aborted) this.#finish();
  }

  /**
   * @param {Action} action
   * @param {AbortSignal} [signal]
   */
  #send(action, signal) {
    const game = this.table?.game ?? stored(() => sessionStorage.getItem(KEY)) ?? "";
    return this.#backend.play({ game, action }, signal);
  }

  /** @param {Table} table */
  #take(table) {
    [this.table, this.hint] = [table, undefined];
    stored(() => sessionStorage.setItem(KEY, table.game));
  }

  /** @param {Session["awaited"]} awaited */
  #wait(awaited) {
    [this.awaited, this.problem, this.refused] = [awaited, undefined, undefined];
    this.#changed();
  }

  #finish() {
    this.awaited = undefined;
    this.#changed();
  }
}
