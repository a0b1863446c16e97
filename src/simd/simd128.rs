//! The matrix product in WebAssembly's 128-bit vectors. A module has them or does not load, so this
//! takes the place of the portable form.
//!
//! SAFETY, for every block here: `Sums` and a matrix's weights for one pair are both 128 plain
//! bytes, and a `Vector` is 64, all aligned to 64.

use std::arch::wasm32::{i32x4_add, i32x4_dot_i16x8, i32x4_splat, v128};
use std::array::from_fn;
use std::mem::transmute;

use super::{Matrix, Rows, Sums, Vector, LANES};

/// Two rows share each load of weights. Half of their sums at a time is what fits in registers.
type Halves = [[v128; 4]; 2];

#[inline(always)]
pub fn multiply<const PAIRS: usize>(
    matrix: &Matrix<PAIRS>,
    inputs: &[Vector],
    sums: &mut [Sums],
    rows: Rows,
) {
    let (twos, rest) = rows.targets.as_chunks::<2>();
    for &two in twos {
        together(matrix, inputs, sums, rows, two);
    }
    for &last in rest {
        together(matrix, inputs, sums, rows, [last]);
    }
}

#[inline(always)]
fn together<const PAIRS: usize, const ROWS: usize>(
    matrix: &Matrix<PAIRS>,
    inputs: &[Vector],
    sums: &mut [Sums],
    rows: Rows,
    targets: [u8; ROWS],
) {
    let pairs = targets.map(|target| unsafe {
        transmute::<&Vector, &[i32; LANES / 2]>(&inputs[rows.source(target)])
    });
    for half in 0..2 {
        let mut totals: [_; ROWS] = from_fn(|row| halves(sums, targets[row])[half]);
        for (pair, weights) in matrix.pairs.iter().enumerate() {
            let weights = unsafe { &*weights.as_ptr().cast::<Halves>() }[half];
            for row in 0..ROWS {
                let both = i32x4_splat(pairs[row][pair]);
                for (total, &weights) in totals[row].iter_mut().zip(&weights) {
                    *total = i32x4_add(*total, i32x4_dot_i16x8(weights, both));
                }
            }
        }
        for row in 0..ROWS {
            halves(sums, targets[row])[half] = totals[row];
        }
    }
}

#[inline(always)]
fn halves(sums: &mut [Sums], target: u8) -> &mut Halves {
    unsafe { transmute::<&mut Sums, &mut Halves>(&mut sums[usize::from(target)]) }
}
