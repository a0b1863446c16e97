//! The AVX2 twin of [`Bitboard`], and the choice between the two. All `unsafe` code is here.
#![allow(unsafe_code)]

use super::{Bitboard, Bits};

/// Work that can be done in any form of [`Bits`], with the same result.
pub trait Job {
    /// The result.
    type Output;

    /// Does the work in the form `B`.
    fn run<B: Bits>(self) -> Self::Output;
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
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;
    use std::ops::{BitAnd, BitOr, Sub};

    use crate::game::{Bitboard, Bits, Cell};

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

    impl Avx2 {
        /// The number of cells in each row, by looking up every half byte.
        #[inline(always)]
        fn row_counts(self) -> __m256i {
            unsafe {
                let counts = _mm256_broadcastsi128_si256(_mm_setr_epi8(
                    0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4,
                ));
                let nibble = _mm256_set1_epi8(15);
                let low = _mm256_and_si256(self.0, nibble);
                let high = _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), nibble);
                let bytes = _mm256_add_epi8(
                    _mm256_shuffle_epi8(counts, low),
                    _mm256_shuffle_epi8(counts, high),
                );
                _mm256_maddubs_epi16(bytes, _mm256_set1_epi8(1))
            }
        }
    }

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

        #[inline(always)]
        fn weigh<const N: usize>(sets: [Self; N], weights: &[i16; N]) -> i32 {
            unsafe {
                let mut sums = _mm256_setzero_si256();
                for i in 0..N {
                    let weighted =
                        _mm256_madd_epi16(sets[i].row_counts(), _mm256_set1_epi16(weights[i]));
                    sums = _mm256_add_epi32(sums, weighted);
                }
                let four = _mm_add_epi32(
                    _mm256_castsi256_si128(sums),
                    _mm256_extracti128_si256::<1>(sums),
                );
                let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b1110>(four));
                _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
            }
        }

        #[inline(always)]
        fn spread<const N: usize>(sets: [Self; N], weights: &[i16; N]) -> [i16; Cell::COUNT] {
            unsafe {
                let columns = transmute::<[u16; 16], __m256i>(std::array::from_fn(|col| 1 << col));
                let mut sums = [_mm256_setzero_si256(); 16];
                for (row, sum) in sums.iter_mut().enumerate() {
                    for i in 0..N {
                        let rows = transmute::<&Self, &[i16; 16]>(&sets[i]);
                        let bits = _mm256_and_si256(_mm256_set1_epi16(rows[row]), columns);
                        let inside = _mm256_cmpeq_epi16(bits, columns);
                        *sum = _mm256_add_epi16(
                            *sum,
                            _mm256_and_si256(inside, _mm256_set1_epi16(weights[i])),
                        );
                    }
                }
                transmute::<[__m256i; 16], [i16; Cell::COUNT]>(sums)
            }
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
        type Output = ([Bitboard; 9], u32, bool, i32, [i16; Cell::COUNT]);

        fn run<B: Bits>(self) -> Self::Output {
            let (a, b) = (B::from(self.0), B::from(self.1));
            let [up, down, left, right] = a.shifts();
            let sets = [
                up,
                down,
                left,
                right,
                a.grown(),
                a.flanked(),
                a & b,
                a | b,
                a - b,
            ];
            (
                sets.map(Into::into),
                a.count(),
                a.meets(b),
                B::weigh([a, b], &[i16::MAX, -7]),
                B::spread([a, b], &[1000, -7]),
            )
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
