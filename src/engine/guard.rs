//! Keeps a plan from staking a won game on an opponent that is not known for certain.

use super::{Bound, Stopwatch};
use crate::endgame::Solver;
use crate::game::{Bitboard, Position};
use crate::opponent::Forecast;
use crate::search::POSITIONS_PER_NODE;
use crate::tunables::Tunables;

/// Up to here the proof takes little from the plan.
const MOST_CELLS: usize = 26;
/// A win is easier to prove than a value, by about this many cells.
const EASIER_CELLS: usize = 2;

/// The moves that a plan may start with, and the nodes that it took to find them: those that win
/// against any play, if half of `bound` finds them all, and failing that any move.
pub fn moves(
    position: &Position,
    forecast: &Forecast,
    solver: &mut Solver,
    bound: Bound,
    tunables: &Tunables,
    elapsed: Stopwatch,
) -> (Bitboard, u64) {
    let half = Bound {
        time: bound.time / 2,
        nodes: bound.nodes / 2,
    };
    let reach = (half.solver_reach(position.size(), tunables) + EASIER_CELLS).min(MOST_CELLS);
    if forecast.certainty().is_some() || tunables.solver == 0 || position.empty_count() > reach {
        return (position.empty(), 0);
    }
    let (wins, positions) = solver.winning_moves(position, &mut |so_far| {
        half.permits(so_far.positions / POSITIONS_PER_NODE, elapsed())
    });
    let moves = if wins.is_empty() {
        position.empty()
    } else {
        wins.into_iter().collect()
    };
    (moves, positions / POSITIONS_PER_NODE)
}
