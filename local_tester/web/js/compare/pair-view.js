// The two games of one seed, side by side and at the same move.

import { drawBoard } from "#board";
import { copyOnClick } from "#clipboard";
import { score } from "#compare/figures";
import { linkTo } from "#compare/route";
import { button, embedded, find, html, part, scrollToEnd } from "#dom";
import {
  COLOURS,
  boardName,
  cellName,
  count,
  mover,
  other,
  plainText,
  runName,
  signed,
} from "#format";
import { pointsAfter } from "#groups";
import { keepAddress, showAddress } from "#location";
import { fillName } from "#names";
import { notationOf } from "#notation";
import { Plot } from "#plot";
import { Transport } from "#transport";

/** @import { Comparison, Replay, Run, Seed } from "./types.js" */

/** The baseline's half of the page, and the other run's. */
const HALVES = /** @type {const} */ (["before", "after"]);

export class PairView {
  #transport = new Transport((shown) => this.#show(shown));
  #runs;
  #comparison = /** @type {Comparison} */ ({});
  #seed = /** @type {Seed} */ ({});
  /** @type {Twin[]} */
  #twins = [];
  /** @type {Plot | undefined} */
  #plot;

  /** @param {Run[]} runs */
  constructor(runs) {
    this.#runs = runs;
    const parting = () => this.#seed.parting ?? 0;
    button("to-parting").addEventListener("click", () => this.#transport.seek(parting()));
    copyOnClick("copy-position", () =>
      notationOf(this.#seed.size, this.#twins[0].moves.slice(0, parting() - 1)),
    );
  }

  /**
   * @param {Comparison} comparison
   * @param {Seed} seed
   * @param {number} [shown]
   */
  open(comparison, seed, shown) {
    [this.#comparison, this.#seed] = [comparison, seed];
    const labels = [comparison.baseline, comparison.run];
    const runs = this.#runs.filter(({ label }) => labels.includes(label));
    /** @type {Replay[]} */
    const replays = embedded(seed.block);
    this.#twins = HALVES.map(
      (half, index) => new Twin(half, seed, replays[index], runs[index], runs[1 - index]),
    );

    part("pair-title").textContent = `Seed ${seed.seed}`;
    part("pair-facts").textContent =
      `${boardName(seed.size)} · the bot is ${COLOURS[seed.side]} · ` +
      `${labels[1]} − ${labels[0]} = ${signed(seed.difference)}`;
    part("parting").textContent = describeParting(seed, replays, labels);
    const endings = replays.flatMap((replay, index) => endingOf(seed, replay, labels[index]));
    part("endings").replaceChildren(...endings);
    part("endings").querySelectorAll("pre").forEach(scrollToEnd);
    part("parting-actions").hidden = seed.parting === null;
    this.#pointLink("previous-seed", -1);
    this.#pointLink("next-seed", 1);

    const last = Math.max(...replays.map(({ moves }) => moves.length));
    this.#drawPlot(labels, last);
    this.#transport.load(last, shown ?? seed.parting ?? last);
  }

  close() {
    this.#transport.pause();
    keepAddress();
  }

  /**
   * @param {string} id
   * @param {number} step through the list of seeds
   */
  #pointLink(id, step) {
    const { seeds } = this.#comparison;
    const [link, seed] = [find(id, HTMLAnchorElement), seeds[seeds.indexOf(this.#seed) + step]];
    if (seed) link.href = linkTo(this.#comparison, seed);
    else link.removeAttribute("href");
  }

  /**
   * @param {string[]} labels
   * @param {number} last
   */
  #drawPlot(labels, last) {
    const series = this.#twins.map(({ points }, index) => ({
      label: labels[index],
      style: HALVES[index],
      values: Array.from({ length: last + 1 }, (_, shown) =>
        shown < points.length ? points[shown][0] - points[shown][1] : null,
      ),
    }));
    const marks = this.#seed.parting === null ? [] : [this.#seed.parting];
    this.#plot?.remove();
    this.#plot = new Plot(
      { title: "The bot’s margin", series, format: signed, shape: "line", marks },
      (to) => this.#transport.seek(to),
    );
    part("plots").append(this.#plot.element);
  }

  /** @param {number} shown */
  #show(shown) {
    this.#twins.forEach((twin, index) => {
      const { moves } = this.#twins[1 - index];
      twin.show(shown, shown === this.#seed.parting ? moves[shown - 1] : undefined);
    });
    this.#plot?.show(shown);
    showAddress(linkTo(this.#comparison, this.#seed, shown));
  }
}

/** One of the two games, in its half of the page. */
class Twin {
  #seed;
  #standing = html("p");
  #board = html(
    "div",
    { class: "board", role: "img" },
    ...["axis columns", "axis rows", "stones"].map((name) => html("div", { class: name })),
  );

  /**
   * @param {typeof HALVES[number]} half
   * @param {Seed} seed
   * @param {Replay} replay
   * @param {Run} run
   * @param {Run} rival
   */
  constructor(half, seed, { moves }, run, rival) {
    this.#seed = seed;
    this.moves = moves;
    /** The bot's and the opponent's, after each number of moves. */
    this.points = Array.from({ length: moves.length + 1 }, (_, played) => {
      const points = pointsAfter(seed.size, moves.slice(0, played));
      return [points[seed.side], points[other(seed.side)]];
    });
    this.#board.ariaLabel = `The board of ${run.label}`;
    const name = fillName(html("bdi", { class: "quiet" }), runName(run), runName(rival));
    const total = html("span", { class: "score" }, `Score ${score(seed[half])}`);
    part(half).replaceChildren(html("h3", {}, run.label, name, total), this.#board, this.#standing);
  }

  /**
   * @param {number} shown
   * @param {number} [instead] the cell that the other game has for this move
   */
  show(shown, instead) {
    const { size } = this.#seed;
    const moves = this.moves.slice(0, shown);
    drawBoard(this.#board, size, moves, instead);
    const [own, others] = this.points[moves.length].map((points) =>
      html("b", { class: "points" }, count(points)),
    );
    const last = moves.at(-1);
    const move =
      last === undefined ? "no move yet" : `move ${moves.length}: ${cellName(last, size)}`;
    this.#standing.replaceChildren(
      "Bot ",
      own,
      " : ",
      others,
      html("span", { class: "quiet move" }, move),
    );
  }
}

/**
 * @param {Seed} seed
 * @param {number} side
 */
const role = (seed, side) => (side === seed.side ? "bot" : "opponent");

/**
 * What there is to say of a game besides its moves.
 * @param {Seed} seed
 * @param {Replay} replay
 * @param {string} label
 */
function endingOf(seed, { forfeit, games }, label) {
  const repeats = `${label} shows the worst of ${count(games)} games; its score is their mean.`;
  const parts = games > 1 ? [html("p", { class: "quiet" }, repeats)] : [];
  if (!forfeit) return parts;
  const { side, cause, detail, stderr } = forfeit;
  const fault = `In ${label} the ${role(seed, side)} forfeits (${cause}): ${detail}`;
  const output = html("pre", { class: "stderr", tabindex: 0 }, plainText(stderr));
  return [...parts, html("p", { class: "alarm" }, fault), output];
}

/**
 * @param {Seed} seed
 * @param {Replay[]} replays
 * @param {string[]} labels
 */
function describeParting(seed, replays, labels) {
  const { parting, size } = seed;
  if (parting === null) return "The two games have the same moves.";
  const [one, another] = replays.map(({ moves }, index) => {
    const cell = moves[parting - 1];
    return `${cell === undefined ? "has no move" : `plays ${cellName(cell, size)}`} in ${labels[index]}`;
  });
  return (
    `The games part at move ${parting}: the ${role(seed, mover(parting - 1))} ${one}, ` +
    `and ${another}. There ◆ marks the other game’s move.`
  );
}
