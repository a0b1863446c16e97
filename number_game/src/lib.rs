//! Solves Sylver Coinage, and the Number Game (POJ 1143), which is the same game stopped at 20.
//!
//! Two players take turns naming a number above 1. A number is *closed* once it is a sum of
//! multiples of those named, and *open* until then. Whoever cannot move loses.
//!
//! ```
//! use number_game::{Position, Settings};
//!
//! let position = Position::from_named(&[10, 11])?;
//! let standing = position.solve(Settings::default(), |_so_far| true);
//! assert_eq!(standing.winning, [24, 28, 47]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod claims;
mod judge;
mod mask;
mod pages;
mod position;
mod set;
mod solver;
mod table;
mod team;
mod words;

pub use judge::{JudgeError, answer_cases};
pub use position::{Position, PositionError};
pub use team::{Settings, Standing};

/// A number that a player names.
pub type Number = usize;

/// The least move. Naming 1 loses at once in Sylver Coinage, so it counts as no move.
const LEAST_MOVE: Number = 2;
