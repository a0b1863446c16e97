// The analysis board as an address: `#analyse&size=8&moves=3,4;2,2&at=1&assume=shallow&side=white`.

import { Tree } from "#analysis/tree";
import { CLASSES } from "#format";
import { STRAY, readServerField, serverField } from "#location";
import { SIZES, analysisLink, inTurns } from "#notation";

/** @import { Backend, Side } from "#types" */

/**
 * @typedef {object} Study
 * @property {Tree} tree
 * @property {string} assume as `--assume` spells it
 * @property {Side} side the colour of the opponent that is assumed
 */

export const STRONG = "strong";
/** The most punctuation that is taken off the end of a link. */
const MAX_STRAYS = 4;

/** @param {Study} study */
export function addressOf({ tree, assume, side }) {
  const link = analysisLink(tree.size, tree.root.stones, String(tree), tree.place);
  if (assume === STRONG) return link;
  return `${link}&${serverField("assume", assume)}&side=${CLASSES[side]}`;
}

/**
 * A position may end in a dot and moves in a bracket, so punctuation at the end of a link goes
 * only if the link cannot be read with it.
 * @param {string} hash without its `#`
 * @param {Backend} backend
 * @returns {Promise<Study>}
 */
export async function readAddress(hash, backend) {
  /** @type {unknown} */
  let fault;
  for (let text = hash, strays = 0; ; text = text.replace(STRAY, ""), strays++) {
    try {
      return await readFields(text, backend);
    } catch (error) {
      fault ??= error;
      if (!STRAY.test(text) || strays === MAX_STRAYS) throw fault;
    }
  }
}

/**
 * @param {string} hash
 * @param {Backend} backend
 * @returns {Promise<Study>}
 */
async function readFields(hash, backend) {
  const fields = new URLSearchParams(hash);
  const version = fields.get("version") ?? "1";
  if (version !== "1") throw new Error(`it has version ${version}, and this page reads version 1`);
  const [position, side, at] = ["position", "side", "at"].map((name) => fields.get(name));
  const [{ size, stones }] =
    position === null
      ? [{ size: readNumber(fields.get("size") ?? "8"), stones: [] }]
      : await backend.read(position);
  if (!SIZES.includes(size)) throw new Error("a size is a number from 2 to 16");
  const tree = Tree.parse(size, inTurns(stones), fields.get("moves") ?? "");
  if (at !== null) {
    const node = tree.nodes()[readNumber(at)];
    if (!node) throw new Error(`there is no move ${at}`);
    tree.go(node);
  }
  if (side !== null && side !== "black" && side !== "white") {
    throw new Error("a side is black or white");
  }
  const isBlack = side === null ? tree.current.stones.length % 2 === 1 : side === "black";
  // The engine judges the opponent, so that a bad one does not cost the game.
  const assume = readServerField("assume", hash) ?? STRONG;
  return { tree, assume, side: isBlack ? 0 : 1 };
}

/** @param {string} text */
const readNumber = (text) => (/^\d+$/.test(text) ? Number(text) : NaN);
