//! Random choices that a seed fixes, on every machine and in every release.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::board::Size;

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

/// ChaCha8 with a zero nonce. Its key is the seed and the purpose, little-endian, then zeros.
///
/// Ranges and shuffles are done here because `rand` may change its own between releases.
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        let purpose = match purpose {
            Purpose::Contest => 0,
            Purpose::Opening(size) => 1000 + size.side() as u64,
            Purpose::Move(empty) => 2000 + empty as u64,
            Purpose::Family(size) => 3000 + size.side() as u64,
        };
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&purpose.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number below `bound`: the next 32-bit word, scaled down.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    /// A seed for another generator.
    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 0..items.len() {
            items.swap(index, index + self.below(items.len() - index));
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
