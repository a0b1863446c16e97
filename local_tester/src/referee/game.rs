//! The turns of one game.

use std::sync::atomic::AtomicBool;

use anyhow::Result;

use crate::board::{Board, Cell, Colour, Size};
use crate::player::{Farewell, Fault, Process, Reply};
use crate::record::{Cause, Forfeit, Note, Side};

pub struct Game {
    board: Board,
    pub processes: [Process; 2],
    replies: Vec<Reply>,
    pub notes: Vec<Note>,
}

impl Game {
    pub fn new(size: Size, opening: &[Cell], processes: [Process; 2]) -> Result<Self> {
        Ok(Self {
            board: Board::after(size, opening.iter().copied())?,
            processes,
            replies: Vec::new(),
            notes: Vec::new(),
        })
    }

    pub fn play_out(
        &mut self,
        on_move: &dyn Fn(Colour, &Reply),
        stop: &AtomicBool,
    ) -> Option<Forfeit> {
        while !self.board.is_full() {
            let colour = self.board.to_move();
            match self.take_turn(stop) {
                Ok(reply) => on_move(colour, &reply),
                Err(Fault { cause, detail }) => {
                    self.processes.iter_mut().for_each(Process::measure);
                    return Some(Forfeit {
                        colour,
                        cause,
                        detail,
                    });
                }
            }
        }
        None
    }

    fn take_turn(&mut self, stop: &AtomicBool) -> Result<Reply, Fault> {
        let [black, white] = &mut self.processes;
        let (mover, opponent) = match self.board.to_move() {
            Colour::Black => (black, white),
            Colour::White => (white, black),
        };
        // A player may exit with its last move.
        if self.board.empty_count() <= 2 {
            mover.measure();
        }
        let reply = mover.ask(
            self.replies.last().map(|reply| reply.cell),
            Some(opponent),
            stop,
        )?;
        self.board
            .play(reply.cell)
            .map_err(|error| Fault::new(Cause::IllegalMove, error.to_string()))?;
        self.replies.push(reply);
        self.notes.push(mover.take_note());
        Ok(reply)
    }

    pub fn finish(mut self, seats: [u8; 2], forfeiter: Option<Colour>) -> (Vec<Reply>, [Side; 2]) {
        self.processes.iter_mut().for_each(Process::close_input);
        let side = |colour: Colour, process: Process| {
            let used_us = process.used();
            let Farewell {
                stderr,
                last_turn,
                usage,
            } = process.finish();
            Side {
                player: seats[colour.index()],
                points: self.board.points(colour),
                used_us,
                stderr: if forfeiter == Some(colour) {
                    last_turn
                } else {
                    stderr
                },
                cpu_us: Some(usage.cpu.into()),
                peak_kb: usage.peak_kb,
            }
        };
        let [black, white] = self.processes;
        (
            self.replies,
            [side(Colour::Black, black), side(Colour::White, white)],
        )
    }
}
