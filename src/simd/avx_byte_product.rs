//! The product of bytes in AVX2, and in AVX-512 where the processor has its dot products.
//!
//! SAFETY, for every block here: `Sums`, a matrix's scales and its weights for four inputs are all
//! 128 plain bytes, and `Bytes` are 32, aligned to 32.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{ByteMatrix, Bytes, Rows, Sums, LANES};

/// Defines a product that keeps a row's totals in `$count` registers, `$rows` rows at a time.
/// `$add` adds the products of four inputs to them, and `$finish` adds them to the sums, scaled.
macro_rules! byte_product {
    ($name:ident, $feature:literal, [$register:ty; $count:literal], $rows:literal, $splat:expr, $add:expr, $finish:expr) => {
        #[target_feature(enable = $feature)]
        #[inline(never)]
        pub fn $name<const QUADS: usize>(
            matrix: &ByteMatrix<QUADS>,
            inputs: &[Bytes],
            sums: &mut [Sums],
            rows: Rows,
        ) {
            type Registers = [$register; $count];

            #[target_feature(enable = $feature)]
            #[inline]
            fn together<const QUADS: usize, const ROWS: usize>(
                matrix: &ByteMatrix<QUADS>,
                inputs: &[Bytes],
                sums: &mut [Sums],
                rows: Rows,
                targets: [u8; ROWS],
            ) {
                let mut quads = [&[0; LANES / 4]; ROWS];
                for row in 0..ROWS {
                    let input = &inputs[rows.source(targets[row])];
                    quads[row] = unsafe { transmute::<&Bytes, &[i32; LANES / 4]>(input) };
                }
                let mut totals = [[$splat(0); $count]; ROWS];
                for (quad, &weights) in matrix.quads.iter().enumerate() {
                    let weights = unsafe { transmute::<[[i8; 4]; LANES], Registers>(weights) };
                    for row in 0..ROWS {
                        let four = $splat(quads[row][quad]);
                        for part in 0..$count {
                            totals[row][part] = $add(totals[row][part], four, weights[part]);
                        }
                    }
                }
                let scales = unsafe { transmute::<[[i16; 2]; LANES], Registers>(matrix.scales) };
                for row in 0..ROWS {
                    let sums = &mut sums[usize::from(targets[row])];
                    let sums = unsafe { transmute::<&mut Sums, &mut Registers>(sums) };
                    for part in 0..$count {
                        sums[part] = $finish(sums[part], totals[row][part], scales[part]);
                    }
                }
            }

            let (groups, rest) = rows.targets.as_chunks::<$rows>();
            for &group in groups {
                together(matrix, inputs, sums, rows, group);
            }
            for &last in rest {
                together(matrix, inputs, sums, rows, [last]);
            }
        }
    };
}

byte_product!(
    avx2,
    "avx2",
    [__m256i; 4],
    2,
    _mm256_set1_epi32,
    |totals, inputs, weights| _mm256_add_epi16(totals, _mm256_maddubs_epi16(inputs, weights)),
    |sums, totals, scales| _mm256_add_epi32(sums, _mm256_madd_epi16(totals, scales))
);
// A total fits the lower half of its lane, so the upper half is multiplied by zero.
byte_product!(
    avx512,
    "avx512vnni",
    [__m512i; 2],
    4,
    _mm512_set1_epi32,
    _mm512_dpbusd_epi32,
    |sums, totals, scales| _mm512_dpwssd_epi32(sums, totals, _mm512_srli_epi32::<16>(scales))
);
