//! The time manager: a limit and a position in, a bound for each stage of the move out.

use std::time::Duration;

use super::{Bound, Clock, Limit};
use crate::eval::Style;
use crate::game::Position;
use crate::search::Depth;
use crate::tunables::Tunables;

/// Enough to weigh the styles and two replicas, which is worth more than any search as small.
const LEAST_WEIGHING_NODES: u32 = 6;
/// A limit on depth alone does not bound the search for a description, which need never end.
const UNBOUNDED_WEIGHING_NODES: u64 = 200;
/// With fewer nodes than this for a move, the policy's advice is all that there is time for.
const LEAST_UNHURRIED_NODES: u64 = 12;
/// A plan goes to the last cell only if it has this many nodes for each of its moves.
const LEAST_NODES_A_LAYER: u64 = 8;
/// The search only suggests a first move to the solver, which more nodes hardly improve.
const HINT_NODES: u64 = 5000;
/// The search before the solver is halved at most this often, as it still chooses among equal moves.
const HINT_HALVINGS: usize = 3;
/// In a game only the log has a use for the rest of a proved line.
const LOGGED_LINE_NODES: u64 = 4;

/// What each way of choosing a move may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// A plan that looks some way ahead, and is made again at every move.
    pub tree: Bound,
    /// A plan that goes to the last cell, and serves for many moves.
    pub beam: Bound,
    pub search: Bound,
    /// No iteration of the search starts after this, unless the best move is unsettled.
    pub soft: Duration,
    pub depth: Option<Depth>,
    /// Whether the search is PUCT, and not PVS.
    pub suits_puct: bool,
    /// The search and the solver together, if the solver is to be tried.
    pub solver: Option<Bound>,
    /// The most nodes for following a proved move to the end of the game.
    pub line_nodes: u64,
    /// About how long a node takes.
    node_time: Duration,
}

/// What a [`Budget`] depends on, apart from the opponent.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub limit: &'a Limit,
    pub position: &'a Position,
    pub node_time: Duration,
    pub tunables: &'a Tunables,
}

impl Budget {
    /// A plan and PUCT have no depth that could be limited.
    pub fn allows_best_first(&self) -> bool {
        self.depth.is_none() && !self.is_hasty()
    }

    pub fn is_hasty(&self) -> bool {
        self.tree.nodes_at(self.node_time) < LEAST_UNHURRIED_NODES
    }

    pub fn allows_a_beam(&self, position: &Position) -> bool {
        self.beam.nodes_at(self.node_time) >= LEAST_NODES_A_LAYER * u64::from(moves_left(position))
    }
}

impl Situation<'_> {
    /// What finding out who is playing may spend.
    pub fn weighing(self) -> Bound {
        let (whole, part) = (self.tree(), self.tunables.belief_time);
        let least_time = self.node_time * LEAST_WEIGHING_NODES;
        // Half a weighing teaches nothing, and would leave later moves without even the policy.
        if whole.time < least_time {
            return Bound::of_time(Duration::ZERO);
        }
        let nodes = match whole {
            Bound::NONE => UNBOUNDED_WEIGHING_NODES,
            _ => whole.nodes.saturating_mul(part as u64) / 100,
        };
        Bound {
            time: percent(whole.time, part).max(least_time),
            nodes: nodes.max(LEAST_WEIGHING_NODES.into()),
        }
    }

    pub fn budget(self, opponent: Style) -> Budget {
        let tree = self.tree();
        let even = Budget {
            tree,
            beam: tree,
            search: tree,
            soft: tree.time,
            depth: None,
            suits_puct: false,
            solver: None,
            line_nodes: u64::MAX,
            node_time: self.node_time,
        };
        let mut budget = match self.limit {
            Limit::Fixed { total, depth } => self.fixed(even, *total, *depth, opponent),
            Limit::Clock(clock) => self.timed(even, clock, opponent),
        };
        budget.suits_puct = self.suits_puct(&budget, opponent);
        budget
    }

    /// PUCT has no depth, always prunes, takes both sides to be strong, and leaves the last cells to PVS.
    fn suits_puct(self, budget: &Budget, opponent: Style) -> bool {
        budget.allows_best_first()
            && self.tunables.pruning == 1
            && opponent == Style::Strong
            && self.position.empty_count() > self.tunables.puct_cells as usize
            && budget.solver.is_none()
    }

    /// On a clock, early plans get more than their share, as later ones find much of their work
    /// done, and the last few are searched to the end in no time.
    fn tree(self) -> Bound {
        match self.limit {
            Limit::Fixed { total, .. } => *total,
            Limit::Clock(clock) => {
                let left = clock.left(moves_left(self.position));
                let share = left / moves_left(self.position);
                Bound::of_time(percent(share, self.tunables.plan_time).min(left / 2))
            }
        }
    }

    fn fixed(self, mut budget: Budget, total: Bound, depth: Option<u8>, opponent: Style) -> Budget {
        let empty = self.position.empty_count();
        budget.depth = depth.map(|plies| Depth(plies).clamp(Depth::ONE, Depth::MAX));
        if self.may_solve(opponent)
            && empty <= self.solver_reach(total)
            && depth.is_none_or(|plies| empty <= plies.into())
        {
            budget.solver = Some(total);
            budget.search = Bound {
                time: total.time / 4,
                nodes: HINT_NODES.min(total.nodes / 4),
            };
            budget.soft = budget.search.time;
        }
        budget
    }

    /// A part of the game's time is set aside for the endgame. The rest is shared evenly among the
    /// moves before the one that the solver is likely to finish in that part.
    fn timed(self, mut budget: Budget, clock: &Clock, opponent: Style) -> Budget {
        let (moves, tunables) = (moves_left(self.position), self.tunables);
        let left = clock.left(moves);
        let beam = percent(left, tunables.whole_plan_time);
        let safe = left.saturating_sub(clock.feared_lag() * moves);
        budget.beam = Bound::of_time(beam.min(safe).max(budget.tree.time));
        budget.line_nodes = LOGGED_LINE_NODES;
        if !self.may_solve(opponent) {
            return self.searching(budget, left, moves);
        }
        let endgame_percent = if self.position.size().is_small() {
            tunables.endgame_time_small
        } else {
            tunables.endgame_time
        };
        let endgame = percent(clock.aim(), endgame_percent);
        let reach = self.solver_reach(self.solver_attempt(endgame));
        match self.position.empty_count().saturating_sub(reach) as u32 {
            0 => self.solving(budget, left),
            cells => {
                // Behind the plan, the middle game still gets a part of whatever is left.
                let time = left.saturating_sub(endgame).max(left / 4);
                self.searching(budget, time, cells.div_ceil(2))
            }
        }
    }

    /// The first of `moves` searches that have `time` between them.
    fn searching(self, budget: Budget, time: Duration, moves: u32) -> Budget {
        let share = time / moves;
        let hard = percent(share, self.tunables.hard_time).min(share + (time - share) / 2);
        Budget {
            // What the last searched move leaves would never be used.
            soft: match moves {
                1 => hard,
                _ => percent(share, self.tunables.soft_time),
            },
            search: Bound::of_time(hard),
            ..budget
        }
    }

    /// A short search, whose move stands if the solver does not finish, and then the solver.
    ///
    /// The further the position is within the solver's reach, the less that move matters. At its full
    /// share on every move, the search would leave no time for the last ones.
    fn solving(self, budget: Budget, left: Duration) -> Budget {
        let attempt = self.solver_attempt(left);
        let spare_cells = (self.solver_reach(attempt)).saturating_sub(self.position.empty_count());
        let halvings = (spare_cells / 2).min(HINT_HALVINGS);
        let hint = percent(left, self.tunables.hint_time) / (1 << halvings);
        Budget {
            soft: hint,
            search: Bound::of_time(hint),
            solver: Some(attempt),
            ..budget
        }
    }

    /// It leaves most of the time. The next attempt is only about three times as easy, so one that
    /// took two thirds would be followed by failure after failure.
    fn solver_attempt(self, left: Duration) -> Bound {
        Bound::of_time(percent(left, self.tunables.solver_time))
    }

    fn solver_reach(self, bound: Bound) -> usize {
        bound.solver_reach(self.position.size(), self.tunables)
    }

    /// The solver expects best answers, so on a small board it would pass over, for much of the
    /// game, the gambles that a shallow opponent rewards.
    fn may_solve(self, opponent: Style) -> bool {
        let prefers_gambles = opponent != Style::Strong
            && self.position.size().is_small()
            && self.position.empty_count() > self.tunables.shallow_reach as usize;
        self.tunables.solver == 1 && !prefers_gambles
    }
}

/// The moves that the side to move has yet to make, and one on a full board.
fn moves_left(position: &Position) -> u32 {
    position.empty_count().div_ceil(2).max(1) as u32
}

fn percent(time: Duration, percent: i32) -> Duration {
    (time / 100).saturating_mul(percent as u32)
}

#[cfg(test)]
mod tests;
