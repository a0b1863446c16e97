//! A sequence of moves that needs no allocation.

use std::ops::Deref;

use crate::game::{Cell, MAX_PLY};

/// The moves that both sides are expected to play.
#[derive(Clone, Copy)]
pub struct MainLine {
    cells: [Cell; MAX_PLY],
    length: usize,
}

impl MainLine {
    pub const EMPTY: Self = Self {
        cells: [Cell::from_index(0); MAX_PLY],
        length: 0,
    };

    /// `first`, and then `rest`.
    #[inline(always)]
    pub fn join(first: Cell, rest: &Self) -> Self {
        let mut cells = [first; MAX_PLY];
        cells[1..].copy_from_slice(&rest.cells[..MAX_PLY - 1]);
        Self {
            cells,
            length: rest.length + 1,
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.length = 0;
    }
}

impl Deref for MainLine {
    type Target = [Cell];

    fn deref(&self) -> &[Cell] {
        &self.cells[..self.length]
    }
}
