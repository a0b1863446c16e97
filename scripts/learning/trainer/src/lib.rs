//! The half of `scripts/learn` that knows the rules: it plays the games, stores them, and turns
//! them into batches. Python trains the network, and calls this through [`ffi`].

mod choice;
mod dataset;
mod ffi;
mod game;
mod record;
mod round;
mod row;
mod rules;
mod sparse;
#[cfg(test)]
mod tests;
