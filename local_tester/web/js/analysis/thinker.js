// Keeps the engine on the position that is shown, and remembers what it found in others.

import { sentence } from "#format";
import { notationOf } from "#notation";

/** @import { Backend, Cell, Line, Query, Report } from "#types" */

/**
 * @typedef {object} Entry
 * @property {Query} query
 * @property {Cell[]} stones those of its position, in an order of play
 * @property {Report} report
 * @property {number} finishedMs the longest search that has run its course
 */

/** Positions that a held key rushes past are not worth a search. */
const SETTLE_MS = 60;
const MAX_REMEMBERED = 500;
/** @type {Report} */
const NOTHING = {
  ...{ depth: 0, nodes: 0, ms: 0, lines: [], policy: [], ownership: [] },
  ...{ planned: false, drawn: false, done: false },
};

export class Thinker {
  #backend;
  #changed;
  /** @type {Map<string, Entry>} The oldest first. */
  #known = new Map();
  /** @type {Entry | undefined} */
  #entry;
  /** @type {AbortController | undefined} */
  #work;
  /** @type {string | undefined} Why the last search failed. */
  problem;

  /**
   * @param {Backend} backend
   * @param {() => void} changed
   */
  constructor(backend, changed) {
    this.#backend = backend;
    this.#changed = changed;
  }

  get report() {
    return this.#entry?.report === NOTHING ? undefined : this.#entry?.report;
  }

  get isThinking() {
    return this.#work !== undefined;
  }

  /**
   * Turns to a position, and searches it if `may` and that has not been done for as long.
   * @param {Query} query
   * @param {Cell[]} stones
   * @param {boolean} may
   */
  attend(query, stones, may) {
    this.stop();
    this.problem = undefined;
    const key = JSON.stringify({ ...query, ms: 0 });
    const entry = this.#known.get(key) ?? { query, stones, report: NOTHING, finishedMs: 0 };
    this.#known.delete(key);
    this.#known.set(key, entry);
    for (const other of this.#known.values()) inheritPlans(entry, other);
    const [oldest] = this.#known.keys();
    if (this.#known.size > MAX_REMEMBERED) this.#known.delete(oldest);
    this.#entry = entry;
    if (may && entry.finishedMs < query.ms) this.#think(query, entry);
  }

  stop() {
    this.#work?.abort();
    this.#work = undefined;
  }

  /**
   * @param {Query} query
   * @param {Entry} entry
   */
  async #think(query, entry) {
    const work = (this.#work = new AbortController());
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    if (work.signal.aborted) return;
    /** @param {Report} report */
    const hear = (report) => {
      entry.report = report;
      if (report.done) entry.finishedMs = query.ms;
      this.#changed();
    };
    try {
      await this.#backend.analyse({ ...query, known: entry.report }, hear, work.signal);
    } catch (error) {
      if (this.#work === work) this.problem = sentence(error);
    }
    if (this.#work === work) this.#work = undefined;
    this.#changed();
  }
}

/**
 * The rest of a planned game is a plan for every position along it.
 * @param {Entry} heir
 * @param {Entry} earlier
 */
function inheritPlans(heir, earlier) {
  const played = heir.stones.length - earlier.stones.length;
  const isEven = played % 2 === 0;
  const { assume, opponentMoves, position } = heir.query;
  const isSameOpponent =
    assume === earlier.query.assume && isEven === (opponentMoves === earlier.query.opponentMoves);
  if (!earlier.report.planned || played < 0 || !isSameOpponent) return;
  for (const { moves, margin } of earlier.report.lines) {
    const size = Math.sqrt(earlier.stones.length + moves.length);
    const reached = notationOf(size, [...earlier.stones, ...moves.slice(0, played)]);
    if (played >= moves.length || reached !== position) continue;
    addPlan(heir, { moves: moves.slice(played), margin: isEven ? margin : -margin, exact: false });
  }
}

/**
 * Puts a plan first, if it is better than those that the entry has.
 * @param {Entry} entry
 * @param {Line} plan
 */
function addPlan(entry, plan) {
  const plans = entry.report.planned ? entry.report.lines : [];
  const sign = entry.query.opponentMoves ? -1 : 1;
  if (plans.length > 0 && sign * plans[0].margin >= sign * plan.margin) return;
  const lines = [plan, ...plans.filter(({ moves }) => moves[0] !== plan.moves[0])];
  entry.report = { ...entry.report, planned: true, depth: plan.moves.length, lines };
}
