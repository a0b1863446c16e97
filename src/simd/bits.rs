//! 256 bits as sixteen rows of sixteen, and their portable form.

use std::ops::{BitAnd, BitOr, Sub};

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

/// A set of cells in plain integers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, align(32))]
pub struct Bitboard(pub(crate) [u64; 4]);

const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;
const LAST_COLUMN: u64 = FIRST_COLUMN << 15;

impl Bitboard {
    /// The set and every cell that shares an edge or a corner with it.
    #[inline(always)]
    pub fn blurred(self) -> Self {
        let [.., left, right] = self.shifts();
        let wide = self | left | right;
        let [up, down, ..] = wide.shifts();
        wide | up | down
    }

    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([combine(a, e), combine(b, f), combine(c, g), combine(d, h)])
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
            Self([a >> 1, b >> 1, c >> 1, d >> 1]) - Self([LAST_COLUMN; 4]),
            Self([a << 1, b << 1, c << 1, d << 1]) - Self([FIRST_COLUMN; 4]),
        ]
    }

    #[inline(always)]
    fn count(self) -> u32 {
        let [a, b, c, d] = self.0;
        a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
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
