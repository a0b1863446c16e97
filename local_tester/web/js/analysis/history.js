// The tree of variations as it was before each change, for Undo and Redo.

/** @import { Tree } from "#analysis/tree" */

export class TreeHistory {
  /** @type {Tree[]} The latest last. */
  #past = [];
  /** @type {Tree[]} */
  #future = [];

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * Keeps `before`, unless `after` is the same tree at another move.
   * @param {Tree} before
   * @param {Tree} after
   */
  note(before, after) {
    if (before.hasSameMoves(after)) return;
    this.#past.push(before);
    this.#future = [];
  }

  /** @param {Tree} tree */
  undo = (tree) => exchange(tree, this.#past, this.#future);

  /** @param {Tree} tree */
  redo = (tree) => exchange(tree, this.#future, this.#past);
}

/**
 * @param {Tree} tree
 * @param {Tree[]} from
 * @param {Tree[]} to
 */
function exchange(tree, from, to) {
  if (from.length > 0) to.push(tree);
  return from.pop() ?? tree;
}
