//! A cell and its gain in one word, which sorts quickly: the largest gain first.

use crate::description::Value;
use crate::game::Cell;

pub type Ranked = i64;

pub fn word(cell: Cell, gain: Value) -> Ranked {
    -gain << 8 | cell.index() as i64
}

pub fn cell_of(ranked: Ranked) -> Cell {
    Cell::from_index(ranked as u8)
}

pub fn gain_of(ranked: Ranked) -> Value {
    -(ranked >> 8)
}
