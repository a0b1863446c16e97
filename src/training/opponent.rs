//! The shallow side of a training game.

use std::sync::Arc;

use super::Style;
use crate::description::{Server, Ties};
use crate::game::{Cell, Position};
use crate::opponent::Forecast;
use crate::simd::Instructions;

/// A server with a rule for ties.
pub struct Opponent {
    server: Arc<Server>,
    ties: Ties,
}

impl Opponent {
    /// The player that breaks the ties of `server` in this way, unless its description has its own.
    pub fn new(server: Server, ties: Ties) -> Self {
        Self {
            ties: server.ties().unwrap_or(ties),
            server: Arc::new(server),
        }
    }

    /// How the network is told that it plays.
    pub fn style(&self) -> Style {
        self.server.network_style()
    }

    /// Its equally best moves, and those of them that its rule for ties allows.
    pub fn moves(&self, position: &Position) -> [Vec<Cell>; 2] {
        if position.empty_count() == position.size().area() {
            return [(); 2].map(|()| self.server.moves(position));
        }
        let best = self.server.best_moves(position, Instructions::Native);
        [best, self.ties.narrow(best, position.size())].map(Vec::from_iter)
    }

    pub(super) fn forecast(&self) -> Forecast {
        Forecast::of_one(0, Arc::clone(&self.server), self.ties)
    }
}
