//! One move: its limit, and which of the searches gets it.

mod analysis;
mod budget;
mod clock;
mod exact;
mod limit;
mod planning;
#[cfg(test)]
mod tests;
mod timekeeper;

use std::time::Duration;

pub use analysis::{Analysis, Line};
use budget::{Budget, Situation};
use clock::Clock;
pub use limit::{Bound, Limit};
use planning::Planning;
use timekeeper::Timekeeper;

use crate::endgame::Solver;
use crate::eval::Style;
use crate::game::Position;
use crate::opponent::{Belief, Forecast};
use crate::options::Options;
use crate::search::{Depth, Report, Request, Search};

/// The time since the turn began. Tests pass a fake one.
pub type Stopwatch<'a> = &'a dyn Fn() -> Duration;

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

    /// The move of a game, in a position that has an empty cell.
    pub fn choose(
        &mut self,
        position: Position,
        belief: &mut Belief,
        limit: &Limit,
        elapsed: Stopwatch,
    ) -> Analysis {
        let situation = self.situation(&position, limit);
        let weighing = situation.weighing();
        let weighed = belief.weigh_last_move(&|nodes| weighing.permits(nodes, elapsed()));

        let opponent = belief.style();
        let budget = situation.budget(opponent);
        let mut analysis = match belief.forecast() {
            Some(forecast) if self.can_plan(position, &budget) => {
                let planning = self.planning();
                let followed = planning.follow(position, &forecast, &budget);
                followed.unwrap_or_else(|| planning.plan(position, &forecast, &budget, elapsed))
            }
            _ if budget.suits_puct => {
                let go_on = |nodes, doubt| budget.search.permits_in_doubt(doubt, nodes, elapsed());
                Analysis::of_puct(self.search.puct(position, &go_on))
            }
            _ => {
                let request = Request::against(opponent, position);
                self.search_and_solve(request, &budget, elapsed, &mut |_| {})
            }
        };
        analysis.nodes += weighed;
        analysis
    }

    /// The best lines of any position. `on_round` sees each depth of a search, or round of plans.
    pub fn analyse(
        &mut self,
        request: Request,
        forecast: Option<Forecast>,
        limit: &Limit,
        elapsed: Stopwatch,
        on_round: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        // An analysis is proved where it can be, whoever the opponent is.
        let budget = (self.situation(&request.position, limit)).budget(Style::Strong);
        match forecast {
            Some(forecast) if self.can_plan(request.position, &budget) => {
                (self.planning()).analyse(&request, &forecast, budget.beam, elapsed, on_round)
            }
            _ => {
                let on_depth = &mut |report: &Report| on_round(&Analysis::of_search(report));
                self.search_and_solve(request, &budget, elapsed, on_depth)
            }
        }
    }

    fn situation<'a>(&'a self, position: &'a Position, limit: &'a Limit) -> Situation<'a> {
        Situation {
            limit,
            position,
            node_time: self.search.node_time(position),
            tunables: &self.options.tunables,
        }
    }

    /// A complete plan that has reached the position takes no time.
    fn can_plan(&self, position: Position, budget: &Budget) -> bool {
        let is_planned = |planning: &Planning| planning.has_reached(position);
        self.options.tunables.planner == 1
            && position.empty_count() > 0
            && (budget.allows_best_first() || self.planning.as_ref().is_some_and(is_planned))
    }

    /// Takes the solver's memory, but for what a solve in haste needs.
    fn planning(&mut self) -> &mut Planning {
        let bytes = self.solver_bytes();
        self.planning.get_or_insert_with(|| {
            self.solver.resize_table(bytes / 64);
            Planning::new(&self.options, bytes - bytes / 64)
        })
    }

    fn solver_bytes(&self) -> usize {
        self.options.hash_bytes() / 4 * 3
    }

    fn search_and_solve(
        &mut self,
        mut request: Request,
        budget: &Budget,
        elapsed: Stopwatch,
        on_depth: &mut dyn FnMut(&Report),
    ) -> Analysis {
        // In haste the planner keeps its memory: to hand it back can take longer than the time left.
        if budget.solver.is_some() && !budget.is_hasty() && self.planning.take().is_some() {
            self.solver.resize_table(self.solver_bytes());
        }
        request.depth = match budget.search.time {
            Duration::ZERO => Depth::ZERO,
            _ => budget.depth.unwrap_or(Depth::MAX),
        };
        let mut timekeeper = Timekeeper::new(budget, &self.options.tunables, elapsed, on_depth);
        let mut analysis = Analysis::of_search(&self.search.run(&request, &mut timekeeper));
        exact::improve(&mut analysis, &request, &mut self.solver, budget, elapsed);
        analysis
    }
}
