//! The person's opponent: a process, which is started again whenever the game is taken back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use page_engine::numbered_cell;
use page_engine::play::{Game, Level};

use crate::board::{Cell, Size};
use crate::player::{Fault, PlayerSpec, Process, Reply, Seat};
use crate::record::{Micros, Note};

/// All that it takes to start the bot.
pub struct Terms {
    pub command: String,
    pub size: Size,
    pub opening: Vec<Cell>,
    pub seed: u64,
    pub limit_ms: Option<u64>,
}

/// The cells of `game` that have these numbers.
pub fn cells(game: &Game, numbers: &[usize]) -> Vec<Cell> {
    let size = game.size();
    let cell = |&number| numbered_cell(size, number).expect("a game's stones are on its board");
    numbers.iter().map(cell).collect()
}

impl Terms {
    pub fn of(game: &Game, level: &Level) -> Self {
        Self {
            command: level.command.clone(),
            size: game.size(),
            opening: cells(game, &game.setup().opening),
            seed: game.seed(),
            limit_ms: level.limit_ms,
        }
    }

    /// Whether the bot is sure to know `stone`, which one written for the contest alone does not.
    fn knows_stones(&self) -> bool {
        self.command.trim_start().starts_with("builtin:")
    }

    /// Looks for the program anew, as it may have been rebuilt or removed since the last start.
    pub fn start(&self, stones: &[Cell]) -> Result<Process> {
        let seat = Seat {
            size: self.size,
            opening: stones,
            seed: self.seed,
            limit_ms: self.limit_ms,
            plain: false,
        };
        Process::start(&PlayerSpec::new(&self.command)?, seat, None)
    }
}

/// A turn of the bot's, apart from its game, so that the game can go on answering meanwhile.
pub struct Errand {
    pub terms: Terms,
    /// Absent after an undo.
    pub process: Option<Process>,
    /// Those after the opening.
    pub moves: Vec<Cell>,
    /// Set once the game no longer wants the answer.
    pub recalled: Arc<AtomicBool>,
}

/// How a turn ended.
pub struct Outcome {
    pub process: Process,
    pub reply: Result<Reply, Fault>,
    pub note: Note,
    pub time: Micros,
}

impl Errand {
    pub fn is_recalled(&self) -> bool {
        self.recalled.load(Ordering::Relaxed)
    }

    pub fn run(&mut self) -> Result<Outcome> {
        let mut was_told_stones = self.moves.len() < 2 && !self.terms.opening.is_empty();
        let known = &self.moves[..self.moves.len().saturating_sub(1)];
        let mut process = match self.process.take() {
            Some(process) => process,
            None => match self.replay(known)? {
                Some(process) => process,
                None => {
                    was_told_stones = true;
                    self.terms.start(&[&self.terms.opening, known].concat())?
                }
            },
        };
        let before = process.used();
        let mut reply = process.ask(self.moves.last().copied(), None, &self.recalled);
        if let (Err(fault), true) = (&mut reply, was_told_stones && !self.terms.knows_stones()) {
            fault.detail += ", just after it was given the game so far as `stone` lines";
        }
        Ok(Outcome {
            reply,
            note: process.take_note(),
            time: Micros(process.used().0 - before.0),
            process,
        })
    }

    /// A new process that has been fed the person's `known` moves, if it repeats its own.
    fn replay(&self, known: &[Cell]) -> Result<Option<Process>> {
        if self.terms.knows_stones() {
            return Ok(None);
        }
        let mut process = self.terms.start(&self.terms.opening)?;
        let mut turns = (self.moves.len() % 2..known.len()).step_by(2);
        let repeats = turns.all(|turn| {
            let reply = process.ask(known[..turn].last().copied(), None, &self.recalled);
            reply.is_ok_and(|reply| reply.cell == known[turn])
        });
        process.take_note();
        Ok(repeats.then_some(process))
    }
}
