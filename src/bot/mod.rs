//! The facade: the contest's two calls, over the clock, the engine and the game so far.

use std::fmt;
use std::time::Duration;

use crate::engine::{Analysis, Engine, Limit, Stopwatch};
use crate::game::{BoardSize, Cell, Position};
use crate::memory;
use crate::opponent::Belief;
use crate::options::Options;
use crate::time::Instant;

/// In place of the opponent's move, this tells the bot to start.
pub(crate) const START: (i32, i32) = (-1, -1);

/// Why the bot has no move to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The board's side is not from 2 to 16.
    Size(i32),
    /// The opponent's row and column are not on the board. The game is as it was.
    OffBoard(i32, i32),
    /// The opponent's row and column hold a stone already. The game is as it was.
    Taken(i32, i32),
    /// The opponent's move filled the board.
    GameOver,
    /// The system refuses this many MiB, which is the least that the bot needs.
    Memory(usize),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(side) => write!(
                f,
                "the board size {side} is not from {} to {}",
                BoardSize::MIN,
                BoardSize::MAX
            ),
            Self::OffBoard(row, col) => write!(f, "cell {row} {col} is off the board"),
            Self::Taken(row, col) => write!(f, "cell {row} {col} is already taken"),
            Self::GameOver => write!(f, "the board is full"),
            Self::Memory(mb) => write!(f, "out of memory: the system refuses {mb} MiB"),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn board_size(n: i32) -> Result<BoardSize, Error> {
    usize::try_from(n)
        .ok()
        .and_then(BoardSize::new)
        .ok_or(Error::Size(n))
}

/// The cell at `row` and `col`, if it can be played in `position`.
pub(crate) fn legal_cell(position: &Position, row: i32, col: i32) -> Result<Cell, Error> {
    // A negative number becomes a huge one, which is off every board.
    match Cell::new(row as usize, col as usize) {
        Some(cell) if position.empty().contains(cell) => Ok(cell),
        Some(cell) if position.size().contains(cell) => Err(Error::Taken(row, col)),
        _ => Err(Error::OffBoard(row, col)),
    }
}

/// One side of a game, as a referee drives it. The cells that it is given are empty.
pub trait Player {
    /// The game so far.
    fn position(&self) -> &Position;

    /// Puts down a stone, which says nothing about the opponent.
    fn place(&mut self, cell: Cell);

    /// Puts down a stone that the opponent chose.
    fn hear(&mut self, cell: Cell) {
        self.place(cell);
    }

    /// Takes the referee's word for the time.
    fn set_clock(&mut self, limit: Duration, used: Duration);

    /// Chooses and plays a move. The board has an empty cell.
    fn answer(&mut self) -> Cell;
}

/// The player of one game. Moves are `(row, col)`, counted from 0.
pub struct Bot {
    limit: Limit,
    engine: Engine,
    belief: Belief,
    position: Position,
}

impl Bot {
    /// Starts a contest game on an `n`×`n` board, and gives the bot and its first move.
    /// `row` and `col` are the opponent's first move, or both -1 if the bot is to start.
    pub fn init(n: i32, row: i32, col: i32) -> Result<(Self, (i32, i32)), Error> {
        Self::init_with(&crate::options::submitted(), n, row, col)
    }

    /// [`Self::init`], with other settings than the contest's.
    pub fn init_with(
        options: &Options,
        n: i32,
        row: i32,
        col: i32,
    ) -> Result<(Self, (i32, i32)), Error> {
        let mut bot = Self::new(options, board_size(n)?)?;
        if (row, col) != START {
            bot.hear(legal_cell(&bot.position, row, col)?);
        }
        let first = bot.answer_in_numbers()?;
        Ok((bot, first))
    }

    /// Starts from any position, in which the bot is to move, and gives the bot and that move.
    /// The stones that are there say nothing about the opponent.
    pub fn init_from(options: &Options, position: &Position) -> Result<(Self, (i32, i32)), Error> {
        let mut bot = Self::new(options, position.size())?;
        bot.position = *position;
        if position.size().area() - position.empty_count() > 1 {
            bot.belief.doubt_the_contest();
        }
        let first = bot.answer_in_numbers()?;
        Ok((bot, first))
    }

    /// Takes the opponent's move and gives the bot's.
    pub fn reply(&mut self, row: i32, col: i32) -> Result<(i32, i32), Error> {
        self.hear(legal_cell(&self.position, row, col)?);
        self.answer_in_numbers()
    }

    pub(crate) fn new(options: &Options, size: BoardSize) -> Result<Self, Error> {
        memory::check().map_err(|_| Error::Memory(memory::RESERVE_MB))?;
        Ok(Self {
            limit: Limit::of(options),
            engine: Engine::new(options),
            belief: Belief::new(options),
            position: Position::new(size),
        })
    }

    fn answer_in_numbers(&mut self) -> Result<(i32, i32), Error> {
        let cell = (self.position.empty_count() > 0).then(|| self.answer());
        let cell = cell.ok_or(Error::GameOver)?;
        Ok((cell.row() as i32, cell.col() as i32))
    }

    fn answer_by(&mut self, elapsed: Stopwatch) -> Cell {
        let analysis = (self.engine).choose(self.position, &mut self.belief, &self.limit, elapsed);
        let cell = analysis.lines[0].moves[0];
        self.position = self.position.after(cell);
        log::info!("belief {}", self.belief);
        log::info!("{}", LogLine(&analysis, elapsed(), &self.belief));
        // The account is closed here, as the flush of the answer can hand the core to the opponent.
        if let Limit::Clock(clock) = &mut self.limit {
            clock.charge(elapsed());
        }
        cell
    }
}

impl Player for Bot {
    fn position(&self) -> &Position {
        &self.position
    }

    fn place(&mut self, cell: Cell) {
        self.belief.doubt_the_contest();
        self.position = self.position.after(cell);
    }

    fn hear(&mut self, cell: Cell) {
        self.belief.note(self.position, cell);
        self.position = self.position.after(cell);
    }

    fn set_clock(&mut self, limit: Duration, used: Duration) {
        if let Limit::Clock(clock) = &mut self.limit {
            clock.correct(limit, used);
        }
    }

    fn answer(&mut self) -> Cell {
        let start = Instant::now();
        self.answer_by(&|| start.elapsed())
    }
}

impl fmt::Debug for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bot")
            .field("position", &self.position.to_string())
            .finish_non_exhaustive()
    }
}

/// What the bot thought of its move, as `docs/bot.md` specifies.
struct LogLine<'a>(&'a Analysis, Duration, &'a Belief);

impl fmt::Display for LogLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (analysis, best) = (self.0, &self.0.lines[0]);
        write!(f, "depth {} margin {} ", analysis.depth, best.margin)?;
        write!(f, "nodes {} time {} ", analysis.nodes, self.1.as_millis())?;
        let opponent = if self.2.is_shallow() {
            "shallow"
        } else {
            "strong"
        };
        write!(f, "opponent {opponent} pv")?;
        best.moves.iter().try_for_each(|cell| write!(f, " {cell}"))
    }
}

#[cfg(test)]
mod tests;
