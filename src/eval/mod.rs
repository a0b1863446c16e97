//! A position's worth and its likely moves, as a learned network sees them.
//!
//! The network runs in integers. The floats that come out of it are only added, multiplied and
//! divided, in a fixed order, so every machine gets the same results.

mod cache;
mod clusters;
mod convolution;
mod echoes;
pub mod features;
mod header;
mod layers;
mod matrix;
mod network;
mod policy;
mod reader;
mod score;
pub mod shape;
#[cfg(test)]
mod synthetic;
#[cfg(test)]
mod tests;
mod weights;
mod wiring;

pub use cache::Cache;
pub use features::Style;
#[cfg(feature = "training")]
pub use network::Network;
pub use policy::{exp2, log2};
pub use score::Score;
pub use weights::Weights;

use std::time::Duration;

use crate::game::{Board, Cell};
use crate::options::Options;
use crate::simd::Instructions;
use header::Header;
use policy::Policy;

/// An evaluation keeps this many of the policy's best moves.
pub const FAVOURITES: usize = 16;

/// One of the policy's best moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Favourite {
    pub cell: Cell,
    /// How often 1 must be halved to reach its probability, in sixteenths.
    pub surprisal: u8,
}

impl Favourite {
    /// The surprisal of one halving.
    pub const HALVING: u8 = 16;
    /// What stands in the places for which there is no move.
    pub const NONE: Self = Self {
        cell: Cell::from_index(0),
        surprisal: u8::MAX,
    };

    /// How often 1 must be halved to reach its probability, in hundredths.
    pub fn halvings(self) -> i32 {
        100 * i32::from(self.surprisal) / i32::from(Self::HALVING)
    }

    pub fn probability(self) -> f32 {
        policy::exp2(-f32::from(self.surprisal) / f32::from(Self::HALVING))
    }
}

/// What the search keeps of the network's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// The margin that the side to move can expect.
    pub score: Score,
    /// Best first, and then [`Favourite::NONE`].
    pub places: [Favourite; FAVOURITES],
}

impl Evaluation {
    /// How often the best move's probability must be halved to reach that of `cell`, in hundredths.
    pub fn policy_gap(&self, cell: Cell) -> i32 {
        let found = self.places.iter().find(|favourite| favourite.cell == cell);
        found.unwrap_or(&Favourite::NONE).halvings() - self.places[0].halvings()
    }

    /// The policy's best moves, best first.
    pub fn favourites(&self) -> &[Favourite] {
        &self.places[..self.places.partition_point(|&at| at != Favourite::NONE)]
    }
}

/// Judges positions and their moves. It holds the memory that this takes.
pub struct Evaluator {
    network: network::Network,
    instructions: Instructions,
}

impl Evaluator {
    pub fn new(options: &Options) -> Self {
        Self {
            network: network::Network::new(
                Weights::of(options),
                options.tunables.echo_stones as u32,
            ),
            instructions: Instructions::allowed(&options.tunables),
        }
    }

    /// Evaluates `board`, where the mover and the waiter play in `styles`.
    pub fn evaluate(&mut self, board: &Board, styles: [Style; 2]) -> Evaluation {
        let output = self.network.run(board, styles, self.instructions);
        let policy = Policy::new(output.logits);
        let mut places = [Favourite::NONE; FAVOURITES];
        let best = policy::best(output.logits);
        for (place, (cell, logit)) in places.iter_mut().zip(best) {
            let surprisal = (policy.halvings(logit) * f32::from(Favourite::HALVING) + 0.5) as u8;
            let surprisal = surprisal.min(Favourite::NONE.surprisal - 1);
            *place = Favourite { cell, surprisal };
        }
        Evaluation {
            score: Score::from_estimate(output.points),
            places,
        }
    }

    /// The probability of every move.
    pub fn policy(&mut self, board: &Board, styles: [Style; 2]) -> Vec<(Cell, f32)> {
        let logits = self.network.run(board, styles, self.instructions).logits;
        let policy = Policy::new(logits);
        let chance = |&(cell, logit)| (cell, policy.probability(logit));
        logits.iter().map(chance).collect()
    }

    /// For each empty cell, the signed part of a side's stones that its final group will have.
    pub fn fates(&mut self, board: &Board, styles: [Style; 2]) -> Vec<(Cell, f32)> {
        self.network.run(board, styles, self.instructions);
        self.network.fates()
    }

    /// The policy's probability that the side to move plays `cell`.
    pub fn probability(&mut self, board: &Board, styles: [Style; 2], cell: Cell) -> f32 {
        let logits = self.network.run(board, styles, self.instructions).logits;
        let found = logits.iter().find(|&&(other, _)| other == cell);
        found.map_or(0.0, |&(_, logit)| Policy::new(logits).probability(logit))
    }

    /// About how long an evaluation takes on a server of the 2020s.
    pub fn typical_time(&self, empty_count: usize) -> Duration {
        /// That of one tap of an 8-bit convolution, for one cell.
        const TAP: Duration = Duration::from_nanos(4);
        /// The rest of a block costs a cell as much as this many more taps.
        const OVERHEAD_TAPS: u32 = 11;
        /// The clusters and the features cost as much as this many more cells.
        const OVERHEAD_CELLS: usize = 15;
        /// Without AVX it takes this many times as long.
        const PORTABLE: u32 = 3;
        let slowness = if self.instructions.checked().has_avx2() {
            1
        } else {
            PORTABLE
        };
        let Header {
            blocks,
            bits,
            masks: [first, second],
            ..
        } = self.network.header();
        let taps = (first.count_ones() + second.count_ones()) * u32::from(bits / 8) + OVERHEAD_TAPS;
        TAP * taps * slowness * (blocks * (empty_count + OVERHEAD_CELLS)) as u32
    }
}
