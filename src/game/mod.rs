//! The rules: cells, stones, groups, scoring and notation. Nothing here knows of search.

mod bitboard;
mod cell;
mod notation;
mod position;

pub use bitboard::{Bitboard, Bits};
pub use cell::{BoardSize, Cell, Colour};
pub use notation::NotationError;
pub use position::{IllegalMove, Position};
