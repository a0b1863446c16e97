//! Playing a bot. The page keeps the game and sends it with each request, so that a back end can
//! be started again and nothing is lost. What the back ends do not share is behind [`Host`].

mod game;
mod menu;
mod record;
#[cfg(test)]
mod tests;

use std::fmt;

use pseudotonga::Colour;
use serde::Deserialize;
use serde_json::{Value, json};

use game::Actor;
pub use game::{Forfeit, Game, Move, Setup};
pub use menu::{Level, Menu, Mind, Opponent};

/// The side of the board that a first visit shows.
const FIRST_SIZE: usize = 8;

/// Where the opponents run.
pub trait Host {
    /// The opponents that it offers.
    fn menu(&self) -> &Menu;

    /// Tells a back end from one that was started with other options.
    fn identity(&self) -> u64;

    /// The seed for a game that begins now.
    fn seed(&self) -> u64;

    /// Gets the bot of a new game ready, and returns it as a player of a record.
    fn seat(&self, game: &Game, level: &Level) -> Result<Value, String>;

    /// Lets the bot take its turn. An error leaves it that turn.
    fn ask(&self, game: &Game, level: &Level) -> Result<Answer, String>;

    /// Hears of each change. At the end of a game it returns the end of the bot's standard error.
    fn follow(&self, _game: &Game) -> String {
        String::new()
    }
}

/// What came of the bot's turn.
pub enum Answer {
    /// It chose a cell.
    Move(Move),
    /// It broke the rules.
    Forfeit(Forfeit),
    /// Another step has called it away, and it is still to move.
    Recalled,
}

/// What the page asks for.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Action {
    /// Shows the game that the page has kept, or else a first one.
    Open,
    /// Begins a game.
    New(Setup),
    /// Plays for the person.
    Move {
        /// The number of a cell.
        cell: usize,
        /// How long the person took, in microseconds.
        us: u64,
    },
    /// Lets the bot move.
    Reply,
    /// Takes back the last thing that the person did.
    Undo,
    /// Gives up for the person.
    Resign,
}

/// An action, and the game that it is for.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// The `game` of the last [`table`]. It is text, as a script's numbers cannot hold every seed.
    #[serde(default)]
    pub game: String,
    /// What to do.
    pub action: Action,
}

/// Why a step is not taken.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It makes no sense.
    Invalid(String),
    /// It does not fit the state of the game.
    OutOfTurn(&'static str),
    /// The bot cannot be run.
    Failed(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(message) | Self::Failed(message) => f.write_str(message),
            Self::OutOfTurn(message) => f.write_str(message),
        }
    }
}

impl Step {
    /// The game before this step.
    pub fn before(&self) -> Result<Game, Refusal> {
        Game::read(&self.game)
    }

    /// The game after this step.
    pub fn take(self, host: &impl Host) -> Result<Game, Refusal> {
        let mut game = match self.action {
            Action::Open => return open(self.before().ok(), host),
            Action::New(setup) => return begin(setup, host),
            _ => self.before()?,
        };
        match self.action {
            Action::Move { cell, us } => {
                game.check_turn(Actor::Person)?;
                let played = Move {
                    cell,
                    us,
                    ..Move::default()
                };
                game.place(played).map_err(Refusal::Invalid)?;
            }
            Action::Reply => {
                game.check_turn(Actor::Bot)?;
                let answer = host.ask(&game, &host.menu().level(&game.setup)?);
                match answer.map_err(Refusal::Failed)? {
                    Answer::Move(played) => game.receive(played),
                    Answer::Forfeit(forfeit) => game.forfeit = Some(forfeit),
                    Answer::Recalled => return Ok(game),
                }
            }
            Action::Undo => game.undo()?,
            Action::Resign => game.resign()?,
            Action::Open | Action::New(_) => unreachable!("these need no game"),
        }
        game.stderr = host.follow(&game);
        Ok(game)
    }
}

/// A game that has not begun gives way to the first one of a back end that was started since.
fn open(kept: Option<Game>, host: &impl Host) -> Result<Game, Refusal> {
    let is_worth_keeping = |game: &Game| game.has_begun() || game.origin == host.identity();
    let Some(mut game) = kept.filter(is_worth_keeping) else {
        let opponent = &host.menu().opponents[0];
        let first = Setup {
            size: FIRST_SIZE,
            opening: Vec::new(),
            side: Colour::Black.index(),
            opponent: opponent.name.clone(),
            strength: opponent.levels[0].label.clone(),
            description: String::new(),
        };
        return begin(first, host);
    };
    // The site's first release stored no player.
    if game.player.is_null() {
        game.player = host.menu().level(&game.setup)?.player();
    }
    Ok(game)
}

fn begin(setup: Setup, host: &impl Host) -> Result<Game, Refusal> {
    let level = host.menu().level(&setup)?;
    let mut game = Game::new(setup, host.seed(), host.identity())?;
    game.player = host.seat(&game, &level).map_err(Refusal::Failed)?;
    host.follow(&game);
    Ok(game)
}

/// All that the page shows of a game: `Table` in `js/types.d.ts`.
pub fn table(game: &Game, menu: &Menu) -> Value {
    let level = menu.level(&game.setup).ok();
    json!({
        "game": json!(game).to_string(),
        "menu": menu,
        "setup": game.setup,
        "server": level.as_ref().and_then(Level::server),
        "moves": game.stones(),
        "points": Colour::BOTH.map(|colour| game.position().points(colour)),
        "turn": game.actor(),
        "canUndo": game.can_undo(),
        "forfeit": game.forfeit.as_ref().map(|forfeit| &forfeit.detail),
        "resigned": game.resigned,
        "stderr": game.stderr,
        "record": record::record(game),
    })
}
