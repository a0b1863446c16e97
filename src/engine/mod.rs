//! One move: the clock, and which of the searches gets its time.

mod budget;
mod clock;
mod exact;
mod guard;
mod lag;
mod planning;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use budget::{Allowance, Budget};
pub use clock::Clock;
use guard::Choice;
pub use planning::PlanBudget;
use planning::Planning;

use crate::endgame::Solver;
use crate::game::Cell;
use crate::opponent::Forecast;
use crate::options::Options;
use crate::search::{Depth, Monitor, Report, Request, Search};

/// The time since the turn began. Tests pass a fake one.
pub type Stopwatch<'a> = &'a dyn Fn() -> Duration;

/// What the engine thinks of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The plies searched, which for a solved position are all that are left.
    pub depth: usize,
    /// The work done. A node is one evaluation by the network, or 256 positions that need none.
    pub nodes: u64,
    /// The best moves, best first. A full board has none.
    pub lines: Vec<Line>,
}

/// A move, and what is expected to come of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The move, then the expected answers of both sides. It is never empty.
    pub moves: Vec<Cell>,
    /// The expected final margin of the side to move, in points.
    pub margin: i32,
    /// Whether `margin` is proved to be the result of best play.
    pub exact: bool,
}

impl Analysis {
    fn of(report: &Report) -> Self {
        let lines = report.moves.iter().map(|best| Line {
            moves: best.line.to_vec(),
            margin: best.score.points(),
            exact: false,
        });
        Self {
            depth: report.depth.0.into(),
            nodes: report.nodes,
            lines: lines.collect(),
        }
    }
}

pub struct Engine {
    search: Search,
    solver: Solver,
    /// While there is one, it has nearly all of the solver's memory.
    planning: Option<Planning>,
    options: Options,
}

impl Engine {
    pub fn new(options: &Options) -> Self {
        // The search visits fewer positions, and forgets them sooner, than the solver.
        let quarter = options.hash_bytes() / 4;
        Self {
            search: Search::new(options, quarter),
            solver: Solver::new(3 * quarter),
            planning: None,
            options: options.clone(),
        }
    }

    /// Lets the solver use up to this many threads.
    #[cfg(feature = "cli")]
    pub fn set_threads(&mut self, threads: usize) {
        self.solver.set_threads(threads);
    }

    /// Plans if the opponent's answers can be computed and there is time to, and otherwise searches.
    /// `on_depth` is given for an analysis, and sees each iteration.
    pub fn choose(
        &mut self,
        request: Request,
        budget: Budget,
        forecast: Option<(Forecast, PlanBudget)>,
        elapsed: Stopwatch,
        on_depth: Option<&mut dyn FnMut(&Analysis)>,
    ) -> Analysis {
        let (position, bytes) = (request.position, self.options.hash_bytes() / 4 * 3);
        let can_plan = self.options.tunables.planner == 1 && position.empty_count() > 0;
        let Some((forecast, allowed)) = forecast.filter(|_| can_plan) else {
            if budget.solver.is_some() && self.planning.take().is_some() {
                self.solver.resize_table(bytes);
            }
            return self.think(request, budget, elapsed, on_depth);
        };
        let is_planned = |planning: &Planning| planning.has_reached(position);
        if !allowed.is_enough() && !self.planning.as_ref().is_some_and(is_planned) {
            // The planner keeps its memory: to hand it over can take longer than the time left.
            return self.think(request, budget, elapsed, on_depth);
        }
        let planning = self.planning.get_or_insert_with(|| {
            let for_haste = bytes / 64;
            self.solver.resize_table(for_haste);
            Planning::new(&self.options, bytes - for_haste)
        });
        if let Some(on_round) = on_depth {
            let wanted = (position, request.lines);
            return planning.analyse(wanted, &forecast, allowed.whole, elapsed, on_round);
        }
        let (solver, tunables) = (&mut self.solver, &self.options.tunables);
        let choice = match forecast.certainty() {
            Some(_) => Choice::free(&position),
            None => Choice::guarded(&position, solver, allowed.step, tunables, elapsed),
        };
        let allowed = allowed.after(choice.nodes);
        let mut analysis = planning.play(position, choice.moves, &forecast, allowed, elapsed);
        analysis.nodes += choice.nodes;
        analysis
    }

    /// Searches, and then solves if the budget says so. `on_depth`, if given, sees each iteration.
    fn think(
        &mut self,
        request: Request,
        budget: Budget,
        elapsed: Stopwatch,
        on_depth: Option<&mut dyn FnMut(&Analysis)>,
    ) -> Analysis {
        let is_out_of_time = budget.search.time.is_zero();
        let request = Request {
            depth: if is_out_of_time {
                Depth::ZERO
            } else {
                budget.depth
            },
            ..request
        };
        let mut timekeeper = Timekeeper {
            budget,
            elapsed,
            on_depth,
            unsettled_time: f64::from(self.options.tunables.unsettled_time) / 100.0,
            best: None,
            unrest: 0.0,
        };
        let mut analysis = Analysis::of(&self.search.run(&request, &mut timekeeper));
        exact::improve(&mut analysis, &request, &mut self.solver, budget, elapsed);
        analysis
    }
}

/// Holds a search to its budget.
struct Timekeeper<'a, 'b> {
    budget: Budget,
    elapsed: Stopwatch<'a>,
    on_depth: Option<&'b mut dyn FnMut(&Analysis)>,
    unsettled_time: f64,
    best: Option<Cell>,
    /// The changes of the best move, each counting half as much with every iteration since.
    unrest: f64,
}

impl Monitor for Timekeeper<'_, '_> {
    fn keep_going(&mut self, nodes: u64) -> bool {
        self.budget.search.permits(nodes, (self.elapsed)())
    }

    fn go_deeper(&mut self, report: &Report) -> bool {
        if let Some(on_depth) = &mut self.on_depth {
            on_depth(&Analysis::of(report));
        }
        let best = report.moves.first().map(|best| best.cell);
        self.unrest = self.unrest / 2.0 + f64::from(self.best.is_some() && best != self.best);
        self.best = best;
        let soft = self.budget.soft.as_secs_f64() * (1.0 + self.unsettled_time * self.unrest);
        (self.elapsed)().as_secs_f64() < soft && self.keep_going(report.nodes)
    }
}
