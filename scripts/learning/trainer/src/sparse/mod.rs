//! The network of `scripts/learning/sparse.py` and its gradients, with which a processor trains.
//!
//! PyTorch's own operations cannot leave out stones and unused slots, and each of them sweeps a
//! whole batch through memory. Here a few positions at a time go through all the layers.

mod kernels;
mod program;
mod wiring;

use pseudotonga::BoardSize;

use crate::row::{Fields, area, input_bytes};
use kernels::Row;
pub use program::Program;
use program::Tensors;
use wiring::Wiring;

/// Positions are taken together until they have this many empty cells, which fit the cache.
const PART_CELLS: usize = 100;

/// A batch that has gone through a program, whose last two tensors are its outputs: in channel 0
/// each position's value, and in channels 0 and 1 each empty cell's logit and fate.
pub struct Pass {
    size: BoardSize,
    program: Program,
    parts: Vec<(Wiring, Tensors)>,
}

impl Pass {
    /// Runs the `program` on rows of `inputs`.
    pub fn new(size: BoardSize, program: Program, inputs: &[u8], is_narrow: bool) -> Self {
        let mut rows = inputs.chunks(input_bytes(size)).peekable();
        let mut parts = Vec::new();
        while rows.peek().is_some() {
            let mut wiring = Wiring::default();
            while let Some(row) = rows.next_if(|_| wiring.places.len() < PART_CELLS) {
                wiring.add(size, &Fields::of(size, row), is_narrow);
            }
            let values = program.forward(&wiring);
            parts.push((wiring, values));
        }
        Self {
            size,
            program,
            parts,
        }
    }

    /// Writes a value for each position, and a logit and a fate for each of its empty cells.
    pub fn read(&self, values: &mut [f32], cells: &mut [[f32; 2]]) {
        for (first, (wiring, tensors)) in self.numbered_parts() {
            let [games, empties] = tensors.last_chunk().expect("a program has two outputs");
            for (value, row) in values[first..].iter_mut().zip(games) {
                *value = row.0[0];
            }
            for (place, row) in wiring.places.iter().zip(empties) {
                cells[first * area(self.size) + place] = [row.0[0], row.0[1]];
            }
        }
    }

    /// The gradients of the program's weights, given those of what [`Self::read`] writes.
    pub fn differentiate(&self, values: &[f32], cells: &[[f32; 2]]) -> Vec<f32> {
        let mut totals = vec![Row::default(); self.program.rows_of_weights()];
        for (first, (wiring, tensors)) in self.numbered_parts() {
            let games = &values[first..][..wiring.positions()];
            let cells = &cells[first * area(self.size)..];
            let of_outputs = [
                games.iter().map(|&value| Row::of([value])).collect(),
                wiring.places.iter().map(|&at| Row::of(cells[at])).collect(),
            ];
            self.program
                .backward(wiring, tensors, of_outputs, &mut totals);
        }
        totals.iter().flat_map(|total| total.0).collect()
    }

    /// Each part, with the number of its first position.
    fn numbered_parts(&self) -> impl Iterator<Item = (usize, &(Wiring, Tensors))> {
        self.parts.iter().scan(0, |next, part| {
            let first = *next;
            *next += part.0.positions();
            Some((first, part))
        })
    }
}
