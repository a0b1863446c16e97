//! The network's one costly operation, in fixed point, and its portable form.

use crate::game::Bitboard;

/// The numbers that the network keeps for each cell and each cluster.
pub const CHANNELS: usize = 32;
/// The fractional bits of an activation.
pub const ACTIVATION_BITS: u32 = 9;
/// The fractional bits of a weight.
pub const WEIGHT_BITS: u32 = 12;

/// An activation for each channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Vector(pub [i16; CHANNELS]);

/// A sum for each channel. Sums wrap, as the vector instructions do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Sums(pub [i32; CHANNELS]);

/// Weights from the first `2 × PAIRS` channels of a [`Vector`] to all of [`Sums`].
/// For each pair of inputs it has each output's two weights side by side.
#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Matrix<const PAIRS: usize>(pub [[[i16; 2]; CHANNELS]; PAIRS]);

/// A matrix that reads every channel.
pub type Wide = Matrix<{ CHANNELS / 2 }>;
/// A matrix that reads the first half of the channels, which is enough for features.
pub type Narrow = Matrix<{ CHANNELS / 4 }>;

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

/// A way to multiply. All ways give the same sums.
pub trait Multiply {
    /// Adds the product of `matrix` and each row's input to the row's sums.
    fn multiply<const PAIRS: usize>(
        matrix: &Matrix<PAIRS>,
        inputs: &[Vector],
        sums: &mut [Sums],
        rows: Rows,
    );
}

impl Multiply for Bitboard {
    #[inline(never)]
    fn multiply<const PAIRS: usize>(
        matrix: &Matrix<PAIRS>,
        inputs: &[Vector],
        sums: &mut [Sums],
        rows: Rows,
    ) {
        for &target in rows.targets {
            let mut totals = sums[usize::from(target)].0;
            let (pairs, _) = inputs[rows.source(target)].0.as_chunks::<2>();
            for (weights, &[x, y]) in matrix.0.iter().zip(pairs) {
                for (total, &[a, b]) in totals.iter_mut().zip(weights) {
                    let (first, second) =
                        (i32::from(a) * i32::from(x), i32::from(b) * i32::from(y));
                    *total = total.wrapping_add(first.wrapping_add(second));
                }
            }
            sums[usize::from(target)].0 = totals;
        }
    }
}

impl Vector {
    /// The sums that [`Sums::activated`] turns into this vector.
    #[inline(always)]
    pub fn widened(&self) -> Sums {
        let mut sums = Sums::default();
        for channel in 0..CHANNELS {
            sums.0[channel] = i32::from(self.0[channel]) << WEIGHT_BITS;
        }
        sums
    }

    /// The sum of the products with `weights`.
    #[inline(always)]
    pub fn dot(&self, weights: &Self) -> i32 {
        let mut sum = 0i32;
        for channel in 0..CHANNELS {
            sum = sum.wrapping_add(i32::from(self.0[channel]) * i32::from(weights.0[channel]));
        }
        sum
    }
}

impl Sums {
    /// Sums of products as activations, with what is negative cut off.
    #[inline(always)]
    pub fn activated(&self) -> Vector {
        self.shifted(WEIGHT_BITS)
    }

    /// Divides by 2 to the power of `bits`, rounds, and saturates at 0 and at the top.
    #[inline(always)]
    pub fn shifted(&self, bits: u32) -> Vector {
        let mut vector = Vector::default();
        for channel in 0..CHANNELS {
            let rounded = self.0[channel].wrapping_add(1 << (bits - 1)) >> bits;
            vector.0[channel] = rounded.clamp(0, i16::MAX.into()) as i16;
        }
        vector
    }

    /// Sums of activations divided by `divisor`, rounded and saturated.
    #[inline(always)]
    pub fn divided(&self, divisor: u32) -> Vector {
        const PRECISION: u32 = 24;
        let reciprocal = u64::from((1 << PRECISION) / divisor);
        let mut vector = Vector::default();
        for channel in 0..CHANNELS {
            let product = u64::from(self.0[channel] as u32) * reciprocal + (1 << (PRECISION - 1));
            vector.0[channel] = ((product >> PRECISION) as i32).min(i16::MAX.into()) as i16;
        }
        vector
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for channel in 0..CHANNELS {
            self.0[channel] = self.0[channel].wrapping_add(other.0[channel]);
        }
    }

    /// Adds `vector` that many `times`.
    #[inline(always)]
    pub fn gather(&mut self, vector: &Vector, times: u8) {
        for channel in 0..CHANNELS {
            let term = i32::from(vector.0[channel]).wrapping_mul(times.into());
            self.0[channel] = self.0[channel].wrapping_add(term);
        }
    }

    /// The sum of the products with `weights`, in full.
    #[inline(always)]
    pub fn dot(&self, weights: &Vector) -> i64 {
        let terms = self.0.iter().zip(weights.0);
        terms.map(|(&a, b)| i64::from(a) * i64::from(b)).sum()
    }
}
