// The seeds of a comparison, each a link to its two games.

import { scoreCells, scoreHeads, table } from "#compare/figures";
import { currentOrder, linkTo } from "#compare/route";
import { html } from "#dom";
import { boardName, count, signed } from "#format";

/** @import { Comparison, Seed } from "./types.js" */

/** Rows are added in batches, so that the next comparison stays within reach. */
const [FIRST_BATCH, BATCH] = [20, 200];

/** @type {Record<string, { label: string, compare: (a: Seed, b: Seed) => number }>} */
const ORDERS = {
  worst: { label: "Worst first", compare: (a, b) => a.difference - b.difference },
  best: { label: "Best first", compare: (a, b) => b.difference - a.difference },
  seed: { label: "By seed", compare: (a, b) => Number(BigInt(a.seed) - BigInt(b.seed)) },
};

/**
 * @param {Comparison} comparison
 * @param {(order: string) => void} reorder
 */
export function seedList(comparison, reorder) {
  const { baseline, run, seeds, rows } = comparison;
  const options = Object.entries(ORDERS).map(([name, { label }]) => new Option(label, name));
  const order = html("select", { "aria-label": "Order of the seeds" }, ...options);
  order.selectedIndex = Math.max(0, Object.keys(ORDERS).indexOf(currentOrder() ?? ""));
  order.addEventListener("change", () => reorder(order.value));
  // In place, so that a seed's Previous and Next follow the list.
  seeds.sort((a, b) => ORDERS[order.value].compare(a, b) || ORDERS.seed.compare(a, b));
  const body = html("tbody");
  const more = html("button", { class: "more" }, "Show more");
  /** @param {number} batch */
  const extend = (batch) => {
    const next = seeds.slice(body.childElementCount, body.childElementCount + batch);
    body.append(...next.map((seed) => rowOf(comparison, seed)));
    more.hidden = body.childElementCount === seeds.length;
  };
  more.addEventListener("click", () => extend(BATCH));
  extend(FIRST_BATCH);

  const total = rows[rows.length - 1].figures.seeds;
  const title =
    seeds.length < total
      ? `The worst and the best ${count(seeds.length)} of ${count(total)} seeds`
      : "Seeds";
  const heads = [
    html("th", { class: "left" }, "Seed"),
    "Size",
    html("th", { class: "wide" }, "Starter"),
    ...scoreHeads(comparison),
    `${run} − ${baseline}`,
    "Parting move",
  ];
  return html(
    "div",
    { class: "seeds" },
    html("div", { class: "bar" }, html("h3", {}, title), order),
    table(heads, body),
    more,
  );
}

/**
 * @param {Comparison} comparison
 * @param {Seed} seed
 */
function rowOf(comparison, seed) {
  const link = html("a", { href: linkTo(comparison, seed) }, seed.seed);
  const row = html(
    "tr",
    {},
    html("td", { class: "left" }, link),
    html("td", {}, boardName(seed.size)),
    html("td", { class: "wide" }, seed.side === 0 ? "bot" : "opponent"),
    ...scoreCells(seed),
    html("td", { class: "margin" }, signed(seed.difference)),
    html("td", {}, String(seed.parting ?? "–")),
  );
  row.addEventListener("click", (event) => event.target === link || link.click());
  return row;
}
