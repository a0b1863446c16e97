//! Large allocations. One that fails would abort the program, so each asks the system first.

use std::fmt;
use std::hint::black_box;

/// What the engine needs beside its tables, in MiB: 16 for the solver's scorer, as much again for
/// building that, and the smallest tables. Above 32, asking for it also leaves glibc's allocator as
/// it was, so that tables still get untouched pages.
pub const RESERVE_MB: usize = 40;
/// A table is not halved below this, at which it still saves most of the work.
const LEAST_TABLE_BYTES: usize = 1 << 20;

/// The system refuses even [`RESERVE_MB`].
#[derive(Debug)]
pub struct OutOfMemory;

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "out of memory: the system refuses {RESERVE_MB} MiB")
    }
}

impl std::error::Error for OutOfMemory {}

/// Makes sure that there is memory to work with, if only with the smallest tables.
pub fn check() -> Result<(), OutOfMemory> {
    has_room(0).then_some(()).ok_or(OutOfMemory)
}

/// Whether the system would give `bytes`, and still have the reserve.
pub fn has_room(bytes: usize) -> bool {
    black_box(&mut Vec::<u8>::new())
        .try_reserve_exact(bytes.saturating_add(RESERVE_MB << 20))
        .is_ok()
}

/// As much of `bytes` as the system would give.
pub fn granted(bytes: usize) -> usize {
    let mut granted = bytes;
    while granted > LEAST_TABLE_BYTES && !has_room(granted) {
        granted /= 2;
    }
    if granted < bytes {
        log::warn!("short of memory: a table has {granted} bytes, not {bytes}");
    }
    granted
}

/// Where `key` goes in a table of `length` slots. Its low half has no say.
#[inline(always)]
pub fn place(key: u64, length: usize) -> usize {
    (((key >> 32) * length as u64) >> 32) as usize
}

/// As many `blank` slots as fit in `bytes`, or in what the system gives, and one at least.
///
/// If `blank` is integers that are all zero, the system hands over each page as it is first used.
pub fn table<T: Clone>(blank: T, bytes: usize) -> Vec<T> {
    vec![blank; (granted(bytes) / size_of::<T>()).max(1)]
}
