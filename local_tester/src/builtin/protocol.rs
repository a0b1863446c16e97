//! A built-in as a player of the engine's protocol, and its share of the clock for each move.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use pseudotonga::Position;
use pseudotonga::internal::{Player, serve_as};

use super::Choice;
use crate::board::{Board, Cell};
use crate::console::note;

/// The part of the limit that a player plans to use.
const PLANNED_SHARE: f64 = 0.96;
/// So many last moves take no time to speak of.
const INSTANT_MOVES: usize = 3;

/// Plays one game on the standard streams. `choose` is given a deadline.
pub fn serve(limit: Duration, choose: impl FnMut(&Board, Instant) -> Choice) -> ExitCode {
    serve_as(|size| {
        Ok(Timed {
            board: Board::new(size),
            limit,
            used: Duration::ZERO,
            choose,
        })
    })
}

struct Timed<F> {
    board: Board,
    limit: Duration,
    used: Duration,
    choose: F,
}

impl<F: FnMut(&Board, Instant) -> Choice> Player for Timed<F> {
    fn position(&self) -> &Position {
        &self.board
    }

    fn place(&mut self, cell: Cell) {
        self.board.play(cell).expect("the cell is empty");
    }

    fn set_clock(&mut self, limit: Duration, used: Duration) {
        (self.limit, self.used) = (limit, used);
    }

    fn answer(&mut self) -> Cell {
        let start = Instant::now();
        let deadline = start + allowance(self.limit, self.used, self.board.empty_count());
        let (cell, thought) = (self.choose)(&self.board, deadline);
        self.place(cell);
        thought.inspect(|thought| note(format_args!("info {thought}")));
        self.used += start.elapsed();
        cell
    }
}

/// An even share of the time that is left, and never more than half of it.
fn allowance(limit: Duration, used: Duration, empty: usize) -> Duration {
    let shares = empty.div_ceil(2).saturating_sub(INSTANT_MOVES).max(2);
    let after_a_stall = limit.saturating_sub(used) / 4;
    let left = limit.mul_f64(PLANNED_SHARE).checked_sub(used);
    left.unwrap_or(after_a_stall) / shares as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shares_of_a_game_stay_within_its_limit() {
        let limit = Duration::from_secs(1);
        let used = (1..=128).rev().fold(Duration::ZERO, |used, moves| {
            used + allowance(limit, used, 2 * moves)
        });
        assert!((950..=960).contains(&used.as_millis()), "{used:?}");
    }

    #[test]
    fn a_stall_leaves_a_share_of_the_rest() {
        let [limit, used] = [20_000, 19_400].map(Duration::from_millis);
        assert_eq!(allowance(limit, used, 12), Duration::from_millis(50));
    }
}
