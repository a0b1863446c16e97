//! The one game that the server holds, and what the page may ask about it.
//!
//! The shapes of the answers are in `web/js/types.d.ts`.

use anyhow::Result;
use oxhttp::model::StatusCode;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::game::{Game, Turn};
use super::http::Refusal;
use super::menu::Menu;
use crate::board::{Colour, Size};
use crate::record::Record;
use crate::view::{Adviser, cell_number};

/// A fraction of a second.
const HINT_NODES: u64 = 3000;

/// What a person chooses. The opponent and its strength are labels of the menu.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Setup {
    size: Size,
    /// 0 for Black and 1 for White.
    side: usize,
    opponent: String,
    strength: String,
}

/// A request that may name the version of the game that its sender sees.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    version: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Move {
    version: Option<u64>,
    row: i64,
    col: i64,
}

pub struct Table {
    menu: Menu,
    setup: Setup,
    game: Game,
    seed: u64,
    version: u64,
}

type Answer = Result<Value, Refusal>;

impl Table {
    /// Starts with the person as Black against the menu's first opponent.
    pub fn new(menu: Menu, size: Size, seed: u64) -> Result<Self> {
        let opponent = menu.first();
        Ok(Self {
            game: Game::new(size, Colour::Black, opponent, seed)?,
            setup: Setup {
                size,
                side: Colour::Black.index(),
                opponent: opponent.name.clone(),
                strength: opponent.strength.clone(),
            },
            menu,
            seed,
            version: 0,
        })
    }

    pub fn state(&self) -> Value {
        let cells = self.game.cells().into_iter();
        json!({
            "version": self.version,
            "setup": self.setup,
            "moves": Value::from_iter(cells.map(|cell| cell_number(self.setup.size, cell))),
            "points": Colour::BOTH.map(|colour| self.game.board().points(colour)),
            "turn": self.game.turn(),
            "canUndo": self.game.can_undo(),
            "forfeit": self.game.fault().map(|fault| &fault.detail),
            "stderr": self.game.stderr(),
        })
    }

    pub fn record(&self) -> Record {
        self.game.record()
    }

    pub fn start(&mut self, body: &[u8]) -> Answer {
        let setup: Setup = parse(body)?;
        let person = Colour::BOTH
            .get(setup.side)
            .ok_or_else(|| invalid("a side is 0 for Black or 1 for White"))?;
        let opponent = self.menu.find(&setup.opponent, &setup.strength);
        let opponent =
            opponent.ok_or_else(|| invalid("the menu has no such opponent at that strength"))?;
        self.seed = self.seed.wrapping_add(1);
        self.game = Game::new(setup.size, *person, opponent, self.seed)?;
        self.setup = setup;
        self.changed()
    }

    pub fn play(&mut self, body: &[u8]) -> Answer {
        let Move { version, row, col } = parse(body)?;
        self.check_version(version)?;
        self.check_turn(Turn::Person)?;
        let cell = self.setup.size.cell(row, col);
        let cell = cell.ok_or_else(|| invalid(format!("cell {row},{col} is off the board")))?;
        self.game.play(cell).map_err(invalid)?;
        self.changed()
    }

    pub fn reply(&mut self, body: &[u8]) -> Answer {
        self.check_version(parse::<Step>(body)?.version)?;
        self.check_turn(Turn::Bot)?;
        self.game.reply()?;
        self.changed()
    }

    pub fn undo(&mut self, body: &[u8]) -> Answer {
        self.check_version(parse::<Step>(body)?.version)?;
        if !self.game.can_undo() {
            return Err(conflict("you have no move to take back"));
        }
        self.game.undo()?;
        self.changed()
    }

    pub fn hint(&self, body: &[u8]) -> Answer {
        self.check_version(parse::<Step>(body)?.version)?;
        self.check_turn(Turn::Person)?;
        let advice = Adviser::new(HINT_NODES).advise(self.game.board());
        let cell = advice.best.map(|cell| cell_number(self.setup.size, cell));
        Ok(json!({ "cell": cell, "margin": advice.margin, "exact": advice.exact }))
    }

    fn changed(&mut self) -> Answer {
        self.version += 1;
        Ok(self.state())
    }

    fn check_version(&self, seen: Option<u64>) -> Result<(), Refusal> {
        if seen.is_some_and(|seen| seen != self.version) {
            return Err(conflict("the game has changed since this page last saw it"));
        }
        Ok(())
    }

    fn check_turn(&self, needed: Turn) -> Result<(), Refusal> {
        match self.game.turn() {
            turn if turn == needed => Ok(()),
            Turn::Person => Err(conflict("it is your turn")),
            Turn::Bot => Err(conflict("it is your opponent's turn")),
            Turn::Over => Err(conflict("the game is over")),
        }
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    let unreadable = |error| format!("cannot read the request: {error}");
    serde_json::from_slice(body)
        .map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, unreadable(error)))
}

fn invalid(message: impl ToString) -> Refusal {
    Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, message)
}

fn conflict(message: &str) -> Refusal {
    Refusal::new(StatusCode::CONFLICT, message)
}
