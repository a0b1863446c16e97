//! The facade: the contest's two calls, over the clock, the engine and the game so far.

use std::fmt;
use std::time::{Duration, Instant};

use crate::clock::Clock;
use crate::engine::{Allowance, Analysis, Budget, Engine, Stopwatch};
use crate::game::{BoardSize, Cell, Position};
use crate::options::Options;
use crate::search::Request;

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
        }
    }
}

impl std::error::Error for Error {}

/// The player of one game. Moves are `(row, col)`, counted from 0.
pub struct Bot {
    options: Options,
    clock: Clock,
    engine: Engine,
    position: Position,
    /// The last move, then the one before.
    recent: [Option<Cell>; 2],
}

impl Bot {
    /// Starts a contest game on an `n`×`n` board, and gives the bot and its first move.
    /// `row` and `col` are the opponent's first move, or both -1 if the bot is to start.
    pub fn init(n: i32, row: i32, col: i32) -> Result<(Self, (i32, i32)), Error> {
        Self::init_with(&Options::default(), n, row, col)
    }

    /// [`Self::init`], with other settings than the contest's.
    pub fn init_with(
        options: &Options,
        n: i32,
        row: i32,
        col: i32,
    ) -> Result<(Self, (i32, i32)), Error> {
        let mut bot = Self::new(options, n)?;
        let first = if (row, col) == START {
            bot.answer()
        } else {
            bot.reply(row, col)
        }?;
        Ok((bot, first))
    }

    /// Takes the opponent's move and gives the bot's.
    pub fn reply(&mut self, row: i32, col: i32) -> Result<(i32, i32), Error> {
        self.place(row, col)?;
        self.answer()
    }

    pub(crate) fn new(options: &Options, n: i32) -> Result<Self, Error> {
        let size = usize::try_from(n)
            .ok()
            .and_then(BoardSize::new)
            .ok_or(Error::Size(n))?;
        Ok(Self {
            options: options.clone(),
            clock: Clock::new(options.time),
            engine: Engine::new(options),
            position: Position::new(size),
            recent: [None; 2],
        })
    }

    /// Puts down a stone that the bot did not choose.
    pub(crate) fn place(&mut self, row: i32, col: i32) -> Result<(), Error> {
        // A negative number becomes a huge one, which is off every board.
        let cell = Cell::new(row as usize, col as usize)
            .filter(|&cell| self.position.size().contains(cell));
        let cell = cell.ok_or(Error::OffBoard(row, col))?;
        self.position
            .play(cell)
            .map_err(|_| Error::Taken(row, col))?;
        self.recent = [Some(cell), self.recent[0]];
        Ok(())
    }

    /// Takes the referee's word for the time.
    pub(crate) fn set_clock(&mut self, limit: Duration, used: Duration) {
        self.clock.correct(limit, used);
    }

    pub(crate) fn is_game_over(&self) -> bool {
        self.position.empty_count() == 0
    }

    /// Chooses and plays the bot's move.
    pub(crate) fn answer(&mut self) -> Result<(i32, i32), Error> {
        let start = Instant::now();
        self.answer_by(&|| start.elapsed())
    }

    fn answer_by(&mut self, elapsed: Stopwatch) -> Result<(i32, i32), Error> {
        let request = Request {
            recent: self.recent,
            ..Request::new(self.position)
        };
        let analysis = self.engine.think(request, self.budget(), elapsed, None);
        let cell = analysis.lines.first().ok_or(Error::GameOver)?.moves[0];
        let (row, col) = (cell.row() as i32, cell.col() as i32);
        self.place(row, col)?;
        log::info!("{}", LogLine(&analysis, elapsed()));
        // The account is closed here, as the flush of the answer can hand the core to the opponent.
        self.clock.charge(elapsed());
        Ok((row, col))
    }

    fn budget(&self) -> Budget {
        let (
            Options {
                nodes,
                depth,
                tunables,
                ..
            },
            empty,
        ) = (&self.options, self.position.empty_count());
        if nodes.is_none() && depth.is_none() {
            return self.clock.budget(empty, tunables);
        }
        Budget::fixed(
            Allowance {
                nodes: nodes.unwrap_or(u64::MAX),
                ..Allowance::UNLIMITED
            },
            *depth,
            empty,
            tunables,
        )
    }
}

/// What the bot thought of its move, as `docs/protocol.md` specifies.
struct LogLine<'a>(&'a Analysis, Duration);

impl fmt::Display for LogLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(
            Analysis {
                depth,
                nodes,
                lines,
            },
            time,
        ) = self;
        write!(
            f,
            "depth {depth} margin {} nodes {nodes} time {} pv",
            lines[0].margin,
            time.as_millis()
        )?;
        lines[0]
            .moves
            .iter()
            .try_for_each(|cell| write!(f, " {cell}"))
    }
}
