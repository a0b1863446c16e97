//! Positions as text: rows from the top, joined by `/`, of `B`, `W` and `.`.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Bitboard, Bits, BoardSize, Colour, Position};

/// Why some text is no position. Rows count from 0, as cells do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NotationError {
    /// The number of rows is not from 2 to 16.
    Size(usize),
    /// A row has a character that stands for no cell.
    Character {
        /// The row.
        row: usize,
        /// The character.
        found: char,
    },
    /// A row is not as long as the board is high.
    Ragged {
        /// The row.
        row: usize,
        /// Its length.
        cells: usize,
        /// The number of rows.
        expected: usize,
    },
    /// Taking turns cannot leave these numbers of stones.
    Counts {
        /// Black's stones.
        black: u32,
        /// White's stones.
        white: u32,
    },
}

impl fmt::Display for NotationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Size(rows) => write!(f, "a board has 2 to 16 rows, and this one has {rows}"),
            Self::Character { row, found } => {
                write!(f, "row {row} has the character {found:?}; a cell is B, W or .")
            }
            Self::Ragged { row, cells, expected } => {
                write!(f, "row {row} has {cells} cells, but the board has {expected} rows")
            }
            Self::Counts { black, white } => write!(
                f,
                "{black} black and {white} white stones cannot arise: Black has as many as White or one more"
            ),
        }
    }
}

impl std::error::Error for NotationError {}

impl FromStr for Position {
    type Err = NotationError;

    /// Reads either case.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        let rows = text.split('/').count();
        let size = BoardSize::new(rows).ok_or(NotationError::Size(rows))?;
        for (row, line) in text.split('/').enumerate() {
            if let Some(found) = line.chars().find(|&c| !"BWbw.".contains(c)) {
                return Err(NotationError::Character { row, found });
            }
            if line.len() != rows {
                return Err(NotationError::Ragged {
                    row,
                    cells: line.len(),
                    expected: rows,
                });
            }
        }
        let stones = [b'B', b'W'].map(|letter| {
            let marks = text.bytes().filter(|&mark| mark != b'/');
            size.cells()
                .zip(marks)
                .filter(|(_, mark)| mark.eq_ignore_ascii_case(&letter))
                .map(|(cell, _)| cell)
                .collect::<Bitboard>()
        });
        let [black, white] = stones.map(Bits::count);
        if black != white && black != white + 1 {
            return Err(NotationError::Counts { black, white });
        }
        Ok(Self::with_stones(size, stones))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in self.size().cells() {
            if cell.col() == 0 && cell.row() > 0 {
                f.write_char('/')?;
            }
            f.write_char(match self.stone(cell) {
                Some(Colour::Black) => 'B',
                Some(Colour::White) => 'W',
                None => '.',
            })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_of_the_rules_prints_back_and_scores() {
        let position: Position = "wwbb/WBWW/BWBB/BWWB".parse().unwrap();
        assert_eq!(position.to_string(), "WWBB/WBWW/BWBB/BWWB");
        assert_eq!(position.points(Colour::White), 22);
        assert_eq!(position.points(Colour::Black), 18);
        assert_eq!(position.margin(), -4);
    }

    #[test]
    fn each_fault_is_named() {
        let fault = |text: &str| text.parse::<Position>().unwrap_err();
        assert_eq!(fault("."), NotationError::Size(1));
        assert_eq!(fault(&["."; 17].join("/")), NotationError::Size(17));
        assert_eq!(
            fault("../.é"),
            NotationError::Character {
                row: 1, found: 'é'
            }
        );
        assert_eq!(
            fault("../..."),
            NotationError::Ragged {
                row: 1,
                cells: 3,
                expected: 2
            }
        );
        assert_eq!(fault("W./.."), NotationError::Counts { black: 0, white: 1 });
    }
}
