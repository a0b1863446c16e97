//! Fixed-depth minimax players, like the contest's server: a random family of them to train
//! against, two reconstructions of the server, and three players that are kept out of training.
//!
//! A position is worth the sum over the mover's groups, less that over the other side's, of a
//! function of a group's area and liberties (the empty cells beside it).

mod cells;
mod family;
mod outlook;
mod random;
mod search;
mod survey;
#[cfg(test)]
mod tests;
mod worth;

use std::sync::LazyLock;

use cells::{Cells, MAX_SIDE};
use outlook::Breadth;
use random::Random;
use survey::Survey;
use worth::Worth;

/// What a group scores at the end of the game.
static POINTS: LazyLock<Worth> = LazyLock::new(|| Worth::blind(|area| area * area));

/// A search depth and an evaluation.
#[derive(Clone)]
pub struct Player {
    plies: usize,
    breadth: Breadth,
    worth: Worth,
}

impl Player {
    /// The member of the training family that `seed` draws.
    pub fn of_family(seed: u64) -> Self {
        let mut random = Random::new(seed);
        Self {
            plies: family::draw_plies(&mut random),
            breadth: Breadth::Narrow,
            worth: family::draw_worth(&mut random),
        }
    }

    /// A reconstruction of the contest's server: area².
    pub fn squares() -> Self {
        Self::three_plies(POINTS.clone())
    }

    /// A reconstruction of the contest's server: area² × liberties.
    pub fn liberties() -> Self {
        Self::three_plies(Worth::product(|area| area * area, |free| free))
    }

    /// Kept out of training: area³.
    pub fn cubes() -> Self {
        Self::three_plies(Worth::blind(|area| area * area * area))
    }

    /// Kept out of training: area² × log₂(2 + liberties).
    pub fn logs() -> Self {
        Self::three_plies(Worth::product(
            |area| area * area,
            |free| (2.0 + free).log2(),
        ))
    }

    /// Kept out of training: area² × min(liberties, 8).
    pub fn capped() -> Self {
        Self::three_plies(Worth::product(|area| area * area, |free| free.min(8.0)))
    }

    fn three_plies(worth: Worth) -> Self {
        Self {
            plies: 3,
            breadth: Breadth::Full,
            worth,
        }
    }

    /// How far it looks ahead: 2, 3 or 4.
    pub fn plies(&self) -> usize {
        self.plies
    }

    /// How much liberties matter to it: 0 for not at all, 1 for a little, 2 for much.
    pub fn style(&self) -> usize {
        if self.worth.is_blind() {
            0
        } else if self.worth.care_for_liberties() < 0.3 {
            1
        } else {
            2
        }
    }

    /// The row and column of its move. Bit `col` of `mover[row]` is a stone of the side to move.
    ///
    /// # Panics
    ///
    /// If `side` is not from 2 to 16, or the board is full.
    pub fn choose(
        &self,
        side: usize,
        mover: &[u16; 16],
        waiter: &[u16; 16],
        tie_seed: u64,
    ) -> (usize, usize) {
        let mut random = Random::new(tie_seed);
        self.choose_with(side, mover, waiter, |bound| random.below(bound))
    }

    /// Like [`Self::choose`], with the caller's source of random numbers `below` a bound.
    pub fn choose_with(
        &self,
        side: usize,
        mover: &[u16; 16],
        waiter: &[u16; 16],
        mut below: impl FnMut(usize) -> usize,
    ) -> (usize, usize) {
        assert!((2..=MAX_SIDE).contains(&side), "no board has side {side}");
        let board = Cells::of_board(side);
        let [mover, waiter] = [mover, waiter].map(|rows| Cells::of_rows(rows) & board);
        let empty = board - mover - waiter;
        assert!(empty != Cells::NONE, "the board is full");
        if empty == board {
            let mut middle = || (side - 1) / 2 + below(2 - side % 2);
            return (middle(), middle());
        }
        let mut moves = Vec::with_capacity(empty.count());
        moves.extend(empty.iter());
        random::shuffle(&mut moves, below);
        let (plies, worth) = if moves.len() <= self.plies {
            (moves.len(), &*POINTS)
        } else {
            (self.plies, &self.worth)
        };
        let mut survey = Survey::new(worth, empty, mover, waiter);
        search::best_move(&mut survey, plies, self.breadth, &moves).row_and_col()
    }
}
