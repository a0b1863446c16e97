//! What the engine makes of a position, whichever search it comes from.

use crate::game::Cell;
use crate::plan::Plan;
use crate::search::{Report, Verdict};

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
    pub(super) fn of_search(report: &Report) -> Self {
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

    pub(super) fn of_puct(verdict: Verdict) -> Self {
        Self {
            depth: verdict.line.len(),
            nodes: verdict.nodes,
            lines: vec![Line {
                moves: verdict.line,
                margin: verdict.score.points(),
                exact: false,
            }],
        }
    }

    pub(super) fn of_plans<'a>(nodes: u64, plans: impl IntoIterator<Item = &'a Plan>) -> Self {
        let line = |plan: &Plan| Line {
            moves: plan.moves.clone(),
            margin: plan.margin.round() as i32,
            exact: false,
        };
        let lines: Vec<_> = plans.into_iter().map(line).collect();
        Self {
            depth: lines.first().map_or(0, |best| best.moves.len()),
            nodes,
            lines,
        }
    }
}
