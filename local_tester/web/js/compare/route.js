// The end of the address: a run, one of its seeds and a move, as in `#run=B&seed=12&size=8&move=34`,
// and then the order of the seeds.

import { addressFields } from "#location";

/** @import { Comparison, Seed } from "./types.js" */

/**
 * @param {Comparison} comparison
 * @param {Seed} seed
 * @param {number} [move] where the games part if left out
 */
export const linkTo = ({ run }, { seed, size }, move) =>
  hashOf({ run, seed, size, move, order: currentOrder() });

export const linkToList = (order = currentOrder()) => hashOf({ order });

export const currentOrder = () => addressFields().get("order") ?? undefined;

/** @param {Record<string, string | number | undefined>} fields */
function hashOf(fields) {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `#${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * What the address asks for. A seed alone is enough, and is then of the first comparison.
 * @param {Comparison[]} comparisons
 */
export function currentRoute(comparisons) {
  const fields = addressFields();
  /** @type {(name: string, value: string | number) => boolean} */
  const allows = (name, value) => !fields.has(name) || fields.get(name) === String(value);
  const [wanted, move] = [fields.get("seed"), fields.get("move") ?? ""];
  const comparison = comparisons.find(({ run }) => allows("run", run));
  return {
    wanted,
    comparison,
    seed: comparison?.seeds.find(({ seed, size }) => seed === wanted && allows("size", size)),
    move: /^\d+$/.test(move) ? Number(move) : undefined,
  };
}
