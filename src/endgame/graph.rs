//! A position contracted to what can still change the score: its empty cells, numbered so that a
//! set of them fits a word, and the groups that touch them.

use crate::game::{Bitboard, Bits, Cell, Position};

use super::MAX_EMPTY;

/// A set of empty cells: bit `i` is the cell that the [`Layout`] numbers `i`.
pub type Set = u64;

/// A colour has at most this many stones, and so at most this many groups.
const MAX_GROUPS: usize = Cell::COUNT / 2;

/// The members of `set`, in ascending order.
#[inline(always)]
pub fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (set != 0).then(|| {
            let member = set.trailing_zeros() as usize % MAX_EMPTY;
            set &= set - 1;
            member
        })
    })
}

/// A numbering of empty cells. It serves every later position of the same game.
pub struct Layout {
    numbered: Bitboard,
    cells: [Cell; MAX_EMPTY],
    /// For each cell, the numbered cells that share an edge with it.
    pub neighbours: [Set; MAX_EMPTY],
    /// Keeps the keys of different numberings apart.
    salt: u64,
}

impl Layout {
    /// Numbers the cells of `empty`, of which there are at most [`MAX_EMPTY`].
    pub fn new(empty: Bitboard) -> Self {
        let mut layout = Self {
            numbered: empty,
            cells: [Cell::from_index(0); MAX_EMPTY],
            neighbours: [0; MAX_EMPTY],
            salt: 0,
        };
        for (number, cell) in empty.into_iter().enumerate() {
            let alone = Bitboard::of(cell);
            layout.cells[number] = cell;
            layout.neighbours[number] = layout.set(alone.grown() - alone);
            layout.salt = mix(layout.salt, cell.index() as u64);
        }
        layout
    }

    /// Whether every one of `cells` has a number.
    pub fn covers(&self, cells: Bitboard) -> bool {
        cells - self.numbered == Bitboard::EMPTY
    }

    /// The cell with this number.
    pub fn cell(&self, number: usize) -> Cell {
        self.cells[number]
    }

    /// Those of `cells` that have a number.
    pub fn set(&self, cells: Bitboard) -> Set {
        let numbered = self.numbered.into_iter().enumerate();
        numbered
            .filter(|&(_, cell)| cells.contains(cell))
            .fold(0, |set, (number, _)| set | 1 << number)
    }
}

/// Connected stones of one colour.
#[derive(Clone, Copy, Default)]
pub struct Group {
    /// The empty cells next to the group.
    pub liberties: Set,
    /// The number of stones.
    pub size: i32,
}

/// The groups of one colour that have a liberty.
#[derive(Clone)]
pub struct Groups {
    count: usize,
    list: [Group; MAX_GROUPS],
}

impl Default for Groups {
    fn default() -> Self {
        Self {
            count: 0,
            list: [Group::default(); MAX_GROUPS],
        }
    }
}

impl Groups {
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

/// The rest of a game. Its *value* is what the side to move will still gain under best play, less
/// what the other side will.
#[derive(Clone, Default)]
pub struct Graph {
    pub empty: Set,
    /// The groups of the side to move, then those of the other side.
    pub sides: [Groups; 2],
}

impl Graph {
    /// Contracts a position whose empty cells `layout` covers.
    pub fn new(position: &Position, layout: &Layout) -> Self {
        let mut graph = Self {
            empty: layout.set(position.empty()),
            ..Self::default()
        };
        let colours = [position.to_move(), !position.to_move()];
        for (side, colour) in graph.sides.iter_mut().zip(colours) {
            for stones in position.stones(colour).groups() {
                let liberties = layout.set(stones.grown()) & graph.empty;
                let size = stones.count() as i32;
                side.list[side.count] = Group { liberties, size };
                side.count += usize::from(liberties != 0);
            }
        }
        graph
    }

    /// Becomes `before` after a move on `cell`, and returns the points that the move gains.
    #[inline(always)]
    pub fn play(&mut self, before: &Self, cell: usize, layout: &Layout) -> i32 {
        self.empty = before.empty & !(1 << cell);
        self.sides[0].confine(&before.sides[1], self.empty);
        self.sides[1].place(&before.sides[0], cell, self.empty, layout)
    }

    /// Becomes `before` after a move on `cells[0]` and a reply on `cells[1]`, and returns what the
    /// move gains less what the reply does.
    #[inline(always)]
    pub fn share(&mut self, before: &Self, cells: [usize; 2], layout: &Layout) -> i32 {
        self.empty = before.empty & !(1 << cells[0] | 1 << cells[1]);
        self.sides[0].place(&before.sides[0], cells[0], self.empty, layout)
            - self.sides[1].place(&before.sides[1], cells[1], self.empty, layout)
    }

    /// A hash that is the same for all positions with this remainder, whatever their scores.
    #[inline(always)]
    pub fn key(&self, layout: &Layout) -> u64 {
        let mover = mix(self.empty, layout.salt).wrapping_add(self.sides[0].key());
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
