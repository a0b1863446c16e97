//! Plays games on several threads, until they are done or someone calls a halt.

mod probation;

use std::collections::BTreeSet;
use std::iter::Peekable;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Scope, ScopedJoinHandle};

use anyhow::{Context, Result, bail};
use pseudotonga::cli::check_memory;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::console::{counted, note};
use crate::player::{pauses, share_one_heap};
use crate::record::{Cause, Record};
use crate::referee::Fixture;
use crate::stats::Round;
use probation::{Numbered, Probation};

const MAX_THREADS: usize = 1024;
/// How often a game is begun, if the tester is stopped each time.
const ATTEMPTS: usize = 5;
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
    /// The number of games that have begun, by which each is known.
    begun: usize,
    in_play: BTreeSet<usize>,
    /// The games that have begun and are not yet handed over.
    unfinished: BTreeSet<(Round, usize)>,
    probation: Probation,
    finished: F,
}

impl<I, F> Queue<I, F>
where
    I: Iterator<Item = Fixture>,
    F: FnMut(Record, Option<Round>) -> Result<ControlFlow<()>>,
{
    fn begin(&mut self) -> Option<(usize, Fixture)> {
        let (number, fixture) = (self.begun, self.fixtures.next()?);
        self.begun += 1;
        self.in_play.insert(number);
        self.unfinished.insert((fixture.round, number));
        Some((number, fixture))
    }

    fn end(&mut self, game: Numbered, stop: &AtomicBool) -> Result<()> {
        self.in_play.remove(&game.0);
        let cleared = self.probation.admit(game, self.in_play.first().copied())?;
        self.hand_over(cleared, stop)
    }

    fn hand_over(&mut self, games: Vec<Numbered>, stop: &AtomicBool) -> Result<()> {
        for (number, record) in games {
            self.unfinished
                .remove(&(Fixture::from(&record).round, number));
            let waiting = self.fixtures.peek().map(|fixture| fixture.round);
            let earliest = self.unfinished.first().map(|&(round, _)| round);
            if (self.finished)(record, earliest.or(waiting))?.is_break() {
                stop.store(true, Ordering::Relaxed);
            }
        }
        Ok(())
    }
}

/// Plays `fixtures`, and hands each record to `finished`, one at a time. With it comes the
/// earliest round that still has a game to finish, provided that the fixtures are in order.
///
/// A game during which the tester was stopped is played again.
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
    let [stop, interrupted]: [Arc<AtomicBool>; 2] = Default::default();
    for signal in [SIGINT, SIGTERM] {
        // A second signal ends the program at once.
        flag::register_conditional_default(signal, Arc::clone(&interrupted))?;
        flag::register(signal, Arc::clone(&interrupted))?;
        flag::register(signal, Arc::clone(&stop))?;
    }
    pauses::listen()?;
    let queue = Mutex::new(Queue {
        fixtures: fixtures.peekable(),
        begun: 0,
        in_play: BTreeSet::new(),
        unfinished: BTreeSet::new(),
        probation: Probation::default(),
        finished,
    });
    thread::scope(|scope| {
        let (queue, play, stop) = (&queue, &play, &*stop);
        let referee =
            move || work(queue, play, stop).inspect_err(|_| stop.store(true, Ordering::Relaxed));
        spawn_up_to(threads, scope, referee)?
            .into_iter()
            .try_for_each(|worker| worker.join().expect("a referee's thread panicked"))
    })?;
    if !stop.load(Ordering::Relaxed) {
        let mut queue = queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (held, verdict) = queue.probation.release();
        queue.hand_over(held, &stop)?;
        verdict?;
    }
    Ok(if interrupted.load(Ordering::Relaxed) {
        Ending::Interrupted
    } else {
        Ending::Finished
    })
}

/// Starts as many of `threads` as the system allows, and one at least.
fn spawn_up_to<'scope, T: Send + 'scope>(
    threads: usize,
    scope: &'scope Scope<'scope, '_>,
    task: impl FnOnce() -> T + Copy + Send + 'scope,
) -> Result<Vec<ScopedJoinHandle<'scope, T>>> {
    share_one_heap();
    let spawn = || {
        check_memory()?;
        anyhow::Ok(thread::Builder::new().spawn_scoped(scope, task)?)
    };
    let mut started = vec![spawn().context("cannot start a game")?];
    while started.len() < threads {
        match spawn() {
            Ok(thread) => started.push(thread),
            Err(error) => {
                let games = counted(started.len(), "game");
                note(format_args!("warning: only {games} at once: {error}"));
                break;
            }
        }
    }
    Ok(started)
}

fn work(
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
        let Some((number, fixture)) = lock().begin() else {
            break;
        };
        let Some(record) = play_undisturbed(|| play(fixture, stop))? else {
            break;
        };
        lock().end((number, record), stop)?;
    }
    Ok(())
}

/// Some programs throttle another by stopping it all the time, so in the end a pause is put up with.
fn play_undisturbed(play: impl Fn() -> Result<Option<Record>>) -> Result<Option<Record>> {
    for attempt in 1..=ATTEMPTS {
        let pauses_before = pauses::count();
        let Some(record) = play()? else {
            return Ok(None);
        };
        let cause = record.forfeit.as_ref().map(|forfeit| forfeit.cause);
        if pauses::count() == pauses_before
            || (attempt == ATTEMPTS && cause != Some(Cause::Timeout))
        {
            return Ok(Some(record));
        }
        note(format_args!(
            "Size {}, seed {}: the tester was stopped during the game, so it is played again.",
            record.size, record.seed
        ));
    }
    bail!("the tester was stopped {ATTEMPTS} times in one game, and cannot keep the players' time")
}
