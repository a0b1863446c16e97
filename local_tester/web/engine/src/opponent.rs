//! The static site's opponents. The tester runs the same players as processes.

use std::cell::RefCell;
use std::time::Duration;

use pseudotonga::internal::SplitMix;
use pseudotonga::{Bot, Cell, Options, Position};
use serde::Deserialize;
use serde_json::Value;

use crate::novice::Novice;
use crate::play::{Answer, Game, Host, Level, Menu, Mind, Move};
use crate::{cell_number, numbered_cell, position_after, read_server};

/// The host whose opponents play in its own process.
pub struct Parlour {
    menu: Menu,
    seat: RefCell<Seat>,
    /// The time since the epoch.
    now: fn() -> Duration,
}

impl Parlour {
    pub fn new(now: fn() -> Duration) -> Self {
        Self {
            menu: Menu::default(),
            seat: RefCell::default(),
            now,
        }
    }
}

impl Host for Parlour {
    fn menu(&self) -> &Menu {
        &self.menu
    }

    fn identity(&self) -> u64 {
        0
    }

    fn seed(&self) -> u64 {
        (self.now)().as_millis() as u64
    }

    fn seat(&self, _: &Game, level: &Level) -> Result<Value, String> {
        Ok(level.player())
    }

    fn ask(&self, game: &Game, level: &Level) -> Result<Answer, String> {
        let start = (self.now)();
        let cell = self.seat.borrow_mut().answer(Turn {
            mind: level.mind.clone().ok_or("only the tester runs this bot")?,
            seed: game.seed(),
            size: game.setup().size,
            moves: game.stones(),
        })?;
        Ok(Answer::Move(Move {
            cell,
            us: ((self.now)() - start).as_micros() as u64,
            ..Move::default()
        }))
    }
}

/// A game in which an opponent is to move.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Turn {
    pub mind: Mind,
    pub seed: u64,
    pub size: usize,
    pub moves: Vec<usize>,
}

/// Answers turns. Our bot keeps what it has learned for as long as they continue one game.
#[derive(Default)]
pub struct Seat {
    /// The game as the bot's last move left it.
    bot: Option<(Turn, Bot)>,
}

impl Seat {
    /// The number of the cell that the opponent chooses.
    pub fn answer(&mut self, turn: Turn) -> Result<usize, String> {
        let position = position_after(turn.size, &turn.moves)?;
        let size = position.size();
        let last = turn.moves.last().map(|&number| numbered_cell(size, number));
        let last = last.transpose()?;
        if position.empty_count() == 0 {
            return Err("the board is full".into());
        }
        let cell = match turn.mind {
            Mind::Bot(nodes) => {
                let answer = self.ask_bot(turn, nodes, &position, last);
                return answer.map_err(|error| error.to_string());
            }
            Mind::Novice(slips) => Novice::new(slips, turn.seed).choose(&position),
            Mind::Server(description) => {
                let mut random = SplitMix::stream(turn.seed, position.empty_count() as u64);
                let cell =
                    read_server(&description)?.choose(&position, |bound| random.below(bound));
                cell.expect("the board has an empty cell")
            }
        };
        Ok(cell_number(size, cell))
    }

    fn ask_bot(
        &mut self,
        mut turn: Turn,
        nodes: Option<u64>,
        position: &Position,
        last: Option<Cell>,
    ) -> Result<usize, pseudotonga::Error> {
        let mut options = Options::default();
        (options.nodes, options.seed) = (nodes, turn.seed);
        let last = last.map(|cell| (cell.row() as i32, cell.col() as i32));
        let seated = self.bot.take().filter(|(before, _)| turn.follows(before));
        let (bot, (row, col)) = match (seated, last) {
            (Some((_, mut bot)), Some((row, col))) => {
                let answer = bot.reply(row, col)?;
                (bot, answer)
            }
            (_, Some((row, col))) if turn.moves.len() == 1 => {
                Bot::init_with(&options, turn.size as i32, row, col)?
            }
            _ => Bot::init_from(&options, position)?,
        };
        let number = row as usize * turn.size + col as usize;
        turn.moves.push(number);
        self.bot = Some((turn, bot));
        Ok(number)
    }
}

impl Turn {
    /// Whether it is the game `before` with one more move.
    fn follows(&self, before: &Self) -> bool {
        let earlier = self.moves.split_last().map(|(_, earlier)| earlier);
        (&self.mind, self.seed, self.size) == (&before.mind, before.seed, before.size)
            && earlier == Some(&before.moves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bot_follows_a_game_that_is_taken_back_and_refuses_a_wrong_one() {
        let mut seat = Seat::default();
        let mut answer = |moves: &[usize]| {
            seat.answer(Turn {
                mind: Mind::Bot(Some(1000)),
                seed: 0,
                size: 3,
                moves: moves.to_vec(),
            })
        };
        assert_eq!(answer(&[]), Ok(4));
        assert!(answer(&[4, 0]).is_ok());
        assert_eq!(answer(&[0, 1, 3, 4, 6, 7]), Ok(5));
        assert_eq!(answer(&[0, 0]), Err("cell 0,0 is taken".into()));
        assert_eq!(answer(&[9]), Err("the board has no cell number 9".into()));
    }
}
