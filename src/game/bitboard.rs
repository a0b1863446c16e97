//! Bitboards as sets of cells, which iterate row by row.

use super::{BoardSize, Cell};
use crate::simd::{Bitboard, Bits, Instructions, Job};

impl Bitboard {
    /// No cell.
    pub const EMPTY: Self = Self([0; 4]);

    /// Just `cell`.
    #[inline(always)]
    pub fn of(cell: Cell) -> Self {
        // A table, because building the words in memory and loading them as a vector stalls.
        static SINGLES: [Bitboard; Cell::COUNT] = {
            let mut singles = [Bitboard::EMPTY; Cell::COUNT];
            let mut index = 0;
            while index < Cell::COUNT {
                singles[index].0[index / 64] = 1 << (index % 64);
                index += 1;
            }
            singles
        };
        SINGLES[cell.index()]
    }

    /// `cell` and its neighbours on the largest board, with or without those at its `corners`.
    #[inline(always)]
    pub fn around(cell: Cell, corners: bool) -> Self {
        static HALOS: [[Bitboard; Cell::COUNT]; 2] = {
            let (mut halos, mut index) = ([[Bitboard::EMPTY; Cell::COUNT]; 2], 0);
            while index < Cell::COUNT {
                let (cell, mut halo, mut place) = (Cell::from_index(index as u8), [0; 4], 0);
                halo[index / 64] = 1 << (index % 64);
                while place < 8 {
                    let next = cell.ring()[place].index();
                    halo[next / 64] |= 1 << (next % 64);
                    // A ring has the four sides first, and then the corners.
                    halos[place / 4][index] = Bitboard(halo);
                    place += 1;
                }
                index += 1;
            }
            halos
        };
        HALOS[usize::from(corners)][cell.index()]
    }

    /// Every cell of a board.
    pub fn board(size: BoardSize) -> Self {
        size.cells().collect()
    }

    /// Whether `cell` is in the set.
    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64] >> (cell.index() % 64) & 1 != 0
    }

    /// The lowest cell of a set that is not empty, found without a branch.
    #[inline(always)]
    pub fn first(&self) -> Cell {
        let filled = (0..4).fold(0u32, |filled, at| filled | u32::from(self.0[at] != 0) << at);
        let at = filled.trailing_zeros() as usize % 4;
        Cell::from_index((at * 64) as u8 | self.0[at].trailing_zeros() as u8)
    }

    /// The connected parts of the set.
    pub fn groups(self) -> impl Iterator<Item = Self> {
        self.split(Instructions::Portable)
    }

    /// [`Self::groups`], for where a long one must be found quickly.
    pub(crate) fn split(self, instructions: Instructions) -> impl Iterator<Item = Self> {
        Split(self, instructions)
    }

    /// Takes out the connected part that has the lowest cell.
    #[inline(always)]
    pub fn take_group<B: Bits>(&mut self) -> Option<Self> {
        let set = B::from(*self);
        if !set.meets(set) {
            return None;
        }
        let mut group = B::from(Self::of(self.first()));
        while group.grown().meets(set - group) {
            group = group.grown() & set;
        }
        *self = (set - group).into();
        Some(group.into())
    }
}

/// The cells that are in no group yet.
struct Split(Bitboard, Instructions);

impl Iterator for Split {
    type Item = Bitboard;

    #[inline(never)]
    fn next(&mut self) -> Option<Bitboard> {
        self.1.run(self)
    }
}

impl Job for &mut Split {
    type Output = Option<Bitboard>;

    fn run<B: Bits>(self) -> Option<Bitboard> {
        B::enter(
            #[inline(always)]
            move || self.0.take_group::<B>(),
        )
    }
}

impl FromIterator<Cell> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells
            .into_iter()
            .fold(Self::EMPTY, |set, cell| set | Self::of(cell))
    }
}

impl IntoIterator for Bitboard {
    type Item = Cell;
    type IntoIter = Cells;

    #[inline(always)]
    fn into_iter(self) -> Cells {
        Cells {
            words: self.0,
            word: self.0[0],
            at: 0,
        }
    }
}

/// The cells of a [`Bitboard`], in ascending order.
pub struct Cells {
    words: [u64; 4],
    word: u64,
    at: usize,
}

impl Iterator for Cells {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        while self.word == 0 {
            self.word = *self.words.get(self.at + 1)?;
            self.at += 1;
        }
        let bit = self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(Cell::from_index((self.at * 64 + bit) as u8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_grows_to_its_neighbours_and_does_not_wrap() {
        let size = BoardSize::new(16).unwrap();
        for cell in size.cells() {
            let is_near = |other: &Cell| {
                other.row().abs_diff(cell.row()) + other.col().abs_diff(cell.col()) <= 1
            };
            let halo = size.cells().filter(is_near).collect();
            assert_eq!(
                [Bitboard::of(cell).grown(), Bitboard::around(cell, false)],
                [halo; 2]
            );
            assert_eq!(Bitboard::around(cell, true), Bitboard::of(cell).blurred());
        }
    }
}
