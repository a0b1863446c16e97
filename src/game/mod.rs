//! The rules: cells, stones, groups, scoring and notation. Nothing here knows of search.

mod bitboard;
mod board;
mod cell;
mod notation;
mod position;
mod symmetry;

pub use board::{Board, Group, Side, MAX_GROUPS, MAX_PLY};
pub use cell::{BoardSize, Cell, Colour};
pub use notation::NotationError;
pub use position::{IllegalMove, Position};
pub use symmetry::Symmetry;

pub use crate::simd::{Bitboard, Bits};
