//! The one game that the server holds, and what the page may ask about it.
//!
//! The shapes of the answers are in `web/js/types.d.ts`.

use std::sync::Mutex;

use anyhow::Result;
use oxhttp::model::StatusCode;
use page_engine::{cell_number, numbered_cell};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::bot::Terms;
use super::game::{Game, Turn};
use super::http::{Answer, Refusal, parse};
use super::lock;
use super::menu::Menu;
use crate::board::{Board, Colour, Size};
use crate::view::Adviser;

/// A fraction of a second.
const HINT_NODES: u64 = 3000;

/// What a person chooses. The opponent and its strength are labels of the menu.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Setup {
    #[serde(with = "crate::record::stored::size")]
    size: Size,
    /// The numbers of the cells that the game starts with.
    #[serde(default)]
    opening: Vec<usize>,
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

/// No request waits for the bot but the one that asks for its move, so one that hangs locks nothing.
pub struct Table {
    menu: Menu,
    sitting: Mutex<Sitting>,
    /// Held while the bot thinks. A page that is reloaded meanwhile asks again, and waits here.
    thinking: Mutex<()>,
}

struct Sitting {
    setup: Setup,
    game: Game,
    version: u64,
}

impl Table {
    /// Starts with the person as Black against the menu's first opponent.
    pub fn new(menu: Menu, size: Size, seed: u64) -> Result<Self> {
        let opponent = menu.first();
        let setup = Setup {
            size,
            opening: Vec::new(),
            side: Colour::Black.index(),
            opponent: opponent.name.clone(),
            strength: opponent.levels[0].label.clone(),
        };
        let sitting = Sitting {
            game: setup.start(&menu, seed)?,
            setup,
            version: 0,
        };
        Ok(Self {
            menu,
            sitting: Mutex::new(sitting),
            thinking: Mutex::default(),
        })
    }

    pub fn state(&self) -> Answer {
        Ok(lock(&self.sitting).state())
    }

    pub fn record(&self) -> String {
        lock(&self.sitting).record()
    }

    pub fn start(&self, body: &[u8]) -> Answer {
        let setup: Setup = parse(body)?;
        let mut sitting = lock(&self.sitting);
        // A game without a move has not used its seed.
        let step = !sitting.game.moves().is_empty();
        let seed = sitting.game.terms().seed.wrapping_add(step.into());
        sitting.game = setup.start(&self.menu, seed)?;
        sitting.setup = setup;
        sitting.changed()
    }

    pub fn play(&self, body: &[u8]) -> Answer {
        let Move { version, row, col } = parse(body)?;
        let mut sitting = lock(&self.sitting);
        sitting.check_version(version)?;
        sitting.check_turn(Turn::Person)?;
        let cell = sitting.setup.size.cell(row, col);
        let cell = cell.ok_or_else(|| invalid(format!("cell {row},{col} is off the board")))?;
        sitting.game.play(cell).map_err(invalid)?;
        sitting.changed()
    }

    /// Answers once the bot has moved, or once the game has changed in another way.
    pub fn reply(&self, body: &[u8]) -> Answer {
        let asked_at = {
            let sitting = lock(&self.sitting);
            sitting.check_version(parse::<Step>(body)?.version)?;
            sitting.check_turn(Turn::Bot)?;
            sitting.version
        };
        let _thinking = lock(&self.thinking);
        let mut sitting = lock(&self.sitting);
        if sitting.version != asked_at {
            return Ok(sitting.state());
        }
        let mut errand = sitting.game.send_bot();
        drop(sitting);
        let outcome = errand.run();
        let mut sitting = lock(&self.sitting);
        if errand.is_recalled() {
            return Ok(sitting.state());
        }
        sitting.game.receive_bot(outcome?);
        sitting.changed()
    }

    pub fn undo(&self, body: &[u8]) -> Answer {
        let mut sitting = lock(&self.sitting);
        sitting.check_version(parse::<Step>(body)?.version)?;
        if !sitting.game.can_undo() {
            return Err(conflict("you have no move to take back"));
        }
        sitting.game.undo()?;
        sitting.changed()
    }

    pub fn resign(&self, body: &[u8]) -> Answer {
        let mut sitting = lock(&self.sitting);
        sitting.check_version(parse::<Step>(body)?.version)?;
        if sitting.game.turn() == Turn::Over {
            return Err(conflict("the game is over"));
        }
        sitting.game.resign();
        sitting.changed()
    }

    pub fn hint(&self, body: &[u8]) -> Answer {
        let board = {
            let sitting = lock(&self.sitting);
            sitting.check_version(parse::<Step>(body)?.version)?;
            sitting.check_turn(Turn::Person)?;
            sitting.game.board().clone()
        };
        let advice = Adviser::new().advise(&board, HINT_NODES);
        let cell = advice.best.map(|cell| cell_number(board.size(), cell));
        Ok(json!({ "cell": cell, "margin": advice.margin, "exact": advice.exact }))
    }
}

impl Setup {
    fn start(&self, menu: &Menu, seed: u64) -> Result<Game, Refusal> {
        let person = Colour::BOTH.get(self.side);
        let person = person.ok_or_else(|| invalid("a side is 0 for Black or 1 for White"))?;
        let level = menu.find(&self.opponent, &self.strength);
        let level =
            level.ok_or_else(|| invalid("the menu has no such opponent at that strength"))?;
        let cells = self.opening.iter().map(|&at| numbered_cell(self.size, at));
        let opening: Vec<_> = cells.collect::<Result<_, _>>().map_err(invalid)?;
        let board = Board::after(self.size, opening.iter().copied()).map_err(invalid)?;
        if board.is_full() {
            return Err(invalid("the board is full"));
        }
        let terms = Terms {
            command: level.command.clone(),
            size: self.size,
            opening,
            seed,
            limit_ms: level.limit_ms,
        };
        Ok(Game::new(board, *person, terms)?)
    }
}

impl Sitting {
    fn state(&self) -> Value {
        let game = &self.game;
        let stones = game.stones().into_iter();
        json!({
            "version": self.version,
            "setup": self.setup,
            "moves": Value::from_iter(stones.map(|cell| cell_number(self.setup.size, cell))),
            "points": Colour::BOTH.map(|colour| game.board().points(colour)),
            "turn": game.turn(),
            "canUndo": game.can_undo(),
            "undoIsRisky": !game.terms().knows_stones(),
            "forfeit": game.fault().map(|fault| &fault.detail),
            "resigned": game.is_resigned(),
            "stderr": game.stderr(),
            "record": self.record(),
        })
    }

    fn record(&self) -> String {
        serde_json::to_string(&self.game.record()).expect("a record is plain data") + "\n"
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

fn invalid(message: impl ToString) -> Refusal {
    Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, message)
}

fn conflict(message: &str) -> Refusal {
    Refusal::new(StatusCode::CONFLICT, message)
}
