//! Threads that work together on one test.
//!
//! Each runs the whole test, with one table for all. A thread marks the move that it is searching,
//! and the others put that move off to the end, as in Weill's ABDADA. The first answer counts.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

const MARKS: usize = 1 << 12;

/// What the threads know of each other. Only the table's entries bear on a value.
pub struct Team {
    /// Hashes of the moves that are being searched, or zero.
    marks: [AtomicU64; MARKS],
    is_done: AtomicBool,
}

/// Marks a move until it is dropped.
pub struct Mark<'a>(&'a AtomicU64);

impl Drop for Mark<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

impl Team {
    fn slot(&self, key: u64, cell: usize) -> (&AtomicU64, u64) {
        let hash = key.wrapping_add(cell as u64);
        (&self.marks[hash as usize % MARKS], hash)
    }

    /// Marks the move on `cell` in the position with `key`, unless its slot is taken.
    pub fn mark(&self, key: u64, cell: usize) -> Option<Mark<'_>> {
        let (slot, hash) = self.slot(key, cell);
        let was_free = slot.compare_exchange(0, hash, Relaxed, Relaxed).is_ok();
        was_free.then(|| Mark(slot))
    }

    pub fn is_marked(&self, key: u64, cell: usize) -> bool {
        let (slot, hash) = self.slot(key, cell);
        slot.load(Relaxed) == hash
    }

    /// Whether a thread has the answer, or the caller has said to stop.
    pub fn is_done(&self) -> bool {
        self.is_done.load(Relaxed)
    }
}

#[cfg(feature = "cli")]
pub use threads::together;

#[cfg(feature = "cli")]
mod threads {
    use std::sync::OnceLock;
    use std::thread::{Builder, Scope};

    use super::*;
    use crate::endgame::meter::{Meter, Stopped, POSITION};
    use crate::endgame::Outcome;
    use crate::memory;

    /// The search takes a few KiB for each empty cell.
    const STACK_BYTES: usize = 1 << 20;

    /// One test, for the thread that has this state and meter.
    type Errand<'a, S, T> = &'a (dyn Fn(&mut S, &Team, &mut Meter) -> Result<T, Stopped> + Sync);

    /// Runs `errand` on a thread for each of `states`, or on as many as the system gives, and returns
    /// the first answer. This thread is one of them, and alone reports to `meter`.
    pub fn together<S: Send, T: Send + Sync>(
        states: &mut [S],
        meter: &mut Meter,
        errand: Errand<S, T>,
    ) -> Result<T, Stopped> {
        let shift = Shift {
            team: Team {
                marks: [const { AtomicU64::new(0) }; MARKS],
                is_done: AtomicBool::new(false),
            },
            errand,
            outcome: meter.outcome,
            positions: AtomicU64::new(0),
            answer: OnceLock::new(),
        };
        let unreported = || shift.positions.swap(0, Relaxed) * POSITION;
        std::thread::scope(|scope| {
            shift.work(scope, states, &mut || meter.spend(unreported()).is_ok());
        });
        meter.add(unreported());
        shift.answer.into_inner().ok_or(Stopped)
    }

    struct Shift<'a, S, T> {
        team: Team,
        errand: Errand<'a, S, T>,
        outcome: Outcome,
        /// The work that the caller's meter has yet to count.
        positions: AtomicU64,
        answer: OnceLock<T>,
    }

    impl<S: Send, T: Send + Sync> Shift<'_, S, T> {
        /// Each thread starts the next before it works, so a short test starts few.
        fn work<'s, 'e>(
            &'e self,
            scope: &'s Scope<'s, 'e>,
            states: &'e mut [S],
            keep_going: &mut dyn FnMut() -> bool,
        ) {
            let (state, others) = states.split_first_mut().expect("a state for each thread");
            if !others.is_empty() && !self.team.is_done() && memory::has_room(2 * STACK_BYTES) {
                let helper = Builder::new().stack_size(STACK_BYTES);
                if let Err(error) =
                    helper.spawn_scoped(scope, || self.work(scope, others, &mut || true))
                {
                    log::debug!("the solver goes on with fewer threads: {error}");
                }
            }
            let mut counted = 0;
            let mut count = |so_far: &Outcome| {
                self.positions
                    .fetch_add(so_far.positions - counted, Relaxed);
                counted = so_far.positions;
                if !self.team.is_done() && !keep_going() {
                    self.team.is_done.store(true, Relaxed);
                }
                !self.team.is_done()
            };
            let mut meter = Meter::new(self.outcome, &mut count);
            // A thread that was overtaken may find the entry gone again, and then starts over.
            while !self.team.is_done() {
                if let Ok(answer) = (self.errand)(state, &self.team, &mut meter) {
                    self.answer.get_or_init(|| answer);
                    self.team.is_done.store(true, Relaxed);
                }
            }
            let _ = meter.report();
        }
    }
}
