//! The network in integers. `scripts/learning/network.py` is the same network in floats.

use std::sync::Arc;

use super::features::Style;
use super::header::Header;
use super::layers::{Layers, SUM_ONE};
use super::weights::Weights;
use crate::game::{Bits, Board, Cell};
use crate::simd::{Arithmetic, Calculation, Instructions, Job, Portable};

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
    /// With fewer than `echo_stones` stones it has no [echoes](super::echoes), and gives what the trainer does.
    pub fn new(weights: Arc<Weights>, echo_stones: u32) -> Self {
        Self {
            weights,
            layers: Layers::new(echo_stones),
            logits: Vec::with_capacity(Cell::COUNT),
        }
    }

    pub fn header(&self) -> Header {
        self.weights.header
    }

    /// Applies the network to `board`, where the mover and the waiter play in `styles`.
    pub fn run(
        &mut self,
        board: &Board,
        styles: [Style; 2],
        instructions: Instructions,
    ) -> Output<'_> {
        instructions.run(Description {
            layers: &mut self.layers,
            board,
            styles,
        });
        let points = instructions.calculate(&mut *self);
        Output {
            points,
            logits: &self.logits,
        }
    }

    /// The third readout of each empty cell of the last run. No search needs it.
    pub fn fates(&self) -> Vec<(Cell, f32)> {
        let Layers { cells, wiring, .. } = &self.layers;
        let fate = |cell: Cell| {
            let model = usize::from(wiring.echoes.models[cell.index()]);
            Portable::dot(&cells.activations[model], &self.weights.fate) as f32
        };
        let cells = self.logits.iter().map(|&(cell, _)| cell);
        cells.map(|cell| (cell, fate(cell) / SUM_ONE)).collect()
    }
}

/// The first part of a run, waiting for the choice of instructions.
struct Description<'a> {
    layers: &'a mut Layers,
    board: &'a Board,
    styles: [Style; 2],
}

impl Job for Description<'_> {
    type Output = ();

    fn run<B: Bits>(self) {
        let Layers {
            features, wiring, ..
        } = self.layers;
        B::enter(
            #[inline(always)]
            || {
                features.describe_in::<B>(self.board, self.styles);
                wiring.connect(features, self.board);
            },
        );
    }
}

/// The rest of a run, which gives the points.
impl Calculation for &mut Network {
    type Output = f32;

    fn run<A: Arithmetic>(self) -> f32 {
        A::enter(
            #[inline(always)]
            || {
                let points = self.layers.forward::<A>(&self.weights);
                self.layers
                    .read_policy::<A>(&self.weights, &mut self.logits);
                points
            },
        )
    }
}
