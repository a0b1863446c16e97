//! Keeps a plan from staking a won game on an opponent that is not known for certain.

use super::{Allowance, Stopwatch};
use crate::endgame::Solver;
use crate::game::{Bitboard, Position};
use crate::search::POSITIONS_PER_NODE;
use crate::tunables::Tunables;

/// Up to here the proof takes little from the plan.
const MOST_CELLS: usize = 26;
/// A win is easier to prove than a value, by about this many cells.
const EASIER_CELLS: usize = 2;

/// The moves that a plan may start with, and the nodes that it took to find them.
pub struct Choice {
    pub moves: Bitboard,
    pub nodes: u64,
}

impl Choice {
    pub fn free(position: &Position) -> Self {
        Self {
            moves: position.empty(),
            nodes: 0,
        }
    }

    /// The moves that win against any play, if half of `step` finds them all. Failing that, any move.
    pub fn guarded(
        position: &Position,
        solver: &mut Solver,
        step: Allowance,
        tunables: &Tunables,
        elapsed: Stopwatch,
    ) -> Self {
        let half = Allowance {
            time: step.time / 2,
            nodes: step.nodes / 2,
        };
        let reach = half.solver_reach(position.size(), tunables) + EASIER_CELLS;
        if tunables.solver == 0 || position.empty_count() > reach.min(MOST_CELLS) {
            return Self::free(position);
        }
        let (wins, positions) = solver.winning_moves(position, &mut |so_far| {
            half.permits(so_far.positions / POSITIONS_PER_NODE, elapsed())
        });
        Self {
            moves: if wins.is_empty() {
                position.empty()
            } else {
                wins.into_iter().collect()
            },
            nodes: positions / POSITIONS_PER_NODE,
        }
    }
}
