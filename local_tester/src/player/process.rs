//! One player in one game: a child process, its three pipes and its clock.

use std::env;
use std::fmt::Write as _;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::process::{ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::answer::Answer;
use super::error_log::ErrorLog;
use super::janitor::Group;
use super::usage::Usage;
use super::{PlayerSpec, pauses};
use crate::board::{Cell, Size};
use crate::record::{Cause, Micros, Note, Thought};

/// The contest's limit for a game, which a bot assumes unless it is told another.
pub const CONTEST_MS: u64 = 20_000;
/// How often a waiting referee looks for a dead player or a request to stop.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);
/// How long a player gets to exit by itself, so that its last words and its status are known.
const EXIT_GRACE: Duration = Duration::from_millis(250);
/// A pipe's capacity, so that one read takes in all that was written before a move.
const READ_BYTES: usize = 1 << 16;

/// What a player is told about its game.
#[derive(Clone, Copy)]
pub struct Seat<'a> {
    pub size: Size,
    pub opening: &'a [Cell],
    pub seed: u64,
    pub limit_ms: Option<u64>,
    /// Whether to withhold `clock`.
    pub plain: bool,
}

impl Seat<'_> {
    /// The limit, if it is not the one that a player assumes.
    pub(super) fn unusual_limit(&self) -> Option<u64> {
        self.limit_ms.filter(|&limit| limit != CONTEST_MS)
    }
}

/// What a player leaves behind.
pub struct Farewell {
    /// The end of its standard error.
    pub stderr: String,
    /// The same, and the start of what it wrote since its last move, which explains a forfeit.
    pub last_turn: String,
    pub usage: Usage,
}

/// A move on the board, though perhaps on a taken cell, that came in time.
#[derive(Clone, Copy, Debug)]
pub struct Reply {
    pub cell: Cell,
    pub time: Micros,
    pub thought: Option<Thought>,
}

/// Why a player forfeits.
#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub detail: String,
}

impl Fault {
    pub fn new(cause: Cause, detail: impl Into<String>) -> Self {
        Self {
            cause,
            detail: detail.into(),
        }
    }

    /// The fault of a player whose peak is above its limit.
    pub fn of_memory(peak_kb: Option<u64>, limit_mb: Option<u64>) -> Option<Self> {
        let (peak, limit) = (peak_kb?.div_ceil(1024), limit_mb?);
        let detail = || format!("used {peak} MB of memory, and the limit is {limit} MB");
        (peak > limit).then(|| Self::new(Cause::Memory, detail()))
    }
}

/// The kinds of traffic that a tap hears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Input,
    Output,
    Errors,
    /// The lines of `Errors` once more, without the thoughts.
    Remarks,
}

/// Hears a player's traffic as it passes.
pub type Tap = Box<dyn FnMut(Stream, &[u8]) + Send>;

/// A running player. Dropping it kills the process and its descendants.
pub struct Process {
    group: Group,
    size: Size,
    limit_ms: Option<u64>,
    sends_clock: bool,
    memory_mb: Option<u64>,
    next_memory_check: Instant,
    used: Duration,
    unsent: String,
    answer: Answer,
    log: ErrorLog,
    buffer: Vec<u8>,
    tap: Tap,
}

impl Process {
    pub fn start(spec: &PlayerSpec, seat: Seat, tap: Option<Tap>) -> Result<Self> {
        let mut process = Self {
            group: spawn(spec, seat)
                .map_err(explain_start)
                .with_context(|| format!("cannot start `{}`", spec.text()))?,
            size: seat.size,
            limit_ms: seat.limit_ms,
            sends_clock: !seat.plain && seat.unusual_limit().is_some(),
            memory_mb: None,
            next_memory_check: Instant::now(),
            used: Duration::ZERO,
            unsent: format!("{}\n", seat.size),
            answer: Answer::default(),
            log: ErrorLog::default(),
            buffer: vec![0; READ_BYTES],
            tap: tap.unwrap_or_else(|| Box::new(|_, _| {})),
        };
        for cell in seat.opening {
            writeln!(process.unsent, "stone {} {}", cell.row(), cell.col())?;
        }
        // A player that cannot take this is found out on its first turn.
        process.send().ok();
        Ok(process)
    }

    /// Makes it a fault to have held more memory than this.
    pub fn limit_memory(&mut self, limit_mb: Option<u64>) {
        self.memory_mb = limit_mb;
    }

    /// Notes the peak memory. That of a small player can be read only while it runs.
    pub fn measure(&mut self) {
        self.group.measure();
    }

    pub fn sends_clock(&self) -> bool {
        self.sends_clock
    }

    /// The time charged so far.
    pub fn used(&self) -> Micros {
        self.used.into()
    }

    /// How the process ended, if it has.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.group.exit_status()
    }

    /// Sends a turn, with the opponent's `last` move if there is one, and waits for the answer.
    ///
    /// Meanwhile the standard error of `opponent` is read too, lest a full pipe stall it.
    /// Setting `stop` ends the wait as a time-out, which the caller is to discard.
    pub fn ask(
        &mut self,
        last: Option<Cell>,
        opponent: Option<&mut Self>,
        stop: &AtomicBool,
    ) -> Result<Reply, Fault> {
        self.check_silent()?;
        self.check_memory()?;
        self.queue_turn(last);
        let start = Instant::now();
        let answer = self
            .send()
            .and_then(|()| self.await_answer(start, opponent, stop));
        // Whole microseconds, as recorded, so that a record gives back the very `clock` lines.
        let time = Duration::from_micros(Micros::from(start.elapsed()).0);
        self.used += time;
        let cell = answer.map_err(|fault| self.explain(fault))?;
        if self.used > self.limit() {
            return Err(self.out_of_time());
        }
        Ok(Reply {
            cell,
            time: time.into(),
            thought: self.log.take_thought(),
        })
    }

    /// What the player wrote for its latest move, besides its thought.
    pub fn take_note(&mut self) -> Note {
        /// What a record keeps of both sides' remarks, in even shares for the moves.
        const GAME_BYTES: usize = 1 << 15;
        self.log.take_note(GAME_BYTES / self.size.area())
    }

    /// Tells the player that the game is over.
    pub fn close_input(&mut self) {
        self.group.leader.stdin = None;
    }

    /// Gives the player a moment to exit, and kills it.
    pub fn finish(mut self) -> Farewell {
        self.close_input();
        let start = Instant::now();
        while let (Some(errors), Some(left)) =
            (self.errors(), EXIT_GRACE.checked_sub(start.elapsed()))
        {
            if readable([Some(errors)], left) == [true] {
                self.read_errors();
            }
        }
        if !self.log.unfinished_line().is_empty() {
            (self.tap)(
                Stream::Remarks,
                &[self.log.unfinished_line(), b"\n"].concat(),
            );
        }
        Farewell {
            stderr: self.log.tail(),
            last_turn: self.log.last_turn(),
            usage: self.group.end(),
        }
    }

    fn check_memory(&mut self) -> Result<(), Fault> {
        if self.memory_mb.is_none() || Instant::now() < self.next_memory_check {
            return Ok(());
        }
        self.next_memory_check = Instant::now() + WATCH_INTERVAL;
        Fault::of_memory(self.group.measure(), self.memory_mb).map_or(Ok(()), Err)
    }

    fn limit(&self) -> Duration {
        self.limit_ms.map_or(Duration::MAX, Duration::from_millis)
    }

    /// Output between turns must never pass for the answer to the next one.
    fn check_silent(&mut self) -> Result<(), Fault> {
        self.read_output();
        match self.answer.quote() {
            Some(extra) => Err(Fault::new(
                Cause::ExtraOutput,
                format!("wrote {extra} out of turn"),
            )),
            None => {
                self.answer = Answer::default();
                Ok(())
            }
        }
    }

    fn queue_turn(&mut self, last: Option<Cell>) {
        if let Some(limit) = self.limit_ms.filter(|_| self.sends_clock) {
            writeln!(self.unsent, "clock {limit} {}", self.used.as_millis()).ok();
        }
        let (row, col) = last.map_or((-1, -1), |cell| (cell.row() as i32, cell.col() as i32));
        writeln!(self.unsent, "{row} {col}").ok();
    }

    fn send(&mut self) -> Result<(), Fault> {
        (self.tap)(Stream::Input, self.unsent.as_bytes());
        let sent = self
            .group
            .leader
            .stdin
            .as_mut()
            .map(|input| input.write_all(self.unsent.as_bytes()));
        self.unsent.clear();
        match sent {
            Some(Ok(())) => Ok(()),
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => Err(Fault::new(
                Cause::Timeout,
                "does not read its standard input",
            )),
            _ => Err(Fault::new(Cause::ClosedPipe, "closed its standard input")),
        }
    }

    fn await_answer(
        &mut self,
        start: Instant,
        mut opponent: Option<&mut Self>,
        stop: &AtomicBool,
    ) -> Result<Cell, Fault> {
        let mut next_watch = WATCH_INTERVAL;
        loop {
            let Some(output) = self.group.leader.stdout.as_ref().map(AsFd::as_fd) else {
                return Err(Fault::new(Cause::ClosedPipe, "closed its standard output"));
            };
            let waited = start.elapsed();
            let left = self.limit().saturating_sub(self.used + waited);
            if left.is_zero() || stop.load(Ordering::Relaxed) {
                return Err(self.out_of_time());
            }
            // Unlike an `Instant`, this runs on while the machine sleeps.
            let lap = SystemTime::now();
            // Output is polled first, so a thought written before the move is ready along with it.
            let pipes = [
                Some(output),
                self.errors(),
                opponent.as_deref().and_then(Self::errors),
            ];
            let [has_output, has_errors, opponent_has_errors] =
                readable(pipes, left.min(WATCH_INTERVAL));
            if has_errors {
                self.read_errors();
            }
            if let Some(opponent) = opponent.as_deref_mut().filter(|_| opponent_has_errors) {
                opponent.read_errors();
            }
            pauses::check_wait(lap.elapsed().unwrap_or_default(), left, self.limit());
            if has_output {
                self.read_output();
                if let Some(cell) = self.answer.take(self.size)? {
                    return Ok(cell);
                }
            } else if waited > next_watch {
                self.check_memory()?;
                // A child of a dead player may hold the pipe open; this kills it, and so ends the output.
                self.group.exit_status();
                next_watch = waited + WATCH_INTERVAL;
            }
        }
    }

    fn out_of_time(&self) -> Fault {
        let mut detail = format!("ran out of its {} ms", self.limit().as_millis());
        if let Some(partial) = self.answer.quote() {
            write!(
                detail,
                " after writing only {partial}; a move is ROW COL and a newline"
            )
            .ok();
        }
        Fault::new(Cause::Timeout, detail)
    }

    /// A closed pipe is usually the first sign of a crash, which is the better explanation.
    fn explain(&mut self, fault: Fault) -> Fault {
        let start = Instant::now();
        while fault.cause == Cause::ClosedPipe && start.elapsed() < EXIT_GRACE {
            if let Some(status) = self.exit_status() {
                return Fault::new(
                    Cause::Crash,
                    format!("ended before the game did ({status})"),
                );
            }
            self.read_errors();
            thread::sleep(Duration::from_millis(1));
        }
        fault
    }

    fn errors(&self) -> Option<BorrowedFd<'_>> {
        self.group.leader.stderr.as_ref().map(AsFd::as_fd)
    }

    fn read_output(&mut self) {
        let was_open = self.group.leader.stdout.is_some();
        let bytes = read_ready(&mut self.group.leader.stdout, &mut self.buffer);
        if !bytes.is_empty() {
            (self.tap)(Stream::Output, bytes);
            self.answer.push(bytes);
        } else if was_open && self.group.leader.stdout.is_none() {
            // The end of the output also ends a number.
            self.answer.push(b"\n");
        }
    }

    fn read_errors(&mut self) {
        let bytes = read_ready(&mut self.group.leader.stderr, &mut self.buffer);
        (self.tap)(Stream::Errors, bytes);
        self.log
            .push(bytes, |line| (self.tap)(Stream::Remarks, line));
    }
}

fn spawn(spec: &PlayerSpec, seat: Seat) -> io::Result<Group> {
    let mut command = spec.command(seat);
    if env::var_os("RUST_LOG").is_none() {
        command.env("RUST_LOG", "pseudotonga=info");
    }
    let group = Group::spawn(
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped()),
    )?;
    let child = &group.leader;
    let pipes = [
        child.stdin.as_ref().map(AsFd::as_fd),
        child.stdout.as_ref().map(AsFd::as_fd),
        child.stderr.as_ref().map(AsFd::as_fd),
    ];
    for pipe in pipes.into_iter().flatten() {
        rustix::io::ioctl_fionbio(pipe, true)?;
    }
    Ok(group)
}

/// The program was found beforehand, so the system's own words would mislead.
fn explain_start(error: io::Error) -> anyhow::Error {
    match Errno::from_io_error(&error) {
        Some(Errno::NOENT) => {
            anyhow!("its interpreter is missing; check its #! line, which must not end in CRLF")
        }
        Some(Errno::NOEXEC) => {
            anyhow!("it is neither a program for this machine nor a script with a #! line")
        }
        _ => error.into(),
    }
}

/// Reads what is waiting in `pipe`, and closes it at its end.
fn read_ready<'a>(pipe: &mut Option<impl Read>, buffer: &'a mut [u8]) -> &'a [u8] {
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(length @ 1..)) => return &buffer[..length],
        Some(Err(error))
            if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
        _ => *pipe = None,
    }
    &[]
}

/// Waits until any of the open `pipes` has data or has ended, and tells which.
fn readable<const N: usize>(pipes: [Option<BorrowedFd>; N], timeout: Duration) -> [bool; N] {
    let open = pipes.into_iter().flatten();
    let mut polled: Vec<_> = open
        .map(|pipe| PollFd::from_borrowed_fd(pipe, PollFlags::IN))
        .collect();
    // An interrupted wait leaves every pipe unready, and the caller tries again.
    poll(&mut polled, Timespec::try_from(timeout).ok().as_ref()).ok();
    let mut ready = polled.iter().map(|pipe| !pipe.revents().is_empty());
    pipes.map(|pipe| pipe.is_some() && ready.next() == Some(true))
}
