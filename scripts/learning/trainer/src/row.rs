//! One position as a row of a batch. `scripts/learning/batches.py` takes the rows apart.

use std::cell::RefCell;

use pseudotonga::training::{
    CELL_FEATURES, CLUSTER_FEATURES, CLUSTER_SLOTS, CONTEXT_FEATURES, Style, Workbench, most_stones,
};
use pseudotonga::{BoardSize, Cell, Position};

/// After the engine's slots comes one for all empty cells, and one that rounds their number.
pub const ALL_SLOTS: usize = CLUSTER_SLOTS + 2;
pub const EMPTY_BIT: u32 = 1 << CLUSTER_SLOTS;
const _: () = assert!(
    ALL_SLOTS == u32::BITS as usize,
    "a cell has a word with a bit for each slot"
);
/// The context is padded, so that the float after it is aligned.
const CONTEXT_BYTES: usize = CONTEXT_FEATURES.next_multiple_of(4);

thread_local! {
    pub static WORKBENCH: RefCell<Workbench> = RefCell::default();
}

pub fn area(size: BoardSize) -> usize {
    size.side().pow(2)
}

/// The points that count as a normalised margin of 1.
pub fn most_points(size: BoardSize) -> f32 {
    most_stones(size).pow(2) as f32
}

/// The place of `cell` in a list of the board's cells.
pub fn place(size: BoardSize, cell: Cell) -> usize {
    cell.row() * size.side() + cell.col()
}

/// The bytes of each of the [`Fields`], and of the settled margin that ends the row.
fn lengths(size: BoardSize) -> [usize; 6] {
    let (cells, clusters) = (area(size) * CELL_FEATURES, ALL_SLOTS * CLUSTER_FEATURES);
    [cells, area(size) * 4, clusters, ALL_SLOTS, CONTEXT_BYTES, 4]
}

/// The length of a row of inputs.
pub fn input_bytes(size: BoardSize) -> usize {
    lengths(size).iter().sum()
}

/// What the network reads of a row of inputs.
pub struct Fields<'a> {
    pub cells: &'a [u8],
    pub touches: &'a [u8],
    pub clusters: &'a [u8],
    pub stones: &'a [u8],
    pub context: &'a [u8],
}

impl<'a> Fields<'a> {
    pub fn of(size: BoardSize, mut row: &'a [u8]) -> Self {
        let next = |length| row.split_off(..length).expect("the row is whole");
        let [cells, touches, clusters, stones, context, _] = lengths(size).map(next);
        Self {
            cells,
            touches,
            clusters,
            stones,
            context,
        }
    }
}

/// Fills a row of inputs.
pub fn write_inputs(position: &Position, styles: [Style; 2], mut row: &mut [u8]) {
    let size = position.size();
    row.fill(0);
    let next = |length| row.split_off_mut(..length).expect("the row is whole");
    let [cells, touches, clusters, stones, context, settled] = lengths(size).map(next);
    WORKBENCH.with_borrow_mut(|workbench| {
        let features = workbench.describe(position, styles);
        let lines = cells.chunks_mut(size.side() * CELL_FEATURES);
        for (line, source) in lines.zip(features.cells.chunks(BoardSize::MAX)) {
            line.copy_from_slice(source[..size.side()].as_flattened());
        }

        let mut slots = [0u32; BoardSize::MAX * BoardSize::MAX];
        for cell in position.empty_cells() {
            slots[place(size, cell)] = EMPTY_BIT;
        }
        for (slot, &liberties) in features.liberties.iter().enumerate() {
            for cell in liberties {
                slots[place(size, cell)] |= 1 << slot;
            }
        }
        for (bytes, bits) in touches.as_chunks_mut().0.iter_mut().zip(slots) {
            *bytes = bits.to_le_bytes();
        }

        clusters[..CLUSTER_SLOTS * CLUSTER_FEATURES]
            .copy_from_slice(features.clusters.as_flattened());
        stones[..CLUSTER_SLOTS].copy_from_slice(&features.stones);
        context[..CONTEXT_FEATURES].copy_from_slice(&features.context);
        settled.copy_from_slice(&(features.settled as f32 / most_points(size)).to_ne_bytes());
    });
}
