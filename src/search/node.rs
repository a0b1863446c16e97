//! The question that one step of the search answers.

use super::Depth;
use crate::eval::Score;

/// What is asked of one node.
#[derive(Clone, Copy)]
pub struct Node {
    pub ply: usize,
    pub depth: Depth,
    pub alpha: Score,
    pub beta: Score,
}

impl Node {
    /// Whether the exact value is wanted, and not just a bound.
    #[inline(always)]
    pub fn is_principal(&self) -> bool {
        self.beta - self.alpha > Score::GRAIN
    }

    /// The node after a move.
    #[inline(always)]
    pub fn child(&self, depth: Depth) -> Self {
        Self {
            ply: self.ply + 1,
            depth,
            alpha: -self.beta,
            beta: -self.alpha,
        }
    }

    /// The same node, asked for its value whatever that is.
    pub fn opened(&self) -> Self {
        Self {
            alpha: -Score::INFINITY,
            beta: Score::INFINITY,
            ..*self
        }
    }

    /// The same node, asked only whether it beats alpha.
    #[inline(always)]
    pub fn scout(&self) -> Self {
        Self {
            beta: self.alpha + Score::GRAIN,
            ..*self
        }
    }
}
