//! The network's matrices, and its arithmetic in fixed point.

use super::shape::{
    ACTIVATION_BITS, CELL_FEATURES, CHANNELS, FEATURE_ONE, NARROWING_BITS, NARROW_INPUTS,
    WEIGHT_BITS,
};
use crate::simd::{Arithmetic, Bytes, Matrix, Sums, Vector};

/// A matrix that reads every channel.
pub type Wide = Matrix<{ CHANNELS / 2 }>;
/// A matrix that reads the first channels, which are enough for features.
pub type Narrow = Matrix<{ NARROW_INPUTS / 2 }>;

#[inline(always)]
pub fn indices(list: &[u8]) -> impl Iterator<Item = usize> + '_ {
    list.iter().map(|&index| index.into())
}

/// The fractional bits that a feature gains as an activation.
const SCALING_BITS: u32 = ACTIVATION_BITS - FEATURE_ONE.ilog2();

/// Features as activations.
#[inline(always)]
pub fn scaled(features: &[u8]) -> Vector {
    let mut vector = Vector::default();
    for (activation, &feature) in vector.0.iter_mut().zip(features) {
        *activation = i16::from(feature) << SCALING_BITS;
    }
    vector
}

/// Features [`scaled`] and [`narrowed`].
#[inline(always)]
pub fn narrowed_features(features: &[u8; CELL_FEATURES]) -> Bytes {
    const _: () = assert!(NARROWING_BITS == SCALING_BITS + 1);
    let mut bytes = Bytes::default();
    for (byte, &feature) in bytes.0.iter_mut().zip(features) {
        *byte = (feature.min(2 * Bytes::MAX) + 1) >> 1;
    }
    bytes
}

/// Activations as the inputs of an 8-bit convolution.
#[inline(always)]
pub fn narrowed<A: Arithmetic>(activations: &Vector) -> Bytes {
    A::narrowed(activations, NARROWING_BITS)
}

/// Sums of products as activations, with what is negative cut off.
#[inline(always)]
pub fn activated<A: Arithmetic>(sums: &Sums) -> Vector {
    A::shifted(sums, WEIGHT_BITS)
}

/// The sums that [`activated`] turns into these activations.
#[inline(always)]
pub fn widened<A: Arithmetic>(activations: &Vector) -> Sums {
    let mut sums = Sums::default();
    A::gather(&mut sums, activations, 1 << WEIGHT_BITS);
    sums
}

impl Sums {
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

    /// The sum of the products with `weights`, in full.
    #[inline(never)]
    pub fn dot(&self, weights: &Vector) -> i64 {
        let terms = self.0.iter().zip(weights.0);
        terms.map(|(&a, b)| i64::from(a) * i64::from(b)).sum()
    }
}
