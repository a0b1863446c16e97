//! What limits the work on a position.

use std::time::Duration;

use super::Clock;
use crate::endgame::MAX_EMPTY;
use crate::game::BoardSize;
use crate::options::Options;
use crate::search::POSITIONS_PER_NODE;
use crate::tunables::Tunables;

/// The solver's positions in a microsecond, roughly, on a server of the 2020s.
const SOLVER_SPEED: u64 = 3;
/// Even a move that has had all the visits is doubted this much.
const LEAST_DOUBT: f32 = 0.15;

pub enum Limit {
    /// The time for a whole game, which its moves share.
    Clock(Clock),
    /// The same for every move.
    Fixed { total: Bound, depth: Option<u8> },
}

impl Limit {
    /// The limit of a game.
    pub fn of(options: &Options) -> Self {
        match (options.nodes, options.depth) {
            (None, None) => Self::Clock(Clock::new(options.time)),
            (nodes, depth) => Self::Fixed {
                total: nodes.map_or(Bound::NONE, Bound::of_nodes),
                depth,
            },
        }
    }
}

/// Where a stage of the work stops. Time counts from the start of the turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    pub time: Duration,
    pub nodes: u64,
}

impl Bound {
    pub const NONE: Self = Self {
        time: Duration::MAX,
        nodes: u64::MAX,
    };

    pub fn of_time(time: Duration) -> Self {
        Self { time, ..Self::NONE }
    }

    pub fn of_nodes(nodes: u64) -> Self {
        Self {
            nodes,
            ..Self::NONE
        }
    }

    pub fn permits(self, nodes: u64, elapsed: Duration) -> bool {
        nodes < self.nodes && elapsed < self.time
    }

    /// The same, with only as much of the time as there is `doubt` about the move, from 0 to 1.
    pub fn permits_in_doubt(self, doubt: f32, nodes: u64, elapsed: Duration) -> bool {
        let part = LEAST_DOUBT + (1.0 - LEAST_DOUBT) * doubt;
        nodes < self.nodes && elapsed.as_secs_f32() < part * self.time.as_secs_f32()
    }

    /// The nodes that fit, if each takes `node_time`.
    pub fn nodes_at(self, node_time: Duration) -> u64 {
        let in_time = self.time.as_nanos() / node_time.as_nanos();
        in_time.min(self.nodes.into()) as u64
    }

    /// The most empty cells with which the solver is more likely than not to finish within this.
    pub fn solver_reach(self, size: BoardSize, tunables: &Tunables) -> usize {
        let in_time = u64::try_from(self.time.as_micros())
            .unwrap_or(u64::MAX)
            .saturating_mul(SOLVER_SPEED);
        let in_nodes = self.nodes.saturating_mul(POSITIONS_PER_NODE);
        let doublings = in_nodes.min(in_time).max(1).ilog2() as i32;
        let hundredths = tunables.solver_reach
            + (doublings - 20) * tunables.solver_reach_per_doubling
            + (size.side() as i32 - 6) * tunables.solver_reach_per_row;
        (hundredths / 100).clamp(0, MAX_EMPTY as i32) as usize
    }
}
