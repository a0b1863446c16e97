//! The rules by which the search skips or shortens what is unlikely to matter.

use super::node::Node;
use super::ordering::Candidate;
use super::Depth;
use crate::eval::{Favourite, Score, Style, FAVOURITES};
use crate::tunables::Tunables;

pub struct Pruning {
    tunables: Tunables,
    /// The [`tempo`](super::tempo) of the board.
    pub tempo: Score,
}

impl Pruning {
    pub fn new(tunables: &Tunables) -> Self {
        Self {
            tunables: tunables.clone(),
            tempo: Score::GRAIN,
        }
    }

    fn is_on(&self) -> bool {
        self.tunables.pruning == 1
    }

    /// Whether the position is outside the window by enough that a shallow search would stay there.
    pub fn is_decided(&self, node: Node, standing: Score) -> bool {
        let Node {
            depth, alpha, beta, ..
        } = node;
        let margin = |percent| self.tempo.percent(percent * depth.plies());
        self.is_on()
            && depth.plies() <= self.tunables.static_depth
            && (standing - margin(self.tunables.standing_margin) >= beta
                || standing + margin(self.tunables.futility_margin) <= alpha)
    }

    /// Whether this move, and so each after it, is too late or too unlikely to try.
    pub fn is_beyond_width(&self, depth: Depth, candidate: Candidate) -> bool {
        let tunables = &self.tunables;
        self.is_on()
            && candidate.place > 0
            && (10 * candidate.place >= tunables.width + tunables.width_per_ply * depth.plies()
                || candidate.policy_gap
                    > tunables.gap_limit + tunables.gap_limit_per_ply * depth.plies())
    }

    /// How many of the root's moves get a score at depth one, if `lines` are wanted.
    pub fn first_width(&self, lines: usize) -> usize {
        // Beyond its favourites, the policy's order is not known.
        if self.is_on() && lines <= FAVOURITES {
            lines.max(self.tunables.first_width as usize)
        } else {
            usize::MAX
        }
    }

    /// The same as [`Self::is_beyond_width`] at the root, where a missed move is missed for good.
    pub fn is_beyond_root_width(&self, depth: Depth, candidate: Candidate) -> bool {
        self.is_beyond_width(Depth(depth.0 + self.tunables.root_width as u8), candidate)
    }

    /// The depth of the first look at a move that is not the first.
    pub fn reduced(&self, depth: Depth, candidate: Candidate) -> Depth {
        if !self.is_on() {
            return depth;
        }
        let doublings = (candidate.place + 1).ilog2() as i32;
        let hundredths = doublings * self.tunables.late_reduction
            + candidate.policy_gap * self.tunables.gap_reduction / 100;
        depth - Depth((hundredths / 100) as u8)
    }

    /// Whether a mover of this style is expected to make its likely moves, and not its best.
    pub fn takes_mean(&self, mover: Style) -> bool {
        self.is_on() && self.tunables.expectation == 1 && mover != Style::Strong
    }

    /// The depth to search after a shallow player's `reply`, unless it is too unlikely to try.
    pub fn reply_depth(&self, depth: Depth, reply: Favourite) -> Option<Depth> {
        let reduction = reply.halvings() * self.tunables.reply_reduction / 10_000;
        (reduction < depth.plies()).then(|| depth - Depth(1 + reduction as u8))
    }

    /// Half the width of the first window at the root.
    pub fn aspiration(&self) -> Score {
        self.tempo.percent(self.tunables.aspiration) + Score::GRAIN
    }
}
