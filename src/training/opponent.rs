//! The shallow side of a training game.

use std::sync::Arc;

use super::Style;
use crate::game::{Bitboard, Cell, Position};
use crate::opponent::{Forecast, Order, Replica};
use crate::options::Ties;
use crate::simd::Instructions;

/// A replica with a rule for ties.
pub struct Opponent {
    replica: Arc<Replica>,
    order: Order,
}

impl Opponent {
    /// The player that breaks the ties of `replica` in this way.
    pub fn new(replica: Replica, ties: Ties) -> Self {
        Self {
            replica: Arc::new(replica),
            order: Order::of(ties),
        }
    }

    /// How the network is told that it plays.
    pub fn style(&self) -> Style {
        self.replica.network_style()
    }

    /// Its equally best moves, and those of them that its rule for ties allows.
    pub fn moves(&self, position: &Position) -> [Vec<Cell>; 2] {
        let size = position.size();
        let sets = if position.empty() == Bitboard::board(size) {
            let is_middle = |at: usize| (2 * at + 1).abs_diff(size.side()) <= 1;
            let middle =
                (size.cells()).filter(|cell| is_middle(cell.row()) && is_middle(cell.col()));
            [middle.collect(); 2]
        } else {
            let best = self.replica.best_moves(position, Instructions::Native);
            [best, self.order.narrow(best, size)]
        };
        sets.map(|cells| cells.into_iter().collect())
    }

    pub(super) fn forecast(&self) -> Forecast {
        Forecast::of_one(0, Arc::clone(&self.replica), self.order)
    }
}
