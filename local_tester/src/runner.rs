//! Plays games on several threads, until they are done or someone calls a halt.

use std::collections::BTreeSet;
use std::iter::Peekable;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::console::note;
use crate::record::Record;
use crate::referee::Fixture;
use crate::stats::Round;

const MAX_THREADS: usize = 1024;
const INTERRUPTED_STATUS: u8 = 130;

/// How a series of games ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Interrupted,
}

impl Ending {
    /// `finished`, unless a signal cut the series short.
    pub fn status(self, finished: ExitCode) -> ExitCode {
        match self {
            Self::Finished => finished,
            Self::Interrupted => ExitCode::from(INTERRUPTED_STATUS),
        }
    }
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

pub fn parse_threads(text: &str) -> Result<usize, String> {
    let threads = text
        .parse()
        .ok()
        .filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("expected a number from 1 to {MAX_THREADS}"))
}

struct Queue<I: Iterator, F> {
    fixtures: Peekable<I>,
    /// The rounds of the games in play, each with the number of its thread.
    in_play: BTreeSet<(Round, usize)>,
    finished: F,
}

/// Plays `fixtures`, and hands each record to `finished`, one at a time. With it comes the
/// earliest round that still has a game to finish, provided that the fixtures are in order.
pub fn run_games(
    fixtures: impl Iterator<Item = Fixture> + Send,
    threads: usize,
    play: impl Fn(Fixture, &AtomicBool) -> Result<Option<Record>> + Sync,
    finished: impl FnMut(Record, Option<Round>) -> Result<ControlFlow<()>> + Send,
) -> Result<Ending> {
    if threads > cores() {
        note(format_args!(
            "warning: {threads} games at once on {} cores; players will get less time than their clocks show",
            cores()
        ));
    }
    let (stop, interrupted) = (Arc::default(), Arc::default());
    for signal in [SIGINT, SIGTERM] {
        // A second signal ends the program at once.
        flag::register_conditional_default(signal, Arc::clone(&interrupted))?;
        flag::register(signal, Arc::clone(&interrupted))?;
        flag::register(signal, Arc::clone(&stop))?;
    }
    let queue = Mutex::new(Queue {
        fixtures: fixtures.peekable(),
        in_play: BTreeSet::new(),
        finished,
    });
    thread::scope(|scope| {
        let (queue, play, stop) = (&queue, &play, &*stop);
        let spawn = |number| {
            scope.spawn(move || {
                work(number, queue, play, stop).inspect_err(|_| stop.store(true, Ordering::Relaxed))
            })
        };
        let workers: Vec<_> = (0..threads).map(spawn).collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().expect("a referee's thread panicked"))
    })?;
    Ok(if interrupted.load(Ordering::Relaxed) {
        Ending::Interrupted
    } else {
        Ending::Finished
    })
}

fn work(
    number: usize,
    queue: &Mutex<
        Queue<
            impl Iterator<Item = Fixture>,
            impl FnMut(Record, Option<Round>) -> Result<ControlFlow<()>>,
        >,
    >,
    play: &impl Fn(Fixture, &AtomicBool) -> Result<Option<Record>>,
    stop: &AtomicBool,
) -> Result<()> {
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    while !stop.load(Ordering::Relaxed) {
        let mut queue = lock();
        let Some(fixture) = queue.fixtures.next() else {
            break;
        };
        queue.in_play.insert((fixture.round, number));
        drop(queue);
        let Some(record) = play(fixture, stop)? else {
            break;
        };
        let mut queue = lock();
        queue.in_play.remove(&(fixture.round, number));
        let waiting = queue.fixtures.peek().map(|fixture| fixture.round);
        let unfinished = queue.in_play.first().map(|&(round, _)| round).or(waiting);
        if (queue.finished)(record, unfinished)?.is_break() {
            stop.store(true, Ordering::Relaxed);
        }
    }
    Ok(())
}
