//! Players as child processes: what to start, and how to talk to it.

mod answer;
mod build_hash;
mod error_log;
pub mod janitor;
mod process;
mod spec;

pub use process::{CONTEST_MS, Fault, Process, Reply, Seat, Stream, Tap};
pub use spec::{Builtin, PlayerSpec};
