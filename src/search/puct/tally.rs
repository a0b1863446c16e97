//! What the visits to each position have found, and the table that keeps it from move to move.

use std::array;

use crate::memory;

/// Only this many of the policy's best moves are ever tried.
pub const WIDTH: usize = 12;

/// The visits to a position's moves, in the policy's order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub visits: [u32; WIDTH],
    /// The mover's margin after each, in points.
    pub values: [f32; WIDTH],
}

impl Tally {
    pub fn total_visits(&self) -> u32 {
        self.visits.iter().sum()
    }

    /// The sum of the values over all visits.
    pub fn total_value(&self) -> f32 {
        let value = |place: usize| self.visits[place] as f32 * self.values[place];
        (0..WIDTH).map(value).sum()
    }

    /// Counts a visit to a move, whose `value` rests on `evidence` visits. Other lines may have
    /// added to those. If a full table has lost some, the old value stands for them.
    pub fn add(&mut self, place: usize, value: f32, evidence: u32) {
        self.visits[place] += 1;
        let weight = (evidence as f32 / self.visits[place] as f32).min(1.0);
        self.values[place] += weight * (value - self.values[place]);
    }
}

/// The key, the empty cells, and the tally. Plain numbers let the system hand over zeroed pages as
/// they are first used.
type Slot = (u64, u16, [u32; WIDTH], [f32; WIDTH]);

/// A hash table in buckets of two, which keeps the more visited position.
pub struct Tallies {
    buckets: Vec<[Slot; 2]>,
    /// Positions with more empty cells than this have been left behind.
    pub most_empty: usize,
}

impl Tallies {
    pub fn new(bytes: usize) -> Self {
        let blank = (0, 0, [0; WIDTH], [0.0; WIDTH]);
        Self {
            buckets: memory::table([blank; 2], bytes),
            most_empty: usize::MAX,
        }
    }

    /// The tally of a position, which is empty if there is none.
    pub fn get(&self, key: u64) -> Tally {
        let bucket = &self.buckets[memory::place(key, self.buckets.len())];
        let found = bucket.iter().find(|slot| slot.0 == key);
        found.map_or_else(Tally::default, |&(_, _, visits, values)| Tally {
            visits,
            values,
        })
    }

    pub fn put(&mut self, key: u64, empty_count: usize, tally: &Tally) {
        let place = memory::place(key, self.buckets.len());
        let bucket = &mut self.buckets[place];
        let [first, second] = array::from_fn(|way| match &bucket[way] {
            (found, ..) if *found == key => 0,
            (_, empty, ..) if usize::from(*empty) > self.most_empty => 1,
            (_, _, visits, _) => 1 + visits.iter().sum::<u32>(),
        });
        bucket[usize::from(second < first)] = (key, empty_count as u16, tally.visits, tally.values);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_replaces_the_old_one_unless_it_rests_on_fewer_visits() {
        let mut tally = Tally::default();
        for (value, evidence, expected) in [(8.0, 5, 8.0), (6.0, 6, 6.0), (0.0, 1, 4.0)] {
            tally.add(3, value, evidence);
            assert_eq!(tally.values[3], expected);
        }
        assert_eq!((tally.total_visits(), tally.total_value()), (3, 12.0));
    }

    #[test]
    fn a_much_visited_position_outlasts_others_until_the_game_has_passed_it() {
        let tally = |visits| Tally {
            visits: [visits; WIDTH],
            values: [-1.5; WIDTH],
        };
        let mut tallies = Tallies::new(0);
        for (key, empty, visits) in [(1, 50, 8), (1, 50, 9), (2, 48, 1), (3, 48, 2)] {
            tallies.put(key, empty, &tally(visits));
        }
        let none = Tally::default();
        assert_eq!(
            [1, 2, 3].map(|key| tallies.get(key)),
            [tally(9), none, tally(2)]
        );
        tallies.most_empty = 48;
        tallies.put(4, 47, &tally(1));
        assert_eq!(
            [1, 3, 4].map(|key| tallies.get(key)),
            [none, tally(2), tally(1)]
        );
    }
}
