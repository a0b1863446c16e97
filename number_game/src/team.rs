//! Settles the moves of one position on several threads, which share what they find.

use std::num::NonZero;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use crate::Number;
use crate::claims::Claims;
use crate::mask::Mask;
use crate::solver::{Halt, Solver};
use crate::table::Table;

/// The longest that the caller goes without being asked whether to go on.
const POLL: Duration = Duration::from_millis(50);

/// How [`Position::solve`](crate::Position::solve) goes about it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The threads that search; by default one for each core. Fewer do if the system refuses some.
    pub threads: NonZero<usize>,
    /// The most bytes for the table of lost positions.
    pub memory_limit: usize,
    /// Whether the least winning move is enough.
    pub first: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN),
            memory_limit: usize::MAX,
            first: false,
        }
    }
}

/// What is known of the moves of a position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Standing {
    /// The moves that win, ascending.
    pub winning: Vec<Number>,
    /// The moves that are wanted and not settled, ascending. With none, the answer is complete.
    pub open: Vec<Number>,
    /// Each move in the order of settling, with a reply that beats it unless it wins.
    pub settled: Vec<(Number, Option<Number>)>,
    /// Lost positions found so far.
    pub lost_positions: usize,
    /// Whether the search ended because its table could not grow.
    pub is_out_of_memory: bool,
}

impl Standing {
    fn settle(&mut self, named: Number, reply: Option<Number>, first: bool) {
        // Two threads may both settle a move.
        let Ok(index) = self.open.binary_search(&named) else {
            return;
        };
        self.open.remove(index);
        self.settled.push((named, reply));
        if reply.is_none() {
            self.winning.push(named);
            self.winning.sort_unstable();
            if first {
                self.winning.truncate(1);
                self.open.truncate(index);
            }
        }
    }
}

/// A move, and its refutation if it has one.
type Verdict = Result<(Number, Option<Number>), Halt>;

struct Team<const WORDS: usize> {
    position: Mask<WORDS>,
    /// Each move, and whether it still needs a search.
    moves: Vec<(Number, AtomicBool)>,
    handed_out: AtomicUsize,
    claims: Option<Claims>,
}

impl<const WORDS: usize> Team<WORDS> {
    /// The least move that nobody has had, or else the least that somebody is still on.
    fn next_move(&self) -> Option<&(Number, AtomicBool)> {
        let fresh = self.moves.get(self.handed_out.fetch_add(1, Relaxed));
        let mut moves = fresh.into_iter().chain(&self.moves);
        moves.find(|(_, is_open)| is_open.load(Relaxed))
    }

    fn work(&self, mut lost: Table<WORDS>, verdicts: Sender<Verdict>) {
        while let Some((named, is_open)) = self.next_move() {
            let mut solver = Solver {
                lost: &mut lost,
                claims: self.claims.as_ref(),
                keep_going: &mut || is_open.load(Relaxed),
            };
            let found = solver.refute(self.position, *named);
            is_open.store(false, Relaxed);
            if verdicts.send(found.map(|reply| (*named, reply))).is_err() {
                return;
            }
        }
    }

    /// Calls off the search of every move that is not `open`.
    fn keep_to(&self, open: &[Number]) {
        for (named, is_open) in &self.moves {
            is_open.fetch_and(open.binary_search(named).is_ok(), Relaxed);
        }
    }
}

pub fn solve<const WORDS: usize>(
    position: Mask<WORDS>,
    settings: Settings,
    keep_going: &mut dyn FnMut(&Standing) -> bool,
) -> Standing {
    let team = &Team {
        position,
        moves: position.moves().map(|named| (named, true.into())).collect(),
        handed_out: AtomicUsize::new(0),
        claims: (settings.threads.get() > 1).then(Claims::new),
    };
    let mut standing = Standing {
        open: position.moves().collect(),
        ..Standing::default()
    };
    let lost = Table::new(settings.memory_limit);
    let (sender, verdicts) = mpsc::channel();
    thread::scope(|scope| {
        for started in 0..settings.threads.get() {
            let (lost, sender) = (lost.clone(), sender.clone());
            let work = move || team.work(lost, sender);
            if !has_room_for_a_thread(started)
                || thread::Builder::new().spawn_scoped(scope, work).is_err()
            {
                break;
            }
        }
        drop(sender);
        while !standing.open.is_empty() {
            match verdicts.recv_timeout(POLL) {
                Ok(Ok((named, reply))) => standing.settle(named, reply, settings.first),
                Ok(Err(Halt::Stopped)) | Err(RecvTimeoutError::Timeout) => {}
                // With moves open, the channel closes only if no thread could start.
                Ok(Err(Halt::OutOfMemory)) | Err(RecvTimeoutError::Disconnected) => {
                    standing.is_out_of_memory = true;
                }
            }
            team.keep_to(&standing.open);
            standing.lost_positions = lost.len();
            if standing.is_out_of_memory || !keep_going(&standing) {
                break;
            }
        }
        team.keep_to(&[]);
    });
    standing
}

/// A thread takes address space for its stack, and from glibc for a heap of 64 MiB if it can. Under
/// a limit, any but the first leaves at least as much again to the table.
fn has_room_for_a_thread(started: usize) -> bool {
    let bytes = if started == 0 {
        4 << 20
    } else {
        (128 << 20) * started.min(8)
    };
    std::hint::black_box(&mut Vec::<u8>::new())
        .try_reserve_exact(bytes)
        .is_ok()
}
