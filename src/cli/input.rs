//! Where `solve` and `analyse` take their positions from.

use std::io::{self, BufRead, Cursor, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::positions::{read_positions, Positions};

/// Reads a command's argument: a position, a file, or standard input if there is none or it is `-`.
pub fn positions(argument: Option<&Path>) -> Result<Positions<Box<dyn BufRead>>> {
    let Some(path) = argument.filter(|&path| path != Path::new("-")) else {
        if io::stdin().is_terminal() {
            // Without a word, the wait for the end of the input looks like a hang.
            let _ = writeln!(io::stderr(), "Type or paste positions, then press Ctrl-D.");
        }
        return Ok(Positions::new(Box::new(files::decode(io::stdin()))));
    };
    let typed = path.to_string_lossy().into_owned();
    let cannot_open = format!("cannot open {}", typed.escape_debug());
    // Not `exists`, since `../..` is both a board and a folder.
    if path.metadata().is_ok_and(|entry| !entry.is_dir()) {
        let text = files::open_text(path).context(cannot_open)?;
        return Ok(Positions::new(Box::new(text)));
    }
    read_positions(&typed).context(cannot_open + ": it is neither a file nor a position")?;
    Ok(Positions::new(Box::new(Cursor::new(typed))))
}
