//! What one thread of a solve keeps to itself.

use crate::random::SplitMix;

use super::affinity::{Affinity, NOBODY};
use super::changes::Changes;
use super::dominance::Dominance;
use super::pairing::Pairing;
use super::MAX_EMPTY;

/// What has served one colour so far. It only guides the search.
pub struct Lessons {
    pub affinity: Affinity,
    /// For each move of the other colour, the pairing that last refuted it.
    pub refutations: [Pairing; MAX_EMPTY],
    /// For each move of the other colour, the reply that last refuted it where no pairing did.
    pub replies: [usize; MAX_EMPTY],
}

/// Scratch space, and lessons that hold for as long as the layout lasts.
pub struct Worker {
    pub dominance: Dominance,
    pub random: SplitMix,
    pub changes: Changes,
    pub lessons: [Lessons; 2],
    /// The key of each position above this one that a team shares, and the gain needed there.
    pub path: Vec<(u64, i32)>,
}

impl Worker {
    pub fn new() -> Self {
        Self {
            dominance: Dominance::new(),
            random: SplitMix::new(0),
            changes: Changes::new(),
            lessons: std::array::from_fn(|_| Lessons {
                affinity: Affinity::BLANK,
                refutations: std::array::from_fn(|_| Pairing::new(&[])),
                replies: [NOBODY; MAX_EMPTY],
            }),
            path: Vec::with_capacity(MAX_EMPTY),
        }
    }
}
