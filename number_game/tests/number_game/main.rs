//! Tests of the library and of the command, in one binary.

mod command;
mod judge;
mod solver;
