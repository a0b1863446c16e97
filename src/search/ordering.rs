//! The order in which moves are tried: by heat, raised for moves that have refuted others.

use super::Depth;
use crate::eval::CellMap;
use crate::game::{Bitboard, Cell, MAX_PLY};
use crate::tunables::Tunables;

/// What earlier cut-offs say about moves. The parity of a ply stands for its colour.
pub struct Experience {
    killers: [[Option<Cell>; 2]; MAX_PLY],
    /// From -1 for a move that never refutes to 1 for one that always does.
    history: [[f32; Cell::COUNT]; 2],
    killer_boost: f32,
    history_boost: f32,
    history_rate: f32,
}

impl Experience {
    pub fn new(tunables: &Tunables) -> Self {
        let percent = |value: i32| value as f32 / 100.0;
        Self {
            killers: [[None; 2]; MAX_PLY],
            history: [[0.0; Cell::COUNT]; 2],
            killer_boost: if tunables.killers == 1 {
                percent(tunables.killer_boost)
            } else {
                1.0
            },
            history_boost: percent(tunables.history_boost * tunables.history),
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
    #[inline(always)]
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

    /// Turns the cells' heat into their priority.
    #[inline(always)]
    pub fn adjust(&self, ply: usize, heat: &mut CellMap) {
        for (heat, history) in heat.iter_mut().zip(&self.history[ply % 2]) {
            *heat *= 1.0 + self.history_boost * history;
        }
        for killer in self.killers[ply].into_iter().flatten() {
            heat[killer.index()] *= self.killer_boost;
        }
    }
}

/// A move, and how unpromising it is.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub cell: Cell,
    /// How many moves came before it.
    pub place: i32,
    /// How often the highest priority must be halved to reach its own, in hundredths.
    pub coldness: i32,
}

impl Candidate {
    /// A move that has its place from an earlier search, and not from its priority.
    #[inline(always)]
    pub fn ranked(cell: Cell, place: i32) -> Self {
        Self {
            cell,
            place,
            coldness: 0,
        }
    }
}

/// Hands out moves by falling priority. Few are ever asked for, so nothing is sorted.
pub struct Queue {
    /// A priority's bits with the cell in the lowest eight. Positive floats order as their bits do.
    keys: [i32; Cell::COUNT],
    highest: i32,
}

impl Queue {
    /// The cells whose priority is above zero.
    #[inline(always)]
    pub fn new(priorities: &CellMap) -> Self {
        let mut keys = [0; Cell::COUNT];
        for (index, (key, priority)) in keys.iter_mut().zip(priorities).enumerate() {
            *key = priority.to_bits() as i32 & !0xff | index as i32;
        }
        Self {
            keys,
            highest: Self::top(&keys),
        }
    }

    #[inline(always)]
    fn top(keys: &[i32; Cell::COUNT]) -> i32 {
        keys.iter().fold(0, |top, &key| top.max(key))
    }

    #[inline(always)]
    pub fn remove(&mut self, cell: Cell) {
        self.keys[cell.index()] = 0;
    }

    /// The best move left, which is to be tried after `place` others.
    #[inline(always)]
    pub fn pop(&mut self, place: i32) -> Option<Candidate> {
        /// The step in a float's bits from one power of two to the next.
        const HALVING: i32 = 1 << (f32::MANTISSA_DIGITS - 1);
        let key = Self::top(&self.keys);
        let cell = Cell::from_index(key as u8);
        self.remove(cell);
        (key > 0xff).then_some(Candidate {
            cell,
            place,
            coldness: (self.highest - key) / (HALVING / 100),
        })
    }
}
