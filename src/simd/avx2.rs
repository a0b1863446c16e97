//! The AVX2 twin of [`Bitboard`].
//!
//! SAFETY, for every block here: `Avx2` cannot be named outside `simd`, and `Instructions::run`
//! hands it out only after `is_supported`.
//! `Bitboard` and `__m256i` are both 32 plain bytes.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, Sub};

use super::{Bitboard, Bits};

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
        Bitboard::from(self).count()
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        unsafe { _mm256_testz_si256(self.0, other.0) == 0 }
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
