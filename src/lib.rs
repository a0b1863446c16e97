//! A bot for PseudoTonga.

mod endgame;
mod game;

pub use game::{BoardSize, Cell, Colour, IllegalMove, NotationError, Position};
