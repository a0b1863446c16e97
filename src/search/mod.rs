//! The heuristic search. It reports to a [`Monitor`], and knows nothing of clocks or output.

mod deepening;
mod depth;
mod line;
mod node;
mod ordering;
mod pruning;
mod pvs;
mod table;
#[cfg(test)]
mod tests;

pub use depth::Depth;

use crate::eval::{Evaluator, Score};
use crate::game::{Board, Cell, Instructions, Position, SplitMix, MAX_PLY};
use crate::tunables::Tunables;
use deepening::Deepening;
use line::MainLine;
use ordering::Experience;
use pruning::Pruning;
use table::Table;

/// What to search.
pub struct Request {
    pub position: Position,
    /// The last move, then the one before, where they are known.
    pub recent: [Option<Cell>; 2],
    pub depth: Depth,
    /// How many of the best moves need a score.
    pub lines: usize,
    pub instructions: Instructions,
}

impl Request {
    /// The best move of `position`, searched for as long as the monitor allows.
    pub fn new(position: Position) -> Self {
        Self {
            position,
            recent: [None; 2],
            depth: Depth::MAX,
            lines: 1,
            instructions: Instructions::Native,
        }
    }
}

/// A legal move, and what the search last thought of it.
#[derive(Clone, Copy)]
pub struct RootMove {
    pub cell: Cell,
    pub score: Score,
    /// It starts with `cell`.
    pub line: MainLine,
    heat: u32,
    /// Drawn at random, to order moves that are otherwise equal.
    lot: u32,
}

/// The state of a search.
pub struct Report<'a> {
    /// The last depth that was completed.
    pub depth: Depth,
    pub nodes: u64,
    /// The lines that were asked for, best first. A full board has none.
    pub moves: &'a [RootMove],
}

/// Follows a search, and decides when it ends.
pub trait Monitor {
    /// Asked every few nodes.
    fn keep_going(&mut self, nodes: u64) -> bool;

    /// Asked after each depth.
    fn go_deeper(&mut self, report: &Report) -> bool;
}

/// Lets a search run to the depth that was asked for.
pub struct Unlimited;

impl Monitor for Unlimited {
    fn keep_going(&mut self, _: u64) -> bool {
        true
    }

    fn go_deeper(&mut self, _: &Report) -> bool {
        true
    }
}

/// The tables that outlast one move's search, and all the memory that a search needs.
pub struct Search {
    board: Board,
    evaluator: Evaluator,
    table: Option<Table>,
    experience: Experience,
    pruning: Pruning,
    random: SplitMix,
    root_moves: Vec<RootMove>,
    /// The main line from each ply.
    lines: [MainLine; MAX_PLY + 1],
    nodes: u64,
}

impl Search {
    pub fn new(tunables: &Tunables, table_bytes: usize, seed: u64) -> Self {
        Self {
            board: Board::new(),
            evaluator: Evaluator::new(tunables),
            table: (tunables.table == 1).then(|| Table::new(table_bytes)),
            experience: Experience::new(tunables),
            pruning: Pruning::new(tunables),
            random: SplitMix::new(seed),
            root_moves: Vec::with_capacity(Cell::COUNT),
            lines: [MainLine::EMPTY; MAX_PLY + 1],
            nodes: 0,
        }
    }

    /// Searches ever deeper, until the request is met or the monitor says stop.
    pub fn run(&mut self, request: &Request, monitor: &mut dyn Monitor) -> Report<'_> {
        self.board.set(&request.position);
        self.experience.start_search();
        if let Some(table) = &mut self.table {
            table.start_search();
        }
        self.nodes = 0;
        let depth = request.instructions.run(Deepening {
            search: self,
            request,
            monitor,
        });
        let lines = request.lines.min(self.root_moves.len());
        Report {
            depth,
            nodes: self.nodes,
            moves: &self.root_moves[..lines],
        }
    }
}
