//! The product of a matrix and many vectors, and its portable form.

/// The numbers in a vector.
pub const LANES: usize = 32;

/// A 16-bit number for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Vector(pub [i16; LANES]);

/// A sum for each lane. Sums wrap, as the vector instructions do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Sums(pub [i32; LANES]);

/// Weights from the first `2 × PAIRS` lanes of a [`Vector`] to all of [`Sums`].
/// For each pair of inputs it has each output's two weights side by side.
#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Matrix<const PAIRS: usize>(pub [[[i16; 2]; LANES]; PAIRS]);

/// The vectors that a matrix is applied to.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    /// The sums to add to, all different.
    pub targets: &'a [u8],
    /// What to add to a target, modulo 256, to find its input.
    pub offset: u8,
}

impl<'a> Rows<'a> {
    /// Each of `targets` has the input in its own place.
    #[inline(always)]
    pub fn aligned(targets: &'a [u8]) -> Self {
        Self { targets, offset: 0 }
    }

    #[inline(always)]
    pub fn source(self, target: u8) -> usize {
        target.wrapping_add(self.offset).into()
    }
}

#[cfg(not(all(feature = "web", target_feature = "simd128")))]
impl<const PAIRS: usize> Matrix<PAIRS> {
    #[inline(always)]
    pub(super) fn add_product(&self, sums: &mut Sums, input: &Vector) {
        let mut totals = sums.0;
        let (pairs, _) = input.0.as_chunks::<2>();
        for (weights, &[x, y]) in self.0.iter().zip(pairs) {
            for (total, &[a, b]) in totals.iter_mut().zip(weights) {
                let (first, second) = (i32::from(a) * i32::from(x), i32::from(b) * i32::from(y));
                *total = total.wrapping_add(first.wrapping_add(second));
            }
        }
        sums.0 = totals;
    }
}
