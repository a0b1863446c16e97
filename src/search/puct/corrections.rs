//! A history of the network's errors, by the move that led to them. A move that it misjudges in one
//! line it misjudges in the others, as most of them differ only far away.
//!
//! The idea is that of Stockfish's correction history, and of KataGo's subtree value bias.

use crate::game::{Cell, Colour};
use crate::tunables::Tunables;

pub struct Corrections {
    /// By the colour to move and the last move: the sum of the errors in points, and their number.
    errors: [[(f32, f32); Cell::COUNT]; 2],
    trust: f32,
}

impl Corrections {
    pub fn new(tunables: &Tunables) -> Self {
        Self {
            errors: [[(0.0, 0.0); Cell::COUNT]; 2],
            trust: (tunables.history_trust * tunables.history) as f32 / 100.0,
        }
    }

    /// Halves the weight of all that was found so far.
    pub fn start_search(&mut self) {
        for (sum, count) in self.errors.as_flattened_mut() {
            (*sum, *count) = (*sum / 2.0, *count / 2.0);
        }
    }

    /// What to add to the network's value, where `mover` has to answer `last`.
    pub fn get(&self, mover: Colour, last: Cell) -> f32 {
        let (sum, count) = self.errors[mover.index()][last.index()];
        self.trust * sum / (count + 1.0)
    }

    /// Notes that a search of such a position found `error` more than the network.
    pub fn add(&mut self, mover: Colour, last: Cell, error: f32) {
        let (sum, count) = &mut self.errors[mover.index()][last.index()];
        (*sum, *count) = (*sum + error, *count + 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_corrects_the_same_move_alone_and_fades() {
        let tunables = Tunables {
            history_trust: 50,
            ..Tunables::default()
        };
        let mut corrections = Corrections::new(&tunables);
        let [cell, other] = [3, 4].map(Cell::from_index);
        corrections.add(Colour::White, cell, 10.0);
        corrections.add(Colour::White, cell, 14.0);
        assert_eq!(corrections.get(Colour::White, cell), 4.0);
        assert_eq!(corrections.get(Colour::White, other), 0.0);
        assert_eq!(corrections.get(Colour::Black, cell), 0.0);
        corrections.start_search();
        assert_eq!(corrections.get(Colour::White, cell), 3.0);
    }
}
