//! One player of the bank, with a weight for each way that it may break ties and stray.

use std::sync::Arc;

use super::bank::Design;
use super::{Order, Replica};
use crate::game::{Bits, Cell, Position};
use crate::options::{Server, Ties};
use crate::simd::Instructions;

/// How often a player may leave its replica's moves: if it is that replica, is close, or is of its kind.
const MISS_RATES: [f64; 3] = [0.002, 0.06, 0.25];
/// What is left for the alternatives to something that the user has named.
pub const DOUBT: f64 = 0.01;

/// A move that the opponent chose.
pub struct Observation {
    pub position: Position,
    pub cell: Cell,
    /// Its probability, if it was a miss.
    pub chance_if_missed: f64,
    /// What every weight is divided by after it, to keep their sum near 1.
    pub scale: f64,
    /// What it is assumed to do to a weight that has not been put to the test yet.
    pub hope: f64,
}

pub struct Hypothesis {
    pub design: Design,
    replica: Option<Arc<Replica>>,
    /// By order, then by miss rate.
    weights: [[f64; MISS_RATES.len()]; Order::COUNT],
    /// How many observations the weights have taken in.
    pub seen: usize,
    /// The sum of the weights, times the `hope` of each observation that they have not.
    pub promise: f64,
}

impl Hypothesis {
    /// The whole bank, with weights that add up to `total`, and favour what is named.
    pub fn bank(total: f64, server: Option<Server>, ties: Option<Ties>) -> Vec<Self> {
        let favour = |prior: f64, is_named: Option<bool>| {
            is_named.map_or(prior, |is_named| {
                DOUBT * prior + (1.0 - DOUBT) * f64::from(is_named)
            })
        };
        let of_design = |(design, prior): (Design, f64)| {
            let is_named = server.map(|server| design == Design::Server(server));
            let promise = total * favour(prior, is_named);
            let mut fidelity = design.fidelity();
            if is_named == Some(true) {
                fidelity = [1.0 - DOUBT, DOUBT / 2.0, DOUBT / 2.0];
            }
            // Who names the wrong server knows nothing of the right one's ties.
            let ties = ties.filter(|_| is_named != Some(false));
            let mut weights = [fidelity; Order::COUNT];
            for (order, weights) in Order::all().zip(&mut weights) {
                let share = favour(order.prior(), ties.map(|ties| order == Order::of(ties)));
                weights
                    .iter_mut()
                    .for_each(|weight| *weight *= promise * share);
            }
            Self {
                design,
                replica: None,
                weights,
                seen: 0,
                promise,
            }
        };
        Design::all().map(of_design).collect()
    }

    pub fn replica(&mut self) -> &Arc<Replica> {
        self.replica
            .get_or_insert_with(|| Arc::new(self.design.build()))
    }

    pub fn scale(&mut self, factor: f64) {
        self.weights
            .as_flattened_mut()
            .iter_mut()
            .for_each(|weight| *weight *= factor);
        self.promise *= factor;
    }

    /// Applies Bayes' rule for the first of `observations` that it has not seen.
    pub fn weigh_next(&mut self, observations: &[Observation], instructions: Instructions) {
        let next = &observations[self.seen];
        let best = self.replica().best_moves(&next.position, instructions);
        for (order, weights) in Order::all().zip(&mut self.weights) {
            let mut chance = 0.0;
            if best.contains(next.cell) {
                let moves = order.narrow(best, next.position.size());
                chance = f64::from(moves.contains(next.cell)) / f64::from(moves.count());
            }
            for (weight, miss) in weights.iter_mut().zip(MISS_RATES) {
                *weight *= ((1.0 - miss) * chance + miss * next.chance_if_missed) / next.scale;
            }
        }
        self.seen += 1;
        let hope: f64 = observations[self.seen..]
            .iter()
            .map(|later| later.hope)
            .product();
        self.promise = hope * self.weights.as_flattened().iter().sum::<f64>();
    }

    /// The weight of an order, and the part of that weight that is expected to miss.
    pub fn weight_and_misses(&self, order: Order) -> (f64, f64) {
        let weights = self.weights[order.index()];
        let misses = weights
            .iter()
            .zip(MISS_RATES)
            .map(|(weight, miss)| weight * miss);
        (weights.iter().sum(), misses.sum())
    }
}
