//! The network's matrices, and its arithmetic in fixed point.

use super::shape::{CHANNELS, NARROWING_BITS, NARROW_INPUTS, WEIGHT_BITS};
use crate::simd::{ByteMatrix, Bytes, Matrix, Sums, Vector};

/// A matrix that reads every channel.
pub type Wide = Matrix<{ CHANNELS / 2 }>;
/// A matrix that reads the first channels, which are enough for features.
pub type Narrow = Matrix<{ NARROW_INPUTS / 2 }>;

/// The taps that a convolution has, each with its place among the nine.
#[derive(PartialEq, Eq)]
pub enum Convolution<const PAIRS: usize, const QUADS: usize> {
    Words(Vec<(usize, Matrix<PAIRS>)>),
    /// It reads [`Vector::narrowed`] inputs.
    Bytes(Vec<(usize, ByteMatrix<QUADS>)>),
}

/// A convolution of every channel.
pub type WideConvolution = Convolution<{ CHANNELS / 2 }, { CHANNELS / 4 }>;
/// A convolution of features.
pub type NarrowConvolution = Convolution<{ NARROW_INPUTS / 2 }, { NARROW_INPUTS / 4 }>;

impl Vector {
    /// Activations as the inputs of an 8-bit convolution, rounded and saturated.
    #[inline(always)]
    pub fn narrowed(&self) -> Bytes {
        let mut bytes = Bytes::default();
        for channel in 0..CHANNELS {
            let rounded = (self.0[channel] as u16 + (1 << (NARROWING_BITS - 1))) >> NARROWING_BITS;
            bytes.0[channel] = rounded.min(Bytes::MAX.into()) as u8;
        }
        bytes
    }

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
