//! `pseudotonga tunables`.

use std::io::{self, Write};

use crate::tunables::{Tunable, TUNABLES};

/// Prints one tab-separated line for each tunable.
pub fn list(output: &mut impl Write) -> io::Result<()> {
    for &Tunable {
        name,
        default,
        min,
        max,
        meaning,
        ..
    } in TUNABLES
    {
        writeln!(output, "{name}\t{default}\t{min}\t{max}\t{meaning}")?;
    }
    Ok(())
}
