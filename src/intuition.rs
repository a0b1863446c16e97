//! What the network says of a position at a glance, before any search.

use std::fmt;

use crate::eval::{Evaluator, Style};
use crate::game::{Board, Cell, Position};
use crate::opponent::usual_style;
use crate::options::Options;

/// Asks the network about positions. Each answer lists the empty cells, in ascending order.
pub struct Intuition {
    evaluator: Evaluator,
    board: Board,
    styles: [Style; 2],
}

impl fmt::Debug for Intuition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Intuition").finish_non_exhaustive()
    }
}

impl Intuition {
    /// The side that is not to move is taken to be strong, unless `options` assume another.
    pub fn new(options: &Options) -> Self {
        Self {
            evaluator: Evaluator::new(options),
            board: Board::new(),
            styles: [Style::Strong, usual_style(&options.assume)],
        }
    }

    /// The probability of each move.
    pub fn policy(&mut self, position: &Position) -> Vec<(Cell, f32)> {
        self.board.set(position);
        self.evaluator.policy(&self.board, self.styles)
    }

    /// The expected size of the group that each cell ends in, as a part of one side's stones:
    /// positive if the side to move gets the cell, and negative if the other does.
    pub fn ownership(&mut self, position: &Position) -> Vec<(Cell, f32)> {
        self.board.set(position);
        self.evaluator.fates(&self.board, self.styles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_policy_sums_to_one_and_a_wall_owns_its_side() {
        let position: Position = "..BW../..BW../..BW../..BW../..BW../..BW..".parse().unwrap();
        let mut intuition = Intuition::new(&Options::default());
        let (cells, chances): (Vec<_>, Vec<_>) = intuition.policy(&position).into_iter().unzip();
        assert!(position.empty_cells().eq(cells));
        assert!((chances.iter().sum::<f32>() - 1.0).abs() < 1e-3);
        let ownership = intuition.ownership(&position);
        let column = |col| -> f32 {
            let cells = ownership.iter().filter(|(cell, _)| cell.col() == col);
            cells.map(|(_, share)| share).sum()
        };
        assert!(column(1) > 1.0 && column(4) < -1.0, "{ownership:?}");
        assert_eq!(intuition.policy(&"BW/WB".parse().unwrap()), []);
    }
}
