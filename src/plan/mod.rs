//! The best line against an opponent whose answers can be computed: a beam to the last cell if they
//! are certain, and a tree with chance nodes if not. `docs/servers.md` describes them.

mod beam;
mod draft;
mod oracle;
#[cfg(test)]
mod tests;
mod tree;

use beam::Beam;
use draft::Draft;
use oracle::Oracle;
use tree::Tree;

use crate::game::{Bitboard, Cell, Position};
use crate::memory;
use crate::opponent::Forecast;
use crate::options::Options;
use crate::tunables::Tunables;

/// Room for a narrow plan of the longest game.
const LEAST_BYTES: usize = 1 << 19;

/// What to plan.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub position: Position,
    /// The first moves to choose from, of which there is one at least.
    pub moves: Bitboard,
    pub forecast: &'a Forecast,
    pub method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// To the last cell. It is for a forecast that is certain.
    Beam,
    /// As far as the budget reaches.
    Tree,
}

/// A line of play, and where it is expected to lead.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The bot's moves and the likeliest answers. It is never empty.
    pub moves: Vec<Cell>,
    /// The expected final margin, in points.
    pub margin: f32,
    /// Whether it is a beam's and fills the board, so that the margin is the result.
    pub is_complete: bool,
    /// Whether no move that it considers was left untried, so that more time would change nothing.
    pub is_exhaustive: bool,
    pub nodes: u64,
}

/// The part of the budget that is gone, given the nodes of this plan so far.
pub type Spent<'a> = &'a dyn Fn(u64) -> f32;

/// The caches that outlast one plan, and all the memory that a plan needs.
pub struct Planner {
    oracle: Oracle,
    /// At most one of these exists, so that it can have the room of both.
    beam: Option<Beam>,
    tree: Option<Tree>,
    room: usize,
    tunables: Tunables,
}

impl Planner {
    pub fn new(options: &Options, bytes: usize) -> Self {
        let quarter = memory::granted(bytes).max(LEAST_BYTES) / 4;
        Self {
            oracle: Oracle::new(options, quarter),
            beam: None,
            tree: None,
            room: 3 * quarter,
            tunables: options.tunables.clone(),
        }
    }

    /// What the network says of a position with the bot to move.
    #[cfg(feature = "training")]
    pub fn appraise(
        &mut self,
        position: &Position,
        forecast: &Forecast,
    ) -> crate::eval::Evaluation {
        let styles = [crate::eval::Style::Strong, forecast.style()];
        self.oracle.evaluate(position, styles)
    }

    pub fn plan(&mut self, brief: Brief, spent: Spent) -> Plan {
        let mut draft = Draft::new(brief, &mut self.oracle, spent);
        match brief.method {
            Method::Beam => {
                self.tree = None;
                let beam = || Beam::new(&self.tunables, self.room);
                self.beam.get_or_insert_with(beam).plan(&mut draft)
            }
            Method::Tree => {
                self.beam = None;
                let tree = || Tree::new(&self.tunables, self.room);
                self.tree.get_or_insert_with(tree).plan(&mut draft)
            }
        }
    }
}
