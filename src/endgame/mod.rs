//! The exact solver: a null-window search of the contracted position, which ends wherever it finds
//! a pairing of the empty cells that proves the point. `docs/architecture.md` describes it.

mod affinity;
mod annealer;
mod automaton;
mod changes;
mod dominance;
mod graph;
mod influence;
mod last;
mod layout;
mod meter;
mod order;
mod pairing;
mod root;
mod scorer;
mod search;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod worker;

use crate::game::{Bits, Cell, Position};

use graph::Graph;
use layout::Layout;
use meter::{Meter, Stopped, POSITION};
use root::{Desk, Root};
use scorer::Scorer;
use search::{Ground, PAIRING_CELLS};
use table::Table;
use worker::Worker;

/// A layout serves for this many moves. By then a smaller one repays the loss of the table.
const LAYOUT_MOVES: usize = 8;

/// With fewer empty cells than this, a solve is over before more threads could help.
const TEAM_CELLS: usize = 16;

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
    /// The work done, in positions searched or their equal in time: two or three a microsecond.
    pub positions: u64,
}

impl Outcome {
    /// What holds without a search: each side gets at most all the empty cells, and at least none.
    fn obvious(position: &Position) -> Self {
        let stones = position.size().most_stones() as i32;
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
            positions: 0,
        };
        // A final margin has the parity of the board's side.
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

/// Finds the values of positions. What it proves in one serves those that follow from it.
pub struct Solver {
    layout: Option<Layout>,
    scorer: Option<Scorer>,
    /// Whether the scorer fits the layout, once that has been found out.
    scorer_fits: Option<bool>,
    table: Table,
    threads: usize,
    /// One for each thread that has worked on the layout.
    desks: Vec<Desk>,
}

impl Solver {
    /// A solver whose table takes up to `table_bytes`, as it comes to need them.
    pub fn new(table_bytes: usize) -> Self {
        Self {
            layout: None,
            scorer: Scorer::new(),
            scorer_fits: None,
            table: Table::new(table_bytes),
            threads: 1,
            desks: Vec::new(),
        }
    }

    /// Lets up to this many threads work on a position. Values and moves do not depend on it.
    #[cfg(feature = "cli")]
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    /// Exchanges the table for an empty one of up to `bytes`.
    pub fn resize_table(&mut self, bytes: usize) {
        (self.layout, self.table) = (None, Table::new(bytes));
    }

    /// Narrows the bounds on the value until they meet, or until `keep_going`, which is called
    /// about every 100 µs, says no. Beyond [`MAX_EMPTY`] cells it returns loose bounds at once.
    ///
    /// `hint` is a move and its expected margin. The move is kept unless another is proved better.
    pub fn solve(
        &mut self,
        position: &Position,
        hint: Option<(Cell, i32)>,
        keep_going: &mut dyn FnMut(&Outcome) -> bool,
    ) -> Outcome {
        let mut meter = Meter::new(Outcome::obvious(position), keep_going);
        let hint = hint.filter(|&(cell, _)| position.empty().contains(cell));
        meter.outcome.best = hint.map(|(cell, _)| cell).or(meter.outcome.best);
        if (1..=MAX_EMPTY).contains(&position.empty_count()) {
            let guess = hint.map_or(position.margin(), |(_, margin)| margin);
            let solved = self.root(position, &mut meter);
            // A stop leaves the bounds apart, which says all that there is to say of it.
            let _ = solved.and_then(|mut root| root.solve(hint.map(|(cell, _)| cell), guess));
        }
        meter.total()
    }

    /// Every best move, in ascending order, of a position that has the exact `outcome`. There is no
    /// answer if `keep_going` says no.
    #[cfg(any(feature = "cli", test))]
    pub fn best_moves(
        &mut self,
        position: &Position,
        outcome: Outcome,
        keep_going: &mut dyn FnMut(&Outcome) -> bool,
    ) -> Option<Vec<Cell>> {
        if position.empty_count() == 0 {
            return Some(Vec::new());
        }
        let mut meter = Meter::new(outcome, keep_going);
        let mut root = self.root(position, &mut meter).ok()?;
        let is_other = |&cell: &Cell| Some(cell) != outcome.best;
        let others: Vec<_> = position.empty_cells().filter(is_other).collect();
        let mut best = root.securing(&others, outcome.lower).ok()?;
        best.extend(outcome.best);
        crate::ranking::sort_short(&mut best, Ord::cmp);
        Some(best)
    }

    /// Prepares the search of a position with 1 to [`MAX_EMPTY`] empty cells.
    fn root<'a, 'b>(
        &'a mut self,
        position: &Position,
        meter: &'a mut Meter<'b>,
    ) -> Result<Root<'a, 'b>, Stopped> {
        let cells = position.empty_count();
        // A layout that has no scorer is given up as soon as a smaller one might have.
        let moves = if self.scorer_fits == Some(true) {
            LAYOUT_MOVES
        } else {
            0
        };
        self.layout
            .take_if(|layout| !layout.serves(position) || layout.cells.len() > cells + moves);
        let layout = self.layout.get_or_insert_with(|| {
            self.scorer_fits = None;
            self.table.renew(cells);
            self.desks.clear();
            Layout::new(position)
        });
        meter.spend(cells as u64 * POSITION)?;
        if self.scorer_fits.is_none() && cells >= PAIRING_CELLS {
            let built = self
                .scorer
                .as_mut()
                .map(|scorer| scorer.build(layout, meter));
            self.scorer_fits = built.transpose()?;
        }
        let threads = if cells < TEAM_CELLS { 1 } else { self.threads };
        // A desk and its graphs take less than a MiB.
        let fits = |desks: usize| desks == 0 || crate::memory::has_room((desks + 1) << 20);
        while self.desks.len() < threads && fits(self.desks.len()) {
            self.desks.push((Box::new(Worker::new()), Vec::new()));
        }
        let threads = threads.min(self.desks.len());
        let ground = Ground {
            layout,
            scorer: self
                .scorer
                .as_ref()
                .filter(|_| self.scorer_fits == Some(true)),
            table: self.table.entries(),
        };
        let graph = Graph::new(position, layout);
        Ok(Root::new(ground, &mut self.desks[..threads], meter, graph))
    }
}
