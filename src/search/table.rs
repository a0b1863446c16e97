//! The transposition table.

use super::Depth;
use crate::eval::Score;
use crate::game::Cell;
use crate::memory;

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Upper,
    Lower,
    Exact,
}

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    pub best: Option<Cell>,
}

impl Entry {
    /// Whether this entry answers a search to `depth` within the window.
    pub fn settles(&self, depth: Depth, alpha: Score, beta: Score) -> bool {
        self.depth >= depth
            && match self.bound {
                Bound::Upper => self.score <= alpha,
                Bound::Lower => self.score >= beta,
                Bound::Exact => true,
            }
    }
}

/// The key's low half, the score, and then a byte each for depth, age, flags and move.
/// Plain integers let the system hand over zeroed pages as they are first used, so that
/// start-up clears nothing.
type Slot = [u32; 3];

/// A hash table in buckets of two, which keeps the entry of the later or deeper search.
pub struct Table {
    buckets: Vec<[Slot; 2]>,
    age: u8,
}

const OCCUPIED: u8 = 4;
const HAS_MOVE: u8 = 8;

impl Table {
    pub fn new(bytes: usize) -> Self {
        Self {
            buckets: memory::table([[0; 3]; 2], bytes),
            age: 0,
        }
    }

    /// Marks all entries so far as the first to be replaced.
    pub fn start_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    pub fn get(&self, key: u64) -> Option<Entry> {
        let [_, score, rest] = *self.buckets[memory::place(key, self.buckets.len())]
            .iter()
            .find(|slot| slot[0] == key as u32)?;
        let [depth, _, flags, cell] = rest.to_le_bytes();
        (flags & OCCUPIED != 0).then_some(Entry {
            score: Score(score as i32),
            bound: match flags & 3 {
                0 => Bound::Upper,
                1 => Bound::Lower,
                _ => Bound::Exact,
            },
            depth: Depth(depth),
            best: (flags & HAS_MOVE != 0).then_some(Cell::from_index(cell)),
        })
    }

    pub fn put(&mut self, key: u64, entry: Entry) {
        let index = memory::place(key, self.buckets.len());
        let bucket = &mut self.buckets[index];
        let worth = |slot: &Slot| {
            let [depth, age, ..] = slot[2].to_le_bytes();
            if slot[0] == key as u32 {
                i32::MIN
            } else {
                i32::from(depth) - 4 * i32::from(self.age.wrapping_sub(age))
            }
        };
        let victim = usize::from(worth(&bucket[1]) < worth(&bucket[0]));
        let flags = entry.bound as u8 | OCCUPIED | if entry.best.is_some() { HAS_MOVE } else { 0 };
        let cell = entry.best.map_or(0, |cell| cell.index() as u8);
        let rest = u32::from_le_bytes([entry.depth.0, self.age, flags, cell]);
        bucket[victim] = [key as u32, entry.score.0 as u32, rest];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: u8, bound: Bound, best: Option<Cell>) -> Entry {
        Entry {
            score: Score(-5),
            bound,
            depth: Depth(depth),
            best,
        }
    }

    #[test]
    fn an_entry_comes_back_as_it_went_in() {
        let mut table = Table::new(1024);
        assert_eq!(table.get(0), None);
        for bound in [Bound::Upper, Bound::Lower, Bound::Exact] {
            for best in [None, Cell::new(0, 0), Cell::new(15, 15)] {
                table.put(7, entry(3, bound, best));
                assert_eq!(table.get(7), Some(entry(3, bound, best)));
            }
        }
    }

    #[test]
    fn a_deep_entry_outlasts_shallow_ones_until_it_is_old() {
        let mut table = Table::new(0);
        table.start_search();
        for (key, depth) in [(1, 6), (2, 1), (3, 1)] {
            table.put(key, entry(depth, Bound::Exact, None));
        }
        assert!(table.get(1).is_some() && table.get(2).is_none());
        table.start_search();
        table.start_search();
        table.put(4, entry(1, Bound::Exact, None));
        table.put(5, entry(1, Bound::Exact, None));
        assert!(table.get(1).is_none() && table.get(4).is_some());
    }
}
