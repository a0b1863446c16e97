//! Which moves to try first. Nothing here affects a value.

use super::graph::{members, Graph, Layout, Set};
use super::survey::Survey;
use super::MAX_EMPTY;

/// Moves, the most promising first.
pub struct Moves {
    /// A worth in the high bits and a cell in the low ones.
    ranked: [u32; MAX_EMPTY],
    left: usize,
}

impl Moves {
    /// Ranks `candidates` by what they are worth to both sides, but with `first` first.
    #[inline(always)]
    pub fn new(
        candidates: Set,
        first: Option<usize>,
        survey: &Survey,
        graph: &Graph,
        layout: &Layout,
    ) -> Self {
        let mut moves = Self {
            ranked: [0; MAX_EMPTY],
            left: 0,
        };
        for cell in members(candidates) {
            let worth = if first == Some(cell) {
                u32::MAX >> 8
            } else {
                worth(cell, survey, graph, layout)
            };
            moves.ranked[moves.left % MAX_EMPTY] = worth << 8 | cell as u32;
            moves.left += 1;
        }
        moves
    }
}

impl Iterator for Moves {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let ranked = &mut self.ranked[..self.left];
        let (&mut mut best, rest) = ranked.split_last_mut()?;
        for other in rest {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        self.left -= 1;
        Some(best as usize % MAX_EMPTY)
    }
}

/// Estimates how much the final margin depends on who takes `cell`.
#[inline(always)]
fn worth(cell: usize, survey: &Survey, graph: &Graph, layout: &Layout) -> u32 {
    let mut worth = 0;
    for prospects in &survey.sides {
        let here = &prospects[cell];
        worth += here.gain();
        for neighbour in members(layout.neighbours[cell] & graph.empty) {
            let there = &prospects[neighbour];
            let linked = here.peers != graph.empty && here.peers >> neighbour & 1 != 0
                || there.peers != graph.empty && there.peers >> cell & 1 != 0;
            if !linked {
                worth += here.size * there.size;
            }
        }
    }
    worth as u32
}
