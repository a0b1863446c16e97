//! Counts the work of a solve, and asks the caller whether to go on.

use super::Outcome;

/// Work is counted in full boards scored. This many take as long as visiting a position.
pub const POSITION: u64 = 64;

/// The work between two questions to the caller: about 100 µs.
const POLL: u64 = 256 * POSITION;

/// The caller asked the solve to stop, or another thread has done the work in hand.
#[derive(Debug)]
pub struct Stopped;

/// The account of one solve.
pub struct Meter<'a> {
    /// What is proved so far, but for its `positions`.
    pub outcome: Outcome,
    work: u64,
    next_poll: u64,
    keep_going: &'a mut dyn FnMut(&Outcome) -> bool,
}

impl<'a> Meter<'a> {
    pub fn new(outcome: Outcome, keep_going: &'a mut dyn FnMut(&Outcome) -> bool) -> Self {
        Self {
            outcome,
            work: 0,
            next_poll: POLL,
            keep_going,
        }
    }

    /// Counts `work`, and reports if it is time to.
    #[inline(always)]
    pub fn spend(&mut self, work: u64) -> Result<(), Stopped> {
        self.work += work;
        if self.work < self.next_poll {
            return Ok(());
        }
        self.report()
    }

    /// Counts `work` that is over, so that there is nothing to stop.
    #[cfg(feature = "cli")]
    pub fn add(&mut self, work: u64) {
        self.work += work;
    }

    /// Shows the caller the outcome so far.
    #[cold]
    pub fn report(&mut self) -> Result<(), Stopped> {
        self.next_poll = self.work + POLL;
        let progress = self.total();
        (self.keep_going)(&progress).then_some(()).ok_or(Stopped)
    }

    /// The outcome with all the work so far.
    pub fn total(&self) -> Outcome {
        Outcome {
            positions: self.work / POSITION,
            ..self.outcome
        }
    }
}
