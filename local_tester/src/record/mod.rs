//! The record of a game: one JSON line, from which every figure is computed.

mod parts;
mod player;
mod reader;
mod run;
mod saves;
mod sources;
pub mod stored;
mod writer;

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::board::{Board, Cell, Colour, IllegalMove, Size};
use crate::console::counted;
pub use parts::Group;
pub use player::{Player, number_namesakes};
pub use reader::{Damaged, read_records};
pub use run::{Run, RunTag, ShardTag};
pub use sources::{Found, Sources};
pub use writer::RecordWriter;

/// The version of the format that is written. Version 1 is the same without `run`.
pub const VERSION: u32 = 2;
/// Where records go when no file is named.
pub const DEFAULT_FOLDER: &str = "records";
/// That of the record files in a folder.
const EXTENSION: &str = "jsonl";
/// A player that does not get to move in so many games, and in no other, is broken.
pub const FALSE_STARTS: usize = 5;
/// The CPU time that starting and stopping may take without being charged.
const UNCHARGED_CPU: Micros = Micros(200_000);

/// One finished game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    /// The command that played it, unless a person did or the file was begun in version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<RunTag>,
    pub settings: Settings,
    /// Everyone in the event, in the order of the command line; two of them played this game.
    pub players: Vec<Player>,
    #[serde(with = "stored::size")]
    pub size: Size,
    pub seed: u64,
    /// The stones that were placed before the players took over.
    #[serde(with = "stored::cells")]
    pub opening: Vec<Cell>,
    /// The moves after the opening.
    #[serde(with = "stored::cells")]
    pub moves: Vec<Cell>,
    /// The time of each move.
    pub times_us: Vec<Micros>,
    /// What the mover logged about each move; empty if neither side logged anything.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub thoughts: Vec<Option<Thought>>,
    /// What else the mover logged for each move; empty if neither side logged anything.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    pub black: Side,
    pub white: Side,
    pub forfeit: Option<Forfeit>,
}

/// What must be equal, besides the players, for games to be counted together.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Settings {
    pub mode: Mode,
    pub openings: Openings,
    /// Whether `clock` was withheld under every limit, but from built-in opponents.
    pub plain: bool,
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mode.serialize(&mut *f)?;
        match &self.openings {
            Openings::Random(0) => f.write_str(" from the empty board")?,
            Openings::Random(stones) => write!(f, " from {}", counted(*stones, "random stone"))?,
            Openings::File(hash) => write!(f, " from the opening file {hash:.8}")?,
            Openings::Chosen => f.write_str(" from a chosen position")?,
        }
        f.write_str(if self.plain { ", plain" } else { "" })
    }
}

/// The kind of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Single games of the first player against the second.
    Contest,
    /// Pairs of games between every two players.
    Match,
    /// Pairs of games of the first two players against each of the others.
    Versus,
    /// Single games of a person, the first player, against the second.
    Play,
}

/// Where the openings come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Openings {
    /// So many random stones; none is the empty board.
    Random(usize),
    /// A file whose positions have this hash.
    File(String),
    /// A person set up the position.
    Chosen,
}

impl Openings {
    /// Whether each is drawn at random, so that an equal one is no repeat.
    pub fn are_drawn(&self) -> bool {
        matches!(self, Self::Random(1..))
    }
}

/// How a game went for one colour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// An index into the record's players.
    pub player: u8,
    pub points: i32,
    /// All the time charged, including a turn that ended in a forfeit.
    pub used_us: Micros,
    /// The end of its standard error.
    pub stderr: String,
    /// The CPU time of its processes, from their start to their end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_us: Option<Micros>,
    /// The peak resident memory of its largest process, in KiB.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_kb: Option<u64>,
}

impl Side {
    /// Whether it must have used threads, or thought on the opponent's time.
    pub fn has_excess_cpu(&self) -> bool {
        let allowed_ms = 1.5 * self.used_us.as_ms() + UNCHARGED_CPU.as_ms();
        self.cpu_us.is_some_and(|cpu| cpu.as_ms() > allowed_ms)
    }
}

/// A time in microseconds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Micros(pub u64);

impl Micros {
    pub fn as_ms(self) -> f64 {
        self.0 as f64 / 1000.0
    }
}

impl From<Duration> for Micros {
    fn from(time: Duration) -> Self {
        Self(time.as_micros() as u64)
    }
}

/// What a bot logged about a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thought {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// The final margin that it expects for itself, in points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<i32>,
}

impl fmt::Display for Thought {
    /// As in the log line, after `info`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = [
            self.depth.map(|depth| format!("depth {depth}")),
            self.margin.map(|margin| format!("margin {margin}")),
            self.nodes.map(|nodes| format!("nodes {nodes}")),
        ];
        f.write_str(&fields.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

/// What a bot wrote to standard error for a move, besides its thought.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// Whom it takes its opponent for, and how surely, in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub belief: Option<(String, u8)>,
    /// The end of all its other lines.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

/// One item for each move, or none at all if every one is blank.
pub fn unless_blank<T: Default + PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    if items.iter().all(|item| *item == T::default()) {
        items.clear();
    }
    items
}

/// A game lost by breaking the rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeit {
    #[serde(with = "stored::ColourName")]
    pub colour: Colour,
    pub cause: Cause,
    /// What the player did, as in "cell 2,3 is taken".
    pub detail: String,
}

/// The kinds of forfeit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Timeout,
    Crash,
    ClosedPipe,
    IllegalMove,
    BadOutput,
    ExtraOutput,
    Memory,
    /// A person stopped before the end.
    Resigned,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Record {
    pub fn side(&self, colour: Colour) -> &Side {
        [&self.black, &self.white][colour.index()]
    }

    pub fn player(&self, colour: Colour) -> &Player {
        &self.players[usize::from(self.side(colour).player)]
    }

    /// The colour of the player that was named earlier, from whose side results are told.
    pub fn subject(&self) -> Colour {
        if self.black.player < self.white.player {
            Colour::Black
        } else {
            Colour::White
        }
    }

    /// Every stone in the order of play, the opening's included.
    pub fn stones(&self) -> impl Iterator<Item = Cell> {
        self.opening.iter().chain(&self.moves).copied()
    }

    /// The number of moves that `colour` made after the opening.
    pub fn moves_of(&self, colour: Colour) -> usize {
        let moves_first = Colour::after(self.opening.len()) == colour;
        (self.moves.len() + usize::from(moves_first)) / 2
    }

    pub fn has_forfeited(&self, colour: Colour) -> bool {
        (self.forfeit.as_ref()).is_some_and(|forfeit| forfeit.colour == colour)
    }

    /// Who forfeited before making a move. A contest scores any such failure but a death.
    pub fn false_start(&self) -> Option<Colour> {
        let &Forfeit { colour, cause, .. } = self.forfeit.as_ref()?;
        let has_died = matches!(cause, Cause::Crash | Cause::ClosedPipe);
        (self.moves_of(colour) == 0 && (has_died || self.settings.mode != Mode::Contest))
            .then_some(colour)
    }

    pub fn final_board(&self) -> Result<Board, IllegalMove> {
        Board::after(self.size, self.stones())
    }

    /// The margin of `colour` in points. A forfeit gives away the most that a side can score.
    pub fn margin(&self, colour: Colour) -> i32 {
        match &self.forfeit {
            Some(forfeit) if forfeit.colour == colour => -self.size.most_points(),
            Some(_) => self.size.most_points(),
            None => self.side(colour).points - self.side(!colour).points,
        }
    }

    /// The margin of `colour`, from -1 to 1.
    pub fn normalised_margin(&self, colour: Colour) -> f64 {
        f64::from(self.margin(colour)) / f64::from(self.size.most_points())
    }

    /// Who forfeited and why, if anyone did.
    pub fn describe_forfeit(&self) -> Option<String> {
        let Forfeit {
            colour,
            cause,
            detail,
        } = self.forfeit.as_ref()?;
        Some(format!(
            "`{}` forfeits as {colour} ({cause}): {detail}",
            self.player(*colour).label()
        ))
    }

    /// Checks that this is a game that can have been played, so that its users need not.
    fn validate(&self) -> Result<(), String> {
        let players = self.players.len();
        let [first, second] =
            [self.subject(), !self.subject()].map(|c| usize::from(self.side(c).player));
        let seats_fit = match self.settings.mode {
            Mode::Contest | Mode::Play => players == 2,
            Mode::Match => true,
            Mode::Versus => first < 2 && second >= 2,
        };
        let are_seated = seats_fit && second < players && players <= MAX_PLAYERS;
        if !are_seated || self.players[first].name == self.players[second].name {
            return Err("its sides do not fit its players".into());
        }
        let moves = self.moves.len();
        let fits = |length| [0, moves].contains(&length);
        if self.times_us.len() != moves || !fits(self.thoughts.len()) || !fits(self.notes.len()) {
            return Err("its times or thoughts do not fit its moves".into());
        }
        let board = self.final_board().map_err(|error| error.to_string())?;
        if !board.is_full() && self.forfeit.is_none() {
            return Err("the game is unfinished".into());
        }
        if Colour::BOTH
            .iter()
            .any(|&colour| board.points(colour) != self.side(colour).points)
        {
            return Err("its points do not fit its moves".into());
        }
        Ok(())
    }
}

/// The most players in one event.
pub const MAX_PLAYERS: usize = 64;
