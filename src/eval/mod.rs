//! A position's worth: each cluster's expected final size, squared, plus the joins that may yet
//! be made. `docs/architecture.md` describes it.
//!
//! The floats here are only added, multiplied and divided, in a fixed order. IEEE 754 specifies
//! each of those exactly, so every machine gets the same scores.

mod clusters;
#[cfg(feature = "training")]
pub mod features;
mod growth;
mod heat;
mod links;
mod score;
#[cfg(test)]
mod tests;
mod weights;

pub use heat::CellMap;
pub use score::Score;

use crate::game::{Bits, Board, Cell, Side};
use crate::tunables::Tunables;
use clusters::Clusters;
use heat::Heat;
use links::Urgency;
use weights::Weights;

/// Judges positions and their moves. It holds the memory that this takes.
pub struct Evaluator {
    /// By the number of empty cells.
    stages: Vec<Weights>,
    heat: Heat,
    /// The mover's and the waiter's clusters in the last position evaluated, and its key.
    sides: [Clusters; 2],
    key: Option<u64>,
    /// The sum of the two sides' largest expected sizes there.
    leaders: f32,
}

impl Evaluator {
    pub fn new(tunables: &Tunables) -> Self {
        Self {
            stages: (0..=Cell::COUNT)
                .map(|empty_count| Weights::new(tunables, empty_count))
                .collect(),
            heat: Heat::new(tunables),
            sides: [Clusters::new(), Clusters::new()],
            key: None,
            leaders: 0.0,
        }
    }

    /// The margin that the side to move can expect.
    #[inline(always)]
    pub fn evaluate<B: Bits>(&mut self, board: &Board) -> Score {
        B::enter(
            #[inline(always)]
            || Score::from_estimate(self.estimate::<B>(board)),
        )
    }

    /// About what a quiet move gains in the last position evaluated.
    pub fn tempo(&self) -> Score {
        Score::from_estimate(self.leaders + 1.0)
    }

    /// How much a stone on each cell would matter: above 0 for an empty cell, and 0 for any other.
    /// `recent` is the last move, then the one before.
    #[inline(always)]
    pub fn heat<B: Bits>(&mut self, board: &Board, recent: [Option<Cell>; 2]) -> CellMap {
        if self.key != Some(board.key()) {
            self.evaluate::<B>(board);
        }
        self.heat.map(&self.sides, B::from(*board.empty()), recent)
    }

    #[inline(always)]
    fn estimate<B: Bits>(&mut self, board: &Board) -> f32 {
        let empty = B::from(*board.empty());
        let weights = &self.stages[board.empty_count()];
        let [mover, waiter] = &mut self.sides;
        mover.gather(board.groups(Side::Mover), empty);
        waiter.gather(board.groups(Side::Waiter), empty);

        let own = growth::grow(mover, waiter, empty, weights);
        let other = growth::grow(waiter, mover, empty, weights);
        let mut urgency = Urgency::new();
        let own_joins = links::expected_points::<B>(mover, waiter, weights, &mut urgency, 1.0);
        let other_joins =
            links::expected_points::<B>(waiter, mover, weights, &mut urgency, weights.urgency_cut);
        (self.key, self.leaders) = (Some(board.key()), own.largest + other.largest);

        let urgent = greater(
            urgency.highest() - weights.urgency_floor * self.leaders,
            0.0,
        );
        let initiative = weights.tempo * self.leaders + weights.urgency * urgent;
        let own = board.settled_points(Side::Mover) as f32 + own.points + own_joins;
        let other = board.settled_points(Side::Waiter) as f32 + other.points + other_joins;
        // The leaders' extra weight is there to steer play; this brings the sum back to points.
        (own - other + initiative) / (1.0 + weights.leader)
    }
}

/// `f32::max` without its care for NaN, which makes it one instruction.
#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b {
        a
    } else {
        b
    }
}
