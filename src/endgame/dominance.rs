//! What each empty cell offers each side, and which cells are never better than another.
//!
//! Cell `x` *dominates* `y` if, however the other cells are shared out, a side would rather have `x`
//! and leave `y` to the opponent than the reverse. Then `x` is as good a move as `y`: after `x`,
//! follow the best strategy for after `y` with the two cells' names exchanged.
//!
//! Cells that dominate each other are *twins*, and giving one to each side keeps the value: either
//! side can play the smaller game and answer one twin with the other, and if that game ends on its
//! turn it takes a twin itself.

use super::graph::{Graph, Groups};
use super::layout::{members, Layout, Set};
use super::MAX_EMPTY;

/// What a stone of one colour would do on one cell.
#[derive(Clone, Copy, Default)]
pub struct Prospect {
    /// The cells that the stone's group would touch, and the cell itself.
    pub reach: Set,
    /// The cells that touch every group that this one does, but for its pendants: the groups that
    /// have no other liberty.
    pub peers: Set,
    /// The size of the stone's group.
    pub size: i32,
    /// The points that the groups which it joins have now.
    pub old_points: i32,
    /// The stones in the cell's pendants.
    pub pendant_size: i32,
    /// The points of the cell's pendants.
    pub pendant_points: i32,
}

impl Prospect {
    /// The points that the stone gains at once.
    #[inline(always)]
    pub fn gain(&self) -> i32 {
        self.size * self.size - self.old_points
    }

    /// Whether the pendants here add as many stones as those of `other`, and as many points.
    #[inline(always)]
    fn has_pendants_to_match(&self, other: &Self) -> bool {
        let gain = |cell: &Self| (cell.pendant_size + 1).pow(2) - cell.pendant_points;
        self.pendant_size >= other.pendant_size && gain(self) >= gain(other)
    }
}

/// The outcome of comparing the cells.
pub struct Shortlist {
    /// One of these cells is a best move.
    pub candidates: Set,
    /// Two cells that are twins, if any are.
    pub twins: Option<[usize; 2]>,
}

/// The prospects of the side to move and of the other side, for each empty cell of one graph.
pub struct Dominance {
    pub sides: [[Prospect; MAX_EMPTY]; 2],
}

impl Dominance {
    pub fn new() -> Self {
        Self {
            sides: [[Prospect::default(); MAX_EMPTY]; 2],
        }
    }

    /// Surveys `graph`, forgetting the one before.
    #[inline(always)]
    pub fn take(&mut self, graph: &Graph, layout: &Layout) {
        for cell in members(graph.empty) {
            let alone = Prospect {
                reach: layout.neighbours[cell] & graph.empty | 1 << cell,
                peers: graph.empty,
                size: 1,
                ..Prospect::default()
            };
            self.sides[0][cell] = alone;
            self.sides[1][cell] = alone;
        }
        for (prospects, groups) in self.sides.iter_mut().zip(&graph.sides) {
            add_groups(prospects, groups);
        }
    }

    /// Compares the cells of the graph last taken.
    #[inline(always)]
    pub fn shortlist(&self, graph: &Graph, layout: &Layout) -> Shortlist {
        let mut shortlist = Shortlist {
            candidates: graph.empty,
            twins: None,
        };
        let mut dominators = [0; MAX_EMPTY];
        for cell in members(graph.empty) {
            dominators[cell] = self.dominators(cell, graph.empty, layout);
            let twin = members(dominators[cell]).find(|&other| dominators[other] >> cell & 1 != 0);
            shortlist.twins = shortlist.twins.or(twin.map(|twin| [twin, cell]));
            // A cell goes only in favour of one that is still in, so the last of a cycle stays.
            if dominators[cell] & shortlist.candidates != 0 {
                shortlist.candidates &= !(1 << cell);
            }
        }
        shortlist
    }

    /// Cells that dominate `cell`. For both colours they touch its groups, reach its neighbours
    /// and match its pendants, so a stone there joins all that a stone on `cell` would.
    #[inline(always)]
    fn dominators(&self, cell: usize, empty: Set, layout: &Layout) -> Set {
        let [own, other] = &self.sides;
        let mut found = own[cell].peers & other[cell].peers & !(1 << cell);
        for neighbour in members(layout.neighbours[cell] & empty) {
            found &= own[neighbour].reach & other[neighbour].reach;
        }
        if own[cell].pendant_size | other[cell].pendant_size != 0 {
            for rival in members(found) {
                if !(own[rival].has_pendants_to_match(&own[cell])
                    && other[rival].has_pendants_to_match(&other[cell]))
                {
                    found &= !(1 << rival);
                }
            }
        }
        found
    }
}

#[inline(always)]
fn add_groups(prospects: &mut [Prospect; MAX_EMPTY], groups: &Groups) {
    for group in groups.all() {
        let points = group.size * group.size;
        let is_pendant = group.liberties & (group.liberties - 1) == 0;
        for cell in members(group.liberties) {
            let prospect = &mut prospects[cell];
            prospect.size += group.size;
            prospect.old_points += points;
            if is_pendant {
                prospect.pendant_size += group.size;
                prospect.pendant_points += points;
            } else {
                prospect.reach |= group.liberties;
                prospect.peers &= group.liberties;
            }
        }
    }
}
