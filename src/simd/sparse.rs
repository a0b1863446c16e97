//! The matrix products in plain loops. Most activations are zero, and these spend nothing on them.
//!
//! The inner loops are functions of their own, as the compiler vectorises them worse when inlined.

use super::{ByteMatrix, Bytes, Matrix, Rows, Sums, Vector, LANES};

#[inline(always)]
pub fn multiply<const PAIRS: usize>(
    matrix: &Matrix<PAIRS>,
    inputs: &[Vector],
    sums: &mut [Sums],
    rows: Rows,
) {
    for &target in rows.targets {
        add_word_product(
            &mut sums[usize::from(target)],
            &matrix.columns,
            &inputs[rows.source(target)],
        );
    }
}

#[inline(always)]
pub fn add_product<const QUADS: usize>(sums: &mut Sums, matrix: &ByteMatrix<QUADS>, input: &Bytes) {
    add_scaled(sums, &byte_product(&matrix.columns, input), &matrix.scales);
}

/// A bit for each lane that is not zero.
#[inline(always)]
fn nonzero(bytes: &Bytes) -> u32 {
    const ONES: u64 = u64::MAX / 255;
    /// Multiplying by this gathers the top bit of each byte in the top byte.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    let mut bits = 0;
    for (at, &eight) in bytes.0.as_chunks().0.iter().enumerate() {
        let tops = (u64::from_le_bytes(eight) + 127 * ONES) & (128 * ONES);
        bits |= ((tops.wrapping_mul(GATHER) >> 56) as u32) << (8 * at);
    }
    bits
}

/// The product with bytes, which [`super::MAX_ROW_WEIGHT`] keeps within 16 bits.
#[inline(never)]
fn byte_product(columns: &[Vector], input: &Bytes) -> Vector {
    let (mut totals, mut rest) = ([0; LANES], nonzero(input));
    while rest != 0 {
        let lane = rest.trailing_zeros() as usize;
        rest &= rest - 1;
        let Some(weights) = columns.get(lane) else {
            break;
        };
        for (total, weight) in totals.iter_mut().zip(&weights.0) {
            *total += weight * i16::from(input.0[lane]);
        }
    }
    Vector(totals)
}

#[inline(never)]
fn add_scaled(sums: &mut Sums, totals: &Vector, scales: &Vector) {
    for lane in 0..LANES {
        let term = i32::from(totals.0[lane]) * i32::from(scales.0[lane]);
        sums.0[lane] = sums.0[lane].wrapping_add(term);
    }
}

#[inline(never)]
fn add_word_product(sums: &mut Sums, columns: &[Vector], input: &Vector) {
    let (mut totals, mut rest) = (
        sums.0,
        nonzero(&Bytes(input.0.map(|word| u8::from(word != 0)))),
    );
    while rest != 0 {
        let lane = rest.trailing_zeros() as usize;
        rest &= rest - 1;
        let Some(weights) = columns.get(lane) else {
            break;
        };
        for (total, &weight) in totals.iter_mut().zip(&weights.0) {
            *total = total.wrapping_add(i32::from(weight) * i32::from(input.0[lane]));
        }
    }
    sums.0 = totals;
}
