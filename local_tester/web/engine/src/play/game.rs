//! A game between a person and a bot, as plain data that a page can store.

use pseudotonga::{BoardSize, Colour, Position};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Refusal;
use crate::position_after;

/// What a person chooses. The opponent and its strength are labels of the menu.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// The side of the board.
    pub size: usize,
    /// The numbers of the cells that the game starts with.
    #[serde(default)]
    pub opening: Vec<usize>,
    /// The person's: 0 for Black and 1 for White.
    pub side: usize,
    /// The name of an opponent.
    pub opponent: String,
    /// The label of one of its levels.
    pub strength: String,
    /// The server, if the opponent is the one that the person describes.
    #[serde(default)]
    pub description: String,
}

/// A move after the opening.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    /// The number of its cell.
    pub cell: usize,
    /// The time that it took, in microseconds.
    pub us: u64,
    /// The record's thought for it, if the bot logged one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thought: Option<Value>,
    /// The record's note for it, if the bot logged anything else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<Value>,
}

/// A turn in which the bot broke the rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forfeit {
    /// As records spell it.
    pub cause: String,
    /// What the bot did.
    pub detail: String,
    /// The time of that turn, in microseconds.
    pub us: u64,
}

/// Who has to act.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Actor {
    Person,
    Bot,
    #[serde(rename = "over")]
    Nobody,
}

/// Tabs store this, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    pub(super) setup: Setup,
    pub(super) seed: u64,
    #[serde(rename = "turns")]
    pub(super) moves: Vec<Move>,
    pub(super) resigned: bool,
    #[serde(default)]
    pub(super) forfeit: Option<Forfeit>,
    /// The bot as a player of a record.
    #[serde(default)]
    pub(super) player: Value,
    /// The end of the bot's standard error, once the game is over.
    #[serde(default)]
    pub(super) stderr: String,
    /// The [`Host::identity`](super::Host::identity) of the back end that began it.
    #[serde(default)]
    pub(super) origin: u64,
}

impl Game {
    pub(super) fn new(setup: Setup, seed: u64, origin: u64) -> Result<Self, Refusal> {
        let game = Self {
            setup,
            seed,
            moves: Vec::new(),
            resigned: false,
            forfeit: None,
            player: Value::Null,
            stderr: String::new(),
            origin,
        };
        game.check()?;
        if game.is_over() {
            return Err(Refusal::Invalid("the board is full".into()));
        }
        Ok(game)
    }

    /// Reads the text that a page has kept.
    pub(super) fn read(text: &str) -> Result<Self, Refusal> {
        let unreadable = |error| Refusal::Invalid(format!("the game cannot be read: {error}"));
        let game: Self = serde_json::from_str(text).map_err(unreadable)?;
        game.check().map(|()| game)
    }

    /// Checks that this game can have been played, so that nothing else need.
    fn check(&self) -> Result<(), Refusal> {
        if self.setup.side >= Colour::BOTH.len() {
            let message = "a side is 0 for Black or 1 for White";
            return Err(Refusal::Invalid(message.into()));
        }
        let position = position_after(self.setup.size, &self.stones());
        position.map(drop).map_err(Refusal::Invalid)
    }

    /// What the person chose.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Fixes the bot's random choices.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The size of its board.
    pub fn size(&self) -> BoardSize {
        self.position().size()
    }

    /// The cells of the opening, and then those of the moves.
    pub fn stones(&self) -> Vec<usize> {
        let moves = self.moves.iter().map(|played| played.cell);
        self.setup.opening.iter().copied().chain(moves).collect()
    }

    /// Whether anything has happened in it.
    pub fn has_begun(&self) -> bool {
        !self.moves.is_empty() || self.is_over()
    }

    /// Whether the board is full, or a side has given up or forfeited.
    pub fn is_over(&self) -> bool {
        self.actor() == Actor::Nobody
    }

    /// Whether it is `asked`, with the bot's move or forfeit added.
    pub fn answers(&self, asked: &Self) -> bool {
        let is_same_game = (&self.setup, self.seed) == (&asked.setup, asked.seed);
        let added = self.moves.strip_prefix(&asked.moves[..]).map(<[_]>::len);
        let expected = usize::from(self.forfeit.is_none());
        is_same_game && asked.actor() == Actor::Bot && added == Some(expected) && !self.resigned
    }

    pub(super) fn position(&self) -> Position {
        position_after(self.setup.size, &self.stones()).expect("the game has been checked")
    }

    pub(super) fn person(&self) -> Colour {
        Colour::BOTH[self.setup.side]
    }

    /// Who made the move with this index.
    pub(super) fn mover(&self, index: usize) -> Colour {
        Colour::after(self.setup.opening.len() + index)
    }

    pub(super) fn actor(&self) -> Actor {
        let position = self.position();
        if position.empty_count() == 0 || self.resigned || self.forfeit.is_some() {
            Actor::Nobody
        } else if position.to_move() == self.person() {
            Actor::Person
        } else {
            Actor::Bot
        }
    }

    pub(super) fn check_turn(&self, needed: Actor) -> Result<(), Refusal> {
        match self.actor() {
            actor if actor == needed => Ok(()),
            Actor::Person => Err(Refusal::OutOfTurn("it is your turn")),
            Actor::Bot => Err(Refusal::OutOfTurn("it is your opponent's turn")),
            Actor::Nobody => Err(Refusal::OutOfTurn("the game is over")),
        }
    }

    pub(super) fn place(&mut self, played: Move) -> Result<(), String> {
        let stones = [self.stones(), vec![played.cell]].concat();
        position_after(self.setup.size, &stones)?;
        self.moves.push(played);
        Ok(())
    }

    /// Takes the bot's move, with which it forfeits if the cell is taken.
    pub(super) fn receive(&mut self, played: Move) {
        let (row, col) = (played.cell / self.setup.size, played.cell % self.setup.size);
        let us = played.us;
        self.forfeit = self.place(played).err().map(|_| Forfeit {
            cause: "illegal-move".into(),
            detail: format!("played {row},{col}, which is taken"),
            us,
        });
    }

    pub(super) fn resign(&mut self) -> Result<(), Refusal> {
        if self.is_over() {
            return Err(Refusal::OutOfTurn("the game is over"));
        }
        self.resigned = true;
        Ok(())
    }

    pub(super) fn can_undo(&self) -> bool {
        self.resigned || self.last_own_move().is_some()
    }

    /// Takes back the last thing that the person did: a resignation, or a move with its answer.
    pub(super) fn undo(&mut self) -> Result<(), Refusal> {
        if !self.resigned {
            let none = Refusal::OutOfTurn("you have no move to take back");
            self.moves.truncate(self.last_own_move().ok_or(none)?);
        }
        (self.resigned, self.forfeit) = (false, None);
        self.stderr.clear();
        Ok(())
    }

    fn last_own_move(&self) -> Option<usize> {
        (0..self.moves.len()).rfind(|&index| self.mover(index) == self.person())
    }
}
