//! Which cells and clusters of a position exchange activations. Every layer reads the same lists,
//! so none of them spends work or a branch on a stone or an unused slot.

use std::ops::Range;

use super::echoes::Echoes;
use super::features::Features;
use super::shape::{CLUSTER_SLOTS, TAPS};
use crate::game::{Bitboard, Board, BoardSize, Cell, Side};
use crate::simd::{Grid, Rows};

/// What to add to a cell, modulo 256, to find the input of each tap: row by row, from the top left.
pub const TAP_OFFSETS: [u8; TAPS] = [239, 240, 241, 255, 0, 1, 15, 16, 17];
const _: () = assert!(BoardSize::MAX == 16);
const CENTRE: usize = TAPS / 2;

/// An empty cell, and what lies at its taps, a bit for each.
#[derive(Clone, Copy)]
pub struct Site {
    pub cell: u8,
    pub empty: u16,
    /// The mover's and the waiter's.
    pub stones: [u16; 2],
}

/// The lists of one position.
pub struct Wiring {
    /// The empty cells, in ascending order.
    pub empty: Vec<u8>,
    pub echoes: Echoes,
    /// Those that are computed: all but the echoes.
    pub cells: Vec<u8>,
    /// The same cells.
    pub sites: Vec<Site>,
    /// The slots in use, of the mover and of the waiter.
    pub sides: [Vec<u8>; 2],
    /// Each slot's part of `liberties`.
    spans: [Range<usize>; CLUSTER_SLOTS],
    liberties: Vec<u8>,
    /// For each tap but the centre, the cells that have an empty cell there, and their number, at most 240.
    served: Box<[Grid<u8>; TAPS]>,
    lengths: [u8; TAPS],
}

impl Wiring {
    pub fn new(echo_stones: u32) -> Self {
        Self {
            empty: Vec::with_capacity(Cell::COUNT),
            echoes: Echoes::new(echo_stones),
            cells: Vec::with_capacity(Cell::COUNT),
            sites: Vec::with_capacity(Cell::COUNT),
            sides: [(); 2].map(|()| Vec::with_capacity(CLUSTER_SLOTS / 2)),
            spans: [const { 0..0 }; CLUSTER_SLOTS],
            // A cell is a liberty of four clusters at most.
            liberties: Vec::with_capacity(4 * Cell::COUNT),
            served: Box::new([[0; Cell::COUNT]; TAPS]),
            lengths: [0; TAPS],
        }
    }

    #[inline(always)]
    pub fn connect(&mut self, features: &Features, board: &Board) {
        self.cells.clear();
        append(&mut self.cells, self.echoes.find(features, board));
        self.empty.clear();
        append(&mut self.empty, *board.empty());
        self.find_sites(board);
        self.sides.iter_mut().for_each(Vec::clear);
        self.liberties.clear();
        for (side, slots) in self.sides.iter_mut().enumerate() {
            for slot in (side..CLUSTER_SLOTS)
                .step_by(2)
                .take_while(|&slot| features.stones[slot] > 0)
            {
                slots.push(slot as u8);
                let start = self.liberties.len();
                append(&mut self.liberties, features.liberties[slot]);
                self.spans[slot] = start..self.liberties.len();
            }
        }
    }

    #[inline(always)]
    fn find_sites(&mut self, board: &Board) {
        /// A word holds a row of all three sets this far apart, each with a margin.
        const FIELD: usize = 20;
        const WINDOW: u64 = 7 | 7 << FIELD | 7 << (2 * FIELD);
        let mut rows = [0; BoardSize::MAX + 2];
        let sets = [
            *board.empty(),
            board.stones(Side::Mover),
            board.stones(Side::Waiter),
        ];
        for (field, set) in sets.iter().enumerate() {
            for row in 0..BoardSize::MAX {
                rows[row + 1] |= (set.0[row / 4] >> (row % 4 * 16) & 0xFFFF) << (field * FIELD + 1);
            }
        }
        self.sites.clear();
        self.sites.extend(self.cells.iter().map(|&cell| {
            let at = Cell::from_index(cell);
            let line = |down: usize| (rows[at.row() + down] >> at.col() & WINDOW) << (3 * down);
            let around = line(0) | line(1) | line(2);
            let field = |field: usize| (around >> (field * FIELD)) as u16;
            Site {
                cell,
                empty: field(0),
                stones: [field(1), field(2)],
            }
        }));
    }

    /// Lists the cells by tap, for the convolutions that go tap by tap.
    pub fn list_taps(&mut self) {
        for tap in (0..TAPS).filter(|&tap| tap != CENTRE) {
            let mut length = 0_u8;
            for site in &self.sites {
                self.served[tap][usize::from(length)] = site.cell;
                length += (site.empty >> tap & 1) as u8;
            }
            self.lengths[tap] = length;
        }
    }

    /// What [`Self::list_taps`] found.
    #[inline(always)]
    pub fn rows(&self, tap: usize) -> Rows<'_> {
        Rows {
            targets: match tap {
                CENTRE => &self.cells,
                _ => &self.served[tap][..self.lengths[tap].into()],
            },
            offset: TAP_OFFSETS[tap],
        }
    }

    /// The liberties of a slot that is in use.
    #[inline(always)]
    pub fn liberties(&self, slot: u8) -> &[u8] {
        &self.liberties[self.spans[usize::from(slot)].clone()]
    }
}

#[inline(always)]
fn append(list: &mut Vec<u8>, cells: Bitboard) {
    for (at, mut word) in cells.0.into_iter().enumerate() {
        // A known length spares each cell the check for room.
        list.extend((0..word.count_ones()).map(|_| {
            let bit = word.trailing_zeros();
            word &= word - 1;
            (64 * at as u32 + bit) as u8
        }));
    }
}
