//! A bot for PseudoTonga.

mod game;

pub use game::{BoardSize, Cell, Colour, IllegalMove, NotationError, Position};
