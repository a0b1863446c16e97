//! Players as child processes: what to start, and how to talk to it.

mod build_hash;
mod spec;

pub use spec::{Builtin, PlayerSpec};
