// One game: the board, the players, the plots and the review, all at one move.

import { drawBoard } from "#board";
import { copyOnClick } from "#clipboard";
import { announce, find, html, part } from "#dom";
import {
  CLASSES,
  COLOURS,
  SIDES,
  boardName,
  cellName,
  count,
  duration,
  megabytes,
  mover,
  plural,
  runName,
  signed,
} from "#format";
import { believed, isKnown, plotsOf } from "#view/game-plots";
import { pointsAfter } from "#groups";
import { keepAddress, showAddress } from "#location";
import { fillName } from "#names";
import { analysisLink, notationOf } from "#notation";
import { Plot } from "#plot";
import { linkTo } from "#view/route";
import { followPlayback } from "#view/playback";
import { Logs } from "#view/logs";
import { inputOf, timeUsed } from "#view/transcript";
import { Transport } from "#transport";

/** @import { Game, Listing, Mistake, Player, Review, RunTitle } from "#types" */

export class GameView {
  #transport = new Transport((shown) => this.#show(shown));
  #game = /** @type {Game} */ ({});
  #number = 0;
  /** @type {number[][]} */
  #points = [];
  /** @type {Plot[]} */
  #plots = [];
  #logs = new Logs();
  #board;

  /** @param {string} board the address of an analysis board */
  constructor(board) {
    this.#board = board;
    part("board-address").textContent = board;
    const transport = this.#transport;
    copyOnClick(
      "copy-link",
      () => new URL(linkTo(this.#number, transport.shown), location.href).href,
    );
    copyOnClick("copy-position", () =>
      notationOf(this.#game.size, this.#game.moves.slice(0, this.#inQuestion())),
    );
    for (const side of SIDES) {
      copyOnClick(`copy-${CLASSES[side]}-input`, () => inputOf(this.#game, side, transport.shown));
    }
  }

  /**
   * @param {Listing} listing
   * @param {Game} game
   * @param {RunTitle | null} run
   * @param {number} shown
   */
  open(listing, game, run, shown = game.moves.length) {
    const { size, moves } = game;
    this.#game = game;
    this.#number = listing.number;
    this.#points = Array.from({ length: moves.length + 1 }, (_, played) =>
      pointsAfter(size, moves.slice(0, played)),
    );
    part("game-title").textContent = `Game ${listing.number}`;
    const facts = [boardName(size), `seed ${listing.seed}`, outcome(game, listing)];
    part("game-facts").textContent = [...facts, ...(run ? [runName(run)] : [])].join(" · ");
    announce(
      "forfeit",
      game.forfeit &&
        `${COLOURS[game.forfeit.side]} forfeits (${game.forfeit.cause}): ${game.forfeit.detail}`,
    );
    introducePlayers(game);
    this.#logs.open(game);

    for (const plot of this.#plots) plot.remove();
    this.#plots = plotsOf(game, this.#points).map(
      (content) => new Plot(content, (to) => this.#transport.seek(to)),
    );
    part("plots").append(...this.#plots.map(({ element }) => element));

    part("review").hidden = game.review === null;
    part("no-mistakes").hidden = game.review?.mistakes.length !== 0;
    part("review-reach").textContent = game.review && describeReach(game, game.review);
    part("review-caveat").hidden = Boolean(game.review?.against) || !game.beliefs.some(isKnown);
    part("mistakes").replaceChildren(
      ...(game.review?.mistakes ?? []).map((mistake) => this.#entry(mistake)),
    );
    this.#transport.load(moves.length, shown);
  }

  /** @param {boolean} hasPlace whether the address names a move */
  followPlayback(hasPlace) {
    followPlayback(this.#transport, hasPlace);
  }

  close() {
    this.#transport.pause();
    keepAddress();
  }

  #mistake() {
    return this.#game.review?.mistakes.find(({ move }) => move === this.#transport.shown);
  }

  /** The stones of the position to copy or analyse: at a mistake, those before it. */
  #inQuestion() {
    return this.#transport.shown - (this.#mistake() ? 1 : 0);
  }

  /** @param {Mistake} mistake */
  #entry({ move, loss, better, exact }) {
    const { size, moves } = this.#game;
    const side = mover(move - 1);
    const entry = html(
      "button",
      { "data-move": move },
      html("span", { class: `stone ${CLASSES[side]}`, role: "img", "aria-label": COLOURS[side] }),
      html("span", {}, `Move ${move}: ${cellName(moves[move - 1], size)}`),
      html("span", { class: "better" }, `◆ ${cellName(better, size)}`),
      exact
        ? html("b", { title: "Proved" }, signed(-loss))
        : html("span", { class: "quiet", title: "An estimate" }, `≈ ${signed(-loss)}`),
    );
    entry.addEventListener("click", () => this.#transport.seek(move));
    return html("li", {}, entry);
  }

  /** @param {number} shown */
  #show(shown) {
    const game = this.#game;
    const mistake = this.#mistake();
    drawBoard(part("board"), game.size, game.moves.slice(0, shown), mistake?.better);
    part("move-note").textContent = describeMove(game, shown, mistake);
    part("copy-position").textContent = mistake ? "Position before" : "Position";
    find("analyse", HTMLAnchorElement).href =
      this.#board + analysisLink(game.size, [], game.moves, this.#inQuestion());
    this.#logs.show(shown);
    for (const side of SIDES) {
      const { limitMs, usedUs } = game.players[side];
      const used = (shown === game.moves.length ? usedUs : timeUsed(game, side, shown)) / 1000;
      const name = CLASSES[side];
      part(`${name}-points`).textContent = count(this.#points[shown][side]);
      part(`${name}-clock`).textContent =
        `${duration(used)} ${limitMs === null ? "used" : `of ${duration(limitMs)}`}`;
      part(`${name}-gauge`).style.width = `${limitMs ? Math.min(100, (100 * used) / limitMs) : 0}%`;
    }
    for (const plot of this.#plots) plot.show(shown);
    for (const entry of part("mistakes").querySelectorAll("button")) {
      entry.ariaCurrent = String(entry.dataset.move === String(shown));
    }
    showAddress(linkTo(this.#number, shown));
  }
}

/** @param {Game} game */
function introducePlayers({ players }) {
  for (const side of SIDES) {
    fillName(part(`${CLASSES[side]}-name`), players[side].name, players[1 - side].name);
    announce(`${CLASSES[side]}-usage`, describeUsage(players[side]));
  }
}

/** @param {Player} player */
function describeUsage({ cpuUs, hasExcessCpu, peakKb }) {
  const facts = [
    cpuUs !== null && `CPU ${duration(cpuUs / 1000)}`,
    hasExcessCpu && "far more than it was charged",
    peakKb !== null && `peak memory ${megabytes(peakKb / 1024)}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

/**
 * @param {Game} game
 * @param {Review} review
 */
function describeReach({ moves }, { provedFrom, against }) {
  if (provedFrom === 0) return "The solver has proved every figure.";
  const estimates = "≈ marks an estimate, which a deeper search may overturn.";
  if (against) return `The moves are judged by what they win against ${against}. ${estimates}`;
  return provedFrom >= moves.length
    ? estimates
    : `The solver has proved the figures from move ${provedFrom + 1} on. ${estimates}`;
}

/**
 * @param {Game} game
 * @param {Listing} listing
 */
function outcome({ forfeit }, { points: [black, white] }) {
  if (forfeit) return `${COLOURS[1 - forfeit.side]} wins by forfeit`;
  if (black === white) return "a draw";
  return `${COLOURS[black > white ? 0 : 1]} wins by ${count(Math.abs(black - white))}`;
}

/**
 * @param {Game} game
 * @param {number} shown
 * @param {Mistake} [mistake]
 */
function describeMove(game, shown, mistake) {
  if (shown === 0) return "The empty board.";
  const index = shown - 1;
  const move = `${COLOURS[mover(index)]} ${cellName(game.moves[index], game.size)}`;
  if (index < game.opening) return `${move} · forced opening`;
  const [depth, nodes] = [game.depths[index] ?? null, game.nodes[index] ?? null];
  const belief = game.beliefs[index];
  const facts = [
    move,
    duration(game.timesUs[index] / 1000),
    depth !== null && `depth ${depth}`,
    belief &&
      depth === game.size ** 2 - index &&
      (isKnown(belief) ? "planned to the end" : "solved"),
    nodes !== null && plural(nodes, "node"),
    belief && `believes it plays ${believed(belief.name)} (${belief.percent}%)`,
    mistake &&
      `◆ ${cellName(mistake.better, game.size)} ` +
        `${mistake.exact ? "was better by" : "looks better by about"} ${plural(mistake.loss, "point")}`,
  ];
  return facts.filter(Boolean).join(" · ");
}
