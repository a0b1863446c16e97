//! Sets of cells as 256 bits: sixteen rows of sixteen.

use std::ops::{BitAnd, BitOr, Sub};

use super::{BoardSize, Cell};

/// A set of cells in the form that one kind of processor handles best. `a - b` is the difference.
pub trait Bits:
    Copy
    + From<Bitboard>
    + Into<Bitboard>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Sub<Output = Self>
{
    /// Runs `work` with this form's instructions switched on. They reach only what is inlined
    /// into it, so `work` and all that it calls should be `#[inline(always)]`.
    fn enter<R>(work: impl FnOnce() -> R) -> R;

    /// The set moved one step up, down, left and right on the largest board.
    fn shifts(self) -> [Self; 4];

    /// The number of cells.
    fn count(self) -> u32;

    /// Whether the two sets have a cell in common.
    fn meets(self, other: Self) -> bool;

    /// The set and every cell that shares an edge with it.
    #[inline(always)]
    fn grown(self) -> Self {
        let [up, down, left, right] = self.shifts();
        (self | left | right) | (up | down)
    }
}

/// A set of cells in plain integers. It iterates row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, align(32))]
pub struct Bitboard(pub(super) [u64; 4]);

const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;
const LAST_COLUMN: u64 = FIRST_COLUMN << 15;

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
    pub fn groups(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || self.take_group::<Self>())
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

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|i| combine(self.0[i], other.0[i])))
    }
}

impl Bits for Bitboard {
    #[inline(always)]
    fn enter<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn shifts(self) -> [Self; 4] {
        let [a, b, c, d] = self.0;
        [
            Self([
                a >> 16 | b << 48,
                b >> 16 | c << 48,
                c >> 16 | d << 48,
                d >> 16,
            ]),
            Self([
                a << 16,
                b << 16 | a >> 48,
                c << 16 | b >> 48,
                d << 16 | c >> 48,
            ]),
            Self(self.0.map(|word| word >> 1 & !LAST_COLUMN)),
            Self(self.0.map(|word| word << 1 & !FIRST_COLUMN)),
        ]
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        let [a, b, c, d] = (self & other).0;
        a | b | c | d != 0
    }
}

impl BitAnd for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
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
