//! Printing that a closed pipe cannot turn into a panic.

use std::fmt::Display;
use std::io::{self, Write};

/// Prints a result on standard output.
pub fn say(line: impl Display) -> io::Result<()> {
    io::stdout().write_all(format!("{line}\n").as_bytes())
}

/// Prints anything else on standard error, if that is still open.
pub fn note(line: impl Display) {
    io::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}

/// "1 game", "2 games".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
