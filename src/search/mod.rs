//! The heuristic searches: PVS, which reports to a [`Monitor`], and [`puct`] for an open board.
//! They know nothing of clocks or output.

mod deepening;
mod depth;
mod expectation;
mod line;
mod node;
mod ordering;
mod pruning;
mod puct;
mod pvs;
mod table;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use depth::Depth;
pub use puct::Verdict;
#[cfg(test)]
pub use tests::Unlimited;

use crate::eval::{Cache, Evaluator, Score, Style};
use crate::game::{Bitboard, Board, BoardSize, Cell, Position, MAX_PLY};
use crate::options::Options;
use crate::random::SplitMix;
use crate::simd::Instructions;
use line::MainLine;
use ordering::{Candidate, MoveHistory};
use pruning::Pruning;
use puct::Puct;
use table::Table;

/// A node is one evaluation by the network, or this many positions that need none, which take
/// about as long.
pub const POSITIONS_PER_NODE: u64 = 256;

/// About what a quiet move is worth. It grows with the board, so margins are measured in it rather
/// than in points.
fn tempo(size: BoardSize) -> Score {
    Score::from_points(size.most_stones() as i32).percent(50)
}

/// What to search.
#[derive(Clone, Copy)]
pub struct Request {
    pub position: Position,
    /// The moves to choose from.
    pub moves: Bitboard,
    /// Zero asks for a move without any evaluation.
    pub depth: Depth,
    /// How the side that is not to move plays.
    pub opponent: Style,
    /// How many of the best moves need a score.
    pub lines: usize,
}

impl Request {
    /// The best move of `position`, searched for as long as the monitor allows.
    pub fn new(position: Position) -> Self {
        Self {
            position,
            moves: position.empty(),
            depth: Depth::MAX,
            opponent: Style::Strong,
            lines: 1,
        }
    }

    /// The same, against an opponent of this style.
    pub fn against(opponent: Style, position: Position) -> Self {
        Self {
            opponent,
            ..Self::new(position)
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
    /// Until it is, `score` is only that of the position.
    is_searched: bool,
    /// That of a [`Candidate`].
    policy_gap: i32,
    /// Drawn at random, to order moves that are otherwise equal.
    tie_break: u16,
}

impl RootMove {
    fn as_candidate(&self, place: usize) -> Candidate {
        Candidate {
            cell: self.cell,
            place: place as i32,
            policy_gap: self.policy_gap,
        }
    }
}

/// The state of a search.
pub struct Report<'a> {
    /// The last depth that was completed.
    pub depth: Depth,
    pub nodes: u64,
    /// The lines that were asked for, best first, as far as they have been searched. The likeliest
    /// move stands in if none has, and a full board has none.
    pub moves: &'a [RootMove],
}

/// Follows a search, and decides when it ends.
pub trait Monitor {
    /// Asked before each node but the root.
    fn keep_going(&mut self, nodes: u64) -> bool;

    /// Asked after each depth.
    fn go_deeper(&mut self, report: &Report) -> bool;
}

/// How the mover and the waiter play, at every other ply.
#[derive(Clone, Copy)]
struct Turn {
    styles: [Style; 2],
    /// It goes into every key, so that what was found under other styles is not found again.
    key: u64,
}

impl Turn {
    /// The root side's turn, and then that of `opponent`.
    fn both(opponent: Style) -> [Self; 2] {
        let code = |style: Style| u64::from(style.code());
        [[Style::Strong, opponent], [opponent, Style::Strong]].map(|styles| Self {
            styles,
            // The board's own keys come from small seeds.
            key: SplitMix::new(!(code(styles[0]) << 16 | code(styles[1]))).draw(),
        })
    }
}

/// The tables that outlast one move's search, and all the memory that a search needs.
pub struct Search {
    board: Board,
    evaluator: Evaluator,
    instructions: Instructions,
    turns: [Turn; 2],
    cache: Cache,
    table: Option<Table>,
    history: MoveHistory,
    pruning: Pruning,
    puct: Puct,
    random: SplitMix,
    root_moves: Vec<RootMove>,
    /// The main line from each ply.
    lines: [MainLine; MAX_PLY + 1],
    nodes: u64,
    /// The positions visited, with or without an evaluation.
    visits: u64,
}

impl Search {
    pub fn new(options: &Options, hash_bytes: usize) -> Self {
        let (tunables, eighth) = (&options.tunables, hash_bytes / 8);
        Self {
            board: Board::new(),
            evaluator: Evaluator::new(options),
            instructions: Instructions::allowed(tunables),
            turns: Turn::both(Style::Strong),
            cache: Cache::new(4 * eighth),
            table: (tunables.table == 1).then(|| Table::new(eighth)),
            history: MoveHistory::new(tunables),
            pruning: Pruning::new(tunables),
            puct: Puct::new(options, 3 * eighth),
            random: SplitMix::new(options.seed),
            root_moves: Vec::with_capacity(Cell::COUNT),
            lines: [MainLine::EMPTY; MAX_PLY + 1],
            nodes: 0,
            visits: 0,
        }
    }

    /// About how long a node of any search takes in `position`.
    pub fn node_time(&self, position: &Position) -> Duration {
        self.evaluator.typical_time(position.empty_count())
    }

    /// What the network says of a position between strong players.
    #[cfg(feature = "training")]
    pub fn appraise(&mut self, position: &Position) -> crate::eval::Evaluation {
        self.board.set(position);
        self.turns = Turn::both(Style::Strong);
        let known = self.cache.get(self.key(0));
        known.unwrap_or_else(|| self.evaluate(0))
    }

    /// Searches ever deeper, until the request is met or the monitor says stop.
    pub fn run(&mut self, request: &Request, monitor: &mut dyn Monitor) -> Report<'_> {
        self.board.set(&request.position);
        self.history.start_search();
        if let Some(table) = &mut self.table {
            table.start_search();
        }
        (self.nodes, self.visits) = (0, 0);
        self.turns = Turn::both(request.opponent);
        self.pruning.tempo = tempo(self.board.size());
        let depth = self.deepen(request, monitor);
        let lines = self.searched_lines(request.lines);
        Report {
            depth,
            nodes: self.nodes,
            moves: &self.root_moves[..lines],
        }
    }
}
