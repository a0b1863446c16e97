//! `pseudotonga solve`: the exact value and best moves of each position.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{ensure, Result};
use clap::{value_parser, Args};
use indicatif::{HumanCount, ProgressBar};

use super::input;
use super::threads::ThreadsArg;
use crate::endgame::{Outcome, Solver, MAX_EMPTY};
use crate::game::{Cell, Position};
use crate::options::Options;

/// How long a solve runs before its progress is shown, and between updates of that.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Args)]
pub struct SolveArgs {
    /// A position such as `B../.W./...`, or a file of positions; without it, standard input
    position: Option<PathBuf>,
    /// List every best move
    #[arg(long)]
    moves: bool,
    /// Give each position this long, and then print the bounds that are proved
    #[arg(long, value_name = "MS")]
    time_ms: Option<u64>,
    /// Memory for the hash table, in MiB
    #[arg(long, value_name = "MB", default_value_t = 256, value_parser = value_parser!(u32).range(1..=Options::MAX_HASH_MB as i64))]
    hash_mb: u32,
    #[command(flatten)]
    threads: ThreadsArg,
}

impl SolveArgs {
    pub fn run(&self) -> Result<()> {
        let mut solver = Solver::new((self.hash_mb as usize).saturating_mul(1 << 20));
        solver.set_threads(self.threads.count());
        for entry in input::positions(self.position.as_deref())? {
            let (line, position) = entry?;
            let empty = position.empty_count();
            ensure!(
                empty <= MAX_EMPTY || self.time_ms.is_some(),
                "line {line}: {empty} cells are empty, and the solver takes at most {MAX_EMPTY}; try `pseudotonga analyse`"
            );
            let answer = self.answer(&mut solver, &position, line);
            writeln!(io::stdout(), "{answer}")?;
        }
        Ok(())
    }

    fn answer(&self, solver: &mut Solver, position: &Position, line: usize) -> String {
        let mut watch = Watch::new(line, self.time_ms);
        let keep_going = &mut |progress: &Outcome| watch.keep_going(progress);
        let outcome = solver.solve(position, None, keep_going);
        let (lower, best) = (outcome.lower, listed(outcome.best.as_slice()));
        if !outcome.is_exact() {
            return format!("bounds {lower}..{}\t{best}", outcome.upper);
        }
        if !self.moves {
            return format!("{lower}\t{best}");
        }
        match solver.best_moves(position, outcome, keep_going) {
            Some(moves) => format!("{lower}\t{}", listed(&moves)),
            None => format!("{lower}\t{best}\tincomplete"),
        }
    }
}

/// Cells separated by spaces, or `-` for none.
pub fn listed(cells: &[Cell]) -> String {
    if cells.is_empty() {
        return "-".into();
    }
    let cells: Vec<_> = cells.iter().map(Cell::to_string).collect();
    cells.join(" ")
}

/// Holds one position to its time, and shows its progress if standard error is a terminal.
struct Watch {
    line: usize,
    start: Instant,
    limit: Duration,
    next_update: Duration,
    /// Clears its line when dropped.
    spinner: ProgressBar,
}

impl Watch {
    fn new(line: usize, time_ms: Option<u64>) -> Self {
        Self {
            line,
            start: Instant::now(),
            limit: time_ms.map_or(Duration::MAX, Duration::from_millis),
            next_update: PROGRESS_INTERVAL,
            spinner: ProgressBar::new_spinner(),
        }
    }

    fn keep_going(&mut self, progress: &Outcome) -> bool {
        let elapsed = self.start.elapsed();
        if elapsed >= self.next_update {
            self.next_update = elapsed + PROGRESS_INTERVAL;
            let known = if progress.is_exact() {
                format!("value {}, listing the best moves", progress.lower)
            } else {
                format!("value from {} to {}", progress.lower, progress.upper)
            };
            let (positions, seconds) = (HumanCount(progress.positions), elapsed.as_secs());
            self.spinner.set_message(format!(
                "line {}: {known}; {positions} positions, {seconds} s",
                self.line
            ));
            self.spinner.tick();
        }
        elapsed < self.limit
    }
}
