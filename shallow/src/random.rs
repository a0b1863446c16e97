//! Random choices that a seed fixes in every release, which `rand`'s ranges do not promise.

use std::ops::Range;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    pub fn percentile(&mut self) -> usize {
        self.below(100)
    }

    pub fn within(&mut self, Range { start, end }: Range<f64>) -> f64 {
        start + (end - start) * f64::from(self.0.next_u32()) / f64::from(u32::MAX)
    }
}

pub fn shuffle<T>(items: &mut [T], mut below: impl FnMut(usize) -> usize) {
    for first in 0..items.len() {
        items.swap(first, first + below(items.len() - first));
    }
}
