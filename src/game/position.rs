//! A position, its legal moves and its score.

use std::fmt;

use super::{Bitboard, Bits, BoardSize, Cell, Colour};
use crate::random::SplitMix;

/// The stones on a board. It parses from and prints as rows joined by `/`, as in `B../.W./...`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    size: BoardSize,
    stones: [Bitboard; 2],
    empty: Bitboard,
}

impl Position {
    /// The empty board.
    pub fn new(size: BoardSize) -> Self {
        Self::with_stones(size, [Bitboard::EMPTY; 2])
    }

    pub(super) fn with_stones(size: BoardSize, stones: [Bitboard; 2]) -> Self {
        let empty = Bitboard::board(size) - stones[0] - stones[1];
        Self {
            size,
            stones,
            empty,
        }
    }

    /// The size of the board.
    pub fn size(&self) -> BoardSize {
        self.size
    }

    /// Whose turn it is, or would be if the board were not full.
    pub fn to_move(&self) -> Colour {
        if self.stones[0].count() == self.stones[1].count() {
            Colour::Black
        } else {
            Colour::White
        }
    }

    /// The owner of the stone on `cell`, if there is one.
    pub fn stone(&self, cell: Cell) -> Option<Colour> {
        [Colour::Black, Colour::White]
            .into_iter()
            .find(|&colour| self.stones(colour).contains(cell))
    }

    /// The legal moves, in ascending order.
    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.empty.into_iter()
    }

    /// Places a stone for the side to move. An illegal move changes nothing.
    pub fn play(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        if !self.size.contains(cell) {
            return Err(IllegalMove::OffBoard(cell));
        }
        if !self.empty.contains(cell) {
            return Err(IllegalMove::Taken(cell));
        }
        *self = self.after(cell);
        Ok(())
    }

    /// The sum of the squared sizes of the groups of `colour`.
    pub fn points(&self, colour: Colour) -> i32 {
        self.stones(colour)
            .groups()
            .map(|group| group.count().pow(2) as i32)
            .sum()
    }

    /// The position after a move that is known to be legal.
    pub(crate) fn after(mut self, cell: Cell) -> Self {
        debug_assert!(self.empty.contains(cell));
        let mover = self.to_move().index();
        self.stones[mover] = self.stones[mover] | Bitboard::of(cell);
        self.empty = self.empty - Bitboard::of(cell);
        self
    }

    /// The points of the side to move less those of the other side.
    pub(crate) fn margin(&self) -> i32 {
        self.points(self.to_move()) - self.points(!self.to_move())
    }

    /// A hash of the position, which differs with `salt`.
    pub(crate) fn key(&self, salt: u64) -> u64 {
        let start = SplitMix::new(salt << 8 | self.size.side() as u64).draw();
        let mix = |key, &word| SplitMix::new(key ^ word).draw();
        let words = self.stones.map(|stones| stones.0);
        words.as_flattened().iter().fold(start, mix)
    }

    pub(crate) fn stones(&self, colour: Colour) -> Bitboard {
        self.stones[colour.index()]
    }

    pub(crate) fn empty(&self) -> Bitboard {
        self.empty
    }

    /// The number of legal moves.
    pub fn empty_count(&self) -> usize {
        self.empty.count() as usize
    }
}

/// Why a stone cannot go on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The board is too small to have the cell.
    OffBoard(Cell),
    /// The cell has a stone already.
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

#[cfg(test)]
impl Position {
    /// The final margin of the side to move under best play, found by trying every game.
    pub(crate) fn minimax(self) -> i32 {
        let values = self.empty_cells().map(|cell| -self.after(cell).minimax());
        values.max().unwrap_or_else(|| self.margin())
    }
}

#[cfg(test)]
impl SplitMix {
    /// A board of the given side, filled at random until `empty` cells are left.
    pub(crate) fn position(&mut self, side: usize, empty: usize) -> Position {
        let size = BoardSize::new(side).unwrap();
        let mut cells: Vec<_> = size.cells().collect();
        self.shuffle(&mut cells);
        cells
            .into_iter()
            .skip(empty)
            .fold(Position::new(size), Position::after)
    }
}
