//! The layers of the network, and what passes between cells and clusters.

use super::convolution::Cells;
use super::features::Features;
use super::matrix::{activated, indices, scaled, widened, Narrow, Wide};
use super::shape::{ACTIVATION_BITS, CLUSTER_SLOTS, POOLING_BITS, READOUT_BITS, WEIGHT_BITS};
use super::weights::{Overview, Update, Weights};
use super::wiring::Wiring;
use crate::game::Cell;
use crate::simd::{Arithmetic, Grid, Rows, Sums, Vector};

/// A sum of products that is 1 to the network.
pub const SUM_ONE: f32 = (1 << (ACTIVATION_BITS + WEIGHT_BITS)) as f32;
const READOUT: f32 = 1.0 / (1 << READOUT_BITS) as f32;

/// The activations, by cell or by slot. Only what `wiring` lists is of this position.
pub struct Layers {
    pub features: Box<Features>,
    pub wiring: Wiring,
    pub cells: Cells,
    clusters: Vec<Vector>,
    /// What each cluster hears from its liberties, and at first its features.
    pooled: Vec<Vector>,
    cluster_sums: Vec<Sums>,
}

impl Layers {
    pub fn new(echo_stones: u32) -> Self {
        Self {
            features: Box::new(Features::new()),
            wiring: Wiring::new(echo_stones),
            cells: Cells::new(),
            clusters: vec![Vector::default(); CLUSTER_SLOTS],
            pooled: vec![Vector::default(); CLUSTER_SLOTS],
            cluster_sums: vec![Sums::default(); CLUSTER_SLOTS],
        }
    }

    /// Applies every layer to `features`, and returns the margin that the mover can expect.
    #[inline(always)]
    pub fn forward<A: Arithmetic>(&mut self, weights: &Weights) -> f32 {
        self.cells.start::<A>(
            &weights.convolutions,
            &weights.stones,
            &self.features.cells,
            &mut self.wiring,
        );
        self.seed_clusters::<A>(&weights.seeds);
        let mut block = 0;
        loop {
            self.update_clusters::<A>(&weights.updates[2 * block..]);
            let totals = self.totals::<A>();
            let mut shared = [Sums::default()];
            if let Some(overview) = weights.overviews.get(block) {
                self.survey::<A>(overview, &totals, &mut shared);
            }
            if block == weights.blocks() {
                return self.read_value::<A>(weights, &totals, &shared[0]);
            }
            let sums = &mut *self.cells.sums;
            for cell in indices(&self.wiring.cells) {
                sums[cell] = shared[0];
            }
            self.send_messages::<A>(&weights.messages[2 * block..]);
            self.cells
                .update::<A>(&weights.convolutions, block, &self.wiring);
            block += 1;
        }
    }

    /// Turns the features of the clusters into their first activations.
    #[inline(always)]
    fn seed_clusters<A: Arithmetic>(&mut self, seeds: &[Narrow]) {
        for (slots, seed) in self.wiring.sides.iter().zip(seeds) {
            let sums = &mut self.cluster_sums;
            for slot in indices(slots) {
                self.pooled[slot] = scaled(&self.features.clusters[slot]);
                sums[slot] = Sums::default();
            }
            A::multiply(seed, &self.pooled, sums, Rows::aligned(slots));
            for slot in indices(slots) {
                self.clusters[slot] = activated::<A>(&sums[slot]);
            }
        }
    }

    #[inline(always)]
    fn update_clusters<A: Arithmetic>(&mut self, updates: &[Update]) {
        for (slots, update) in self.wiring.sides.iter().zip(updates) {
            let (sums, rows) = (&mut self.cluster_sums, Rows::aligned(slots));
            for &slot in slots {
                let heard = total::<A>(&self.cells.activations, self.wiring.liberties(slot));
                let slot = usize::from(slot);
                self.pooled[slot] = A::shifted(&heard, POOLING_BITS);
                sums[slot] = widened::<A>(&self.clusters[slot]);
            }
            A::multiply(&update.own, &self.clusters, sums, rows);
            A::multiply(&update.liberties, &self.pooled, sums, rows);
            for slot in indices(slots) {
                self.clusters[slot] = activated::<A>(&sums[slot]);
            }
        }
    }

    /// The clusters of each side, weighted by their stones, and then the empty cells.
    #[inline(always)]
    fn totals<A: Arithmetic>(&self) -> [Sums; 3] {
        let mut totals = [Sums::default(); 3];
        for (army, slots) in totals.iter_mut().zip(&self.wiring.sides) {
            for slot in indices(slots) {
                A::gather(
                    army,
                    &self.clusters[slot],
                    self.features.stones[slot].into(),
                );
            }
        }
        totals[2] = total::<A>(&self.cells.activations, &self.wiring.cells);
        for &(model, echoes) in &self.wiring.echoes.families {
            A::gather(
                &mut totals[2],
                &self.cells.activations[usize::from(model)],
                echoes,
            );
        }
        totals
    }

    /// Adds what the whole board says to `shared`.
    #[inline(always)]
    fn survey<A: Arithmetic>(
        &self,
        overview: &Overview,
        totals: &[Sums; 3],
        shared: &mut [Sums; 1],
    ) {
        let only = Rows::aligned(&[0]);
        for (matrix, total) in overview.parts.iter().zip(totals) {
            A::multiply(matrix, &[total.divided(self.features.half)], shared, only);
        }
        A::multiply(
            &overview.context,
            &[scaled(&self.features.context)],
            shared,
            only,
        );
    }

    /// Adds the message of each cluster to the sums of its liberties.
    #[inline(always)]
    fn send_messages<A: Arithmetic>(&mut self, matrices: &[Wide]) {
        let (messages, sums) = (&mut self.cluster_sums, &mut *self.cells.sums);
        for (slots, matrix) in self.wiring.sides.iter().zip(matrices) {
            for slot in indices(slots) {
                messages[slot] = Sums::default();
            }
            A::multiply(matrix, &self.clusters, messages, Rows::aligned(slots));
            for &slot in slots {
                let message = messages[usize::from(slot)];
                for cell in indices(self.wiring.liberties(slot)) {
                    A::add(&mut sums[cell], &message);
                }
            }
        }
    }

    #[inline(always)]
    pub fn read_policy<A: Arithmetic>(&self, weights: &Weights, logits: &mut Vec<(Cell, f32)>) {
        let mut computed = [0.0; Cell::COUNT];
        for cell in indices(&self.wiring.cells) {
            computed[cell] =
                A::dot(&self.cells.activations[cell], &weights.policy) as f32 / SUM_ONE;
        }
        logits.clear();
        logits.extend(self.wiring.empty.iter().map(|&cell| {
            let model = self.wiring.echoes.models[usize::from(cell)];
            (Cell::from_index(cell), computed[usize::from(model)])
        }));
    }

    #[inline(always)]
    fn read_value<A: Arithmetic>(
        &self,
        weights: &Weights,
        totals: &[Sums; 3],
        summary: &Sums,
    ) -> f32 {
        let [own, other, cells] = totals;
        let [own_value, other_value] = &weights.cluster_values;
        let mut sum = own.dot(own_value) + other.dot(other_value) + cells.dot(&weights.cell_value);
        // A full board has its exact margin.
        if let (Some(value), [_, ..]) = (&weights.summary_value, &self.wiring.cells[..]) {
            let mut total = Sums::default();
            A::gather(
                &mut total,
                &activated::<A>(summary),
                self.features.half as i16,
            );
            sum += total.dot(value);
        }
        // The readouts are divided by `half` to be normalised, and a point is 1 / half² of that.
        let expected = (sum * i64::from(self.features.half)) as f32 * (READOUT / SUM_ONE);
        self.features.settled as f32 + expected
    }
}

#[inline(always)]
fn total<A: Arithmetic>(vectors: &Grid<Vector>, list: &[u8]) -> Sums {
    let mut total = Sums::default();
    for index in indices(list) {
        A::gather(&mut total, &vectors[index], 1);
    }
    total
}
