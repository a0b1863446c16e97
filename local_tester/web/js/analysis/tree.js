// A tree of variations, and its text: moves joined by `;`, with each of several branches in brackets.

import { cellName } from "#format";
import { notationOf } from "#notation";

/** @import { Cell } from "#types" */

/**
 * @typedef {object} Node
 * @property {Cell[]} stones all that are on the board, in turns from Black's first
 * @property {Node} [parent]
 * @property {Node[]} children the main line first
 * @property {Node} [visited] the child that a step forward returns to
 */

export class Tree {
  /**
   * @param {number} size
   * @param {Cell[]} opening the stones that it starts from
   * @param {Cell[]} moves
   */
  constructor(size, opening = [], moves = []) {
    this.size = size;
    /** @type {Node} */
    this.root = { stones: opening, children: [] };
    this.current = this.root;
    moves.forEach((cell) => this.play(cell));
  }

  /**
   * Reads what `toString` writes, as in `3,4;2,2(1,1;0,0)(5,5)`.
   * @param {number} size
   * @param {Cell[]} opening
   * @param {string} text
   */
  static parse(size, opening, text) {
    const tree = new Tree(size, opening);
    const forks = [];
    for (const [token, row, col] of text.matchAll(/(\d+),(\d+)|[^\s;]/gu)) {
      if (token === "(") forks.push(tree.current);
      else if (token === ")" && forks.length > 0) tree.go(forks.pop());
      else if (row === undefined) throw new Error(`the moves have a stray “${token}”`);
      else if (Math.max(Number(row), Number(col)) >= size) {
        throw new Error(`cell ${token} is off the board`);
      } else tree.play(Number(row) * size + Number(col));
    }
    if (forks.length > 0) throw new Error("the moves are cut short");
    for (const node of tree.nodes()) node.visited = undefined;
    tree.go(tree.root);
    tree.toEnd();
    return tree;
  }

  toString() {
    /** @type {(node: Node) => string} */
    const after = ({ children }) =>
      children.length === 1
        ? `;${from(children[0])}`
        : children.map((child) => `(${from(child)})`).join("");
    /** @type {(node: Node) => string} */
    const from = (node) => cellName(moveOf(node), this.size) + after(node);
    return after(this.root).replace(/^;/, "");
  }

  /** The index of the current move among `nodes`. */
  get place() {
    return this.nodes().indexOf(this.current);
  }

  copy() {
    const tree = Tree.parse(this.size, this.root.stones, String(this));
    tree.go(tree.nodes()[this.place]);
    return tree;
  }

  /** @param {Tree} other */
  hasSameMoves(other) {
    /** @param {Tree} tree */
    const text = (tree) => `${notationOf(tree.size, tree.root.stones)} ${tree}`;
    return text(this) === text(other);
  }

  /** The root, and then the moves in the order of the text. */
  nodes() {
    /** @type {(node: Node) => Node[]} */
    const from = (node) => [node, ...node.children.flatMap(from)];
    return from(this.root);
  }

  /** @param {Node | undefined} node */
  go(node) {
    this.current = node ?? this.current;
    for (let step = this.current; step.parent; step = step.parent) step.parent.visited = step;
  }

  /** @param {Cell} cell */
  play(cell) {
    const parent = this.current;
    if (parent.stones.includes(cell)) throw new Error(`cell ${cellName(cell, this.size)} is taken`);
    let child = parent.children.find((node) => moveOf(node) === cell);
    if (!child) {
      child = { stones: [...parent.stones, cell], parent, children: [] };
      parent.children.push(child);
    }
    this.go(child);
  }

  /** @param {number} moves backwards if negative */
  step(moves) {
    for (let left = Math.min(Math.abs(moves), this.size ** 2); left > 0; left--) {
      const { parent, visited, children } = this.current;
      this.go(moves < 0 ? parent : (visited ?? children[0]));
    }
  }

  toEnd() {
    this.step(Infinity);
  }

  /**
   * Crosses to a neighbouring branch of the nearest fork.
   * @param {number} direction
   */
  cross(direction) {
    let node = this.current;
    while (node.parent?.children.length === 1) node = node.parent;
    const siblings = node.parent?.children ?? [];
    this.go(siblings[siblings.indexOf(node) + direction]);
  }

  /** Makes the way to the current move the main line. */
  promote() {
    for (let node = this.current; node.parent; node = node.parent) {
      const kept = node;
      node.parent.children.sort((a, b) => Number(b === kept) - Number(a === kept));
    }
  }

  get isOnMainLine() {
    let node = this.current;
    while (node.parent?.children[0] === node) node = node.parent;
    return node === this.root;
  }

  /** Removes the current move and all that follow it. */
  prune() {
    const { parent } = this.current;
    if (!parent) return;
    parent.children = parent.children.filter((child) => child !== this.current);
    parent.visited = undefined;
    this.current = parent;
  }
}

/** @param {Node} node */
export const moveOf = ({ stones }) => stones[stones.length - 1];
