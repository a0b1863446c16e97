//! The network in integers. `scripts/learning/network.py` is the same network in floats.

use std::sync::Arc;

use super::features::{Features, Style};
use super::matrix::{Convolution, Wide, WideConvolution};
use super::shape::{
    ACTIVATION_BITS, CLUSTER_SLOTS, FEATURE_ONE, POOLING_BITS, READOUT_BITS, WEIGHT_BITS,
};
use super::weights::{Overview, Update, Weights};
use super::wiring::{Taps, Wiring};
use crate::game::{Bits, Board, Cell, Side};
use crate::simd::{Bytes, Instructions, Job, Multiply, Rows, Sums, Vector};

/// A sum of products that is 1 to the network.
const SUM_ONE: f32 = (1 << (ACTIVATION_BITS + WEIGHT_BITS)) as f32;
const READOUT: f32 = 1.0 / (1 << READOUT_BITS) as f32;

/// What the network says of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output<'a> {
    /// The margin that the side to move can expect.
    pub points: f32,
    /// Each empty cell with its logit, in ascending order.
    pub logits: &'a [(Cell, f32)],
}

/// The weights, and the memory that it takes to apply them.
pub struct Network {
    weights: Arc<Weights>,
    layers: Layers,
    logits: Vec<(Cell, f32)>,
}

impl Network {
    pub fn new(weights: Arc<Weights>) -> Self {
        Self {
            weights,
            layers: Layers {
                features: Box::new(Features::new()),
                wiring: Wiring::new(),
                cells: vec![Vector::default(); Cell::COUNT],
                hidden: vec![Vector::default(); Cell::COUNT],
                bytes: vec![Bytes::default(); Cell::COUNT],
                sums: vec![Sums::default(); Cell::COUNT],
                clusters: vec![Vector::default(); CLUSTER_SLOTS],
                pooled: vec![Vector::default(); CLUSTER_SLOTS],
                cluster_sums: vec![Sums::default(); CLUSTER_SLOTS],
            },
            logits: Vec::with_capacity(Cell::COUNT),
        }
    }

    pub fn blocks(&self) -> usize {
        self.weights.blocks()
    }

    /// Applies the network to `board`, where the mover and the waiter play in `styles`.
    pub fn run(
        &mut self,
        board: &Board,
        styles: [Style; 2],
        instructions: Instructions,
    ) -> Output<'_> {
        let points = instructions.run(Pass {
            network: self,
            board,
            styles,
        });
        Output {
            points,
            logits: &self.logits,
        }
    }

    /// The third readout of each empty cell of the last run. No search needs it.
    pub fn fates(&self) -> Vec<(Cell, f32)> {
        let fate = |cell: Cell| self.layers.cells[cell.index()].dot(&self.weights.fate) as f32;
        let cells = self.logits.iter().map(|&(cell, _)| cell);
        cells.map(|cell| (cell, fate(cell) / SUM_ONE)).collect()
    }
}

/// One run, waiting for the choice of instructions.
struct Pass<'a> {
    network: &'a mut Network,
    board: &'a Board,
    styles: [Style; 2],
}

impl Job for Pass<'_> {
    type Output = f32;

    fn run<B: Bits + Multiply>(self) -> f32 {
        let Network {
            weights,
            layers,
            logits,
        } = self.network;
        B::enter(
            #[inline(always)]
            || layers.describe::<B>(self.board, self.styles),
        );
        B::enter(
            #[inline(always)]
            || {
                layers.forward::<B>(weights);
                layers.read_policy(weights, logits);
                layers.read_value::<B>(weights)
            },
        )
    }
}

/// The activations, by cell or by slot. Only what `wiring` lists is of this position.
struct Layers {
    features: Box<Features>,
    wiring: Wiring,
    cells: Vec<Vector>,
    /// The inputs of the stem, and later what lies between a block's two convolutions.
    hidden: Vec<Vector>,
    /// The inputs of an 8-bit convolution.
    bytes: Vec<Bytes>,
    sums: Vec<Sums>,
    clusters: Vec<Vector>,
    /// What each cluster hears from its liberties, and at first its features.
    pooled: Vec<Vector>,
    cluster_sums: Vec<Sums>,
}

impl Layers {
    #[inline(always)]
    fn describe<B: Bits>(&mut self, board: &Board, styles: [Style; 2]) {
        self.features.describe_in::<B>(board, styles);
        let empty = *board.empty();
        let all = empty | board.stones(Side::Mover) | board.stones(Side::Waiter);
        self.wiring.connect::<B>(&self.features, empty, all);
        for cell in all {
            self.hidden[cell.index()] = scaled(&self.features.cells[cell.index()]);
            self.bytes[cell.index()] = self.hidden[cell.index()].narrowed();
        }
    }

    #[inline(always)]
    fn forward<B: Multiply>(&mut self, weights: &Weights) {
        self.start::<B>(weights);
        for (block, updates) in weights.updates.chunks(2).enumerate() {
            self.update_clusters::<B>(updates);
            if block == weights.blocks() {
                break;
            }
            let shared = self.overview::<B>(&weights.overviews[block], &self.totals());
            fill(&mut self.sums, self.wiring.cells(), shared);
            for side in 0..2 {
                self.send_messages::<B>(side, &weights.messages[2 * block + side]);
            }
            self.update_cells::<B>(&weights.convolutions[2 * block..]);
        }
    }

    /// Turns the features of cells and clusters into their first activations.
    #[inline(always)]
    fn start<B: Multiply>(&mut self, weights: &Weights) {
        let (wiring, cells) = (&self.wiring, self.wiring.cells());
        fill(&mut self.sums, cells, Sums::default());
        convolve::<B, _, _>(
            &weights.stem,
            &self.hidden,
            &mut self.bytes,
            &[],
            &mut self.sums,
            &wiring.stem,
        );
        activate(&mut self.cells, &self.sums, cells);
        for (slots, seed) in wiring.sides.iter().zip(&weights.seeds) {
            for slot in indices(slots) {
                self.pooled[slot] = scaled(&self.features.clusters[slot]);
            }
            let sums = &mut self.cluster_sums;
            fill(sums, slots, Sums::default());
            B::multiply(seed, &self.pooled, sums, Rows::aligned(slots));
            activate(&mut self.clusters, sums, slots);
        }
    }

    #[inline(always)]
    fn update_clusters<B: Multiply>(&mut self, updates: &[Update]) {
        for (slots, update) in self.wiring.sides.iter().zip(updates) {
            let (sums, rows) = (&mut self.cluster_sums, Rows::aligned(slots));
            for &slot in slots {
                let heard = total(&self.cells, self.wiring.liberties(slot));
                let slot = usize::from(slot);
                self.pooled[slot] = heard.shifted(POOLING_BITS);
                sums[slot] = self.clusters[slot].widened();
            }
            B::multiply(&update.own, &self.clusters, sums, rows);
            B::multiply(&update.liberties, &self.pooled, sums, rows);
            activate(&mut self.clusters, sums, slots);
        }
    }

    /// The clusters of each side, weighted by their stones, and then the empty cells.
    #[inline(always)]
    fn totals(&self) -> [Sums; 3] {
        let mut totals = [Sums::default(); 3];
        for (army, slots) in totals.iter_mut().zip(&self.wiring.sides) {
            for slot in indices(slots) {
                army.gather(&self.clusters[slot], self.features.stones[slot]);
            }
        }
        totals[2] = total(&self.cells, self.wiring.cells());
        totals
    }

    /// What the whole board says.
    #[inline(always)]
    fn overview<B: Multiply>(&self, overview: &Overview, totals: &[Sums; 3]) -> Sums {
        let (mut shared, only) = ([Sums::default()], Rows::aligned(&[0]));
        for (matrix, total) in overview.parts.iter().zip(totals) {
            let mean = total.divided(self.features.half);
            B::multiply(matrix, &[mean], &mut shared, only);
        }
        let context = scaled(&self.features.context);
        B::multiply(&overview.context, &[context], &mut shared, only);
        shared[0]
    }

    /// Adds the message of each of one side's clusters to the sums of its liberties.
    #[inline(always)]
    fn send_messages<B: Multiply>(&mut self, side: usize, matrix: &Wide) {
        let (slots, messages) = (&self.wiring.sides[side], &mut self.cluster_sums);
        fill(messages, slots, Sums::default());
        B::multiply(matrix, &self.clusters, messages, Rows::aligned(slots));
        for &slot in slots {
            let message = messages[usize::from(slot)];
            for cell in indices(self.wiring.liberties(slot)) {
                self.sums[cell].add(&message);
            }
        }
    }

    #[inline(always)]
    fn update_cells<B: Multiply>(&mut self, pair: &[WideConvolution]) {
        let (taps, cells) = (&self.wiring.inner, self.wiring.cells());
        convolve::<B, _, _>(
            &pair[0],
            &self.cells,
            &mut self.bytes,
            cells,
            &mut self.sums,
            taps,
        );
        for cell in indices(cells) {
            self.hidden[cell] = self.sums[cell].activated();
            self.sums[cell] = self.cells[cell].widened();
        }
        convolve::<B, _, _>(
            &pair[1],
            &self.hidden,
            &mut self.bytes,
            cells,
            &mut self.sums,
            taps,
        );
        activate(&mut self.cells, &self.sums, cells);
    }

    #[inline(always)]
    fn read_policy(&self, weights: &Weights, logits: &mut Vec<(Cell, f32)>) {
        logits.clear();
        for &cell in self.wiring.cells() {
            let logit = self.cells[usize::from(cell)].dot(&weights.policy);
            logits.push((Cell::from_index(cell), logit as f32 / SUM_ONE));
        }
    }

    #[inline(always)]
    fn read_value<B: Multiply>(&self, weights: &Weights) -> f32 {
        let totals = self.totals();
        let [own, other, cells] = &totals;
        let [own_value, other_value] = &weights.cluster_values;
        let mut sum = own.dot(own_value) + other.dot(other_value) + cells.dot(&weights.cell_value);
        if let (Some(value), [_, ..]) = (&weights.summary_value, self.wiring.cells()) {
            let summary = self.overview::<B>(&weights.overviews[weights.blocks()], &totals);
            let mut total = Sums::default();
            total.gather(&summary.activated(), self.features.half as u8);
            sum += total.dot(value);
        }
        // The readouts are divided by `half` to be normalised, and a point is 1 / half² of that.
        let expected = (sum * i64::from(self.features.half)) as f32 * (READOUT / SUM_ONE);
        self.features.settled as f32 + expected
    }
}

#[inline(always)]
fn indices(list: &[u8]) -> impl Iterator<Item = usize> + '_ {
    list.iter().map(|&index| index.into())
}

/// Features as activations.
#[inline(always)]
fn scaled(features: &[u8]) -> Vector {
    const SHIFT: u32 = ACTIVATION_BITS - FEATURE_ONE.ilog2();
    let mut vector = Vector::default();
    for (activation, &feature) in vector.0.iter_mut().zip(features) {
        *activation = i16::from(feature) << SHIFT;
    }
    vector
}

#[inline(always)]
fn fill(sums: &mut [Sums], list: &[u8], start: Sums) {
    for index in indices(list) {
        sums[index] = start;
    }
}

#[inline(always)]
fn activate(vectors: &mut [Vector], sums: &[Sums], list: &[u8]) {
    for index in indices(list) {
        vectors[index] = sums[index].activated();
    }
}

#[inline(always)]
fn total(vectors: &[Vector], list: &[u8]) -> Sums {
    let mut total = Sums::default();
    for index in indices(list) {
        total.gather(&vectors[index], 1);
    }
    total
}

/// Tap by tap, so that each tap's weights stay in the nearest cache while they are used.
#[inline(always)]
fn convolve<B: Multiply, const PAIRS: usize, const QUADS: usize>(
    convolution: &Convolution<PAIRS, QUADS>,
    inputs: &[Vector],
    bytes: &mut [Bytes],
    to_narrow: &[u8],
    sums: &mut [Sums],
    taps: &Taps,
) {
    match convolution {
        Convolution::Words(matrices) => {
            for (tap, matrix) in matrices {
                B::multiply(matrix, inputs, sums, taps.rows(*tap));
            }
        }
        Convolution::Bytes(matrices) => {
            for index in indices(to_narrow) {
                bytes[index] = inputs[index].narrowed();
            }
            for (tap, matrix) in matrices {
                B::multiply_bytes(matrix, bytes, sums, taps.rows(*tap));
            }
        }
    }
}
