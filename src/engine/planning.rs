//! How to plan, when to plan again, and the best complete plan so far.

use std::time::Duration;

use super::{Allowance, Analysis, Line, Stopwatch};
use crate::game::{sort_short, Bitboard, Position};
use crate::opponent::{Forecast, Order};
use crate::options::Options;
use crate::plan::{Method, Plan, Planner, Request};
use crate::tunables::Tunables;

/// With fewer nodes than this for a move, the policy's advice is all that there is time for.
const LEAST_NODES: u64 = 12;
/// Enough to weigh the styles and two replicas, which is worth more than any search as small.
const LEAST_BELIEF_NODES: u32 = 6;
/// A plan goes to the last cell only if it has this many nodes for each of its moves.
const LEAST_NODES_A_LAYER: u64 = 8;

/// What a plan may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlanBudget {
    /// One that looks some way ahead, and is made again at every move.
    pub step: Allowance,
    /// One that goes to the last cell, and serves for many moves.
    pub whole: Allowance,
    /// About how long a node takes.
    pub node_time: Duration,
}

impl PlanBudget {
    /// Every plan may spend `total`.
    pub fn fixed(total: Allowance, node_time: Duration) -> Self {
        Self {
            step: total,
            whole: total,
            node_time,
        }
    }

    /// What is left once `nodes` of the step have gone on something else.
    pub fn after(mut self, nodes: u64) -> Self {
        self.step.nodes = self.step.nodes.saturating_sub(nodes);
        self
    }

    /// What finding out who is playing may spend.
    pub fn for_belief(&self, tunables: &Tunables) -> Allowance {
        let part = tunables.belief_time as u32;
        let least_time = self.node_time * LEAST_BELIEF_NODES;
        // Half a weighing teaches nothing, and would leave later moves without even the policy.
        if self.step.time < least_time {
            return Allowance::of_time(Duration::ZERO);
        }
        let nodes = self.step.nodes.saturating_mul(part.into()) / 100;
        Allowance {
            time: least_time.max(self.step.time / 100 * part),
            nodes: nodes.max(LEAST_BELIEF_NODES.into()),
        }
    }

    fn nodes(&self, allowance: Allowance) -> u64 {
        let in_time = allowance.time.as_nanos() / self.node_time.as_nanos();
        in_time.min(allowance.nodes.into()) as u64
    }

    pub fn is_enough(&self) -> bool {
        self.nodes(self.step) >= LEAST_NODES
    }
}

/// A plan to the last cell.
struct Kept {
    opponent: (usize, Order),
    start: Position,
    plan: Plan,
    /// The seconds that the widest beam so far took for each of its moves.
    effort: f64,
}

impl Kept {
    /// How many of the plan's moves lead to `position`, if the game has followed it.
    fn moves_to(&self, position: Position) -> Option<usize> {
        let played = self
            .start
            .empty_count()
            .checked_sub(position.empty_count())?;
        let moves = self.plan.moves[..played].iter().copied();
        (moves.fold(self.start, Position::after) == position).then_some(played)
    }

    /// What is left of the plan at `position`.
    fn advanced(mut self, position: Position) -> Option<Self> {
        self.plan.moves.drain(..self.moves_to(position)?);
        Some(Self {
            start: position,
            ..self
        })
    }
}

pub struct Planning {
    planner: Planner,
    kept: Option<Kept>,
}

impl Planning {
    pub fn new(options: &Options, bytes: usize) -> Self {
        Self {
            planner: Planner::new(options, bytes),
            kept: None,
        }
    }

    /// Whether `position` lies on a complete plan, so that its move takes no time.
    pub fn has_reached(&self, position: Position) -> bool {
        let moves = self.kept.as_ref().and_then(|kept| kept.moves_to(position));
        moves.is_some()
    }

    /// The move of a game, out of `moves`. Against a known opponent the margin never falls.
    pub fn play(
        &mut self,
        position: Position,
        moves: Bitboard,
        forecast: &Forecast,
        budget: PlanBudget,
        elapsed: Stopwatch,
    ) -> Analysis {
        let moves_left = position.empty_count().div_ceil(2);
        let request = Request {
            position,
            moves,
            forecast,
            method: Method::Beam,
        };
        let kept = self
            .kept
            .take()
            .filter(|kept| Some(kept.opponent) == forecast.certainty());
        let kept = kept.and_then(|kept| kept.advanced(position));
        let can_finish =
            kept.is_some() || budget.nodes(budget.whole) >= LEAST_NODES_A_LAYER * moves_left as u64;
        let Some(opponent) = forecast.certainty().filter(|_| can_finish) else {
            let method = Method::Tree;
            let plan = self.run(Request { method, ..request }, budget.step, elapsed);
            return analysis(plan.nodes, [&plan]);
        };

        let effort = |time: Duration| time.as_secs_f64() / moves_left as f64;
        // A complete plan is followed until a wider beam has become affordable.
        let is_settled =
            |kept: &Kept| kept.plan.is_exhaustive || effort(budget.whole.time) < kept.effort;
        let (best, nodes) = match kept {
            Some(kept) if is_settled(&kept) => (kept, 0),
            _ => {
                let mut plan = self.run(request, budget.whole, elapsed);
                let nodes = plan.nodes;
                if let Some(old) =
                    kept.filter(|old| !plan.is_complete || old.plan.margin > plan.margin)
                {
                    plan = Plan {
                        is_exhaustive: plan.is_exhaustive,
                        ..old.plan
                    };
                }
                (
                    Kept {
                        opponent,
                        start: position,
                        plan,
                        effort: effort(elapsed()),
                    },
                    nodes,
                )
            }
        };
        let analysis = analysis(nodes, [&best.plan]);
        self.kept = best.plan.is_complete.then_some(best);
        analysis
    }

    /// Plans for the best `lines` first moves in rounds, each with twice the nodes of the last.
    pub fn analyse(
        &mut self,
        (position, lines): (Position, usize),
        forecast: &Forecast,
        total: Allowance,
        elapsed: Stopwatch,
        on_round: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let lines = lines.min(position.empty_count());
        let method = forecast.certainty().map_or(Method::Tree, |_| Method::Beam);
        let (mut best, mut nodes, mut last_round): (Vec<Plan>, u64, u64) = (Vec::new(), 0, 0);
        for doublings in 0.. {
            let (before, mut moves, mut round) = (nodes, position.empty(), Vec::new());
            for shares in (1..=lines as u32).rev() {
                let now = elapsed();
                if nodes > 0 && !total.permits(nodes, now) {
                    break;
                }
                let allowance = Allowance {
                    time: now.saturating_add(total.time.saturating_sub(now) / shares),
                    nodes: ((2 * position.empty_count() as u64) << doublings)
                        .min((total.nodes - nodes) / u64::from(shares)),
                };
                let plan = self.run(
                    Request {
                        position,
                        moves,
                        forecast,
                        method,
                    },
                    allowance,
                    elapsed,
                );
                moves = moves - Bitboard::of(plan.moves[0]);
                nodes += plan.nodes;
                round.push(plan);
            }
            let has_grown = nodes - before > last_round;
            let is_final = !has_grown || round.iter().all(|plan| plan.is_exhaustive);
            last_round = nodes - before;
            best = merged(best, round, has_grown, lines);
            if is_final {
                break;
            }
            on_round(&analysis(nodes, &best));
        }
        analysis(nodes, &best)
    }

    fn run(&mut self, request: Request, allowance: Allowance, elapsed: Stopwatch) -> Plan {
        let start = elapsed();
        let time = allowance
            .time
            .saturating_sub(start)
            .as_secs_f32()
            .max(f32::MIN_POSITIVE);
        self.planner.plan(request, &|nodes| {
            let in_time = elapsed().saturating_sub(start).as_secs_f32() / time;
            in_time.max(nodes as f32 / allowance.nodes.max(1) as f32)
        })
    }
}

/// The best `lines` plans, each with its own first move. A complete plan holds until it is beaten,
/// and any other until a round that `has_grown` replaces it.
fn merged(mut old: Vec<Plan>, mut round: Vec<Plan>, has_grown: bool, lines: usize) -> Vec<Plan> {
    if !old.is_empty() && (!has_grown || round.len() < old.len()) {
        round.retain(|plan| plan.is_complete || plan.is_exhaustive);
    }
    let is_replaced =
        |plan: &Plan| round.len() == lines || round.iter().any(|new| new.moves[0] == plan.moves[0]);
    old.retain(|plan| plan.is_complete || !is_replaced(plan));
    old.append(&mut round);
    sort_short(&mut old, |a, b| {
        b.is_complete
            .cmp(&a.is_complete)
            .then(b.margin.total_cmp(&a.margin))
    });
    let mut seen = Bitboard::EMPTY;
    old.retain(|plan| {
        let is_new = !seen.contains(plan.moves[0]);
        seen = seen | Bitboard::of(plan.moves[0]);
        is_new
    });
    old.truncate(lines);
    sort_short(&mut old, |a, b| b.margin.total_cmp(&a.margin));
    old
}

fn analysis<'a>(nodes: u64, plans: impl IntoIterator<Item = &'a Plan>) -> Analysis {
    let line = |plan: &Plan| Line {
        moves: plan.moves.clone(),
        margin: plan.margin.round() as i32,
        exact: false,
    };
    let lines: Vec<_> = plans.into_iter().map(line).collect();
    Analysis {
        depth: lines.first().map_or(0, |best| best.moves.len()),
        nodes,
        lines,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::opponent::Replica;
    use crate::options::{Server, Ties};
    use crate::random::SplitMix;

    fn plan(planning: &mut Planning, position: Position, nodes: u64) -> Line {
        let server = Arc::new(Replica::of_server(Server::Liberties));
        let forecast = Forecast::of_one(0, server, Order::of(Ties::First));
        let total = Allowance {
            nodes,
            ..Allowance::UNLIMITED
        };
        let budget = PlanBudget::fixed(total, Duration::from_micros(20));
        let analysis = planning.play(position, position.empty(), &forecast, budget, &|| {
            Duration::ZERO
        });
        analysis.lines[0].clone()
    }

    #[test]
    fn the_margin_of_a_complete_plan_never_falls_and_is_the_result() {
        let mut planning = Planning::new(&Options::for_tests(), 1 << 22);
        let (mut position, mut margins) = (SplitMix::new(1).position(7, 46), Vec::new());
        for nodes in [2000, 200, 1].into_iter().cycle().take(23) {
            let line = plan(&mut planning, position, nodes);
            margins.push(line.margin);
            position = position.after(line.moves[0]).after(line.moves[1]);
        }
        assert!(margins.is_sorted(), "{margins:?}");
        assert_eq!(margins.last(), Some(&position.margin()));
    }

    #[test]
    fn a_plan_is_dropped_when_the_game_leaves_it() {
        let mut planning = Planning::new(&Options::for_tests(), 1 << 22);
        let start = SplitMix::new(1).position(7, 46);
        let line = plan(&mut planning, start, 500);
        let position = start.after(line.moves[0]).after(line.moves[2]);
        let fresh = plan(&mut planning, position, 20);
        assert!(fresh.moves.len() < position.empty_count());
        assert!(position.empty().contains(fresh.moves[0]));
    }
}
