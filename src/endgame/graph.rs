//! A position contracted to what can still change the score: its empty cells, and the sizes of the
//! groups that touch them.

use crate::game::{Bitboard, Bits, Cell, Colour, Position};

use super::layout::{Layout, Set};

/// A colour has at most this many stones, and so at most this many groups.
const MAX_GROUPS: usize = Cell::COUNT / 2;

/// Connected stones of one colour.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Group {
    /// The empty cells next to the group.
    pub liberties: Set,
    /// The number of stones.
    pub size: i32,
}

impl Group {
    /// Contracts connected `stones`, given the numbered cells that are still `empty`.
    pub fn new(stones: Bitboard, empty: Set, layout: &Layout) -> Self {
        Self {
            liberties: layout.set(stones.grown()) & empty,
            size: stones.count() as i32,
        }
    }
}

/// The groups of one colour that have a liberty.
#[derive(Clone)]
pub struct Groups {
    count: usize,
    list: [Group; MAX_GROUPS],
}

impl Groups {
    fn new(stones: Bitboard, empty: Set, layout: &Layout) -> Self {
        let mut groups = Self {
            count: 0,
            list: [Group::default(); MAX_GROUPS],
        };
        for stones in stones.groups() {
            let group = Group::new(stones, empty, layout);
            groups.list[groups.count] = group;
            groups.count += usize::from(group.liberties != 0);
        }
        groups
    }

    #[inline(always)]
    pub fn all(&self) -> &[Group] {
        &self.list[..self.count]
    }

    /// Becomes `before` with a new stone on `cell`, and returns the points that this gains.
    /// `empty` is what is left afterwards.
    #[inline(always)]
    fn place(&mut self, before: &Self, cell: usize, empty: Set, layout: &Layout) -> i32 {
        let mut joined = Group {
            liberties: layout.neighbours[cell],
            size: 1,
        };
        let (mut count, mut old_points) = (0, 0);
        for group in before.all() {
            // Masks in place of branches, which no predictor could learn here.
            let touches = (group.liberties >> cell & 1).wrapping_neg();
            let size = group.size & touches as i32;
            joined.liberties |= group.liberties & touches;
            joined.size += size;
            old_points += size * size;
            let liberties = group.liberties & empty & !touches;
            self.list[count % MAX_GROUPS] = Group {
                liberties,
                ..*group
            };
            count += usize::from(liberties != 0);
        }
        joined.liberties &= empty;
        self.list[count % MAX_GROUPS] = joined;
        self.count = count + usize::from(joined.liberties != 0);
        joined.size * joined.size - old_points
    }

    /// Becomes `before` with no liberties but those in `empty`.
    #[inline(always)]
    fn confine(&mut self, before: &Self, empty: Set) {
        let mut count = 0;
        for group in before.all() {
            let liberties = group.liberties & empty;
            self.list[count % MAX_GROUPS] = Group {
                liberties,
                ..*group
            };
            count += usize::from(liberties != 0);
        }
        self.count = count;
    }

    /// A hash that ignores the order of the groups.
    #[inline(always)]
    fn key(&self) -> u64 {
        let keys = self.all().iter();
        keys.map(|group| mix(group.liberties, group.size as u64))
            .fold(0, u64::wrapping_add)
    }
}

/// A contracted position. Its `empty` cells and `sides` are its *remainder*: they alone decide what
/// is still to be gained.
#[derive(Clone)]
pub struct Graph {
    pub empty: Set,
    /// The groups of the side to move, then those of the other side.
    pub sides: [Groups; 2],
    pub mover: Colour,
    /// The points of the side to move less those of the other side.
    pub margin: i32,
    /// The numbered cells that Black has taken.
    pub black: Set,
}

impl Graph {
    /// Contracts a position that `layout` serves.
    pub fn new(position: &Position, layout: &Layout) -> Self {
        let (empty, mover) = (layout.set(position.empty()), position.to_move());
        Self {
            empty,
            sides: [mover, !mover]
                .map(|colour| Groups::new(position.stones(colour), empty, layout)),
            mover,
            margin: position.margin(),
            black: layout.set(position.stones(Colour::Black)),
        }
    }

    /// The number of empty cells.
    pub fn cells(&self) -> usize {
        self.empty.count_ones() as usize
    }

    /// Becomes `before` after a move on `cell`.
    #[inline(always)]
    pub fn play(&mut self, before: &Self, cell: usize, layout: &Layout) {
        self.empty = before.empty & !(1 << cell);
        self.sides[0].confine(&before.sides[1], self.empty);
        let gain = self.sides[1].place(&before.sides[0], cell, self.empty, layout);
        self.mover = !before.mover;
        self.margin = -before.margin - gain;
        self.black = before.black | Set::from(before.mover == Colour::Black) << cell;
    }

    /// A hash of the remainder. `salt` keeps the keys of different layouts apart.
    #[inline(always)]
    pub fn key(&self, salt: u64) -> u64 {
        let mover = mix(self.empty, salt).wrapping_add(self.sides[0].key());
        mix(mover, 0).wrapping_add(self.sides[1].key())
    }
}

/// Hashes two words by folding their 128-bit product.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let b = (b ^ 0x2545_f491_4f6c_dd1d).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let product = u128::from(a ^ 0xd6e8_feb8_6659_fd93) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
