// What the tester hands to the pages. The Rust side is in ../../src/view/, ../../src/play/ and
// ../engine/.

/** 0 is Black and 1 is White, which is also how every pair below is ordered. */
export type Side = 0 | 1;

/** `row * size + column`. */
export type Cell = number;

/** The owner of each cell. */
export type Stones = (Side | undefined)[];

export interface Match {
  /** The address of an analysis board. */
  board: string;
  files: string[];
  total: number;
  damaged: string[];
  damagedTotal: number;
  comparisons: Comparison[];
  contests: Contest[];
  games: Listing[];
}

export interface RunTitle {
  name: string;
  /** In ISO 8601. Old records do not say. */
  began: string | null;
  comment: string | null;
}

/** The games between two players under one set of settings, seen by the first of them. */
export interface Contest {
  run: RunTitle | null;
  players: [string, string];
  settings: string;
  /** What a reader of the table should know, such as games that it cannot count. */
  notes: string[];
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
  /** The contest's, if these are its games. */
  score: number | null;
  scoreError95: number | null;
  elo: number | null;
  eloError95: number | null;
  wins: number;
  draws: number;
  losses: number;
  /** Those of the first player, and those of the second. */
  forfeits: [number, number];
  /** The most that each player used in one game. */
  mostMs: [number, number];
  mostCpuMs: [number | null, number | null];
  mostMb: [number | null, number | null];
  /** Games other than draws in each of equal bins of normalised margin, from -1 to 1. */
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
  beliefs: ({ name: string; percent: number } | null)[];
  /** What else the mover wrote to standard error for each move. */
  remarks: (string | null)[];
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
  cpuUs: number | null;
  /** Whether it must have used threads, or thought on the opponent's time. */
  hasExcessCpu: boolean;
  peakKb: number | null;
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
  /** The number of moves from which on all margins are proved. */
  provedFrom: number;
  /** The server whose answers were assumed, in place of the best replies. */
  against: string | null;
  mistakes: Mistake[];
}

export interface Mistake {
  /** Counted from 1. */
  move: number;
  loss: number;
  better: Cell;
  exact: boolean;
}

export interface Menu {
  opponents: Opponent[];
}

export interface Opponent {
  name: string;
  about: string;
  /** Whether it is the user's own program. */
  isOwn: boolean;
  /** Whether it is the server that a person describes. */
  isDescribed: boolean;
  /** The weakest first. */
  levels: Level[];
}

export interface Level {
  label: string;
  about: string;
  /** How the static site plays it, if it can. A server is spelt as for `--assume`. */
  mind: { bot?: number | null; novice?: number; server?: string } | null;
}

export interface Setup {
  size: number;
  /** The stones that the game starts from, in turns from Black's first. */
  opening: Cell[];
  side: Side;
  opponent: string;
  strength: string;
  /** Empty unless the opponent is the server that is described. */
  description: string;
}

/** A game between the person and a bot. */
export interface Table {
  /** All of it, as text that the page keeps and sends back with the next action. */
  game: string;
  menu: Menu;
  setup: Setup;
  /** The description of the opponent, if it is a server. */
  server: string | null;
  /** The opening's stones, and then the players'. */
  moves: Cell[];
  points: [number, number];
  turn: "person" | "bot" | "over";
  canUndo: boolean;
  /** What the bot did to forfeit. */
  forfeit: string | null;
  resigned: boolean;
  /** The end of the bot's standard error, once the game is over. */
  stderr: string;
  /** The game as a line of a record file. */
  record: string;
}

export type Action =
  "open" | "reply" | "undo" | "resign" | { new: Setup } | { move: { cell: Cell; us: number } };

/** What the analysis board hands over to be played. */
export interface Start {
  size: number;
  opening: Cell[];
  side: Side;
  server?: string;
}

/** A position that has been read. */
export interface Board {
  size: number;
  stones: (Side | null)[];
}

export interface Query {
  position: string;
  /** The opponent, as `--assume` spells it. */
  assume: string;
  /** Whether that opponent is the side to move. */
  opponentMoves: boolean;
  lines: number;
  ms: number;
  /** What earlier searches have found. No report says less. */
  known?: Report;
}

export interface Report {
  depth: number;
  nodes: number;
  ms: number;
  /** The best first. */
  lines: Line[];
  /** Whether the first line is a whole game against a server whose every answer is known. */
  planned: boolean;
  /** Whether the lines start with a move that the server draws by lot. */
  drawn: boolean;
  /** For each cell, the chance that it is played. */
  policy: number[];
  /** For each empty cell, its final group's part of a side's stones, negative if the other side's. */
  ownership: number[];
  /** Whether the search has run its course. */
  done: boolean;
}

export interface Line {
  moves: Cell[];
  /** For the side to move. */
  margin: number;
  exact: boolean;
}

/** Where the engine and the bots run. */
export interface Backend {
  menu: Menu;
  /** Settles once the engine is there. */
  ready(): Promise<void>;
  /** The answer means nothing once `signal` has aborted. */
  play(step: { game: string; action: Action }, signal?: AbortSignal): Promise<Table>;
  /** The positions in a text, of which there is one at least. */
  read(text: string): Promise<Board[]>;
  /** Settles when the search ends. No report comes once `signal` has aborted. */
  analyse(query: Query, onReport: (report: Report) => void, signal: AbortSignal): Promise<void>;
}
