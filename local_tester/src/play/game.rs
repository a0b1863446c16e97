//! A game between a person and a bot.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::Result;

use super::bot::{Errand, Outcome, Terms};
use crate::board::{Board, Cell, Colour, IllegalMove};
use crate::player::{Fault, PlayerSpec, Process, Reply};
use crate::record::{
    self, Cause, Forfeit, Micros, Mode, Note, Openings, Player, Record, Settings, Side,
    unless_blank,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Turn {
    Person,
    Bot,
    Over,
}

pub struct Game {
    board: Board,
    person: Colour,
    terms: Terms,
    opponent: Player,
    /// Absent while it thinks, after an undo until it is needed again, and at the end.
    bot: Option<Process>,
    /// That of the latest errand.
    recall: Arc<AtomicBool>,
    /// Those after the opening.
    moves: Vec<(Reply, Note)>,
    last_change: Instant,
    fault: Option<Fault>,
    resigned: bool,
    /// The time of the bot's latest turn, which no move holds if it ended in a forfeit.
    last_turn: Micros,
    stderr: String,
}

impl Game {
    /// `board` has the stones of the opening in `terms`.
    pub fn new(board: Board, person: Colour, terms: Terms) -> Result<Self> {
        Ok(Self {
            board,
            person,
            opponent: Player {
                limit_ms: terms.limit_ms,
                ..PlayerSpec::new(&terms.command)?.player(0)
            },
            bot: Some(terms.start(&terms.opening)?),
            terms,
            recall: Arc::default(),
            moves: Vec::new(),
            last_change: Instant::now(),
            fault: None,
            resigned: false,
            last_turn: Micros(0),
            stderr: String::new(),
        })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// The moves after the opening.
    pub fn moves(&self) -> Vec<Cell> {
        self.moves.iter().map(|(reply, _)| reply.cell).collect()
    }

    pub fn stones(&self) -> Vec<Cell> {
        [self.terms.opening.clone(), self.moves()].concat()
    }

    /// Why the bot has forfeited, if it has.
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    pub fn is_resigned(&self) -> bool {
        self.resigned
    }

    /// The end of the bot's standard error, once the game is over.
    pub fn stderr(&self) -> &str {
        &self.stderr
    }

    pub fn turn(&self) -> Turn {
        if self.board.is_full() || self.fault.is_some() || self.resigned {
            Turn::Over
        } else if self.board.to_move() == self.person {
            Turn::Person
        } else {
            Turn::Bot
        }
    }

    /// Plays for the person, whose turn it must be.
    pub fn play(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        let reply = Reply {
            cell,
            time: self.last_change.elapsed().into(),
            thought: None,
        };
        self.place(reply, Note::default())
    }

    /// Sends the bot, whose turn it must be, off to think. Any change of the game recalls it.
    pub fn send_bot(&mut self) -> Errand {
        self.recall = Arc::default();
        Errand {
            terms: self.terms.clone(),
            process: self.bot.take(),
            moves: self.moves(),
            recalled: Arc::clone(&self.recall),
        }
    }

    /// Takes the move or the forfeit of an errand that has not been recalled.
    pub fn receive_bot(&mut self, outcome: Outcome) {
        (self.bot, self.last_turn) = (Some(outcome.process), outcome.time);
        let taken = |cell| Fault::new(Cause::IllegalMove, format!("played {cell}, which is taken"));
        let place = |reply| {
            self.place(reply, outcome.note)
                .map_err(|_| taken(reply.cell))
        };
        self.fault = outcome.reply.and_then(place).err();
        self.dismiss_bot_at_end();
    }

    pub fn resign(&mut self) {
        self.resigned = true;
        self.recall_bot();
        self.dismiss_bot_at_end();
    }

    pub fn can_undo(&self) -> bool {
        self.last_own_move().is_some()
    }

    /// Takes back the person's last move and all that came after it.
    pub fn undo(&mut self) -> Result<()> {
        if let Some(index) = self.last_own_move() {
            self.recall_bot();
            self.moves.truncate(index);
            self.board = Board::after(self.board.size(), self.stones())?;
            self.last_change = Instant::now();
            (self.bot, self.fault, self.resigned) = (None, None, false);
            self.stderr.clear();
        }
        Ok(())
    }

    fn mover(&self, index: usize) -> Colour {
        Colour::after(self.terms.opening.len() + index)
    }

    fn last_own_move(&self) -> Option<usize> {
        (0..self.moves.len()).rfind(|&index| self.mover(index) == self.person)
    }

    fn place(&mut self, reply: Reply, note: Note) -> Result<(), IllegalMove> {
        self.board.play(reply.cell)?;
        self.moves.push((reply, note));
        self.last_change = Instant::now();
        self.dismiss_bot_at_end();
        Ok(())
    }

    fn recall_bot(&self) {
        self.recall.store(true, Ordering::Relaxed);
    }

    fn dismiss_bot_at_end(&mut self) {
        let is_over = self.turn() == Turn::Over;
        if let Some(bot) = self.bot.take_if(|_| is_over) {
            self.stderr = bot.finish().stderr;
        }
    }

    /// The game so far. If it is not over, the person is recorded as having resigned.
    pub fn record(&self) -> Record {
        let person = Player {
            name: "You".into(),
            command: "pseudotonga-tester play".into(),
            hash: String::new(),
            limit_ms: None,
            memory_mb: None,
            files: Default::default(),
        };
        let replies = || self.moves.iter().map(|(reply, _)| reply);
        Record {
            version: record::VERSION,
            run: None,
            settings: Settings {
                mode: Mode::Play,
                openings: match self.terms.opening[..] {
                    [] => Openings::Random(0),
                    _ => Openings::Chosen,
                },
                plain: false,
            },
            players: vec![person, self.opponent.clone()],
            size: self.board.size(),
            seed: self.terms.seed,
            opening: self.terms.opening.clone(),
            moves: self.moves(),
            times_us: replies().map(|reply| reply.time).collect(),
            thoughts: unless_blank(replies().map(|reply| reply.thought)),
            notes: unless_blank(self.moves.iter().map(|(_, note)| note.clone())),
            black: self.side(Colour::Black),
            white: self.side(Colour::White),
            forfeit: self.forfeit(),
        }
    }

    fn side(&self, colour: Colour) -> Side {
        let is_bot = colour != self.person;
        let own = (0..self.moves.len()).filter(|&index| self.mover(index) == colour);
        let forfeited = (is_bot && self.fault.is_some()).then_some(self.last_turn);
        let times = own.map(|index| self.moves[index].0.time).chain(forfeited);
        Side {
            player: is_bot.into(),
            points: self.board.points(colour),
            used_us: Micros(times.map(|time| time.0).sum()),
            stderr: if is_bot {
                self.stderr.clone()
            } else {
                String::new()
            },
            cpu_us: None,
            peak_kb: None,
        }
    }

    fn forfeit(&self) -> Option<Forfeit> {
        let resigned = |detail| (self.person, Fault::new(Cause::Resigned, detail));
        let (colour, Fault { cause, detail }) = match &self.fault {
            Some(fault) => (!self.person, fault.clone()),
            None if self.board.is_full() => return None,
            None if self.resigned => resigned("gave up the game"),
            None => resigned("saved the game before its end"),
        };
        Some(Forfeit {
            colour,
            cause,
            detail,
        })
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.recall_bot();
    }
}
