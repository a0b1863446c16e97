//! [`Arithmetic`] in vector registers of any width.

use std::arch::asm;
use std::slice;

use super::registers::Register;
use super::{Arithmetic, ByteMatrix, Bytes, Grid, Matrix, Rows, Sums, Vector, LANES};

/// Plain integers in any arrangement.
trait Plain: Sized {
    #[inline(always)]
    fn parts<T: Copy>(&self) -> &[T] {
        let start = std::ptr::from_ref(self).cast::<T>();
        debug_assert!(start.is_aligned());
        // SAFETY: `T` is a register or an integer, for which any bits are valid. All that is read
        // as registers lies at a multiple of their size in a type that is aligned to 64 bytes.
        unsafe { slice::from_raw_parts(start, size_of::<Self>() / size_of::<T>()) }
    }

    #[inline(always)]
    fn parts_mut<T: Copy>(&mut self) -> &mut [T] {
        let length = self.parts::<T>().len();
        // SAFETY: as above, and any bits are valid for `Self` too.
        unsafe { slice::from_raw_parts_mut(std::ptr::from_mut(self).cast(), length) }
    }
}

impl Plain for Bytes {}
impl Plain for Vector {}
impl Plain for Sums {}
impl<const PAIRS: usize> Plain for [[[i16; 2]; LANES]; PAIRS] {}
impl<const QUADS: usize> Plain for [[[i8; 4]; LANES]; QUADS] {}

/// Hides where a reference came from. Otherwise the compiler copies weights to the stack before a
/// loop, or reads them through an index, which costs an extra operation for each load on Intel.
#[inline(always)]
#[allow(
    clippy::pointers_in_nomem_asm_block,
    reason = "nothing is read through it"
)]
fn opaque<T>(reference: &T) -> &T {
    let mut pointer = std::ptr::from_ref(reference);
    // SAFETY: there is no instruction, so the pointer stays as it is.
    unsafe {
        asm!("/* {} */", inout(reg) pointer, options(nomem, nostack, preserves_flags));
        &*pointer
    }
}

/// The most registers that [`Sums`] fill.
const MOST_PARTS: usize = 4;

impl<R: Register> Arithmetic for R {
    const HOLDS_A_MATRIX: bool = R::SHARES_WEIGHTS;

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        <R as Register>::enter(work)
    }

    #[inline(never)]
    fn multiply<const PAIRS: usize>(
        matrix: &Matrix<PAIRS>,
        inputs: &[Vector],
        sums: &mut [Sums],
        rows: Rows,
    ) {
        <R as Register>::enter(
            #[inline(always)]
            || {
                let mut rest = rows.targets;
                if R::SHARES_WEIGHTS {
                    while let Some((&four, later)) = rest.split_first_chunk::<4>() {
                        together::<R, _, _>(matrix, inputs, sums, rows, four);
                        rest = later;
                    }
                    if let Some((&two, later)) = rest.split_first_chunk::<2>() {
                        together::<R, _, _>(matrix, inputs, sums, rows, two);
                        rest = later;
                    }
                }
                for &target in rest {
                    together::<R, _, _>(matrix, inputs, sums, rows, [target]);
                }
            },
        );
    }

    #[inline(always)]
    fn add_product<const QUADS: usize>(sums: &mut Sums, matrix: &ByteMatrix<QUADS>, input: &Bytes) {
        product::<R, QUADS>(sums, opaque(matrix), input);
    }

    #[inline(never)]
    fn add_products<const QUADS: usize>(
        matrix: &ByteMatrix<QUADS>,
        inputs: &Grid<Bytes>,
        sums: &mut Grid<Sums>,
        rows: Rows,
    ) {
        <R as Register>::enter(
            #[inline(always)]
            || each_product::<R, QUADS>(matrix, inputs, sums, rows),
        );
    }

    #[inline(always)]
    fn add(sums: &mut Sums, other: &Sums) {
        for (sum, &term) in sums.parts_mut::<R>().iter_mut().zip(other.parts()) {
            *sum = sum.add(term);
        }
    }

    #[inline(always)]
    fn gather(sums: &mut Sums, activations: &Vector, times: i16) {
        for (part, sum) in sums.parts_mut::<R>().iter_mut().enumerate() {
            let terms = R::extended(activations, part);
            *sum = if times == 1 {
                sum.add(terms)
            } else {
                sum.add_pairs(terms, R::splat(times.into()))
            };
        }
    }

    #[inline(always)]
    fn dot(activations: &Vector, weights: &Vector) -> i32 {
        let mut sums = R::splat(0);
        for (&a, &b) in activations.parts().iter().zip(weights.parts()) {
            sums = sums.add_pairs(a, b);
        }
        sums.total()
    }

    #[inline(always)]
    fn shifted(sums: &Sums, bits: u32) -> Vector {
        let (mut vector, half) = (Vector::default(), R::splat(1 << (bits - 1)));
        let (pairs, _) = sums.parts::<R>().as_chunks();
        for (words, [low, high]) in vector.parts_mut::<R>().iter_mut().zip(pairs) {
            *words = R::packed(
                low.add(half).shift_right(bits),
                high.add(half).shift_right(bits),
            );
        }
        vector
    }

    #[inline(always)]
    fn narrowed(activations: &Vector, bits: u32) -> Bytes {
        <R as Register>::narrowed(activations, bits)
    }
}

#[inline(always)]
fn product<R: Register, const QUADS: usize>(
    sums: &mut Sums,
    matrix: &ByteMatrix<QUADS>,
    input: &Bytes,
) {
    let (sums, weights) = (sums.parts_mut::<R>(), matrix.quads.parts::<R>());
    let mut totals = [R::splat(0); MOST_PARTS];
    for quad in 0..QUADS {
        let four = R::splat(input.parts()[quad]);
        for part in 0..sums.len() {
            totals[part] = totals[part].add_quads(four, weights[quad * sums.len() + part]);
        }
    }
    let scales = matrix.lane_scales[usize::from(R::HAS_WHOLE_QUADS)].parts();
    for part in 0..sums.len() {
        sums[part] = sums[part].add_pairs(totals[part], scales[part]);
    }
}

/// The arguments of a function cannot overlap, so the compiler loads the weights only once.
#[inline(always)]
fn each_product<R: Register, const QUADS: usize>(
    matrix: &ByteMatrix<QUADS>,
    inputs: &Grid<Bytes>,
    sums: &mut Grid<Sums>,
    rows: Rows,
) {
    for &target in rows.targets {
        product::<R, QUADS>(
            &mut sums[usize::from(target)],
            matrix,
            &inputs[rows.source(target)],
        );
    }
}

#[inline(always)]
fn together<R: Register, const PAIRS: usize, const ROWS: usize>(
    matrix: &Matrix<PAIRS>,
    inputs: &[Vector],
    sums: &mut [Sums],
    rows: Rows,
    targets: [u8; ROWS],
) {
    let weights = opaque(matrix).pairs.parts::<R>();
    const { assert!(PAIRS.is_multiple_of(4)) };
    let parts = weights.len() / PAIRS;
    let mut sources = [&inputs[0]; ROWS];
    let mut totals = [[R::splat(0); MOST_PARTS]; ROWS];
    for row in 0..ROWS {
        sources[row] = &inputs[rows.source(targets[row])];
    }
    // In runs of four, which the compiler unrolls.
    for run in 0..PAIRS / 4 {
        for at in 0..4 {
            let pair = 4 * run + at;
            for row in 0..ROWS {
                let both = R::splat(sources[row].parts()[pair]);
                for part in 0..parts {
                    totals[row][part] = totals[row][part]
                        .add_pairs(both, weights[pair * parts + part])
                        .pinned();
                }
            }
        }
    }
    for row in 0..ROWS {
        for (sum, total) in sums[usize::from(targets[row])]
            .parts_mut::<R>()
            .iter_mut()
            .zip(totals[row])
        {
            *sum = sum.add(total);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::super::registers::{Ymm, Zmm};
    use super::super::{avx2, Portable};
    use super::*;
    use crate::random::SplitMix;

    /// The results of every operation, on numbers that are often at their limits.
    fn results<A: Arithmetic>(seed: u64) -> (Grid<Sums>, Vector, Bytes, i32) {
        let mut random = SplitMix::new(seed);
        let mut number = || {
            [
                i16::MIN,
                i16::MAX,
                random.draw() as i16,
                random.below(2100) as i16,
            ][random.below(4)]
        };
        let weights: [Vector; LANES] = from_fn(|_| Vector(from_fn(|_| number())));
        let inputs: [_; 16] = from_fn(|_| Vector(from_fn(|_| number().max(0))));
        let mut sums: Grid<_> =
            from_fn(|_| Sums(from_fn(|_| i32::from(number()) << (number() & 31))));
        let bytes = Bytes(
            [
                [Bytes::MAX; LANES],
                from_fn(|_| number() as u8 & Bytes::MAX),
            ][seed as usize % 2],
        );
        let matrix = Matrix::<16>::new(|output, input| weights[output].0[input]);
        // The first two patterns reach the limit of a row with one sign, and the last with both.
        let patterns: [[i8; 6]; 3] = [
            [127, 127, 4, 0, 0, 0],
            [-128, -128, -2, 0, 0, 0],
            [127, -128, 127, -128, 4, -2],
        ];
        let heavy = |output: usize, input| {
            patterns[output % 3]
                .get((input + output + seed as usize) % LANES)
                .map_or(0, |&weight| weight)
        };
        let heavy = ByteMatrix::<8>::new(from_fn(|_| (number() & 255) << 4), heavy).unwrap();
        let targets = &(0..seed as u8 % 12).collect::<Vec<_>>();
        A::multiply(&matrix, &inputs, &mut sums, Rows { targets, offset: 3 });
        A::add_product(&mut sums[12], &heavy, &bytes);
        let grid = from_fn(|at| [bytes, Portable::narrowed(&inputs[at % 16], 4)][at % 2]);
        A::add_products(
            &heavy,
            &grid,
            &mut sums,
            Rows {
                targets,
                offset: 255,
            },
        );
        A::gather(&mut sums[13], &inputs[0], [1, 128, 4096][seed as usize % 3]);
        let [.., other, last] = &mut sums;
        A::add(last, other);
        let shifted = A::shifted(other, [4, 12][seed as usize % 2]);
        (
            sums,
            shifted,
            A::narrowed(&inputs[1], 4),
            A::dot(&inputs[2], &weights[0]),
        )
    }

    #[test]
    fn each_form_that_the_processor_has_gives_the_portable_results() {
        for seed in 0..200 {
            let expected = results::<Portable>(seed);
            if avx2::is_supported() {
                assert_eq!(results::<Ymm>(seed), expected);
            }
            if Zmm::<false>::is_supported() {
                assert_eq!(results::<Zmm<false>>(seed), expected);
            }
            if Zmm::<true>::is_supported() {
                assert_eq!(results::<Zmm<true>>(seed), expected);
            }
        }
    }
}
