// The tables of a comparison: what each run was, and the difference by size and by who started.

import { html } from "#dom";
import { count, decimalsFor, duration, megabytes, runName, signed } from "#format";
import { interval, rangeOf } from "#interval";

/** @import { Comparison, Figures, Run, Scores } from "./types.js" */

/** What a whole normalised margin is worth in a score. */
const MARGIN_SCORE = 10_000;

/** @param {number} value */
export const score = (value) => count(Math.round(value));

/**
 * @param {(Node | string)[]} heads
 * @param {HTMLElement[]} parts
 */
export function table(heads, ...parts) {
  const cells = heads.map((head) => (typeof head === "string" ? html("th", {}, head) : head));
  const head = html("thead", {}, html("tr", {}, ...cells));
  return html("div", { class: "scroll" }, html("table", {}, head, ...parts));
}

/** @param {Run[]} runs */
export function runsOf(runs) {
  /** @param {Run} run */
  const row = (run) =>
    html(
      "tr",
      {},
      html("th", { class: "left" }, run.label),
      html(
        "td",
        { class: "left" },
        html("b", {}, html("bdi", {}, runName(run))),
        run.comment ? html("p", {}, run.comment) : "",
        html(
          "p",
          { class: "quiet small" },
          [run.bot, run.terms, `against ${run.opponent}`, run.source].filter(Boolean).join(" · "),
        ),
      ),
      html("td", {}, count(run.games)),
      html("td", { class: run.forfeits > 0 ? "alarm" : "quiet" }, count(run.forfeits)),
      html("td", {}, duration(run.mostMs)),
      html("td", {}, run.mostCpuMs === null ? "" : duration(run.mostCpuMs)),
      html("td", {}, run.mostMb === null ? "" : megabytes(run.mostMb)),
    );
  const names = ["", "Run"].map((name) => html("th", { class: "left" }, name));
  const figures = ["Games", "Forfeits", "Most time", "Most CPU time", "Most memory"];
  return table([...names, ...figures], html("tbody", {}, ...runs.map(row)));
}

/** @param {Comparison} comparison */
export const scoreHeads = ({ baseline, run }) =>
  [baseline, run].map((label) => html("th", {}, label));

/** @param {Scores & { forfeits?: (string | null)[] }} scores */
export const scoreCells = ({ before, after, forfeits }) =>
  [before, after].map((value, index) => {
    const cause = forfeits?.[index];
    return html("td", {}, cause ? html("span", { class: "tag alarm" }, cause) : "", score(value));
  });

/** @param {Figures} figures */
const estimateOf = ({ difference, error95 }) => ({
  margin: difference / MARGIN_SCORE,
  error95: (error95 ?? 0) / MARGIN_SCORE,
});

/** @param {Comparison} comparison */
export function comparisonOf(comparison) {
  const { baseline, run, sentence, warnings, note, rows } = comparison;
  const range = rangeOf(rows.map(({ figures }) => estimateOf(figures)));
  const lines = rows.map(({ label, figures }) => {
    const { seeds, difference, error95, won, tied, lost } = figures;
    const drawn = estimateOf(figures);
    const decimals = decimalsFor(error95, 0);
    const error = ` ± ${error95 === null ? "?" : decimals ? error95.toFixed(decimals) : score(error95)}`;
    return html(
      "tr",
      {},
      html("th", { class: "left" }, label),
      html("td", {}, count(seeds)),
      ...scoreCells(figures),
      html(
        "td",
        { class: "margin" },
        signed(difference, decimals),
        html("span", { class: "quiet" }, error),
      ),
      html("td", { class: "wide interval" }, interval(drawn.margin, drawn.error95, range)),
      html("td", {}, [won, tied, lost].map(count).join("–")),
    );
  });
  const heads = [
    html("td"),
    "Seeds",
    ...scoreHeads(comparison),
    `${run} − ${baseline} ± 95%`,
    html("td", { class: "wide" }),
    html("th", { title: "Seeds won, tied and lost" }, "W–T–L"),
  ];
  return [
    html("h2", {}, sentence),
    ...warnings.map((warning) => html("p", { class: "caveat" }, `Warning: ${warning}.`)),
    note ? html("p", { class: "quiet" }, note) : "",
    table(heads, html("tbody", {}, ...lines.slice(0, -1)), html("tfoot", {}, ...lines.slice(-1))),
  ];
}
