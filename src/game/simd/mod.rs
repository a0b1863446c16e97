//! The vector twins of [`Bitboard`] and of the matrix product, and the choice of which to use.
//! All `unsafe` code is here.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod product;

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
            return if product::has_avx512() {
                "avx512"
            } else {
                "avx2"
            };
        }
        "portable"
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
