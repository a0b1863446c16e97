//! The referee's board. It shares nothing with the engine, so that a fault in scoring cannot hide in both.

use std::fmt::{self, Write};
use std::ops::Not;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_SIDE: usize = 16;

/// The side of a board, from 2 to 16 cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "usize")]
pub struct Size(u8);

impl Size {
    /// The sizes that the contest draws from.
    pub const CONTEST: [Self; 6] = [Self(6), Self(8), Self(10), Self(12), Self(14), Self(16)];

    pub fn side(self) -> usize {
        usize::from(self.0)
    }

    pub fn area(self) -> usize {
        self.side().pow(2)
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.0).flat_map(move |row| (0..self.0).map(move |col| Cell(row, col)))
    }

    /// The cell at `row` and `col`, if this board has one.
    pub fn cell(self, row: i64, col: i64) -> Option<Cell> {
        let within = |index| u8::try_from(index).ok().filter(|&index| index < self.0);
        Some(Cell(within(row)?, within(col)?))
    }

    /// The most that one side can score: the divisor of a normalised margin.
    pub fn most_points(self) -> i32 {
        self.area().div_ceil(2).pow(2) as i32
    }
}

impl TryFrom<usize> for Size {
    type Error = String;

    fn try_from(side: usize) -> Result<Self, String> {
        match side {
            2..=MAX_SIDE => Ok(Self(side as u8)),
            _ => Err(format!("a size is from 2 to {MAX_SIDE}, not {side}")),
        }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = text.trim().parse::<usize>();
        side.map_err(|_| format!("a size is a number from 2 to {MAX_SIDE}, not {text:?}"))?
            .try_into()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A row and a column, from 0. It is stored as `[ROW, COL]` and prints as `ROW,COL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell(pub u8, pub u8);

impl Cell {
    pub fn row(self) -> usize {
        usize::from(self.0)
    }

    pub fn col(self) -> usize {
        usize::from(self.1)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}

/// A side in a game. Where an array has an entry for each, Black's is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    Black,
    White,
}

impl Colour {
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Whose turn it is when `stones` have been placed.
    pub fn after(stones: usize) -> Self {
        Self::BOTH[stones % 2]
    }

    pub fn index(self) -> usize {
        self as usize
    }
}

impl Not for Colour {
    type Output = Self;

    fn not(self) -> Self {
        Self::after(self.index() + 1)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Black", "White"][self.index()])
    }
}

/// Why a stone cannot go on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IllegalMove {
    OffBoard(Cell),
    Taken(Cell),
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OffBoard(cell) => write!(f, "cell {cell} is off the board"),
            Self::Taken(cell) => write!(f, "cell {cell} is taken"),
        }
    }
}

impl std::error::Error for IllegalMove {}

/// The stones on a board. It prints in position notation, as in `B../.W./...`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    rows: [[Option<Colour>; MAX_SIDE]; MAX_SIDE],
    stones: usize,
}

impl Board {
    pub fn new(size: Size) -> Self {
        Self {
            size,
            rows: [[None; MAX_SIDE]; MAX_SIDE],
            stones: 0,
        }
    }

    /// The board after `moves`, from Black's first.
    pub fn after(size: Size, moves: impl IntoIterator<Item = Cell>) -> Result<Self, IllegalMove> {
        let mut board = Self::new(size);
        moves.into_iter().try_for_each(|cell| board.play(cell))?;
        Ok(board)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn to_move(&self) -> Colour {
        Colour::after(self.stones)
    }

    pub fn empty_count(&self) -> usize {
        self.size.area() - self.stones
    }

    pub fn is_full(&self) -> bool {
        self.empty_count() == 0
    }

    pub fn stone(&self, cell: Cell) -> Option<Colour> {
        *self.rows.get(cell.row())?.get(cell.col())?
    }

    /// The legal moves, row by row.
    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.size.cells().filter(|&cell| self.stone(cell).is_none())
    }

    /// Places a stone for the side to move. An illegal move changes nothing.
    pub fn play(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        if cell.row().max(cell.col()) >= self.size.side() {
            return Err(IllegalMove::OffBoard(cell));
        }
        if self.stone(cell).is_some() {
            return Err(IllegalMove::Taken(cell));
        }
        self.rows[cell.row()][cell.col()] = Some(self.to_move());
        self.stones += 1;
        Ok(())
    }

    /// The sum of the squared sizes of the groups of `colour`, by flood fill.
    pub fn points(&self, colour: Colour) -> i32 {
        let mut uncounted = self.clone();
        let areas = self
            .size
            .cells()
            .map(|cell| uncounted.lift_group(cell, colour));
        areas.map(|area| area * area).sum()
    }

    /// Takes the group of `colour` at `cell` off the board, and returns its size.
    fn lift_group(&mut self, cell: Cell, colour: Colour) -> i32 {
        if self.stone(cell) != Some(colour) {
            return 0;
        }
        self.rows[cell.row()][cell.col()] = None;
        let Cell(row, col) = cell;
        1 + self.lift_group(Cell(row.wrapping_sub(1), col), colour)
            + self.lift_group(Cell(row + 1, col), colour)
            + self.lift_group(Cell(row, col.wrapping_sub(1)), colour)
            + self.lift_group(Cell(row, col + 1), colour)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in self.size.cells() {
            if cell.col() == 0 && cell.row() > 0 {
                f.write_char('/')?;
            }
            f.write_char(
                self.stone(cell)
                    .map_or('.', |colour| ['B', 'W'][colour.index()]),
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use pseudotonga::Position;

    use super::*;
    use crate::schedule::random_opening;

    #[test]
    fn points_equal_the_engines_in_ten_thousand_games() {
        for (seed, side) in (0..10_000).zip((2..=MAX_SIDE).cycle()) {
            let size = Size::try_from(side).unwrap();
            let moves = random_opening(size, size.area(), seed);
            let mut position = Position::new(pseudotonga::BoardSize::new(side).unwrap());
            for cell in &moves {
                position
                    .play(pseudotonga::Cell::new(cell.row(), cell.col()).unwrap())
                    .unwrap();
            }
            let board = Board::after(size, moves).unwrap();
            let engine = [pseudotonga::Colour::Black, pseudotonga::Colour::White]
                .map(|colour| position.points(colour));
            assert_eq!(
                Colour::BOTH.map(|colour| board.points(colour)),
                engine,
                "{board}"
            );
        }
    }
}
