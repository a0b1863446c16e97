//! From logits to probabilities. The system's `exp` and `ln` differ from one machine to the next,
//! so these are made of the operations that IEEE 754 specifies exactly.

use std::f32::consts::{LN_2, LOG2_E};

use super::FAVOURITES;
use crate::game::Cell;

const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
const EXPONENT_BIAS: i32 = f32::MAX_EXP - 1;
const LANES: usize = 4;

/// The softmax of a position's logits.
pub struct Policy {
    /// The logit of a move that is certain.
    certain: f32,
}

impl Policy {
    pub fn new(logits: &[(Cell, f32)]) -> Self {
        let top = fold_lanes(logits, f32::MIN, larger);
        let top = top.into_iter().fold(f32::MIN, larger);
        let add = |total, logit| total + exp2((logit - top) * LOG2_E);
        let total = fold_lanes(logits, 0.0, add).iter().sum();
        Self {
            certain: top + log2(total) * LN_2,
        }
    }

    /// How often 1 must be halved to reach the probability of a move with this logit.
    pub fn halvings(&self, logit: f32) -> f32 {
        (self.certain - logit) * LOG2_E
    }

    pub fn probability(&self, logit: f32) -> f32 {
        exp2(-self.halvings(logit))
    }
}

/// Folds the logits in independent lanes, as the compiler may not regroup floats into vectors itself.
#[inline(always)]
fn fold_lanes(logits: &[(Cell, f32)], start: f32, step: impl Fn(f32, f32) -> f32) -> [f32; LANES] {
    let mut lanes = [start; LANES];
    let (chunks, rest) = logits.as_chunks::<LANES>();
    for chunk in chunks {
        lanes = std::array::from_fn(|lane| step(lanes[lane], chunk[lane].1));
    }
    for (lane, &(_, logit)) in lanes.iter_mut().zip(rest) {
        *lane = step(*lane, logit);
    }
    lanes
}

/// One instruction, where `f32::max` spends more on NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b {
        a
    } else {
        b
    }
}

/// The [`FAVOURITES`] highest of `logits`, highest first, and the earlier of equals.
pub fn best(logits: &[(Cell, f32)]) -> impl Iterator<Item = (Cell, f32)> + '_ {
    let mut keys = [u64::MAX; FAVOURITES];
    for (place, &(_, logit)) in logits.iter().enumerate() {
        // Integers sort without branches. These fall as the logit rises, and end in its place.
        let bits = logit.to_bits();
        let falling = bits ^ !(bits as i32 >> 31) as u32 >> 1;
        let mut key = u64::from(falling) << 32 | place as u64;
        if key < keys[FAVOURITES - 1] {
            for kept in &mut keys {
                (*kept, key) = (key.min(*kept), key.max(*kept));
            }
        }
    }
    let keys = keys.into_iter().take(logits.len());
    keys.map(|key| logits[key as u32 as usize])
}

/// 2 to a power of at most about 0, within one part in 10,000. Below -100 it is that of -100.
#[inline]
pub fn exp2(power: f32) -> f32 {
    /// A sum with this has no room for a fraction, and its low bits are the power's exponent.
    const ROUNDER: f32 = ((1 << FRACTION_BITS) + EXPONENT_BIAS) as f32;
    let power = larger(power, -100.0);
    let rounded = power + ROUNDER;
    let x = (power - (rounded - ROUNDER)) * LN_2;
    let series = 1.0 + x * (1.0 + x * (1.0 / 2.0 + x * (1.0 / 6.0 + x * (1.0 / 24.0))));
    series * f32::from_bits(rounded.to_bits() << FRACTION_BITS)
}

/// The binary logarithm of a positive number, within 0.0001.
pub fn log2(number: f32) -> f32 {
    let whole = (number.to_bits() >> FRACTION_BITS) as i32 - EXPONENT_BIAS;
    let fraction = number.to_bits() & ((1 << FRACTION_BITS) - 1);
    let mantissa = f32::from_bits(1f32.to_bits() | fraction);
    let x = (mantissa - 1.0) / (mantissa + 1.0);
    let square = x * x;
    let artanh = x * (1.0 + square * (1.0 / 3.0 + square * (1.0 / 5.0 + square * (1.0 / 7.0))));
    whole as f32 + 2.0 * LOG2_E * artanh
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_are_close_to_the_true_functions() {
        for power in (-3000..=0).map(|hundredths| hundredths as f32 / 100.0) {
            assert!((exp2(power) / power.exp2() - 1.0).abs() < 1e-4, "{power}");
            assert!((log2(power.exp2()) - power).abs() < 1e-4, "{power}");
        }
    }

    #[test]
    fn probabilities_follow_the_differences_of_the_logits() {
        let logits = [500.0, 500.0 + 3f32.ln(), -900.0].map(|logit| (Cell::from_index(0), logit));
        let policy = Policy::new(&logits);
        for ((_, logit), expected) in logits.into_iter().zip([0.25, 0.75, 0.0]) {
            assert!((policy.probability(logit) - expected).abs() < 1e-3);
        }
    }

    #[test]
    fn any_number_of_probabilities_add_up_to_one() {
        for count in 1..=3 * LANES as u8 {
            let logit = |index| (Cell::from_index(index), f32::from(index % 5) * 0.7 - 300.0);
            let logits: Vec<_> = (0..count).map(logit).collect();
            let policy = Policy::new(&logits);
            let total: f32 = logits.iter().map(|at| policy.probability(at.1)).sum();
            assert!((total - 1.0).abs() < 1e-3, "{count}");
        }
    }
}
