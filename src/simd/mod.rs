//! Vector instructions, each with a portable twin, and the choice of which to use.
//! All `unsafe` code is here.
#![allow(unsafe_code)]

mod arithmetic;
mod atomic;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
mod portable;
mod product;
#[cfg(target_arch = "x86_64")]
mod registers;
#[cfg(all(feature = "web", target_feature = "simd128"))]
mod simd128;
#[cfg(not(all(feature = "web", target_feature = "simd128")))]
mod sparse;
#[cfg(target_arch = "x86_64")]
mod vectorised;

pub use arithmetic::{Arithmetic, Calculation};
pub use atomic::share;
pub use bits::{Bitboard, Bits};
pub use portable::Portable;
pub use product::{ByteMatrix, Bytes, Grid, Matrix, Rows, Sums, Vector, LANES, MAX_ROW_WEIGHT};

use crate::tunables::Tunables;
#[cfg(target_arch = "x86_64")]
use registers::{Ymm, Zmm};

/// Work that can be done in any form of [`Bits`], with the same result.
pub trait Job {
    /// The result.
    type Output;

    /// Does the work in the form `B`.
    fn run<B: Bits>(self) -> Self::Output;
}

/// The most that a [`Job`] may use of what the processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Instructions {
    /// Only those that the compiler was told to assume.
    Portable,
    /// Nothing wider than AVX2.
    Avx2,
    /// All of it.
    Native,
}

impl Instructions {
    /// In the order of the tunable `instructions`.
    pub const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Native];

    /// Those that the settings allow.
    pub fn allowed(tunables: &Tunables) -> Self {
        Self::ALL[tunables.instructions as usize]
    }

    /// Runs `job` in the fastest form allowed.
    pub fn run<J: Job>(self, job: J) -> J::Output {
        #[cfg(target_arch = "x86_64")]
        if self >= Self::Avx2 && avx2::is_supported() {
            return job.run::<avx2::Avx2>();
        }
        job.run::<Bitboard>()
    }

    /// Runs `calculation` in the fastest form allowed.
    pub fn calculate<C: Calculation>(self, calculation: C) -> C::Output {
        #[cfg(target_arch = "x86_64")]
        if self == Self::Native && Zmm::<true>::is_supported() {
            return calculation.run::<Zmm<true>>();
        } else if self == Self::Native && Zmm::<false>::is_supported() {
            return calculation.run::<Zmm<false>>();
        } else if self >= Self::Avx2 && avx2::is_supported() {
            return calculation.run::<Ymm>();
        }
        calculation.run::<Portable>()
    }

    /// Those of them that the processor has, for plain code.
    pub fn checked(self) -> Checked {
        Checked {
            #[cfg(target_arch = "x86_64")]
            has_avx2: self >= Self::Avx2 && avx2::is_supported(),
        }
    }

    /// The name of the form that [`Self::calculate`] picks.
    pub fn name(self) -> &'static str {
        #[cfg(target_arch = "x86_64")]
        if self == Self::Native && Zmm::<true>::is_supported() {
            return "avx512";
        } else if self == Self::Native && Zmm::<false>::is_supported() {
            return "avx512bw";
        } else if self >= Self::Avx2 && avx2::is_supported() {
            return "avx2";
        }
        #[cfg(all(feature = "web", target_feature = "simd128"))]
        return "simd128";
        #[cfg(not(all(feature = "web", target_feature = "simd128")))]
        "portable"
    }
}

/// Instructions that the processor is known to have, so that switching them on costs only a call.
#[derive(Clone, Copy)]
pub struct Checked {
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

impl Checked {
    pub fn has_avx2(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.has_avx2;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// Runs plain code with these instructions switched on, as [`Bits::enter`] does. It is compiled
    /// once with them and once without, however many callers it has.
    #[inline(always)]
    pub fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        fn without<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            return avx2::Avx2::enter(work);
        }
        without(work)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::SplitMix;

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
            let mut word = |_| {
                (0..64).fold(0, |word, _| {
                    word << 1 | u64::from(random.below(sparseness) == 0)
                })
            };
            let mut set = || Bitboard(std::array::from_fn(&mut word));
            let job = EveryOperation(set(), set());
            assert_eq!(
                Instructions::Native.run(job),
                Instructions::Portable.run(job)
            );
        }
    }
}
