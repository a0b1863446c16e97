//! Replaces the search's estimates with what the solver proves.

use super::{Analysis, Bound, Budget, Line, Stopwatch};
use crate::endgame::{Outcome, Solver};
use crate::game::{Cell, Position};
use crate::search::{Request, POSITIONS_PER_NODE};

/// Makes `analysis` exact if that can be done within the budget of the solver.
pub fn improve(
    analysis: &mut Analysis,
    request: &Request,
    solver: &mut Solver,
    budget: &Budget,
    elapsed: Stopwatch,
) {
    let Some(bound) = budget.solver else {
        return;
    };
    let (position, wanted) = (&request.position, request.lines);
    let mut prover = Prover {
        solver,
        bound,
        elapsed,
        positions: analysis.nodes * POSITIONS_PER_NODE,
    };
    let proved = match &mut analysis.lines[..] {
        [] => None,
        [only] if wanted == 1 => prover.best_line(position, only).map(|line| vec![line]),
        several => prover.best_lines(position, several, wanted),
    };
    if let Some(mut lines) = proved {
        prover.bound.nodes = bound
            .nodes
            .min(prover.nodes().saturating_add(budget.line_nodes));
        lines
            .iter_mut()
            .for_each(|line| prover.continue_line(position, line));
        (analysis.lines, analysis.depth) = (lines, position.empty_count());
    }
    analysis.nodes = prover.positions.div_ceil(POSITIONS_PER_NODE);
}

struct Prover<'a> {
    solver: &'a mut Solver,
    bound: Bound,
    elapsed: Stopwatch<'a>,
    /// The work of both stages so far, as the solver counts it.
    positions: u64,
}

impl Prover<'_> {
    fn nodes(&self) -> u64 {
        self.positions / POSITIONS_PER_NODE
    }

    /// Solves, but is content with knowing that the value is at least `enough`.
    fn solve(&mut self, position: &Position, hint: Option<(Cell, i32)>, enough: i32) -> Outcome {
        let outcome = self.solver.solve(position, hint, &mut |so_far| {
            let nodes = (self.positions + so_far.positions) / POSITIONS_PER_NODE;
            so_far.lower < enough && self.bound.permits(nodes, (self.elapsed)())
        });
        self.positions += outcome.positions;
        outcome
    }

    /// A best move. A solve that is cut short may still correct `searched`.
    fn best_line(&mut self, position: &Position, searched: &mut Line) -> Option<Line> {
        let outcome = self.solve(
            position,
            Some((searched.moves[0], searched.margin)),
            i32::MAX,
        );
        let best = outcome.best?;
        if best != searched.moves[0] {
            searched.moves = vec![best];
        }
        searched.margin = searched.margin.clamp(outcome.lower, outcome.upper);
        outcome.is_exact().then(|| Line {
            moves: vec![best],
            margin: outcome.lower,
            exact: true,
        })
    }

    /// The `wanted` best moves. Every other move is only shown to be no better.
    fn best_lines(
        &mut self,
        position: &Position,
        searched: &[Line],
        wanted: usize,
    ) -> Option<Vec<Line>> {
        // The solver shares its table among positions that follow from one that it has seen.
        self.solve(position, None, i32::MAX);
        let favourites: Vec<_> = searched.iter().map(|line| line.moves[0]).collect();
        let others = position
            .empty_cells()
            .filter(|cell| !favourites.contains(cell));
        let mut lines: Vec<Line> = Vec::new();
        for cell in favourites.iter().copied().chain(others) {
            let refuted = lines.get(wanted - 1).map_or(i32::MAX, |last| -last.margin);
            let outcome = self.solve(&position.after(cell), None, refuted);
            if outcome.lower >= refuted {
                continue;
            }
            let margin = outcome.is_exact().then_some(-outcome.lower)?;
            let place = lines.partition_point(|line| line.margin >= margin);
            lines.insert(
                place,
                Line {
                    moves: vec![cell],
                    margin,
                    exact: true,
                },
            );
            lines.truncate(wanted);
        }
        Some(lines)
    }

    /// Adds best play by both sides to a line of one move, as far as the bound goes.
    fn continue_line(&mut self, position: &Position, line: &mut Line) {
        let mut position = position.after(line.moves[0]);
        while self.bound.permits(self.nodes(), (self.elapsed)()) {
            let outcome = self.solve(&position, None, i32::MAX);
            let Some(best) = outcome.best.filter(|_| outcome.is_exact()) else {
                break;
            };
            line.moves.push(best);
            position = position.after(best);
        }
    }
}
