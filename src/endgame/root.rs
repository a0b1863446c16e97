//! Turns null-window tests of the first position into its value and its best moves.

use crate::game::Cell;

use super::graph::Graph;
use super::meter::Stopped;
use super::order::Moves;
use super::pairing::Pairing;
use super::planner::Verdict;
use super::search::{Advice, Search, CHANGES, PAIRING_CELLS};

/// The first pairings get this many times the usual effort: they give the first guess and bounds.
const FIRST_EFFORT: u32 = 10;

/// The search of one position that has an empty cell.
pub struct Root<'a, 'b> {
    search: Search<'a, 'b>,
    graph: Graph,
    stack: &'a mut [Graph],
    /// The defence of the side to move, and that of the other side.
    pairings: [Pairing; 2],
}

impl<'a, 'b> Root<'a, 'b> {
    pub fn new(mut search: Search<'a, 'b>, graph: Graph, stack: &'a mut [Graph]) -> Self {
        search.survey.take(&graph, search.layout);
        let by_worth: Vec<_> =
            Moves::new(graph.empty, &search.survey, &graph, search.layout).collect();
        let pairings = [true, false].map(|defender_moves| {
            let mut pairing = Pairing::new(&by_worth);
            pairing.fit(graph.empty, defender_moves);
            pairing
        });
        Self {
            search,
            graph,
            stack,
            pairings,
        }
    }

    /// Brings the bounds in the meter together. `hint` is tried first, and `guess` is the first
    /// target if there are no pairings to give a better one.
    pub fn solve(&mut self, hint: Option<Cell>, guess: i32) -> Result<(), Stopped> {
        let hint = hint.map(|cell| self.search.layout.number(cell));
        let mut guess = self.bracket(hint.is_none())?.unwrap_or(guess);
        let candidates = self
            .search
            .survey
            .choice(&self.graph, self.search.layout)
            .candidates;
        let others = candidates & !hint.map_or(0, |cell| 1 << cell);
        let mut moves: Vec<_> = hint
            .into_iter()
            .chain(self.search.moves(&self.graph, others, guess)?)
            .collect();
        // A good guess is off by little, so steps from it start small and then double.
        let mut step = 0;
        while !self.search.meter.outcome.is_exact() {
            self.search.meter.report()?;
            let before = self.search.meter.outcome;
            let target = guess.clamp(before.lower + 2, before.upper);
            let target = target + ((target - before.lower) & 1);
            self.narrow(&mut moves, target)?;
            let after = self.search.meter.outcome;
            let middle = (after.lower + after.upper) / 2;
            guess = if after.lower >= target {
                middle.min(after.lower + step)
            } else {
                middle.max(after.upper - step)
            };
            step = (2 * step + 2).min(before.upper - before.lower);
        }
        Ok(())
    }

    /// Proves first bounds by each side's best pairing, and returns their middle. The lower bound
    /// comes with a move, so it is kept only if `any_move` will do.
    fn bracket(&mut self, any_move: bool) -> Result<Option<i32>, Stopped> {
        let cells = self.graph.cells();
        let Some(scorer) = self.search.scorer.filter(|_| cells >= PAIRING_CELLS) else {
            return Ok(None);
        };
        // Each bound is recorded once proved, so that even a short solve has something to show.
        let mut conceded = [0; 2];
        for (side, conceded) in conceded.iter_mut().enumerate() {
            let mut planner = self.search.planner(&self.graph, scorer, side);
            *conceded = planner.concession(&self.pairings[side])?;
            self.record(side, *conceded, any_move);
        }
        let changes = FIRST_EFFORT * CHANGES.at(cells);
        for (side, conceded) in conceded.iter_mut().enumerate() {
            let mut trial = self.pairings[side].clone();
            loop {
                let mut planner = self.search.planner(&self.graph, scorer, side);
                let Verdict::Holds(margin) = planner.improve(&mut trial, *conceded - 2, changes)?
                else {
                    break;
                };
                (self.pairings[side], *conceded) = (trial.clone(), margin);
                self.record(side, margin, any_move);
            }
        }
        Ok(Some((conceded[1] - conceded[0]) / 2))
    }

    /// Takes as a bound the margin that the pairing of `side` has `conceded`.
    fn record(&mut self, side: usize, conceded: i32, any_move: bool) {
        let outcome = &mut self.search.meter.outcome;
        if side == 1 {
            outcome.upper = conceded;
        } else if any_move {
            outcome.lower = -conceded;
            outcome.best = self.pairings[0]
                .first_move()
                .map(|cell| self.search.layout.cells[cell]);
        }
    }

    /// Moves one of the bounds to `target` or past it. One of `moves` is a best move, and stays so.
    fn narrow(&mut self, moves: &mut Vec<usize>, target: i32) -> Result<(), Stopped> {
        let mut upper = self.search.meter.outcome.lower;
        for (rank, &cell) in moves.iter().enumerate() {
            let bound = self.test(cell, target, usize::from(rank > 0))?;
            if bound >= target {
                let outcome = &mut self.search.meter.outcome;
                (outcome.lower, outcome.best) = (bound, Some(self.search.layout.cells[cell]));
                // The moves before it fell short of what it secures.
                moves.drain(..rank);
                return Ok(());
            }
            upper = upper.max(bound);
        }
        self.search.meter.outcome.upper = upper;
        Ok(())
    }

    /// Whether a move on `cell` secures `margin`, which has the parity of a final margin.
    pub fn secures(&mut self, cell: Cell, margin: i32) -> Result<bool, Stopped> {
        Ok(self.test(self.search.layout.number(cell), margin, 1)? >= margin)
    }

    /// A bound on the margin after `cell`, on one side of `target` or the other.
    fn test(&mut self, cell: usize, target: i32, favourite: usize) -> Result<i32, Stopped> {
        let advice = Advice {
            pairings: self.pairings.each_ref(),
            favourite,
        };
        self.search
            .test_move(&self.graph, cell, self.stack, target, advice)
    }
}
