//! The product of a matrix of bytes and many vectors of bytes, and its portable form.

use std::array::from_fn;

use super::{Sums, Vector, LANES};

/// A byte for each lane, of at most [`Self::MAX`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Bytes(pub [u8; LANES]);

impl Bytes {
    pub const MAX: u8 = 127;

    /// A bit for each lane that is not zero.
    #[inline(always)]
    fn nonzero(&self) -> u32 {
        const ONES: u64 = u64::MAX / 255;
        /// Multiplying by this gathers the top bit of each byte in the top byte.
        const GATHER: u64 = 0x0002_0408_1020_4081;
        let mut bits = 0;
        for (at, &eight) in self.0.as_chunks().0.iter().enumerate() {
            let tops = (u64::from_le_bytes(eight) + 127 * ONES) & (128 * ONES);
            bits |= ((tops.wrapping_mul(GATHER) >> 56) as u32) << (8 * at);
        }
        bits
    }
}

/// The most that an output's weights of one sign add up to, so that its sum fits 16 bits.
pub const MAX_ROW_WEIGHT: i32 = i16::MAX as i32 / Bytes::MAX as i32;

/// Weights from the first `4 × QUADS` lanes of [`Bytes`] to all of [`Sums`].
#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct ByteMatrix<const QUADS: usize> {
    /// For each four inputs, each output's four weights side by side.
    pub(super) quads: [[[i8; 4]; LANES]; QUADS],
    /// What each output's sum is multiplied by: in both words of its lane, and in the lower alone.
    pub(super) scales: [Sums; 2],
    /// The portable form's layout: each input's weights, and the scales.
    columns: [[Vector; 4]; QUADS],
    word_scales: Vector,
}

impl<const QUADS: usize> ByteMatrix<QUADS> {
    /// From the `weight` of each output and input, unless they exceed [`MAX_ROW_WEIGHT`].
    /// No scale is negative.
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
                scales: [0x1_0001, 1]
                    .map(|words| Sums(scales.map(|scale| words * i32::from(scale)))),
                columns: from_fn(|quad| {
                    from_fn(|at| Vector(from_fn(|output| weight(output, 4 * quad + at).into())))
                }),
                word_scales: Vector(scales),
            })
    }

    /// Most activations are zero, and this spends nothing on them.
    #[inline(always)]
    pub(super) fn add_product(&self, sums: &mut Sums, input: &Bytes) {
        let (mut totals, mut rest) = ([0; LANES], input.nonzero());
        while rest != 0 {
            let lane = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            let (weights, factor) = (&self.columns.as_flattened()[lane], i16::from(input.0[lane]));
            for (total, weight) in totals.iter_mut().zip(&weights.0) {
                *total += weight * factor;
            }
        }
        for (lane, total) in totals.into_iter().enumerate() {
            let term = i32::from(total) * i32::from(self.word_scales.0[lane]);
            sums.0[lane] = sums.0[lane].wrapping_add(term);
        }
    }
}
