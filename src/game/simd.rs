//! The AVX2 twins of [`Bitboard`] and of the matrix product, and the choice of which to use.
//! All `unsafe` code is here.
#![allow(unsafe_code)]

use super::{Bitboard, Bits};
use crate::matrix::Multiply;

/// Work that can be done in any form of [`Bits`], with the same result.
pub trait Job {
    /// The result.
    type Output;

    /// Does the work in the form `B`.
    fn run<B: Bits + Multiply>(self) -> Self::Output;
}

/// The instructions that a [`Job`] may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    /// The best that this processor has.
    Native,
    /// Only those that the compiler was told to assume.
    Portable,
}

impl Instructions {
    /// Runs `job` in the fastest form allowed.
    pub fn run<J: Job>(self, job: J) -> J::Output {
        #[cfg(target_arch = "x86_64")]
        if self == Self::Native && avx2::is_supported() {
            return job.run::<avx2::Avx2>();
        }
        job.run::<Bitboard>()
    }

    /// The name of the form that [`Self::run`] picks.
    pub fn name(self) -> &'static str {
        #[cfg(target_arch = "x86_64")]
        if self == Self::Native && avx2::is_supported() {
            return "avx2";
        }
        "portable"
    }
}

// SAFETY, for every block below: `Avx2` cannot be named outside this file, and `Instructions::run`
// hands it out only after `is_supported`. `Bitboard` and `__m256i` are both 32 plain bytes.
// `Sums` and a matrix's weights for one pair are both 128 plain bytes, and a `Vector` is 64,
// aligned to 64.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;
    use std::ops::{BitAnd, BitOr, Sub};

    use crate::game::{Bitboard, Bits};
    use crate::matrix::{Matrix, Multiply, Rows, Sums, Vector, CHANNELS};

    pub fn is_supported() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
    }

    /// One row in each 16-bit lane.
    #[derive(Clone, Copy)]
    #[repr(transparent)]
    pub struct Avx2(__m256i);

    impl Bits for Avx2 {
        #[inline(always)]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx2,popcnt,bmi1,bmi2")]
            fn with_features<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            unsafe { with_features(work) }
        }

        #[inline(always)]
        fn shifts(self) -> [Self; 4] {
            unsafe {
                // Byte shifts stay within a 128-bit half, so the other half is brought alongside.
                let lower_rows = _mm256_permute2x128_si256::<0x81>(self.0, self.0);
                let upper_rows = _mm256_permute2x128_si256::<0x08>(self.0, self.0);
                [
                    Self(_mm256_alignr_epi8::<2>(lower_rows, self.0)),
                    Self(_mm256_alignr_epi8::<14>(self.0, upper_rows)),
                    Self(_mm256_srli_epi16::<1>(self.0)),
                    Self(_mm256_slli_epi16::<1>(self.0)),
                ]
            }
        }

        #[inline(always)]
        fn count(self) -> u32 {
            let [a, b, c, d] = Bitboard::from(self).0;
            a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
        }

        #[inline(always)]
        fn meets(self, other: Self) -> bool {
            unsafe { _mm256_testz_si256(self.0, other.0) == 0 }
        }
    }

    impl Multiply for Avx2 {
        #[inline(always)]
        fn multiply<const PAIRS: usize>(
            matrix: &Matrix<PAIRS>,
            inputs: &[Vector],
            sums: &mut [Sums],
            rows: Rows,
        ) {
            unsafe { multiply(matrix, inputs, sums, rows) }
        }
    }

    /// A number for each channel, or a pair of weights for each.
    type Registers = [__m256i; 4];

    /// Two rows at a time share each load of weights, which keeps the multipliers busy.
    #[target_feature(enable = "avx2")]
    #[inline(never)]
    fn multiply<const PAIRS: usize>(
        matrix: &Matrix<PAIRS>,
        inputs: &[Vector],
        sums: &mut [Sums],
        rows: Rows,
    ) {
        let load = |sums: Sums| unsafe { transmute::<Sums, Registers>(sums) };
        let store = |totals| unsafe { transmute::<Registers, Sums>(totals) };
        let (twos, rest) = rows.targets.as_chunks();
        for &[a, b] in twos {
            let (first, second) = (&inputs[rows.source(a)], &inputs[rows.source(b)]);
            let (a, b) = (usize::from(a), usize::from(b));
            let mut totals = (load(sums[a]), load(sums[b]));
            for (pair, weights) in matrix.0.iter().enumerate() {
                totals = (
                    add_pair(totals.0, weights, first, pair),
                    add_pair(totals.1, weights, second, pair),
                );
            }
            (sums[a], sums[b]) = (store(totals.0), store(totals.1));
        }
        for &last in rest {
            let input = &inputs[rows.source(last)];
            let mut totals = load(sums[usize::from(last)]);
            for (pair, weights) in matrix.0.iter().enumerate() {
                totals = add_pair(totals, weights, input, pair);
            }
            sums[usize::from(last)] = store(totals);
        }
    }

    /// Adds what one pair of channels of `input` gives to each output.
    #[inline(always)]
    fn add_pair(
        totals: Registers,
        weights: &[[i16; 2]; CHANNELS],
        input: &Vector,
        pair: usize,
    ) -> Registers {
        unsafe {
            let weights = transmute::<[[i16; 2]; CHANNELS], Registers>(*weights);
            let both = _mm256_set1_epi32(transmute::<&Vector, &[i32; CHANNELS / 2]>(input)[pair]);
            [
                _mm256_add_epi32(totals[0], _mm256_madd_epi16(weights[0], both)),
                _mm256_add_epi32(totals[1], _mm256_madd_epi16(weights[1], both)),
                _mm256_add_epi32(totals[2], _mm256_madd_epi16(weights[2], both)),
                _mm256_add_epi32(totals[3], _mm256_madd_epi16(weights[3], both)),
            ]
        }
    }

    impl From<Bitboard> for Avx2 {
        #[inline(always)]
        fn from(set: Bitboard) -> Self {
            Self(unsafe { transmute::<Bitboard, __m256i>(set) })
        }
    }

    impl From<Avx2> for Bitboard {
        #[inline(always)]
        fn from(set: Avx2) -> Self {
            unsafe { transmute::<__m256i, Self>(set.0) }
        }
    }

    impl BitAnd for Avx2 {
        type Output = Self;

        #[inline(always)]
        fn bitand(self, other: Self) -> Self {
            Self(unsafe { _mm256_and_si256(self.0, other.0) })
        }
    }

    impl BitOr for Avx2 {
        type Output = Self;

        #[inline(always)]
        fn bitor(self, other: Self) -> Self {
            Self(unsafe { _mm256_or_si256(self.0, other.0) })
        }
    }

    impl Sub for Avx2 {
        type Output = Self;

        #[inline(always)]
        fn sub(self, other: Self) -> Self {
            Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{BoardSize, Cell, SplitMix};

    #[derive(Clone, Copy)]
    struct EveryOperation(Bitboard, Bitboard);

    impl Job for EveryOperation {
        type Output = ([Bitboard; 8], u32, bool);

        fn run<B: Bits>(self) -> Self::Output {
            let (a, b) = (B::from(self.0), B::from(self.1));
            let [up, down, left, right] = a.shifts();
            let sets = [up, down, left, right, a.grown(), a & b, a | b, a - b];
            (sets.map(Into::into), a.count(), a.meets(b))
        }
    }

    #[test]
    fn both_forms_agree_on_sparse_and_dense_sets() {
        let mut random = SplitMix::new(1);
        for sparseness in (1..40).cycle().take(1000) {
            let mut set = || {
                (0..=255)
                    .map(Cell::from_index)
                    .filter(|_| random.below(sparseness) == 0)
                    .collect()
            };
            let job = EveryOperation(set(), set());
            assert_eq!(
                Instructions::Native.run(job),
                Instructions::Portable.run(job)
            );
        }
    }

    #[test]
    fn a_cell_grows_to_its_neighbours_and_does_not_wrap() {
        let size = BoardSize::new(16).unwrap();
        for cell in size.cells() {
            let is_near = |other: &Cell| {
                other.row().abs_diff(cell.row()) + other.col().abs_diff(cell.col()) <= 1
            };
            assert_eq!(
                Bitboard::of(cell).grown(),
                size.cells().filter(is_near).collect()
            );
        }
    }
}
