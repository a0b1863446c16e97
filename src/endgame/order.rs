//! Which moves to try first. Nothing here affects a value.

use super::dominance::Dominance;
use super::graph::Graph;
use super::layout::{members, Layout, Set};
use super::MAX_EMPTY;

/// A rank is a move's promise times this, plus its cell.
const CELLS: i32 = MAX_EMPTY as i32;
/// The promise that the greatest influence adds, and that the greatest worth does.
const INFLUENCE_WEIGHT: i64 = 1000;
const WORTH_WEIGHT: i64 = 600;

/// Moves, which iterate from the most promising down.
pub struct Moves {
    ranks: [i32; MAX_EMPTY],
    left: usize,
}

impl Moves {
    /// Ranks `candidates` by their worth to both sides.
    #[inline(always)]
    pub fn new(candidates: Set, dominance: &Dominance, graph: &Graph, layout: &Layout) -> Self {
        let mut moves = Self {
            ranks: [0; MAX_EMPTY],
            left: 0,
        };
        for cell in members(candidates) {
            moves.ranks[moves.left] = worth(cell, dominance, graph, layout) * CELLS + cell as i32;
            moves.left += 1;
        }
        moves
    }

    /// Blends in the measured `influence` of each cell.
    pub fn weigh(&mut self, influence: &[i32; MAX_EMPTY]) {
        let ranks = &mut self.ranks[..self.left];
        let most_worth = ranks.iter().fold(1, |most, rank| most.max(rank / CELLS));
        let most_influence = influence.iter().fold(1, |most, cell| most.max(cell.abs()));
        for rank in ranks {
            let (worth, cell) = (*rank / CELLS, *rank % CELLS);
            let promise = WORTH_WEIGHT * i64::from(worth) / i64::from(most_worth)
                + INFLUENCE_WEIGHT * i64::from(influence[cell as usize])
                    / i64::from(most_influence);
            *rank = (promise + INFLUENCE_WEIGHT) as i32 * CELLS + cell;
        }
    }

    /// Adds to the promise of `cell`, if it is one of the moves.
    pub fn favour(&mut self, cell: usize, promise: i32) {
        for rank in &mut self.ranks[..self.left] {
            *rank += i32::from(*rank % CELLS == cell as i32) * promise * CELLS;
        }
    }
}

impl Iterator for Moves {
    type Item = usize;

    /// One pass of a selection sort, since the first move is usually the only one tried.
    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        self.left = self.left.checked_sub(1)?;
        let mut best = self.ranks[self.left];
        for other in &mut self.ranks[..self.left] {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        Some(best as usize % MAX_EMPTY)
    }
}

/// What a stone on `cell` gains for either side, with half of what each neighbour could then add.
#[inline(always)]
fn worth(cell: usize, dominance: &Dominance, graph: &Graph, layout: &Layout) -> i32 {
    let mut worth = 0;
    for prospects in &dominance.sides {
        let here = &prospects[cell];
        worth += here.gain();
        for neighbour in members(layout.neighbours[cell] & graph.empty) {
            let there = &prospects[neighbour];
            let share_groups = here.peers != graph.empty && here.peers >> neighbour & 1 != 0
                || there.peers != graph.empty && there.peers >> cell & 1 != 0;
            if !share_groups {
                worth += here.size * there.size;
            }
        }
    }
    worth
}
