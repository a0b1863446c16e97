//! A cell and its gain in one word, which sorts quickly: the largest gain first.

use crate::description::Value;
use crate::game::{Bitboard, Cell};
use crate::ranking::sort_words;

pub type Ranked = i64;

pub fn rank(cells: Bitboard, mut gain: impl FnMut(Cell) -> Value) -> Vec<Ranked> {
    let mut ranked = Vec::with_capacity(Cell::COUNT / 2);
    for cell in cells {
        ranked.push(-gain(cell) << 8 | cell.index() as i64);
    }
    sort_words(&mut ranked);
    ranked
}

pub fn cell_of(ranked: Ranked) -> Cell {
    Cell::from_index(ranked as u8)
}

pub fn gain_of(ranked: Ranked) -> Value {
    -(ranked >> 8)
}
