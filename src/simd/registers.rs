//! The instructions of AVX2 and AVX-512 under common names.
//!
//! SAFETY, for every block here: these types cannot be named outside `simd`, and `Instructions`
//! hands one out only after its `is_supported`. A register is plain bytes, and each load is from a
//! slice of its length.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Bytes, Vector};

/// Lanes of 32 bits, each of which is also a pair of words and a quad of bytes.
pub trait Register: Copy {
    /// Whether there are enough registers for rows to share each load of weights: four rows in 16
    /// bits, and all in 8.
    const SHARES_WEIGHTS: bool;
    /// Whether [`Self::add_quads`] keeps its sum in the lower word, and not a part in each.
    const HAS_WHOLE_QUADS: bool;

    fn enter<R>(work: impl FnOnce() -> R) -> R;

    fn splat(lane: i32) -> Self;

    fn add(self, other: Self) -> Self;

    fn shift_right(self, bits: u32) -> Self;

    /// The sum of the lanes.
    fn total(self) -> i32;

    /// Keeps the compiler from regrouping a long sum into more terms than it has registers for.
    fn pinned(self) -> Self;

    /// Adds the two products of each lane's words.
    fn add_pairs(self, a: Self, b: Self) -> Self;

    /// Adds the four products of each lane's bytes, in a form that [`Self::add_pairs`] can scale.
    fn add_quads(self, unsigned: Self, signed: Self) -> Self;

    /// The `index`th run of activations, one in each lane.
    fn extended(activations: &Vector, index: usize) -> Self;

    /// The lanes of both as words, saturated at 0 and at the top.
    fn packed(self, next: Self) -> Self;

    fn narrowed(activations: &Vector, bits: u32) -> Bytes;
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Ymm(__m256i);

impl Register for Ymm {
    const SHARES_WEIGHTS: bool = false;
    const HAS_WHOLE_QUADS: bool = false;

    #[inline(always)]
    fn enter<R>(work: impl FnOnce() -> R) -> R {
        <super::avx2::Avx2 as super::Bits>::enter(work)
    }

    #[inline(always)]
    fn splat(lane: i32) -> Self {
        Self(unsafe { _mm256_set1_epi32(lane) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm256_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(unsafe { _mm256_srav_epi32(self.0, Self::splat(bits as i32).0) })
    }

    #[inline(always)]
    fn total(self) -> i32 {
        unsafe {
            let four = _mm_add_epi32(
                _mm256_castsi256_si128(self.0),
                _mm256_extracti128_si256::<1>(self.0),
            );
            let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0x4E>(four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0xB1>(two)))
        }
    }

    #[inline(always)]
    fn pinned(self) -> Self {
        #[target_feature(enable = "avx2")]
        #[inline]
        fn pin(mut lanes: __m256i) -> __m256i {
            unsafe {
                asm!("/* {} */", inout(ymm_reg) lanes, options(pure, nomem, nostack, preserves_flags))
            };
            lanes
        }
        Self(unsafe { pin(self.0) })
    }

    #[inline(always)]
    fn add_pairs(self, a: Self, b: Self) -> Self {
        self.add(Self(unsafe { _mm256_madd_epi16(a.0, b.0) }))
    }

    #[inline(always)]
    fn add_quads(self, unsigned: Self, signed: Self) -> Self {
        Self(unsafe { _mm256_add_epi16(self.0, _mm256_maddubs_epi16(unsigned.0, signed.0)) })
    }

    #[inline(always)]
    fn extended(activations: &Vector, index: usize) -> Self {
        let run = activations.0[8 * index..][..8].as_ptr();
        Self(unsafe { _mm256_cvtepu16_epi32(_mm_loadu_si128(run.cast())) })
    }

    #[inline(always)]
    fn packed(self, next: Self) -> Self {
        // Packing interleaves the 128-bit parts of its two inputs.
        unsafe {
            let words = _mm256_permute4x64_epi64::<0xD8>(_mm256_packs_epi32(self.0, next.0));
            Self(_mm256_max_epi16(words, _mm256_setzero_si256()))
        }
    }

    #[inline(always)]
    fn narrowed(activations: &Vector, bits: u32) -> Bytes {
        unsafe {
            let [low, high] = transmute::<Vector, [__m256i; 2]>(*activations);
            let scale = _mm256_set1_epi16(1 << (15 - bits));
            let bytes = _mm256_packs_epi16(
                _mm256_mulhrs_epi16(low, scale),
                _mm256_mulhrs_epi16(high, scale),
            );
            transmute::<__m256i, Bytes>(_mm256_permute4x64_epi64::<0xD8>(bytes))
        }
    }
}

/// It uses the dot products if `VNNI`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Zmm<const VNNI: bool>(__m512i);

impl<const VNNI: bool> Zmm<VNNI> {
    pub fn is_supported() -> bool {
        super::avx2::is_supported()
            && is_x86_feature_detected!("avx512bw")
            && (!VNNI || is_x86_feature_detected!("avx512vnni"))
    }
}

impl<const VNNI: bool> Register for Zmm<VNNI> {
    const SHARES_WEIGHTS: bool = true;
    const HAS_WHOLE_QUADS: bool = VNNI;

    #[inline(always)]
    fn enter<R>(work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512bw,popcnt,bmi1,bmi2")]
        fn with_words<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx512bw,avx512vnni,popcnt,bmi1,bmi2")]
        fn with_dot_products<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if VNNI {
            unsafe { with_dot_products(work) }
        } else {
            unsafe { with_words(work) }
        }
    }

    #[inline(always)]
    fn splat(lane: i32) -> Self {
        Self(unsafe { _mm512_set1_epi32(lane) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(unsafe { _mm512_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Self(unsafe { _mm512_srav_epi32(self.0, Self::splat(bits as i32).0) })
    }

    #[inline(always)]
    fn total(self) -> i32 {
        unsafe { _mm512_reduce_add_epi32(self.0) }
    }

    #[inline(always)]
    fn pinned(self) -> Self {
        #[target_feature(enable = "avx512f")]
        #[inline]
        fn pin(mut lanes: __m512i) -> __m512i {
            unsafe {
                asm!("/* {} */", inout(zmm_reg) lanes, options(pure, nomem, nostack, preserves_flags))
            };
            lanes
        }
        Self(unsafe { pin(self.0) })
    }

    #[inline(always)]
    fn add_pairs(self, a: Self, b: Self) -> Self {
        if VNNI {
            Self(unsafe { _mm512_dpwssd_epi32(self.0, a.0, b.0) })
        } else {
            self.add(Self(unsafe { _mm512_madd_epi16(a.0, b.0) }))
        }
    }

    #[inline(always)]
    fn add_quads(self, unsigned: Self, signed: Self) -> Self {
        Self(if VNNI {
            unsafe { _mm512_dpbusd_epi32(self.0, unsigned.0, signed.0) }
        } else {
            unsafe { _mm512_add_epi16(self.0, _mm512_maddubs_epi16(unsigned.0, signed.0)) }
        })
    }

    #[inline(always)]
    fn extended(activations: &Vector, index: usize) -> Self {
        let run = activations.0[16 * index..][..16].as_ptr();
        Self(unsafe { _mm512_cvtepu16_epi32(_mm256_loadu_si256(run.cast())) })
    }

    #[inline(always)]
    fn packed(self, next: Self) -> Self {
        unsafe {
            let order = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
            let words = _mm512_permutexvar_epi64(order, _mm512_packs_epi32(self.0, next.0));
            Self(_mm512_max_epi16(words, _mm512_setzero_si512()))
        }
    }

    #[inline(always)]
    fn narrowed(activations: &Vector, bits: u32) -> Bytes {
        unsafe {
            let words = transmute::<Vector, __m512i>(*activations);
            let words = _mm512_mulhrs_epi16(words, _mm512_set1_epi16(1 << (15 - bits)));
            transmute::<__m256i, Bytes>(_mm512_cvtsepi16_epi8(words))
        }
    }
}
