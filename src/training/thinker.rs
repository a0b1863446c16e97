//! The bot's side of a training game: its own search or planner, asked about one move at a time.

use std::f32::consts::LN_2;

use super::Opponent;
use crate::eval::Favourite;
use crate::game::{Bitboard, Cell, Position};
use crate::opponent::Forecast;
use crate::options::Options;
use crate::plan::{self, Method, Planner};
use crate::search::{self, Depth, Monitor, Report, Search};

/// The tables of one game.
const TABLE_BYTES: usize = 1 << 20;
/// The new nodes that a plan gets for each further ply, which is about what a search takes.
const PLAN_NODES: u64 = 6;

/// Its caches make a second look cheap. Each game has its own, so that none depends on another.
pub struct Thinker(Means);

enum Means {
    Search(Box<Search>),
    Plan(Box<Planner>, Forecast),
}

impl Thinker {
    /// It plans against an `opponent`, and searches if there is none.
    pub fn new(options: &Options, opponent: Option<&Opponent>) -> Self {
        Self(match opponent {
            None => Means::Search(Box::new(Search::new(options, TABLE_BYTES))),
            Some(opponent) => Means::Plan(
                Box::new(Planner::new(options, TABLE_BYTES)),
                opponent.forecast(),
            ),
        })
    }

    /// The likeliest moves, best first, with the logarithms of their probabilities.
    pub fn favourites(&mut self, position: &Position) -> Vec<(Cell, f32)> {
        let evaluation = match &mut self.0 {
            Means::Search(search) => search.appraise(position),
            Means::Plan(planner, forecast) => planner.appraise(position, forecast),
        };
        let logarithm =
            |at: &Favourite| -LN_2 * f32::from(at.surprisal) / f32::from(Favourite::HALVING);
        let favourites = evaluation.favourites().iter();
        favourites.map(|at| (at.cell, logarithm(at))).collect()
    }

    /// The mover's margin in points after `cell`, looking this many `further` plies ahead.
    pub fn margin_after(&mut self, position: &Position, cell: Cell, further: u8) -> f32 {
        let after = position.after(cell);
        match &mut self.0 {
            _ if after.empty_count() == 0 => -after.margin() as f32,
            Means::Search(search) if further == 0 => -search.appraise(&after).score.estimate(),
            Means::Search(search) => {
                let request = search::Request {
                    depth: Depth(further),
                    ..search::Request::new(after)
                };
                -search.run(&request, &mut Patient).moves[0].score.estimate()
            }
            Means::Plan(planner, forecast) => {
                let request = plan::Brief {
                    position: *position,
                    moves: Bitboard::of(cell),
                    forecast,
                    method: Method::Tree,
                };
                let budget = PLAN_NODES * u64::from(further);
                let spent = |nodes| f32::from(nodes >= budget);
                planner.plan(request, &spent).margin
            }
        }
    }
}

/// Lets a search reach its depth.
struct Patient;

impl Monitor for Patient {
    fn keep_going(&mut self, _: u64) -> bool {
        true
    }

    fn go_deeper(&mut self, _: &Report) -> bool {
        true
    }
}
