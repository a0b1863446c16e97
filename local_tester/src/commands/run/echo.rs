//! Shows the bots' logs from a thread of its own, so that a slow reader holds up no game.

use std::io::{self, Write};
use std::mem;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::player::share_one_heap;

/// The most that waits for the reader.
const BACKLOG_BYTES: usize = 16 << 20;
const GAP: &[u8] = b"\n[the tester drops output that is not read fast enough]\n";
/// How long a game's result waits for its log to be shown first.
const PATIENCE: Duration = Duration::from_millis(100);

#[derive(Clone, Default)]
pub struct Echo(Arc<(Mutex<Backlog>, Condvar)>);

#[derive(Default)]
struct Backlog {
    bytes: Vec<u8>,
    is_being_written: bool,
    /// The reader has been waited for in vain, and has not caught up since.
    is_lagging: bool,
}

impl Backlog {
    fn is_pending(&self) -> bool {
        self.is_being_written || !self.bytes.is_empty()
    }
}

impl Echo {
    pub fn start() -> io::Result<Self> {
        let echo = Self::default();
        let shared = echo.clone();
        share_one_heap();
        thread::Builder::new().spawn(move || shared.pass_on())?;
        Ok(echo)
    }

    pub fn push(&self, bytes: &[u8]) {
        let mut backlog = self.lock();
        if !backlog.is_pending() {
            self.changed().notify_all();
        }
        if backlog.bytes.len() < BACKLOG_BYTES {
            backlog.bytes.extend(bytes);
        } else if !backlog.bytes.ends_with(GAP) {
            backlog.bytes.extend(GAP);
        }
    }

    /// Lets a reader that keeps up see all that was pushed, before anything else is printed.
    pub fn let_catch_up(&self) {
        let is_awaited = |backlog: &mut Backlog| backlog.is_pending() && !backlog.is_lagging;
        let waited = (self.changed()).wait_timeout_while(self.lock(), PATIENCE, is_awaited);
        if let Ok((mut backlog, _)) = waited {
            backlog.is_lagging = backlog.is_pending();
        }
    }

    pub fn wait_until_shown(&self) {
        drop((self.changed()).wait_while(self.lock(), |backlog| backlog.is_pending()));
    }

    fn pass_on(&self) {
        let is_idle = |backlog: &mut Backlog| backlog.bytes.is_empty();
        while let Ok(mut backlog) = self.changed().wait_while(self.lock(), is_idle) {
            let bytes = mem::take(&mut backlog.bytes);
            backlog.is_being_written = true;
            drop(backlog);
            io::stderr().write_all(&bytes).ok();
            let mut backlog = self.lock();
            backlog.is_being_written = false;
            backlog.is_lagging &= backlog.is_pending();
            self.changed().notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Backlog> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn changed(&self) -> &Condvar {
        &self.0.1
    }
}
