//! The set of positions known to be lost, within a limit on memory.

use hashbrown::HashSet;

use crate::mask::Mask;

/// The table cannot grow.
pub struct Full;

/// Most positions fit in one word, and are kept apart so that more of them stay in the cache.
pub struct Table<const WORDS: usize> {
    narrow: HashSet<Mask<1>>,
    wide: HashSet<Mask<WORDS>>,
    byte_limit: usize,
}

impl<const WORDS: usize> Table<WORDS> {
    pub fn new(byte_limit: usize) -> Self {
        Self {
            narrow: HashSet::new(),
            wide: HashSet::new(),
            byte_limit,
        }
    }

    pub fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    #[inline(always)]
    pub fn contains<const N: usize>(&self, position: Mask<N>) -> bool {
        if position.is_narrow() {
            self.narrow.contains(&position.resize())
        } else {
            self.wide.contains(&position.resize())
        }
    }

    pub fn insert<const N: usize>(&mut self, position: Mask<N>) -> Result<(), Full> {
        let used = self.narrow.allocation_size() + self.wide.allocation_size();
        let spare = self.byte_limit.saturating_sub(used);
        if position.is_narrow() {
            insert_within(&mut self.narrow, position.resize(), spare)
        } else {
            insert_within(&mut self.wide, position.resize(), spare)
        }
    }
}

fn insert_within<const N: usize>(
    set: &mut HashSet<Mask<N>>,
    position: Mask<N>,
    spare_bytes: usize,
) -> Result<(), Full> {
    // A full set moves to one twice its size, and for a moment both exist.
    if set.len() == set.capacity() && set.allocation_size() > spare_bytes / 2 {
        return Err(Full);
    }
    set.try_reserve(1).map_err(|_| Full)?;
    set.insert(position);
    Ok(())
}
