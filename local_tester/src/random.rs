//! Random choices that a seed fixes, on every machine and in every release, which `rand`'s ranges
//! do not promise.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::board::Size;

/// ChaCha8 with a zero nonce.
pub struct Random(ChaCha8Rng);

impl Random {
    /// Unrelated numbers for each purpose. The key is the seed and the purpose, little-endian, then zeros.
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&u64::from(purpose).to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A generator of its own, seeded from this one.
    pub fn fork(mut self) -> Self {
        Self(ChaCha8Rng::seed_from_u64(self.0.next_u64()))
    }

    pub fn word(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// A number below `bound`: the next 32-bit word, scaled down.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.word()) * bound as u64) >> 32) as usize
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for first in 0..items.len() {
            items.swap(first, first + self.below(items.len() - first));
        }
    }
}

/// What numbers are drawn for. Each purpose draws unrelated ones from the same seed.
#[derive(Clone, Copy)]
pub enum Purpose {
    Contest,
    Opening(Size),
    /// A built-in player's move, with so many cells empty.
    Move(usize),
    /// The member of the shallow family that plays a game.
    Family(Size),
}

impl From<Purpose> for u64 {
    fn from(purpose: Purpose) -> Self {
        match purpose {
            Purpose::Contest => 0,
            Purpose::Opening(size) => 1000 + size.side() as u64,
            Purpose::Move(empty) => 2000 + empty as u64,
            Purpose::Family(size) => 3000 + size.side() as u64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_chacha8() {
        // The cipher's test vector for a zero key begins 3e 00 ef 2f 89 5f 40 d6.
        let mut random = Random::new(0, Purpose::Contest);
        assert_eq!(
            [random.below(1 << 16), random.below(1 << 16)],
            [0x2fef, 0xd640]
        );
    }
}
