//! The rule for repeats: players that replay a game add nothing to what is known of them.

use std::collections::{HashMap, HashSet};

use crate::board::Size;

/// So many different courses from one start, and no more repeats than that, show chance at work.
const VARIETY: usize = 4;

/// A size, and a hash of all else that is fixed before the first move.
pub type Start = (Size, u64);

/// A series of samples, each a start and a hash of the course that play took from it.
pub(super) struct Sifted {
    /// The indices of those that are no repeats. More samples only ever add to the end of this.
    pub counted: Vec<usize>,
    pub starts: usize,
    /// The number of repeats at the end of the series.
    pub latest_repeats: usize,
}

/// What has come of one start.
#[derive(Default)]
struct History {
    courses: usize,
    repeats: Vec<usize>,
    /// Whether its games are drawn at random, so that equal ones are separate draws.
    is_random: bool,
}

pub(super) fn sift(samples: impl Iterator<Item = (Start, u64)>) -> Sifted {
    let (mut histories, mut seen) = (HashMap::<_, History>::new(), HashSet::new());
    let (mut counted, mut latest_repeats) = (Vec::new(), 0);
    for (index, (start, course)) in samples.enumerate() {
        let history = histories.entry(start).or_default();
        if history.is_random || seen.insert((start, course)) {
            counted.push(index);
            latest_repeats = 0;
            history.courses += 1;
            if history.courses >= VARIETY.max(history.repeats.len()) {
                history.is_random = true;
                counted.append(&mut history.repeats);
            }
        } else {
            history.repeats.push(index);
            latest_repeats += 1;
        }
    }
    Sifted {
        counted,
        starts: histories.len(),
        latest_repeats,
    }
}
