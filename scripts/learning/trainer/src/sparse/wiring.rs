//! A few positions as rows, and the links between them. Stones and unused slots get no rows.

use pseudotonga::BoardSize;
use pseudotonga::training::{
    CELL_FEATURES, CLUSTER_FEATURES, FEATURE_ONE, POOLING_BITS, TAPS, most_stones,
};

use super::kernels::{Link, Row};
use crate::row::{EMPTY_BIT, Fields, area};

// The kinds of row. Each is also the tensor of its features, and the last kind, the empty cell, has none.
const BOARD: usize = 0;
const CLUSTER: usize = 1;
const GAME: usize = 2;
pub const FEATURES: usize = 3;

// The lists of links, as `Links` in `scripts/learning/sparse.py` numbers and explains them.
const STEM: usize = 0;
const NEIGHBOURS: usize = STEM + TAPS;
const SIDES: usize = NEIGHBOURS + TAPS;
const HOLDINGS: usize = SIDES + 2;
const POOL: usize = HOLDINGS + 2;
const DELIVER: usize = POOL + 1;
const AVERAGE: usize = DELIVER + 1;
const BROADCAST: usize = AVERAGE + 1;
const GAMES: usize = BROADCAST + 1;

#[derive(Default)]
pub struct Wiring {
    pub features: [Vec<Row>; FEATURES],
    pub links: [Vec<Link>; GAMES + 1],
    /// For each empty cell, its place among the cells of all the positions.
    pub places: Vec<usize>,
}

impl Wiring {
    /// How many rows there are of this kind.
    pub fn rows(&self, kind: usize) -> usize {
        self.features.get(kind).map_or(self.places.len(), Vec::len)
    }

    pub fn positions(&self) -> usize {
        self.rows(GAME)
    }

    /// Adds a position. The features of its cells are rounded to even numbers if it `is_narrow`.
    pub fn add(&mut self, size: BoardSize, fields: &Fields, is_narrow: bool) {
        let (game, first_cell) = (self.rows(GAME), self.rows(BOARD));
        let narrowed = |feature: u8| (feature.min(u8::MAX - 1) + 1) & !1;
        let read = |&feature: &u8| {
            if is_narrow {
                narrowed(feature)
            } else {
                feature
            }
        };
        let cells = fields.cells.chunks(CELL_FEATURES);
        self.features[BOARD].extend(cells.map(|cell| row_of(cell.iter().map(read))));
        self.features[GAME].push(row_of(fields.context.iter().copied()));
        self.link(GAMES, game, game, 1.0);

        let share = (most_stones(size) as f32).recip();
        let clusters = self.add_clusters(fields, game, share);
        let touches = fields.touches.as_chunks().0.iter();
        let touches: Vec<_> = touches.map(|&bytes| u32::from_le_bytes(bytes)).collect();
        let mut empties = vec![None; area(size)];
        for place in (0..area(size)).filter(|&place| touches[place] != 0) {
            empties[place] = Some(self.places.len());
            self.places.push(first_cell + place);
        }
        for (place, &empty) in empties.iter().enumerate() {
            let Some(empty) = empty else { continue };
            for (tap, neighbour) in neighbours(size.side(), place) {
                self.link(STEM + tap, first_cell + neighbour, empty, 1.0);
                if let Some(source) = empties[neighbour] {
                    self.link(NEIGHBOURS + tap, source, empty, 1.0);
                }
            }
            for slot in slots(touches[place] & !EMPTY_BIT) {
                self.link(
                    POOL,
                    empty,
                    clusters[slot],
                    0.5f32.powi(POOLING_BITS as i32),
                );
                self.link(DELIVER, clusters[slot], empty, 1.0);
            }
            self.link(AVERAGE, empty, game, share);
            self.link(BROADCAST, game, empty, 1.0);
        }
    }

    /// Gives the row of each slot that is used.
    fn add_clusters(&mut self, fields: &Fields, game: usize, share: f32) -> Vec<usize> {
        let slots = fields.clusters.chunks(CLUSTER_FEATURES).zip(fields.stones);
        let add = |(slot, (features, &stones)): (usize, (&[u8], &u8))| {
            let row = self.rows(CLUSTER);
            if stones > 0 {
                self.features[CLUSTER].push(row_of(features.iter().copied()));
                self.link(SIDES + slot % 2, row, row, 1.0);
                self.link(HOLDINGS + slot % 2, row, game, f32::from(stones) * share);
            }
            row
        };
        slots.enumerate().map(add).collect()
    }

    fn link(&mut self, list: usize, source: usize, target: usize, factor: f32) {
        self.links[list].push(Link {
            source: source as u32,
            target: target as u32,
            factor,
        });
    }
}

fn row_of(features: impl Iterator<Item = u8>) -> Row {
    Row::of(features.map(|feature| f32::from(feature) / f32::from(FEATURE_ONE)))
}

/// The taps of the 3×3 square around `place` that are on the board, and their places.
fn neighbours(side: usize, place: usize) -> impl Iterator<Item = (usize, usize)> {
    let (row, col) = (place / side, place % side);
    (0..TAPS).filter_map(move |tap| {
        let (row, col) = (
            (row + tap / 3).wrapping_sub(1),
            (col + tap % 3).wrapping_sub(1),
        );
        (row < side && col < side).then(|| (tap, row * side + col))
    })
}

fn slots(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(slot)
    })
}
