//! The small types that everything else is written in.

use std::fmt;
use std::ops::Not;
use std::str::FromStr;

/// The side of a board, from 2 to 16 cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoardSize(u8);

impl BoardSize {
    /// The side of the smallest board.
    pub const MIN: usize = 2;
    /// The side of the largest board.
    pub const MAX: usize = 16;
    /// The sizes that the contest draws from.
    pub const CONTEST: [Self; 6] = [Self(6), Self(8), Self(10), Self(12), Self(14), Self(16)];

    pub(crate) const LARGEST: Self = Self(Self::MAX as u8);

    /// The size with `side` cells a row, if that is in range.
    pub fn new(side: usize) -> Option<Self> {
        (Self::MIN..=Self::MAX)
            .contains(&side)
            .then_some(Self(side as u8))
    }

    /// The number of cells in a row.
    pub fn side(self) -> usize {
        usize::from(self.0)
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.side().pow(2)
    }

    /// The cell at `row` and `col`, if this board has one.
    pub fn cell(self, row: i64, col: i64) -> Option<Cell> {
        Cell::new(row.try_into().ok()?, col.try_into().ok()?).filter(|&cell| self.contains(cell))
    }

    /// The most that one side can score: the divisor of a normalised margin.
    pub fn most_points(self) -> i32 {
        self.most_stones().pow(2) as i32
    }

    /// Every cell of the board, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.0).flat_map(move |row| (0..self.0).map(move |col| Cell(row << 4 | col)))
    }

    /// The most stones that one side can have.
    pub(crate) fn most_stones(self) -> usize {
        self.area().div_ceil(2)
    }

    /// Whether the solver can take over much of a game.
    pub(crate) fn is_small(self) -> bool {
        self.side() <= 8
    }

    pub(crate) fn contains(self, cell: Cell) -> bool {
        cell.row() < self.side() && cell.col() < self.side()
    }
}

impl FromStr for BoardSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = text.trim().parse();
        let side = side.map_err(|_| format!("a size is a number from 2 to 16, not {text:?}"))?;
        Self::new(side).ok_or_else(|| format!("a size is from 2 to 16, not {side}"))
    }
}

impl fmt::Display for BoardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A place for a stone. Cells sort row by row and print as `ROW,COL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// The length of a table with a slot for every cell of any board.
    pub(crate) const COUNT: usize = BoardSize::MAX * BoardSize::MAX;

    /// The cell at `row` and `col`, counted from 0, if the largest board has one.
    pub fn new(row: usize, col: usize) -> Option<Self> {
        (row < BoardSize::MAX && col < BoardSize::MAX).then_some(Self((row << 4 | col) as u8))
    }

    /// The row, from 0 at the top.
    pub fn row(self) -> usize {
        usize::from(self.0 >> 4)
    }

    /// The column, from 0 at the left.
    pub fn col(self) -> usize {
        usize::from(self.0 & 15)
    }

    /// Rows are 16 apart on every board, so that a cell's index is its bit in a bitboard.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn from_index(index: u8) -> Self {
        Self(index)
    }

    /// The four cells beside it on the largest board, and then those at its corners. The cell itself
    /// stands in for any beyond the edge.
    #[inline(always)]
    pub(crate) const fn ring(self) -> &'static [Self; 8] {
        const ROWS: [usize; 8] = [0, 1, 1, 2, 0, 0, 2, 2];
        const COLS: [usize; 8] = [1, 0, 2, 1, 0, 2, 0, 2];
        static RINGS: [[Cell; 8]; Cell::COUNT] = {
            let (mut rings, mut step) = ([[Cell(0); 8]; Cell::COUNT], 0);
            while step < 8 * Cell::COUNT {
                let (here, place) = (step / 8, step % 8);
                let row = (here / 16 + ROWS[place]).wrapping_sub(1);
                let col = (here % 16 + COLS[place]).wrapping_sub(1);
                let is_inside = row < BoardSize::MAX && col < BoardSize::MAX;
                rings[here][place] = Cell(if is_inside { row << 4 | col } else { here } as u8);
                step += 1;
            }
            rings
        };
        &RINGS[self.index()]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row(), self.col())
    }
}

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Colour {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Colour {
    /// Both, in the order of play.
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// Whose turn it is when `stones` have been placed.
    pub fn after(stones: usize) -> Self {
        Self::BOTH[stones % 2]
    }

    /// Its place in [`Self::BOTH`].
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Black", "White"][self.index()])
    }
}

impl Not for Colour {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}
