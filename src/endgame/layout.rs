//! Numbers for the empty cells, so that a set of them fits a word whatever the size of the board.

use crate::game::{Bitboard, Bits, Cell, Colour, Position};
use crate::ranking::sort_short;

use super::MAX_EMPTY;

/// A set of empty cells: bit `i` is the cell that the [`Layout`] numbers `i`.
pub type Set = u64;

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

/// A numbering of the empty cells of one position, which also serves those that follow from it.
pub struct Layout {
    /// The position that was numbered.
    pub origin: Position,
    /// The cell of each number.
    pub cells: Vec<Cell>,
    /// For each cell, the numbered cells that share an edge with it.
    pub neighbours: [Set; MAX_EMPTY],
}

impl Layout {
    /// Numbers the empty cells, of which there are at most [`MAX_EMPTY`].
    pub fn new(origin: &Position) -> Self {
        let mut layout = Self {
            origin: *origin,
            cells: narrow_order(origin),
            neighbours: [0; MAX_EMPTY],
        };
        for (number, &cell) in layout.cells.iter().enumerate() {
            let alone = Bitboard::of(cell);
            layout.neighbours[number] = layout.set(alone.grown() - alone);
        }
        layout
    }

    /// Whether `position` is the origin with more stones or none.
    pub fn serves(&self, position: &Position) -> bool {
        let kept = |colour| self.origin.stones(colour) - position.stones(colour) == Bitboard::EMPTY;
        position.size() == self.origin.size() && kept(Colour::Black) && kept(Colour::White)
    }

    /// The number of a cell that has one.
    pub fn number(&self, cell: Cell) -> usize {
        self.set(Bitboard::of(cell)).trailing_zeros() as usize
    }

    /// Those of `cells` that have a number.
    pub fn set(&self, cells: Bitboard) -> Set {
        let numbered = self.cells.iter().enumerate();
        numbered.fold(0, |set, (number, &cell)| {
            set | Set::from(cells.contains(cell)) << number
        })
    }
}

/// The groups of `colour`, the largest first.
pub fn groups_by_size(position: &Position, colour: Colour) -> Vec<Bitboard> {
    let mut groups: Vec<_> = position.stones(colour).groups().collect();
    sort_short(&mut groups, |a, b| b.count().cmp(&a.count()));
    groups
}

/// Orders the empty cells so that few later ones are linked to earlier ones, which keeps the scorer
/// small. Links through a side's largest group cost the scorer nothing.
fn narrow_order(position: &Position) -> Vec<Cell> {
    let lesser_groups = [Colour::Black, Colour::White]
        .into_iter()
        .flat_map(|colour| groups_by_size(position, colour).into_iter().skip(1));
    let liberties: Vec<_> = lesser_groups.map(Bits::grown).collect();
    let linked = |cell| {
        let shared = liberties.iter().filter(|set| set.contains(cell));
        shared.fold(Bitboard::of(cell).grown(), |all, &set| all | set)
    };
    let mut unordered: Vec<_> = position
        .empty_cells()
        .map(|cell| (cell, linked(cell)))
        .collect();
    let (mut left, mut front) = (position.empty(), Bitboard::EMPTY);
    let mut order = Vec::new();
    while let Some(next) = (0..unordered.len()).min_by_key(|&index| {
        let (cell, links) = unordered[index];
        let width = (((front | links) & left) - Bitboard::of(cell)).count();
        (width, !front.contains(cell), (links & left).count())
    }) {
        let (cell, links) = unordered.remove(next);
        left = left - Bitboard::of(cell);
        front = front | links;
        order.push(cell);
    }
    order
}
