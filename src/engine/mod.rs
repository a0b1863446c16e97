//! The search and the solver, run one after the other within a budget.

mod budget;
mod exact;

use std::time::Duration;

pub use budget::{Allowance, Budget};

use crate::endgame::Solver;
use crate::game::Cell;
use crate::options::Options;
use crate::search::{Monitor, Report, Request, Search};

/// The time since the turn began. Tests pass a fake one.
pub type Stopwatch<'a> = &'a dyn Fn() -> Duration;

/// What the engine thinks of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The plies searched, which for a solved position are all that are left.
    pub depth: usize,
    /// The positions visited.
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
    unsettled_time: f64,
}

impl Engine {
    pub fn new(options: &Options) -> Self {
        // The search visits fewer positions, and forgets them sooner, than the solver.
        let quarter = options.hash_mb.min(Options::MAX_HASH_MB) << 18;
        Self {
            search: Search::new(&options.tunables, quarter, options.seed),
            solver: Solver::new(quarter.saturating_mul(3)),
            unsettled_time: f64::from(options.tunables.unsettled_time) / 100.0,
        }
    }

    /// Searches, and then solves if the budget says so. `on_depth`, if given, sees each iteration.
    pub fn think(
        &mut self,
        request: Request,
        budget: Budget,
        elapsed: Stopwatch,
        on_depth: Option<&mut dyn FnMut(&Analysis)>,
    ) -> Analysis {
        let request = Request {
            depth: budget.depth,
            ..request
        };
        let mut warden = Warden {
            budget,
            elapsed,
            on_depth,
            unsettled_time: self.unsettled_time,
            best: None,
            unrest: 0.0,
        };
        let mut analysis = Analysis::of(&self.search.run(&request, &mut warden));
        if let Some(allowance) = budget.solver {
            exact::improve(
                &mut analysis,
                &request.position,
                &mut self.solver,
                &|nodes| allowance.permits(nodes, elapsed()),
            );
        }
        analysis
    }
}

/// Holds a search to its budget.
struct Warden<'a, 'b> {
    budget: Budget,
    elapsed: Stopwatch<'a>,
    on_depth: Option<&'b mut dyn FnMut(&Analysis)>,
    unsettled_time: f64,
    best: Option<Cell>,
    /// The changes of the best move, each counting half as much with every iteration since.
    unrest: f64,
}

impl Monitor for Warden<'_, '_> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Position, SplitMix};

    fn think(position: Position, lines: usize, nodes: u64) -> Analysis {
        let options = Options::default();
        let budget = Budget::fixed(
            Allowance {
                nodes,
                ..Allowance::UNLIMITED
            },
            None,
            position.empty_count(),
            &options.tunables,
        );
        Engine::new(&options).think(
            Request {
                lines,
                ..Request::new(position)
            },
            budget,
            &|| Duration::ZERO,
            None,
        )
    }

    fn value(position: Position) -> i32 {
        let values = position
            .empty_cells()
            .map(|cell| -value(position.after(cell)));
        values.max().unwrap_or_else(|| position.margin())
    }

    #[test]
    fn exact_lines_have_the_best_values_and_play_out_to_them() {
        let mut random = SplitMix::new(5);
        for (side, lines) in (3..=10).zip([1, 3, 9].into_iter().cycle()) {
            let position = random.position(side, 6);
            let mut values: Vec<_> = position
                .empty_cells()
                .map(|cell| -value(position.after(cell)))
                .collect();
            values.sort_by(|a, b| b.cmp(a));
            values.truncate(lines);

            let analysis = think(position, lines, u64::MAX);
            assert_eq!(
                Vec::from_iter(analysis.lines.iter().map(|line| line.margin)),
                values,
                "{position}"
            );
            for line in analysis.lines {
                let end = line
                    .moves
                    .iter()
                    .fold(position, |position, &cell| position.after(cell));
                assert_eq!(
                    (line.exact, end.empty_count(), end.margin()),
                    (true, 0, line.margin)
                );
            }
        }
    }

    #[test]
    fn a_solve_that_is_cut_short_leaves_the_searched_move() {
        let position = SplitMix::new(6).position(8, 50);
        let searched = Budget::fixed(
            Allowance {
                nodes: 500,
                ..Allowance::UNLIMITED
            },
            None,
            50,
            &Options::default().tunables,
        );
        let [without, with] = [
            None,
            Some(Allowance {
                nodes: 1000,
                ..Allowance::UNLIMITED
            }),
        ]
        .map(|solver| {
            Engine::new(&Options::default()).think(
                Request::new(position),
                Budget { solver, ..searched },
                &|| Duration::ZERO,
                None,
            )
        });
        assert!(with.nodes > without.nodes);
        assert_eq!(with.lines, without.lines);
    }

    #[test]
    fn a_change_of_the_best_move_earns_more_time() {
        let soft = Duration::from_secs(10);
        let budget = Budget {
            soft,
            ..Budget::fixed(
                Allowance::UNLIMITED,
                Some(1),
                16,
                &Options::default().tunables,
            )
        };
        let mut search = Search::new(&Options::default().tunables, 1024, 0);
        let request = Request {
            depth: budget.depth,
            ..Request::new(SplitMix::new(0).position(4, 16))
        };
        let report = search.run(&request, &mut crate::search::Unlimited);
        let goes_on = |best| {
            Warden {
                budget,
                elapsed: &|| soft,
                on_depth: None,
                unsettled_time: 0.5,
                best,
                unrest: 0.0,
            }
            .go_deeper(&report)
        };
        assert!(!goes_on(Some(report.moves[0].cell)));
        assert!(goes_on(Cell::new(9, 9)));
    }
}
