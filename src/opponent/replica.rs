//! Plays the server of a description.

use std::sync::LazyLock;

use super::minimax::{self, Wanted};
use super::survey::Survey;
use crate::description::{Server, Ties};
use crate::game::{Bitboard, Cell, Position};
use crate::ranking::sort_short;
use crate::simd::Instructions;

/// What values a full board by the real points.
static POINTS: LazyLock<Server> = LazyLock::new(|| "squares".parse().expect("it is a short form"));

impl Server {
    /// Its move, unless the board is full. `below` draws a number below its argument: for the
    /// first move of a game, which is one of the middle cells, and for random ties.
    pub fn choose(
        &self,
        position: &Position,
        mut below: impl FnMut(usize) -> usize,
    ) -> Option<Cell> {
        let (mut moves, size) = (Vec::from_iter(position.empty_cells()), position.size());
        let (count, side) = (moves.len(), size.side());
        if count == size.area() {
            let [row, col] = [(); 2].map(|()| (side - 1) / 2 + below(2 - side % 2));
            return Cell::new(row, col);
        }
        match self.ties() {
            None | Some(Ties::Random) => {
                (0..count).for_each(|first| moves.swap(first, first + below(count - first)));
            }
            Some(ties) => sort_short(&mut moves, |&a, &b| {
                ties.rank(a, size).cmp(&ties.rank(b, size))
            }),
        }
        let best = self.search(position, &moves, Wanted::First, Instructions::Native);
        best.into_iter().next()
    }

    /// The moves that it may make, each as likely as the next, in reading order.
    pub fn moves(&self, position: &Position) -> Vec<Cell> {
        let size = position.size();
        if position.empty_count() == size.area() {
            let is_middle = |at: usize| (2 * at + 1).abs_diff(size.side()) <= 1;
            let is_opening = |cell: &Cell| is_middle(cell.row()) && is_middle(cell.col());
            return size.cells().filter(is_opening).collect();
        }
        let best = self.best_moves(position, Instructions::Native);
        Vec::from_iter(self.ties().unwrap_or(Ties::Random).narrow(best, size))
    }

    /// All the moves that its search finds best.
    pub(crate) fn best_moves(&self, position: &Position, instructions: Instructions) -> Bitboard {
        let mut moves = Vec::with_capacity(position.empty_count());
        moves.extend(position.empty_cells());
        self.search(position, &moves, Wanted::All, instructions)
    }

    /// `moves` lists all the empty cells.
    fn search(
        &self,
        position: &Position,
        moves: &[Cell],
        wanted: Wanted,
        instructions: Instructions,
    ) -> Bitboard {
        let sees_the_end = moves.len() <= self.plies && self.counts_points;
        let judge = if sees_the_end { &POINTS } else { self };
        let mut survey = Survey::new(judge, position, instructions);
        let plies = self.plies.min(moves.len());
        minimax::best_moves(&mut survey, plies, self.is_narrow, moves, wanted)
    }
}
