//! A network as a list of steps, which run forward for its outputs and backward for its gradients.

use std::mem::take;

use pseudotonga::training::{ACTIVATION_BITS, CHANNELS, NARROWING_BITS};

use super::kernels::{Row, Way, combine, correlate, multiply, rectify, spread};
use super::wiring::{FEATURES, Wiring};

/// An 8-bit convolution reads this many steps for an activation of 1, and no more than the most.
const NARROW_ONE: f32 = (1 << (ACTIVATION_BITS - NARROWING_BITS)) as f32;
const NARROW_MOST: f32 = i8::MAX as f32 / NARROW_ONE;

/// How a step adds one tensor to another. `Program` in `scripts/learning/sparse.py` writes these.
#[derive(Clone, Copy)]
enum Operation {
    /// Along a list of links, times the first rows of a matrix.
    Product {
        links: usize,
        matrix: usize,
        width: usize,
    },
    Spread {
        links: usize,
    },
    /// It uses up the tensor that it reads.
    Activate,
    Narrow,
}

use Operation::{Activate, Narrow, Product, Spread};

#[derive(Clone, Copy)]
struct Step {
    operation: Operation,
    tensors: [usize; 2],
}

pub type Tensors = Vec<Vec<Row>>;

/// The steps of a network, with its weights.
pub struct Program {
    /// The kind of row of each tensor after the features.
    kinds: Vec<usize>,
    steps: Vec<Step>,
    /// For each tensor, the first step that adds to it, after which its gradient is spent.
    first_steps: Vec<Option<usize>>,
    /// Square matrices with a row for each input, and the same with one for each output.
    matrices: Vec<Row>,
    transposed: Vec<Row>,
}

impl Program {
    /// From the lists that `Program` in `scripts/learning/sparse.py` writes.
    pub fn new(kinds: Vec<usize>, steps: &[[usize; 6]], weights: &[f32]) -> Self {
        let step = |&[code, from, to, links, matrix, width]: &[usize; 6]| {
            let product = Product {
                links,
                matrix,
                width,
            };
            Step {
                operation: [product, Spread { links }, Activate, Narrow][code],
                tensors: [from, to],
            }
        };
        let matrices: Vec<_> = weights.as_chunks().0.iter().copied().map(Row).collect();
        let column = |matrix: &[Row], output: usize| {
            Row(std::array::from_fn(|input| matrix[input].0[output]))
        };
        let transposed = (matrices.chunks(CHANNELS))
            .flat_map(|matrix| (0..CHANNELS).map(move |output| column(matrix, output)))
            .collect();
        let steps: Vec<_> = steps.iter().map(step).collect();
        let first_step = |tensor| steps.iter().position(|step| step.tensors[1] == tensor);
        Self {
            first_steps: (0..FEATURES + kinds.len()).map(first_step).collect(),
            kinds,
            steps,
            matrices,
            transposed,
        }
    }

    /// Tensors without rows. They get them when they are first added to, and so are still in the cache.
    fn blank(&self) -> Tensors {
        vec![Vec::new(); FEATURES + self.kinds.len()]
    }

    fn open(&self, wiring: &Wiring, tensors: &mut Tensors, number: usize) {
        let rows = wiring.rows(self.kinds[number - FEATURES]);
        tensors[number].resize(rows, Row::default());
    }

    pub(super) fn forward(&self, wiring: &Wiring) -> Tensors {
        let mut values = self.blank();
        for step in &self.steps {
            let [from, to] = step.tensors;
            if !matches!(step.operation, Activate) {
                self.open(wiring, &mut values, to);
            }
            let [inputs, sums] = step.ends(&mut values);
            let read = wiring.features.get(from).unwrap_or(inputs);
            match step.operation {
                Product {
                    links,
                    matrix,
                    width,
                } => {
                    let matrix = &self.matrices[matrix * CHANNELS..][..width];
                    multiply(&wiring.links[links], Way::Forward, matrix, read, sums);
                }
                Spread { links } => spread(&wiring.links[links], Way::Forward, read, sums),
                Activate => {
                    *sums = take(inputs);
                    rectify(sums);
                }
                Narrow => combine(sums, read, |_, input| {
                    ((input * NARROW_ONE + 0.5).floor() / NARROW_ONE).min(NARROW_MOST)
                }),
            }
        }
        values
    }

    /// Carries back the gradients of the two outputs, and adds those of the matrices to `totals`.
    pub(super) fn backward(
        &self,
        wiring: &Wiring,
        values: &Tensors,
        of_outputs: [Vec<Row>; 2],
        totals: &mut [Row],
    ) {
        let mut gradients = self.blank();
        gradients.splice(gradients.len() - 2.., of_outputs);
        for (number, step) in self.steps.iter().enumerate().rev() {
            let [from, to] = step.tensors;
            let features = wiring.features.get(from);
            if features.is_none() && !matches!(step.operation, Activate) {
                self.open(wiring, &mut gradients, from);
            }
            let [of_inputs, of_sums] = step.ends(&mut gradients);
            match step.operation {
                Product {
                    links,
                    matrix,
                    width,
                } => {
                    let (links, first) = (&wiring.links[links], matrix * CHANNELS);
                    let inputs = features.unwrap_or(&values[from]);
                    correlate(links, inputs, of_sums, &mut totals[first..][..width]);
                    if features.is_none() {
                        let matrix = &self.transposed[first..][..CHANNELS];
                        multiply(links, Way::Backward, matrix, of_sums, of_inputs);
                    }
                }
                Spread { links } => spread(&wiring.links[links], Way::Backward, of_sums, of_inputs),
                Activate => {
                    combine(of_sums, &values[to], |gradient, value| {
                        passed(gradient, value > 0.0)
                    });
                    *of_inputs = take(of_sums);
                }
                Narrow => {
                    combine(of_sums, &values[from], |gradient, value| {
                        passed(gradient, value < NARROW_MOST)
                    });
                    combine(of_inputs, of_sums, |sum, gradient| sum + gradient);
                }
            }
            if self.first_steps[to] == Some(number) {
                *of_sums = Vec::new();
            }
        }
    }

    pub(super) fn rows_of_weights(&self) -> usize {
        self.matrices.len()
    }
}

impl Step {
    fn ends<'a>(&self, tensors: &'a mut Tensors) -> [&'a mut Vec<Row>; 2] {
        (tensors.get_disjoint_mut(self.tensors)).expect("a step joins two tensors")
    }
}

#[inline(always)]
fn passed(gradient: f32, is_open: bool) -> f32 {
    if is_open { gradient } else { 0.0 }
}
