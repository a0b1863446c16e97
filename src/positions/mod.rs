//! Reads positions as people type and save them, by the rules in `docs/analysis.md`.

mod board;
mod line;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::io::{BufRead, Bytes};
use std::mem;

use crate::game::Position;
use board::Block;
use line::Line;

const MAX_LINE_BYTES: usize = 1 << 16;
/// The most lines that a row of a table may span within quotes.
const MAX_QUOTED_LINES: usize = 64;
const NO_POSITION: &str =
    "no position: write its cells as B, W and `.`, and join its rows with `/` or give each a line";

/// A position, after the number of its first line.
type Numbered = (usize, Position);

/// Why a text cannot be read as positions.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

fn fault(line: usize, cause: impl ToString) -> ReadError {
    let cause = cause.to_string();
    ReadError { line, cause }
}

/// Every position in a text: a list, a table, boards, or what `pseudotonga analyse` prints.
pub fn read_positions(text: &str) -> Result<Vec<Position>, ReadError> {
    let entries = Positions::new(text.trim_start_matches('\u{feff}').as_bytes());
    entries.map(|entry| Ok(entry?.1)).collect()
}

/// Yields each position of a text as soon as it has been read, after the number of its first line.
pub struct Positions<R> {
    utf8: Bytes<R>,
    lines_read: usize,
    after_return: bool,
    block: Block,
    ready: VecDeque<Numbered>,
    place: Place,
    /// The line of the first title, until a position follows it.
    title: Option<usize>,
}

/// Where the reader is, which decides what a line without a position means.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Titles,
    /// After a header, or a position on one line.
    Table,
    Boards,
    /// In what `analyse` prints below a board.
    Report,
}

impl<R: BufRead> Positions<R> {
    /// Reads UTF-8 without a byte-order mark.
    pub fn new(text: R) -> Self {
        Self {
            utf8: text.bytes(),
            lines_read: 0,
            after_return: false,
            block: Block::default(),
            ready: VecDeque::new(),
            place: Place::Titles,
            title: None,
        }
    }

    fn position(&mut self) -> Result<Option<Numbered>, ReadError> {
        while self.ready.is_empty() {
            let Some(text) = self.next_line()? else {
                self.end_block()?;
                match self.title {
                    Some(line) if self.ready.is_empty() => return Err(fault(line, NO_POSITION)),
                    _ => break,
                }
            };
            self.take(self.lines_read, text)?;
        }
        self.title = None;
        Ok(self.ready.pop_front())
    }

    fn take(&mut self, number: usize, text: String) -> Result<(), ReadError> {
        match Line::of(&text) {
            Line::Fault(cause) => return Err(fault(number, cause)),
            Line::OpenQuote => {
                let is_short = self.lines_read - number + 1 < MAX_QUOTED_LINES;
                return match self.next_line()?.filter(|_| is_short) {
                    Some(next) => self.take(number, text + "\n" + &next),
                    None => Err(fault(number, line::OPEN_QUOTE)),
                };
            }
            Line::Position(position) => {
                self.place = Place::Table;
                self.end_block()?;
                self.ready.push_back((number, position));
            }
            Line::Row(row) => {
                if !row.is_blank() {
                    self.place = Place::Boards;
                }
                self.block.push(number, row)?;
            }
            Line::Empty { spaces } => {
                // Some people, and some line endings, put an empty line after every row.
                let is_within = self.block.lacks_rows();
                if is_within || spaces > 0 {
                    self.block.push_gap(spaces);
                }
                if !is_within && (spaces == 0 || !self.block.is_blank()) {
                    self.end_block()?;
                }
            }
            Line::Columns(count) => {
                self.end_block()?;
                (self.block.columns, self.place) = (Some(count), Place::Boards);
            }
            Line::Points if self.place == Place::Boards => {
                self.end_block()?;
                self.place = Place::Report;
            }
            Line::Header if self.place != Place::Boards => self.skip_title(number, Place::Table),
            Line::Words if self.place == Place::Titles => self.skip_title(number, Place::Titles),
            _ if self.place == Place::Report => {}
            _ => return Err(fault(number, NO_POSITION)),
        }
        Ok(())
    }

    fn skip_title(&mut self, number: usize, next: Place) {
        if self.place == Place::Titles {
            self.title.get_or_insert(number);
        }
        (self.block, self.place) = (Block::default(), next);
    }

    fn end_block(&mut self) -> Result<(), ReadError> {
        let block = mem::take(&mut self.block);
        if !(block.is_blank() && self.place == Place::Table) {
            self.ready.extend(block.boards()?);
        }
        Ok(())
    }

    /// The text up to the next LF, CR or CRLF, unless the input has ended.
    fn next_line(&mut self) -> Result<Option<String>, ReadError> {
        self.lines_read += 1;
        let (mut line, number) = (Vec::new(), self.lines_read);
        for byte in &mut self.utf8 {
            let byte = byte.map_err(|error| fault(number, error))?;
            let after_return = mem::replace(&mut self.after_return, byte == b'\r');
            match byte {
                b'\n' if after_return => {}
                b'\n' | b'\r' => return Ok(Some(String::from_utf8_lossy(&line).into())),
                _ if line.len() < MAX_LINE_BYTES => line.push(byte),
                _ => return Err(fault(number, format!("longer than {MAX_LINE_BYTES} bytes"))),
            }
        }
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into()))
    }
}

impl<R: BufRead> Iterator for Positions<R> {
    type Item = Result<Numbered, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.position().transpose()
    }
}
