//! Evaluations that have been paid for.

use super::{Evaluation, Favourite, Score, FAVOURITES};
use crate::game::Cell;
use crate::memory;

/// The key, the score, and two bytes for each move. Plain integers let the system hand over zeroed
/// pages as they are first used, so that start-up clears nothing.
type Slot = (u64, i32, [u16; FAVOURITES]);

/// A hash table in which the later evaluation replaces the earlier.
pub struct Cache(Vec<Slot>);

impl Cache {
    pub fn new(bytes: usize) -> Self {
        Self(memory::table((0, 0, [0; FAVOURITES]), bytes))
    }

    pub fn get(&self, key: u64) -> Option<Evaluation> {
        let (found, score, moves) = self.0[memory::place(key, self.0.len())];
        let unpack = |[cell, surprisal]: [u8; 2]| Favourite {
            cell: Cell::from_index(cell),
            surprisal,
        };
        (found == key).then(|| Evaluation {
            score: Score(score),
            places: moves.map(|packed| unpack(packed.to_le_bytes())),
        })
    }

    pub fn put(&mut self, key: u64, evaluation: &Evaluation) {
        let pack = |at: Favourite| u16::from_le_bytes([at.cell.index() as u8, at.surprisal]);
        let index = memory::place(key, self.0.len());
        self.0[index] = (key, evaluation.score.0, evaluation.places.map(pack));
    }
}
