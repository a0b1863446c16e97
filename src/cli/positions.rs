//! Reads positions as people type and save them.

use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Read, Write};
use std::path::Path;

use anyhow::{anyhow, bail, Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::game::{BoardSize, NotationError, Position};

/// The longest line, in bytes.
const MAX_LINE: usize = 1 << 16;

/// Yields each position of a text as soon as it has been read, with the number of its first line.
///
/// A position is a line in the notation, or a board with a row on each line.
pub struct Positions {
    text: BufReader<Box<dyn Read>>,
    lines_read: usize,
    /// Whether the last byte was a CR.
    after_return: bool,
}

impl Positions {
    /// Reads a file, or standard input if there is none or it is `-`.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            if io::stdin().is_terminal() {
                // Without a word, the wait for the end of the input looks like a hang.
                let _ = writeln!(io::stderr(), "Type or paste positions, then press Ctrl-D.");
            }
            return Ok(Self::new(io::stdin()));
        };
        let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self::new(file))
    }

    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    pub fn new(bytes: impl Read + 'static) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(bytes);
        Self {
            text: BufReader::new(Box::new(text)),
            lines_read: 0,
            after_return: false,
        }
    }

    /// The bytes up to the next LF, CR or CRLF, unless the input has ended.
    fn raw_line(&mut self) -> Result<Option<Vec<u8>>> {
        self.lines_read += 1;
        let mut line = Vec::new();
        for byte in self.text.by_ref().bytes() {
            let byte = byte.context("cannot read the input")?;
            let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
            match byte {
                b'\n' if after_return => {}
                b'\n' | b'\r' => return Ok(Some(line)),
                _ if line.len() == MAX_LINE => {
                    bail!("line {}: longer than {MAX_LINE} bytes", self.lines_read)
                }
                _ => line.push(byte),
            }
        }
        Ok((!line.is_empty()).then_some(line))
    }

    /// The next line without its comment and spaces. It is empty if nothing else is on it.
    fn line(&mut self) -> Result<Option<String>> {
        let Some(line) = self.raw_line()? else {
            return Ok(None);
        };
        let line = String::from_utf8_lossy(&line);
        let content = line.split('#').next().unwrap_or_default().trim();
        // A tab ends a position in the notation, but only separates the cells of a row.
        let field = content
            .split('\t')
            .next()
            .filter(|field| field.contains('/'));
        let unquoted = field.unwrap_or(content).trim_matches('"');
        Ok(Some(unquoted.split_whitespace().collect()))
    }

    fn position(&mut self) -> Result<Option<(usize, Position)>> {
        let mut rows: Vec<(usize, String)> = Vec::new();
        while let Some(line) = self.line()? {
            if line.is_empty() {
                // A blank line ends a board that is square, and is skipped anywhere else.
                if rows
                    .first()
                    .is_some_and(|(_, first)| first.len() == rows.len())
                {
                    break;
                }
            } else if !line.contains('/') {
                if rows.len() == BoardSize::MAX {
                    bail!(
                        "line {}: a board has at most {} rows",
                        self.lines_read,
                        BoardSize::MAX
                    );
                }
                rows.push((self.lines_read, line));
            } else if rows.is_empty() {
                return parse(&[(self.lines_read, line)]).map(Some);
            } else {
                parse(&rows)?;
                bail!(
                    "line {}: a blank line must end the board above",
                    self.lines_read
                );
            }
        }
        (!rows.is_empty()).then(|| parse(&rows)).transpose()
    }
}

impl Iterator for Positions {
    type Item = Result<(usize, Position)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.position().transpose()
    }
}

/// Joins numbered lines into a position, and blames a fault on the line that has it.
fn parse(lines: &[(usize, String)]) -> Result<(usize, Position)> {
    let first_line = lines[0].0;
    let texts: Vec<_> = lines.iter().map(|(_, text)| text.as_str()).collect();
    let position = texts.join("/").parse().map_err(|error| {
        let row = match error {
            NotationError::Character { row, .. } | NotationError::Ragged { row, .. } => row,
            NotationError::Size(1) => {
                return anyhow!(
                    "line {first_line}: no position: join its rows with `/`, or give each a line"
                )
            }
            _ => 0,
        };
        let line = lines.get(row).map_or(first_line, |&(number, _)| number);
        anyhow!("line {line}: {error}")
    })?;
    Ok((first_line, position))
}
