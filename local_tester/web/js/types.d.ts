// What the tester hands to the pages. The Rust side is in ../../src/view/ and ../../src/play/.

/** 0 is Black and 1 is White, which is also how every pair below is ordered. */
export type Side = 0 | 1;

/** `row * size + column`. */
export type Cell = number;

export interface Match {
  files: string[];
  total: number;
  damaged: string[];
  damagedTotal: number;
  comparisons: Comparison[];
  contests: Contest[];
  games: Listing[];
}

/** The games between two players under one set of settings, seen by the first of them. */
export interface Contest {
  players: [string, string];
  settings: string;
  sizes: Figures[];
  overall: Figures;
}

/** A table that draws on several contests, such as the standings of a round robin. */
export interface Comparison {
  title: string;
  rows: (Estimate & { label: string })[];
}

export interface Estimate {
  margin: number | null;
  error95: number | null;
}

export interface Figures extends Estimate {
  size: number | null;
  games: number;
  elo: number | null;
  eloError95: number | null;
  wins: number;
  draws: number;
  losses: number;
  forfeits: number;
  /** Games in each of equal bins of normalised margin, from -1 to 1. */
  spread: number[];
}

export interface Listing {
  number: number;
  contest: number;
  size: number;
  seed: string;
  /** The colour of the contest's first player, whose margin this is. */
  side: Side;
  points: [number, number];
  margin: number;
  forfeit: string | null;
  reviewed: boolean;
}

export interface Game {
  size: number;
  players: [Player, Player];
  /** How many of the moves were a forced opening. */
  opening: number;
  moves: Cell[];
  timesUs: number[];
  /** What the mover logged about each move. `expected` is in points for the mover. */
  expected: (number | null)[];
  depths: (number | null)[];
  nodes: (number | null)[];
  forfeit: Forfeit | null;
  review: Review | null;
}

export interface Player {
  name: string;
  command: string;
  limitMs: number | null;
  toldClock: boolean;
  /** All the time charged, including a turn that ended in a forfeit. */
  usedUs: number;
  stderr: string;
}

export interface Forfeit {
  side: Side;
  cause: string;
  detail: string;
}

export interface Review {
  /** Black's expected margin after each number of moves. */
  margins: (number | null)[];
  mistakes: Mistake[];
}

export interface Mistake {
  /** Counted from 1. */
  move: number;
  loss: number;
  better: Cell;
}

export interface Menu {
  sizes: number[];
  opponents: { name: string; strengths: string[] }[];
}

export interface Setup {
  size: number;
  side: Side;
  opponent: string;
  strength: string;
}

/** A game between the person and a bot. */
export interface Table {
  /** Goes up with every change, so that a request made from an old board is refused. */
  version: number;
  setup: Setup;
  moves: Cell[];
  points: [number, number];
  turn: "person" | "bot" | "over";
  canUndo: boolean;
  forfeit: string | null;
  /** The end of the bot's standard error, once the game is over. */
  stderr: string;
}

export interface Hint {
  cell: Cell;
  margin: number;
  exact: boolean;
}
