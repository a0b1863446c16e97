//! What the threads share: the positions known to be lost, within a limit on memory.

use std::sync::{Arc, Mutex};

use crate::Number;
use crate::mask::Mask;
use crate::set::Set;

/// The table cannot grow.
pub struct Full;

/// One thread's handle on the table. Its clones share their positions.
///
/// A set that fills up is replaced. A handle reads the old one until its next insertion, and so may
/// miss the newest positions, which costs only time.
#[derive(Clone)]
pub struct Table<const WORDS: usize> {
    sets: Sets<WORDS>,
    latest: Arc<Mutex<Latest<WORDS>>>,
    byte_limit: usize,
}

/// Many positions fit in one word, and are kept apart so that more of them stay in the cache.
#[derive(Clone)]
struct Sets<const WORDS: usize> {
    narrow: Arc<Set<1>>,
    wide: Arc<Set<WORDS>>,
}

struct Latest<const WORDS: usize> {
    sets: Sets<WORDS>,
    /// The positions in the narrow set, and in the wide one.
    counts: [usize; 2],
}

impl<const WORDS: usize> Table<WORDS> {
    pub fn new(byte_limit: usize) -> Self {
        let sets = Sets {
            narrow: Arc::new(Set::new()),
            wide: Arc::new(Set::new()),
        };
        let latest = Latest {
            sets: sets.clone(),
            counts: [0; 2],
        };
        Self {
            sets,
            latest: Arc::new(Mutex::new(latest)),
            byte_limit,
        }
    }

    pub fn len(&self) -> usize {
        let latest = self.latest.lock().expect("no writer panics");
        latest.counts.iter().sum()
    }

    /// The least move but the `skipped` that leads from `position` to one in the table.
    #[inline(always)]
    pub fn find_move<const N: usize>(&self, position: Mask<N>, skipped: Mask<N>) -> Option<Number> {
        let filters = [self.sets.wide.filter(), self.sets.narrow.filter()];
        position.find_child(
            skipped,
            #[inline(always)]
            |child| {
                filters[usize::from(child.fits(1))].may_contain(child.hash())
                    && self.contains(child)
            },
        )
    }

    #[inline(never)]
    pub fn contains<const N: usize>(&self, position: Mask<N>) -> bool {
        if position.fits(1) {
            self.sets
                .narrow
                .contains(position.resize(), position.hash())
        } else {
            self.sets.wide.contains(position.resize(), position.hash())
        }
    }

    pub fn insert<const N: usize>(&mut self, position: Mask<N>) -> Result<(), Full> {
        let Latest { sets, counts } = &mut *self.latest.lock().expect("no writer panics");
        let spare = self
            .byte_limit
            .saturating_sub(sets.narrow.bytes() + sets.wide.bytes());
        if position.fits(1) {
            insert_within(&mut sets.narrow, &mut counts[0], position.resize(), spare)?;
        } else {
            insert_within(&mut sets.wide, &mut counts[1], position.resize(), spare)?;
        }
        if !(Arc::ptr_eq(&self.sets.narrow, &sets.narrow)
            && Arc::ptr_eq(&self.sets.wide, &sets.wide))
        {
            self.sets = sets.clone();
        }
        Ok(())
    }
}

fn insert_within<const N: usize>(
    set: &mut Arc<Set<N>>,
    count: &mut usize,
    position: Mask<N>,
    spare_bytes: usize,
) -> Result<(), Full> {
    if *count == set.capacity() {
        // For a moment both sets exist.
        if set.bytes() > spare_bytes / 2 {
            return Err(Full);
        }
        *set = Arc::new(set.doubled().ok_or(Full)?);
    }
    *count += usize::from(set.insert(position));
    Ok(())
}
