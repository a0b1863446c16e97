//! The vectors and matrices that [`super::Arithmetic`] works on.

/// The numbers in a vector.
pub const LANES: usize = 32;

/// A byte for each lane, of at most [`Self::MAX`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Bytes(pub [u8; LANES]);

impl Bytes {
    pub const MAX: u8 = 127;
}

/// A 16-bit number for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Vector(pub [i16; LANES]);

/// A sum for each lane. Sums wrap, as the vector instructions do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Sums(pub [i32; LANES]);

/// Weights from the first `2 × PAIRS` lanes of a [`Vector`] to all of [`Sums`].
#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Matrix<const PAIRS: usize> {
    /// For each pair of inputs, each output's two weights side by side.
    pub(super) pairs: [[[i16; 2]; LANES]; PAIRS],
    /// The portable form's layout: each input's weights.
    pub(super) columns: Box<[Vector]>,
}

impl<const PAIRS: usize> Matrix<PAIRS> {
    /// From the `weight` of each output and input.
    pub fn new(weight: impl Fn(usize, usize) -> i16) -> Self {
        let (columns, mut pairs) = (columns(2 * PAIRS, &weight), [[[0; 2]; LANES]; PAIRS]);
        for (at, word) in pairs
            .as_flattened_mut()
            .as_flattened_mut()
            .iter_mut()
            .enumerate()
        {
            *word = interleaved(&columns, 2, at);
        }
        Self { pairs, columns }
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
    pub(super) lane_scales: [Sums; 2],
    /// The portable form's layout: the scales, and each input's weights.
    pub(super) scales: Vector,
    pub(super) columns: Box<[Vector]>,
}

impl<const QUADS: usize> ByteMatrix<QUADS> {
    /// From the `weight` of each output and input, unless they exceed [`MAX_ROW_WEIGHT`].
    /// No scale is negative.
    pub fn new(scales: [i16; LANES], weight: impl Fn(usize, usize) -> i8) -> Option<Self> {
        let columns = columns(4 * QUADS, &|output, input| weight(output, input).into());
        let is_light = (0..LANES).all(|output| is_light(&columns, output));
        let mut quads = [[[0; 4]; LANES]; QUADS];
        for (at, byte) in quads
            .as_flattened_mut()
            .as_flattened_mut()
            .iter_mut()
            .enumerate()
        {
            *byte = interleaved(&columns, 4, at) as i8;
        }
        is_light.then(|| Self {
            quads,
            lane_scales: [0x1_0001, 1]
                .map(|words| Sums(scales.map(|scale| words * i32::from(scale)))),
            scales: Vector(scales),
            columns,
        })
    }
}

// These three run once, and inlined they would be unrolled for each size of matrix.
#[inline(never)]
fn columns(inputs: usize, weight: &dyn Fn(usize, usize) -> i16) -> Box<[Vector]> {
    let mut columns = vec![Vector::default(); inputs];
    for at in 0..inputs * LANES {
        columns[at / LANES].0[at % LANES] = weight(at % LANES, at / LANES);
    }
    columns.into()
}

/// The weight at an index, if each output has those of `run` inputs side by side.
#[inline(never)]
fn interleaved(columns: &[Vector], run: usize, at: usize) -> i16 {
    let lane = at >> run.ilog2();
    columns[lane / LANES * run + (at & (run - 1))].0[lane % LANES]
}

#[inline(never)]
fn is_light(columns: &[Vector], output: usize) -> bool {
    let (mut positive, mut negative) = (0, 0);
    for column in columns {
        let weight = i32::from(column.0[output]);
        (positive, negative) = (positive + weight.max(0), negative - weight.min(0));
    }
    positive.max(negative) <= MAX_ROW_WEIGHT
}

/// Something for each cell, which a byte can index without a check.
pub type Grid<T> = [T; 1 << u8::BITS];

/// The vectors that a matrix is applied to.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    /// The sums to add to, all different.
    pub targets: &'a [u8],
    /// What to add to a target, modulo 256, to find its input.
    pub offset: u8,
}

impl<'a> Rows<'a> {
    /// Each of `targets` has the input in its own place.
    #[inline(always)]
    pub fn aligned(targets: &'a [u8]) -> Self {
        Self { targets, offset: 0 }
    }

    #[inline(always)]
    pub fn source(self, target: u8) -> usize {
        target.wrapping_add(self.offset).into()
    }
}
