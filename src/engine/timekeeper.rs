//! Holds a search to its budget.

use super::{Budget, Stopwatch};
use crate::game::Cell;
use crate::search::{Monitor, Report};
use crate::tunables::Tunables;

pub struct Timekeeper<'a> {
    budget: &'a Budget,
    elapsed: Stopwatch<'a>,
    on_depth: &'a mut dyn FnMut(&Report),
    unsettled_time: f64,
    pub(super) best: Option<Cell>,
    /// The changes of the best move, each counting half as much with every iteration since.
    unrest: f64,
}

impl<'a> Timekeeper<'a> {
    pub fn new(
        budget: &'a Budget,
        tunables: &Tunables,
        elapsed: Stopwatch<'a>,
        on_depth: &'a mut dyn FnMut(&Report),
    ) -> Self {
        Self {
            budget,
            elapsed,
            on_depth,
            unsettled_time: f64::from(tunables.unsettled_time) / 100.0,
            best: None,
            unrest: 0.0,
        }
    }
}

impl Monitor for Timekeeper<'_> {
    fn keep_going(&mut self, nodes: u64) -> bool {
        self.budget.search.permits(nodes, (self.elapsed)())
    }

    fn go_deeper(&mut self, report: &Report) -> bool {
        (self.on_depth)(report);
        let best = report.moves.first().map(|best| best.cell);
        self.unrest = self.unrest / 2.0 + f64::from(self.best.is_some() && best != self.best);
        self.best = best;
        let soft = self.budget.soft.as_secs_f64() * (1.0 + self.unsettled_time * self.unrest);
        (self.elapsed)().as_secs_f64() < soft && self.keep_going(report.nodes)
    }
}
