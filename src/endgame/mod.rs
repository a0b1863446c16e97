//! The exact solver. `docs/endgame.md` describes it.

mod graph;
mod last;
mod order;
mod search;
mod survey;
mod table;
#[cfg(test)]
mod tests;

use crate::game::{Bitboard, Bits, Cell, Position};

use graph::{members, Graph, Layout};
use order::Moves;
use search::{Search, Stopped};
use survey::{Choice, Survey};
use table::Table;

/// The most empty cells that the solver searches.
pub const MAX_EMPTY: usize = 64;

/// What a solve has proved so far. Values are final margins for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The value is at least this.
    pub lower: i32,
    /// The value is at most this.
    pub upper: i32,
    /// A move that secures `lower`, unless the board is full.
    pub best: Option<Cell>,
    /// The positions searched.
    pub nodes: u64,
}

/// The outcome of a solve that is still running.
pub type Progress = Outcome;

impl Outcome {
    /// What holds without a search: each side gets at most all the empty cells, and at least none.
    fn obvious(position: &Position) -> Self {
        let stones = position.size().side().pow(2).div_ceil(2) as i32;
        let most = |colour| {
            let groups = (position.stones(colour) | position.empty()).groups();
            let points: i32 = groups.map(|group| group.count().pow(2) as i32).sum();
            points.min(stones * stones)
        };
        let (mover, other) = (position.to_move(), !position.to_move());
        let mut outcome = Self {
            lower: position.points(mover) - most(other),
            upper: most(mover) - position.points(other),
            best: position.empty_cells().next(),
            nodes: 0,
        };
        // A square has the parity of its root, so a final margin has that of the board's side.
        let side = position.size().side() as i32;
        outcome.lower += (outcome.lower - side) & 1;
        outcome.upper -= (outcome.upper - side) & 1;
        outcome
    }

    /// Whether the value is known, and `best` is a best move.
    pub fn is_exact(&self) -> bool {
        self.lower == self.upper
    }
}

/// Finds the values of positions. What it proves in one serves the later ones of the same game.
pub struct Solver {
    layout: Layout,
    table: Table,
    survey: Survey,
    stack: Vec<Graph>,
}

impl Solver {
    /// A solver whose table takes up to `table_bytes`, as it comes to need them.
    pub fn new(table_bytes: usize) -> Self {
        Self {
            layout: Layout::new(Bitboard::EMPTY),
            table: Table::new(table_bytes),
            survey: Survey::new(),
            stack: Vec::new(),
        }
    }

    /// Narrows the bounds on the value until they meet, or until `keep_going`, which is called
    /// about every 100 µs, says no. Beyond [`MAX_EMPTY`] cells it returns loose bounds at once.
    ///
    /// `hint` is a move and its expected margin. The move is kept unless another is proved better.
    pub fn solve(
        &mut self,
        position: &Position,
        hint: Option<(Cell, i32)>,
        keep_going: &mut dyn FnMut(&Progress) -> bool,
    ) -> Outcome {
        let mut outcome = Outcome::obvious(position);
        let hint = hint.filter(|&(cell, _)| position.empty().contains(cell));
        outcome.best = hint.map(|(cell, _)| cell).or(outcome.best);
        if position.empty_count() > MAX_EMPTY {
            return outcome;
        }
        let root = self.contract(position);
        let mut moves = self.root_moves(&root, hint.map(|(cell, _)| cell));
        let mut guess = hint.map_or(position.margin(), |(_, margin)| margin);
        let mut step = 0;
        while !outcome.is_exact() {
            let target = guess.clamp(outcome.lower + 2, outcome.upper);
            let target = target + ((target - outcome.lower) & 1);
            if self
                .narrow(
                    &root,
                    position.margin(),
                    &mut moves,
                    target,
                    &mut outcome,
                    keep_going,
                )
                .is_err()
            {
                break;
            }
            let middle = (outcome.lower + outcome.upper) / 2;
            guess = if outcome.lower >= target {
                (outcome.lower + step).min(middle)
            } else {
                (outcome.upper - step).max(middle)
            };
            step = step * 2 + 2;
        }
        outcome
    }

    fn contract(&mut self, position: &Position) -> Graph {
        if !self.layout.covers(position.empty()) {
            self.layout = Layout::new(position.empty());
            self.table.renew(position.empty_count());
            self.stack
                .resize(position.empty_count() + 1, Graph::default());
        }
        Graph::new(position, &self.layout)
    }

    /// The hint, then enough other moves that one of them is a best move.
    fn root_moves(&mut self, root: &Graph, hint: Option<Cell>) -> Vec<usize> {
        let hinted = hint.map_or(0, |cell| self.layout.set(Bitboard::of(cell)));
        self.survey.take(root, &self.layout);
        let candidates = match self.survey.choice(root, &self.layout) {
            Choice::Twins([_, twin]) => root.empty & !(1 << twin),
            Choice::Among(candidates) => candidates,
        };
        Moves::new(
            candidates | hinted,
            members(hinted).next(),
            &self.survey,
            root,
            &self.layout,
        )
        .collect()
    }

    /// Moves one bound of `outcome` to `target` or past it.
    fn narrow(
        &mut self,
        root: &Graph,
        margin: i32,
        moves: &mut Vec<usize>,
        target: i32,
        outcome: &mut Outcome,
        keep_going: &mut dyn FnMut(&Progress) -> bool,
    ) -> Result<(), Stopped> {
        let so_far = *outcome;
        let mut search = Search {
            layout: &self.layout,
            table: &mut self.table,
            survey: &mut self.survey,
            nodes: &mut outcome.nodes,
            keep_going: &mut |nodes| keep_going(&Progress { nodes, ..so_far }),
        };
        let (child, stack) = self.stack.split_first_mut().expect("a graph for each cell");
        let mut upper = so_far.lower;
        for (rank, &cell) in moves.iter().enumerate() {
            let margin = margin + child.play(root, cell, search.layout);
            let bound = margin - search.test(child, stack, margin - target + 1)?;
            if bound >= target {
                outcome.lower = bound;
                outcome.best = Some(self.layout.cell(cell));
                // The moves before it fell short of what it secures.
                moves.drain(..rank);
                return Ok(());
            }
            upper = upper.max(bound);
        }
        outcome.upper = upper;
        Ok(())
    }
}
