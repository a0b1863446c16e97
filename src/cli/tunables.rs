//! `pseudotonga tunables`.

use std::io::{self, Write};

use crate::tunables::{Tunable, TUNABLES};

/// Prints one tab-separated line for each tunable.
pub fn list(output: &mut impl Write) -> io::Result<()> {
    TUNABLES.iter().try_for_each(
        |Tunable {
             name,
             default,
             min,
             max,
             meaning,
             ..
         }| writeln!(output, "{name}\t{default}\t{min}\t{max}\t{meaning}"),
    )
}
