//! The half of `scripts/learn` that knows the rules: it plays the games, stores them, and turns
//! them into batches. Python trains the network, and calls this through `python.rs`.

mod choice;
mod dataset;
mod game;
#[cfg(feature = "python")]
mod python;
mod record;
mod round;
mod row;
mod rules;
mod sparse;
#[cfg(test)]
mod tests;

pub use dataset::{Dataset, Split};
pub use round::{margins, play, review};
pub use rules::Rules;
pub use sparse::{Pass, Program};
