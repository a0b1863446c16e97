// What `compare` hands to its page. The Rust side is ../../../src/commands/compare/page.rs.

import type { Cell, Forfeit, RunTitle, Side } from "#types";

export interface Versions {
  runs: Run[];
  comparisons: Comparison[];
}

export interface Run extends RunTitle {
  label: string;
  source: string;
  bot: string;
  terms: string;
  opponent: string;
  games: number;
  forfeits: number;
  mostMs: number;
  mostCpuMs: number | null;
  mostMb: number | null;
}

/** A run against the first, both named by their labels. */
export interface Comparison {
  baseline: string;
  run: string;
  sentence: string;
  warnings: string[];
  /** On seeds that only repeat the games of others. */
  note: string | null;
  /** The last is of all seeds. */
  rows: { label: string; figures: Figures }[];
  /** Those that the page replays, the worst first. */
  seeds: Seed[];
}

export interface Scores {
  before: number;
  after: number;
  difference: number;
}

export interface Figures extends Scores {
  seeds: number;
  error95: number | null;
  won: number;
  tied: number;
  lost: number;
}

export interface Seed extends Scores {
  seed: string;
  size: number;
  /** The bot's colour. */
  side: Side;
  /** The first move, from 1, that the two games do not share. */
  parting: number | null;
  /** Why the baseline's bot forfeited, and why the run's did. */
  forfeits: [string | null, string | null];
  /** The id of the data block with the baseline's `Replay` and the run's. */
  block: string;
}

export interface Replay {
  moves: Cell[];
  /** With the end of the standard error of the side at fault. */
  forfeit: (Forfeit & { stderr: string }) | null;
  /** How often the run has played the seed. This is the worst of those games. */
  games: number;
}
