//! Cells and sets of cells. Smaller boards lie in the top left corner of the largest.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};
use std::{array, iter};

pub const MAX_SIDE: usize = 16;
pub const MAX_AREA: usize = MAX_SIDE * MAX_SIDE;

/// A cell's number, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(pub u8);

impl Cell {
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn row_and_col(self) -> (usize, usize) {
        (self.index() / MAX_SIDE, self.index() % MAX_SIDE)
    }

    /// The cell itself stands in for a neighbour beyond the edge.
    pub fn neighbours(self) -> [Self; 4] {
        NEIGHBOURHOODS[self.index()].neighbours
    }

    /// The cell and its neighbours.
    pub fn halo(self) -> Cells {
        NEIGHBOURHOODS[self.index()].halo
    }
}

#[derive(Clone, Copy)]
struct Neighbourhood {
    alone: Cells,
    halo: Cells,
    neighbours: [Cell; 4],
}

static NEIGHBOURHOODS: [Neighbourhood; MAX_AREA] = {
    let blank = Neighbourhood {
        alone: Cells::NONE,
        halo: Cells::NONE,
        neighbours: [Cell(0); 4],
    };
    let mut table = [blank; MAX_AREA];
    let mut here = 0;
    while here < MAX_AREA {
        let (row, col) = (here / MAX_SIDE, here % MAX_SIDE);
        let around = [
            row.saturating_sub(1) * MAX_SIDE + col,
            row * MAX_SIDE + col.saturating_sub(1),
            here + (col + 1 < MAX_SIDE) as usize,
            here + (row + 1 < MAX_SIDE) as usize * MAX_SIDE,
        ];
        table[here].alone.insert(Cell(here as u8));
        table[here].halo = table[here].alone;
        let mut direction = 0;
        while direction < around.len() {
            let next = Cell(around[direction] as u8);
            table[here].neighbours[direction] = next;
            table[here].halo.insert(next);
            direction += 1;
        }
        here += 1;
    }
    table
};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(16))]
pub struct Cells([u64; 4]);

impl Cells {
    pub const NONE: Self = Self([0; 4]);

    pub fn of_rows(rows: &[u16; MAX_SIDE]) -> Self {
        Self(array::from_fn(|word| {
            (0..4)
                .map(|row| u64::from(rows[4 * word + row]) << (row * MAX_SIDE))
                .sum()
        }))
    }

    pub fn of_board(side: usize) -> Self {
        let mut rows = [0; MAX_SIDE];
        rows[..side].fill(u16::MAX >> (MAX_SIDE - side));
        Self::of_rows(&rows)
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64] >> (cell.0 % 64) & 1 == 1
    }

    pub const fn insert(&mut self, cell: Cell) {
        self.0[cell.0 as usize / 64] |= 1 << (cell.0 % 64);
    }

    pub fn remove(&mut self, cell: Cell) {
        self.0[cell.index() / 64] &= !(1 << (cell.0 % 64));
    }

    /// Unlike `remove`, this keeps the set in vector registers.
    pub fn without(self, cell: Cell) -> Self {
        self - NEIGHBOURHOODS[cell.index()].alone
    }

    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn iter(self) -> impl Iterator<Item = Cell> {
        let (mut index, mut word) = (0, self.0[0]);
        iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = *self.0.get(index)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(Cell((index * 64 + bit) as u8))
        })
    }

    fn combine(self, other: Self, words: impl Fn(u64, u64) -> u64) -> Self {
        let (Self([a, b, c, d]), Self([e, f, g, h])) = (self, other);
        Self([words(a, e), words(b, f), words(c, g), words(d, h)])
    }
}

impl BitAnd for Cells {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for Cells {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl BitOrAssign for Cells {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Sub for Cells {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}
