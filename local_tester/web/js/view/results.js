// The results of a match: a table by size, and the spread of margins.

import { html } from "#dom";
import {
  boardName,
  count,
  decimalsFor,
  duration,
  megabytes,
  plural,
  runName,
  signed,
} from "#format";
import { interval, rangeOf } from "#interval";

/** @import { Comparison, Contest, Estimate, Figures } from "#types" */

/** @param {Contest} contest */
export function resultsOf(contest) {
  const [first, second] = contest.players.map((name) => html("bdi", {}, name));
  const { run } = contest;
  const comment = html("span", { class: "quiet" }, run?.comment ? ` · ${run.comment}` : "");
  return html(
    "section",
    { class: "card contest" },
    run ? html("h3", { class: "run" }, html("bdi", {}, runName(run)), comment) : "",
    html("h2", {}, first, html("span", { class: "quiet" }, " against "), second),
    html("p", { class: "quiet" }, contest.settings),
    ...contest.notes.map((note) => html("p", { class: "caveat" }, note)),
    html(
      "div",
      { class: "results" },
      html("div", { class: "scroll" }, table(contest)),
      spread(contest),
    ),
    html("p", { class: "quiet small usage" }, usage(contest.overall)),
  );
}

/** @param {Figures} figures */
function usage({ mostMs, mostCpuMs, mostMb }) {
  /** @type {(pair: (number | null)[], what: string, format: (value: number) => string) => string} */
  const both = (pair, what, format) =>
    pair.every((value) => value === null)
      ? ""
      : `${what} ${pair.map((value) => (value === null ? "–" : format(value))).join(" : ")}`;
  const facts = [
    both(mostMs, "time", duration),
    both(mostCpuMs, "CPU time", duration),
    both(mostMb, "memory", megabytes),
  ];
  return `The most in one game: ${facts.filter(Boolean).join(" · ")}`;
}

/** @param {Comparison} comparison */
export function comparisonOf({ title, rows }) {
  const range = rangeOf(rows);
  const head = html("tr", {}, html("td"), ...estimateHeads());
  const lines = rows.map((row) =>
    html("tr", {}, html("th", { class: "left label" }, row.label), ...estimateCells(row, range)),
  );
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...lines));
  return html(
    "section",
    { class: "card comparison" },
    html("h2", {}, title),
    html("div", { class: "scroll" }, table),
  );
}

/** @param {Contest} contest */
function table({ sizes, overall }) {
  const range = rangeOf([...sizes, overall]);
  const withElo = [...sizes, overall].some(({ elo }) => elo !== null);
  const withScore = overall.score !== null;
  const head = html(
    "tr",
    {},
    html("th", { class: "left" }, "Size"),
    html("th", {}, "Games"),
    withScore ? html("th", {}, "Score ± 95%") : "",
    ...estimateHeads(),
    html("th", { title: "Wins, draws and losses" }, "W–D–L"),
    withElo ? html("th", {}, "Elo") : "",
    html("th", { title: "Those of the player named first, then those of the other" }, "Forfeits"),
  );
  /** @param {Figures} figures */
  const row = (figures) =>
    html(
      "tr",
      {},
      html("th", { class: "left" }, figures.size === null ? "All" : boardName(figures.size)),
      html("td", {}, count(figures.games)),
      withScore
        ? html("td", {}, ...withError(figures.score, figures.scoreError95, 0, unsigned))
        : "",
      ...estimateCells(figures, range),
      html("td", {}, [figures.wins, figures.draws, figures.losses].map(count).join("–")),
      withElo ? html("td", {}, ...withError(figures.elo, figures.eloError95, 0)) : "",
      html(
        "td",
        { class: `forfeits ${figures.forfeits.some(Boolean) ? "alarm" : "quiet"}` },
        figures.forfeits.map(count).join(" : "),
      ),
    );
  return html(
    "table",
    {},
    html("thead", {}, head),
    html("tbody", {}, ...sizes.map(row)),
    html("tfoot", {}, row(overall)),
  );
}

const estimateHeads = () => [
  html("th", { title: "Mean normalised margin, with its 95% interval" }, "Margin ± 95%"),
  html("td", { class: "wide" }),
];

/**
 * @param {Estimate} estimate
 * @param {number[]} range
 */
const estimateCells = ({ margin, error95 }, range) => [
  html("td", { class: "margin" }, ...withError(margin, error95, 3)),
  html(
    "td",
    { class: "wide interval" },
    margin === null ? "" : interval(margin, error95 ?? 0, range),
  ),
];

/**
 * @param {number | null} value
 * @param {number | null} error
 * @param {number} least the decimals
 * @param {typeof signed} format
 */
function withError(value, error, least, format = signed) {
  const decimals = decimalsFor(error, least);
  return [
    value === null ? "–" : format(value, decimals),
    error === null
      ? ""
      : html("span", { class: "quiet" }, ` ± ${error && unsigned(error, decimals)}`),
  ];
}

/** @type {typeof signed} */
const unsigned = (value, decimals) => signed(value, decimals).replace("+", "");

/** @param {Contest} contest */
function spread({ sizes, overall }) {
  const choices = [overall, ...sizes];
  const options = choices.map(
    ({ size }) => new Option(size === null ? "All sizes" : boardName(size)),
  );
  const chooser = html("select", { "aria-label": "Size for the spread of margins" }, ...options);
  const chart = html("div", { class: "histogram" });
  const draw = () => chart.replaceChildren(...histogram(choices[chooser.selectedIndex]));
  chooser.addEventListener("change", draw);
  draw();
  return html(
    "figure",
    { class: "spread" },
    html("figcaption", {}, html("h3", {}, "Spread of margins"), chooser),
    chart,
  );
}

/**
 * Draws have a bar of their own, at zero.
 * @param {Figures} figures
 */
function histogram({ spread: bins, draws }) {
  const used = [...bins.keys()].filter((bin) => bins[bin] > 0);
  const middle = bins.length / 2;
  // Whole tenths either side of zero, so that the labels are round.
  const tenth = bins.length / 20;
  const first = Math.floor(Math.min(middle - 1, ...used) / tenth) * tenth;
  const end = Math.ceil(Math.max(middle + 1, ...used.map((bin) => bin + 1)) / tenth) * tenth;
  const tallest = Math.max(draws, ...bins);
  /** @param {number} bin */
  const edge = (bin) => bin / middle - 1;

  /** @type {(kind: string, span: string, games: number) => HTMLElement} */
  const bar = (kind, span, games) => {
    const element = html("div", { class: kind, title: `${span}: ${plural(games, "game")}` });
    element.style.height = games === 0 ? "0" : `max(2px, ${(100 * games) / tallest}%)`;
    return element;
  };
  const bars = bins.slice(first, end).map((games, index) => {
    const bin = first + index;
    const span = `${signed(edge(bin), 3)} to ${signed(edge(bin + 1), 3)}`;
    return bar(bin < middle ? "behind" : "ahead", span, games);
  });
  bars.splice(middle - first, 0, bar("drawn", "Drawn", draws));
  const labels = [];
  const step = tenth * ([1, 2].find((tenths) => (end - first) / (tenths * tenth) <= 6) ?? 5);
  for (let bin = Math.ceil(first / step) * step; bin <= end; bin += step) {
    const label = html("span", {}, signed(edge(bin), 1));
    const barsBefore = bin - first + (1 + Math.sign(bin - middle)) / 2;
    label.style.left = `${(100 * barsBefore) / bars.length}%`;
    labels.push(label);
  }
  return [
    html("div", { class: "peak" }, plural(tallest, "game")),
    html("div", { class: "bins" }, ...bars),
    html("div", { class: "edges" }, ...labels),
  ];
}
