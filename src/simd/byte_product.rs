//! The product of a matrix of bytes and many vectors of bytes, and its portable form.

use std::array::from_fn;

use super::{Rows, Sums, LANES};

/// A byte for each lane, of at most [`Self::MAX`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Bytes(pub [u8; LANES]);

impl Bytes {
    pub const MAX: u8 = 127;
}

/// The most that an output's weights of one sign add up to, so that its sum fits 16 bits.
pub const MAX_ROW_WEIGHT: i32 = i16::MAX as i32 / Bytes::MAX as i32;

/// Weights from the first `4 × QUADS` lanes of [`Bytes`] to all of [`Sums`].
#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct ByteMatrix<const QUADS: usize> {
    /// For each four inputs, each output's four weights side by side.
    pub(super) quads: [[[i8; 4]; LANES]; QUADS],
    /// What each output's sum is multiplied by, twice.
    pub(super) scales: [[i16; 2]; LANES],
}

impl<const QUADS: usize> ByteMatrix<QUADS> {
    /// From the `weight` of each output and input, unless they exceed [`MAX_ROW_WEIGHT`].
    pub fn new(scales: [i16; LANES], weight: impl Fn(usize, usize) -> i8) -> Option<Self> {
        let is_light = |output, sign: i32| {
            let terms = (0..4 * QUADS).map(|input| sign * i32::from(weight(output, input)));
            terms.filter(|&term| term > 0).sum::<i32>() <= MAX_ROW_WEIGHT
        };
        (0..LANES)
            .all(|output| is_light(output, 1) && is_light(output, -1))
            .then(|| Self {
                quads: from_fn(|quad| {
                    from_fn(|output| from_fn(|at| weight(output, 4 * quad + at)))
                }),
                scales: scales.map(|scale| [scale; 2]),
            })
    }

    #[inline(never)]
    pub(super) fn multiply(&self, inputs: &[Bytes], sums: &mut [Sums], rows: Rows) {
        for &target in rows.targets {
            let (quads, _) = inputs[rows.source(target)].0.as_chunks::<4>();
            for (output, sum) in sums[usize::from(target)].0.iter_mut().enumerate() {
                let mut total = 0;
                for (weights, quad) in self.quads.iter().zip(quads) {
                    for (&weight, &input) in weights[output].iter().zip(quad) {
                        total += i32::from(weight) * i32::from(input);
                    }
                }
                *sum = sum.wrapping_add(total * i32::from(self.scales[output][0]));
            }
        }
    }
}
