//! Passes the bot's traffic on to the terminal and to files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use super::RunArgs;
use crate::player::{Stream, Tap};

/// The most of one game that is shown, and that is saved of each stream.
const SHOWN_BYTES: usize = 1 << 20;
const SAVED_BYTES: usize = 64 << 20;

pub fn create_folders(args: &RunArgs) -> Result<()> {
    let mut folders = args.save_all.iter().chain(&args.save_sol_error);
    folders.try_for_each(|folder| {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
    })
}

struct Sink {
    stream: Stream,
    writer: Box<dyn Write + Send>,
    room: usize,
    /// The first failure, which is reported after the game.
    outcome: io::Result<()>,
}

impl Sink {
    fn new(stream: Stream, writer: impl Write + Send + 'static, room: usize) -> Self {
        Self {
            stream,
            writer: Box::new(writer),
            room,
            outcome: Ok(()),
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        if self.room > 0 && self.outcome.is_ok() {
            let fitting = &bytes[..bytes.len().min(self.room)];
            self.room -= fitting.len();
            let notice: &[u8] = if self.room == 0 {
                b"\n[the tester drops the rest of this game's output]\n"
            } else {
                b""
            };
            self.outcome = self
                .writer
                .write_all(fitting)
                .and_then(|()| self.writer.write_all(notice));
        }
    }
}

/// Where the traffic of one game goes.
pub struct Transcript(Arc<Mutex<Vec<Sink>>>);

impl Transcript {
    pub fn new(args: &RunArgs, seed: u64) -> Result<Self> {
        let files = [
            (&args.save_all, Stream::Input, "in"),
            (&args.save_all, Stream::Output, "out"),
            (&args.save_all, Stream::Errors, "err"),
            (&args.save_sol_error, Stream::Errors, "err"),
        ];
        let mut sinks = Vec::new();
        for (folder, stream, extension) in files {
            if let Some(path) = folder
                .as_ref()
                .map(|folder| folder.join(format!("{seed}.{extension}")))
            {
                let file = File::create(&path)
                    .with_context(|| format!("cannot write {}", path.display()))?;
                sinks.push(Sink::new(stream, BufWriter::new(file), SAVED_BYTES));
            }
        }
        if !args.no_output {
            sinks.push(Sink::new(Stream::Remarks, io::stderr(), SHOWN_BYTES));
        }
        Ok(Self(Arc::new(Mutex::new(sinks))))
    }

    pub fn tap(&self) -> Tap {
        let shared = Self(Arc::clone(&self.0));
        Box::new(move |stream, bytes| {
            shared
                .sinks()
                .iter_mut()
                .filter(|sink| sink.stream == stream)
                .for_each(|sink| sink.write(bytes));
        })
    }

    pub fn close(self) -> Result<()> {
        let mut sinks = self.sinks();
        let mut files = sinks
            .drain(..)
            .filter(|sink| sink.stream != Stream::Remarks);
        files
            .try_for_each(|mut sink| sink.outcome.and(sink.writer.flush()))
            .context("cannot save the bot's traffic")
    }

    fn sinks(&self) -> MutexGuard<'_, Vec<Sink>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
