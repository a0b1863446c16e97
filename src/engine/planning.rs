//! How to plan, when to plan again, and the best complete plan so far.

use std::time::Duration;

use super::{Analysis, Bound, Budget, Stopwatch};
use crate::description::Ties;
use crate::game::{Bitboard, Position};
use crate::opponent::Forecast;
use crate::options::Options;
use crate::plan::{Brief, Method, Plan, Planner};
use crate::ranking::sort_short;
use crate::search::Request;

/// A plan to the last cell.
struct Kept {
    opponent: (usize, Ties),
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

    /// The rest of a complete plan, for as long as it holds and no wider beam has become affordable.
    pub fn follow(
        &mut self,
        position: Position,
        forecast: &Forecast,
        budget: &Budget,
    ) -> Option<Analysis> {
        let kept = self.kept.take()?;
        if Some(kept.opponent) != forecast.certainty() {
            return None;
        }
        let kept = self.kept.insert(kept.advanced(position)?);
        let is_settled =
            kept.plan.is_exhaustive || effort(budget.beam.time, position) < kept.effort;
        is_settled.then(|| Analysis::of_plans(0, [&kept.plan]))
    }

    /// A new plan, once [`Self::follow`] has declined. Against a known opponent the margin never falls.
    pub fn plan(
        &mut self,
        position: Position,
        forecast: &Forecast,
        budget: &Budget,
        elapsed: Stopwatch,
    ) -> Analysis {
        let brief = |method| Brief {
            position,
            moves: position.empty(),
            forecast,
            method,
        };
        let can_finish = self.kept.is_some() || budget.allows_a_beam(&position);
        let Some(opponent) = forecast.certainty().filter(|_| can_finish) else {
            let plan = self.run(brief(Method::Tree), budget.tree, elapsed);
            return Analysis::of_plans(plan.nodes, [&plan]);
        };
        let mut plan = self.run(brief(Method::Beam), budget.beam, elapsed);
        let is_better = |old: &Kept| !plan.is_complete || old.plan.margin > plan.margin;
        if let Some(old) = self.kept.take().filter(is_better) {
            (plan.moves, plan.margin, plan.is_complete) = (old.plan.moves, old.plan.margin, true);
        }
        let analysis = Analysis::of_plans(plan.nodes, [&plan]);
        self.kept = plan.is_complete.then(|| Kept {
            opponent,
            start: position,
            plan,
            effort: effort(elapsed(), position),
        });
        analysis
    }

    /// Plans for the best first moves in rounds, each with twice the nodes of the last.
    pub fn analyse(
        &mut self,
        &Request {
            position, lines, ..
        }: &Request,
        forecast: &Forecast,
        total: Bound,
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
                let bound = Bound {
                    time: now.saturating_add(total.time.saturating_sub(now) / shares),
                    nodes: ((2 * position.empty_count() as u64) << doublings)
                        .min((total.nodes - nodes) / u64::from(shares)),
                };
                let plan = self.run(
                    Brief {
                        position,
                        moves,
                        forecast,
                        method,
                    },
                    bound,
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
            on_round(&Analysis::of_plans(nodes, &best));
        }
        Analysis::of_plans(nodes, &best)
    }

    fn run(&mut self, brief: Brief, bound: Bound, elapsed: Stopwatch) -> Plan {
        let start = elapsed();
        let time = bound
            .time
            .saturating_sub(start)
            .as_secs_f32()
            .max(f32::MIN_POSITIVE);
        self.planner.plan(brief, &|nodes| {
            let in_time = elapsed().saturating_sub(start).as_secs_f32() / time;
            in_time.max(nodes as f32 / bound.nodes.max(1) as f32)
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

/// The seconds for each of the bot's moves from `position` on.
fn effort(time: Duration, position: Position) -> f64 {
    time.as_secs_f64() / position.empty_count().div_ceil(2) as f64
}
