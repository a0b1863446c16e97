//! The matrix products in WebAssembly's 128-bit vectors. A module has them or does not load, so these
//! take the place of the portable ones.
//!
//! SAFETY, for every block here: `Sums` and a matrix's weights for one pair are both 128 plain
//! bytes, and a `Vector` is 64, all aligned to 64. `Bytes` are 32.

use std::arch::wasm32::*;
use std::array::from_fn;
use std::mem::transmute;

use super::{ByteMatrix, Bytes, Matrix, Rows, Sums, Vector, LANES};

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

/// Column by column over the inputs that are not zero, as there is no product of bytes.
#[inline(always)]
pub fn add_product<const QUADS: usize>(sums: &mut Sums, matrix: &ByteMatrix<QUADS>, input: &Bytes) {
    let words = |vector: &Vector| unsafe { transmute::<Vector, [v128; 4]>(*vector) };
    let [low, high] = unsafe { transmute::<Bytes, [v128; 2]>(*input) }
        .map(|bytes| u32::from(u8x16_bitmask(u8x16_ne(bytes, u8x16_splat(0)))));
    let columns = &matrix.columns[..4 * QUADS];
    let (mut totals, mut rest) = (
        [i16x8_splat(0); 4],
        (low | high << 16) & u32::MAX >> (LANES - columns.len()),
    );
    while rest != 0 {
        let lane = rest.trailing_zeros() as usize;
        rest &= rest - 1;
        let factor = i16x8_splat(input.0[lane].into());
        for (total, weights) in totals.iter_mut().zip(words(&columns[lane])) {
            *total = i16x8_add(*total, i16x8_mul(weights, factor));
        }
    }
    let sums = unsafe { transmute::<&mut Sums, &mut [[v128; 2]; 4]>(sums) };
    for (([low, high], total), scales) in sums.iter_mut().zip(totals).zip(words(&matrix.scales)) {
        *low = i32x4_add(*low, i32x4_extmul_low_i16x8(total, scales));
        *high = i32x4_add(*high, i32x4_extmul_high_i16x8(total, scales));
    }
}
