//! Passes the bot's traffic on to the terminal and to files.

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use files::{Draft, Kind, Output};

use super::RunArgs;
use super::echo::Echo;
use crate::player::{Stream, Tap};

/// The most of one game that is shown, and that is saved of each stream.
const SHOWN_BYTES: usize = 1 << 20;
const SAVED_BYTES: usize = 64 << 20;

const INPUT: Kind = Kind {
    name: "a bot's input",
    recognises: |start| {
        let is_ours = |word: &str| word == "clock" || word.parse::<i64>().is_ok();
        start.split_whitespace().all(is_ours)
    },
};
/// A bot may write anything.
const OUTPUT: Kind = Kind {
    name: "a bot's output",
    recognises: |_| true,
};

/// Where the traffic of a run goes.
pub struct Transcripts<'a> {
    /// A folder, a stream to save in it, and the extension and kind of that stream's files.
    files: Vec<(&'a Path, Stream, &'static str, Kind)>,
    echo: Option<Echo>,
    /// A game is not saved while another of its seed is writing the same files.
    seeds_being_saved: Mutex<HashSet<u64>>,
}

impl<'a> Transcripts<'a> {
    pub fn new(args: &'a RunArgs) -> Result<Self> {
        let mut files = Vec::new();
        for (own_folder, stream, extension, kind) in [
            (&args.save_sol_input, Stream::Input, "in", INPUT),
            (&args.save_sol_output, Stream::Output, "out", OUTPUT),
            (&args.save_sol_error, Stream::Errors, "err", OUTPUT),
        ] {
            for folder in own_folder.iter().chain(&args.save_all) {
                fs::create_dir_all(folder)
                    .with_context(|| format!("cannot create {}", folder.display()))?;
                files.push((folder.as_path(), stream, extension, kind));
            }
        }
        let echo = (!args.no_output).then(Echo::start).transpose();
        Ok(Self {
            files,
            echo: echo.context("cannot start a thread")?,
            seeds_being_saved: Mutex::default(),
        })
    }

    /// Calls `play` with a tap for the bot's traffic in a game of this seed. If that fails, the
    /// files stay as they were.
    pub fn follow<T>(&self, seed: u64, play: impl FnOnce(Tap) -> Result<T>) -> Result<T> {
        let is_saved = lock(&self.seeds_being_saved).insert(seed);
        let mut savings = Vec::new();
        for &(folder, stream, extension, kind) in self.files.iter().filter(|_| is_saved) {
            let output = Output::new(&folder.join(format!("{seed}.{extension}")), kind)?;
            savings.push(Saving {
                stream,
                room: SAVED_BYTES,
                file: Ok(BufWriter::new(output.draft()?)),
            });
        }
        let savings = Arc::new(Mutex::new(savings));
        let played = play(self.tap(Arc::clone(&savings)))?;
        let saved = lock(&savings).drain(..).try_for_each(Saving::save);
        saved.with_context(|| format!("cannot save the bot's traffic of seed {seed}"))?;
        if is_saved {
            lock(&self.seeds_being_saved).remove(&seed);
        }
        self.echo.iter().for_each(Echo::let_catch_up);
        Ok(played)
    }

    fn tap(&self, savings: Arc<Mutex<Vec<Saving>>>) -> Tap {
        let (echo, mut room) = (self.echo.clone(), SHOWN_BYTES);
        Box::new(move |stream, bytes| match &echo {
            Some(echo) if stream == Stream::Remarks => {
                within(&mut room, bytes).for_each(|part| echo.push(part));
            }
            _ => (lock(&savings).iter_mut())
                .filter(|saving| saving.stream == stream)
                .for_each(|saving| saving.write(bytes)),
        })
    }
}

impl Drop for Transcripts<'_> {
    fn drop(&mut self) {
        self.echo.iter().for_each(Echo::wait_until_shown);
    }
}

/// One stream of one game, on its way to a file.
struct Saving {
    stream: Stream,
    room: usize,
    /// A failure is reported after the game.
    file: io::Result<BufWriter<Draft>>,
}

impl Saving {
    fn write(&mut self, bytes: &[u8]) {
        if let Ok(file) = &mut self.file
            && let Err(error) =
                within(&mut self.room, bytes).try_for_each(|part| file.write_all(part))
        {
            self.file = Err(error);
        }
    }

    fn save(self) -> Result<()> {
        let draft = self
            .file?
            .into_inner()
            .map_err(|error| error.into_error())?;
        Ok(draft.commit().map(drop)?)
    }
}

/// As much of `bytes` as there is `room` for, and a notice if that is the last.
fn within<'a>(room: &mut usize, bytes: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let fitting = &bytes[..bytes.len().min(*room)];
    *room -= fitting.len();
    let notice = &b"\n[the tester drops the rest of this game's output]\n"[..];
    let parts = [Some(fitting), (*room == 0).then_some(notice)];
    parts.into_iter().flatten().filter(|_| !fitting.is_empty())
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
