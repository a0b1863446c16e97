//! The order in which moves are tried: by the policy, raised for moves that have refuted others.

use super::Depth;
use crate::eval::{Evaluation, Favourite, FAVOURITES};
use crate::game::{Bitboard, Cell, MAX_PLY};
use crate::ranking::sort_short;
use crate::tunables::Tunables;

/// What earlier cut-offs say about moves. The parity of a ply stands for its colour.
pub struct MoveHistory {
    killers: [[Option<Cell>; 2]; MAX_PLY],
    /// From -1 for a move that never refutes to 1 for one that always does.
    history: [[f32; Cell::COUNT]; 2],
    killer_boost: i32,
    history_boost: f32,
    history_rate: f32,
}

impl MoveHistory {
    pub fn new(tunables: &Tunables) -> Self {
        Self {
            killers: [[None; 2]; MAX_PLY],
            history: [[0.0; Cell::COUNT]; 2],
            killer_boost: tunables.killer_boost * tunables.killers,
            history_boost: (tunables.history_boost * tunables.history) as f32,
            history_rate: tunables.history_rate as f32 / 1000.0,
        }
    }

    /// Gets ready for a search two plies further into the game.
    pub fn start_search(&mut self) {
        self.killers.rotate_left(2);
        self.history
            .as_flattened_mut()
            .iter_mut()
            .for_each(|entry| *entry *= 0.5);
    }

    /// Notes that `cell` caused a cut-off, after the moves in `failed` had not.
    pub fn reward(&mut self, ply: usize, depth: Depth, cell: Cell, failed: Bitboard) {
        let killers = &mut self.killers[ply];
        if killers[0] != Some(cell) {
            *killers = [Some(cell), killers[0]];
        }
        let step = (self.history_rate * depth.plies() as f32).min(1.0);
        let history = &mut self.history[ply % 2];
        history[cell.index()] += step * (1.0 - history[cell.index()]);
        for cell in failed {
            history[cell.index()] -= step * (1.0 + history[cell.index()]);
        }
    }

    /// How often a move's probability is to be doubled, in hundredths.
    fn boost(&self, ply: usize, cell: Cell) -> i32 {
        let is_killer = self.killers[ply].contains(&Some(cell));
        let history = self.history_boost * self.history[ply % 2][cell.index()];
        history as i32 + i32::from(is_killer) * self.killer_boost
    }
}

/// A move, and how unpromising it is.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub cell: Cell,
    /// How many moves came before it.
    pub place: i32,
    /// How often the highest priority must be halved to reach its own, in hundredths.
    pub policy_gap: i32,
}

/// Hands out a hint, then the policy's favourites by falling priority, and then all other moves.
pub struct Queue {
    hint: Option<Cell>,
    /// How often 1 must be halved to reach each one's priority, in hundredths, least first.
    favourites: [(i32, Cell); FAVOURITES],
    count: usize,
    next: usize,
    untried: Bitboard,
    place: i32,
}

impl Queue {
    pub fn new(
        empty: Bitboard,
        hint: Option<Cell>,
        evaluation: &Evaluation,
        history: &MoveHistory,
        ply: usize,
    ) -> Self {
        let mut favourites = evaluation.places.map(|favourite| {
            let boost = history.boost(ply, favourite.cell);
            (favourite.halvings() - boost, favourite.cell)
        });
        let count = evaluation.favourites().len();
        sort_short(&mut favourites[..count], Ord::cmp);
        Self {
            hint,
            favourites,
            count,
            next: 0,
            untried: empty,
            place: 0,
        }
    }

    /// The next move and its policy_gap. It may have been tried, or be illegal if keys have collided.
    fn suggest(&mut self) -> Option<(Cell, i32)> {
        if let Some(cell) = self.hint.take() {
            return Some((cell, 0));
        }
        let Some(&(halvings, cell)) = self.favourites[..self.count].get(self.next) else {
            return Some((self.untried.into_iter().next()?, Favourite::NONE.halvings()));
        };
        self.next += 1;
        Some((cell, halvings - self.favourites[0].0))
    }
}

impl Iterator for Queue {
    type Item = Candidate;

    fn next(&mut self) -> Option<Candidate> {
        loop {
            let ((cell, policy_gap), place) = (self.suggest()?, self.place);
            if self.untried.contains(cell) {
                self.untried = self.untried - Bitboard::of(cell);
                self.place += 1;
                return Some(Candidate {
                    cell,
                    place,
                    policy_gap,
                });
            }
        }
    }
}
