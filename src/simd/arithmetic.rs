//! The network's arithmetic in fixed point, and its portable form.

use super::{ByteMatrix, Bytes, Matrix, Rows, Sums, Vector, LANES};

/// A way to calculate. All ways give the same numbers. No lane of an activation is negative.
pub trait Arithmetic {
    /// Runs `work` with this form's instructions switched on, as [`super::Bits::enter`] does.
    fn enter<R>(work: impl FnOnce() -> R) -> R;

    /// Adds the product of `matrix` and each row's input to the row's sums.
    fn multiply<const PAIRS: usize>(
        matrix: &Matrix<PAIRS>,
        inputs: &[Vector],
        sums: &mut [Sums],
        rows: Rows,
    );

    /// Adds the product of `matrix` and `input`.
    fn add_product<const QUADS: usize>(sums: &mut Sums, matrix: &ByteMatrix<QUADS>, input: &Bytes);

    fn add(sums: &mut Sums, other: &Sums);

    /// Adds `activations` that many `times`, which is not negative.
    fn gather(sums: &mut Sums, activations: &Vector, times: i16);

    /// The sum of the products.
    fn dot(activations: &Vector, weights: &Vector) -> i32;

    /// Divides by 2 to the power of `bits`, rounds, and saturates at 0 and at the top.
    fn shifted(sums: &Sums, bits: u32) -> Vector;

    /// Divides by 2 to the power of `bits`, rounds, and saturates.
    fn narrowed(activations: &Vector, bits: u32) -> Bytes;
}

/// Work that can be done in any form of [`Arithmetic`], with the same result.
pub trait Calculation {
    /// The result.
    type Output;

    /// Does the work in the form `A`.
    fn run<A: Arithmetic>(self) -> Self::Output;
}

/// Plain loops, in shapes that the compiler vectorises.
pub struct Portable;

impl Arithmetic for Portable {
    #[inline(always)]
    fn enter<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(never)]
    fn multiply<const PAIRS: usize>(
        matrix: &Matrix<PAIRS>,
        inputs: &[Vector],
        sums: &mut [Sums],
        rows: Rows,
    ) {
        #[cfg(all(feature = "web", target_feature = "simd128"))]
        super::simd128::multiply(matrix, inputs, sums, rows);
        #[cfg(not(all(feature = "web", target_feature = "simd128")))]
        for &target in rows.targets {
            matrix.add_product(&mut sums[usize::from(target)], &inputs[rows.source(target)]);
        }
    }

    #[inline(always)]
    fn add_product<const QUADS: usize>(sums: &mut Sums, matrix: &ByteMatrix<QUADS>, input: &Bytes) {
        matrix.add_product(sums, input);
    }

    #[inline(always)]
    fn add(sums: &mut Sums, other: &Sums) {
        for lane in 0..LANES {
            sums.0[lane] = sums.0[lane].wrapping_add(other.0[lane]);
        }
    }

    #[inline(always)]
    fn gather(sums: &mut Sums, activations: &Vector, times: i16) {
        for lane in 0..LANES {
            let term = i32::from(activations.0[lane]) * i32::from(times);
            sums.0[lane] = sums.0[lane].wrapping_add(term);
        }
    }

    #[inline(never)]
    fn dot(activations: &Vector, weights: &Vector) -> i32 {
        let terms = activations.0.iter().zip(&weights.0);
        terms.fold(0, |sum, (&a, &b)| {
            sum.wrapping_add(i32::from(a) * i32::from(b))
        })
    }

    #[inline(always)]
    fn shifted(sums: &Sums, bits: u32) -> Vector {
        let mut vector = Vector::default();
        for lane in 0..LANES {
            let rounded = sums.0[lane].wrapping_add(1 << (bits - 1)) >> bits;
            vector.0[lane] = (rounded.clamp(i16::MIN.into(), i16::MAX.into()) as i16).max(0);
        }
        vector
    }

    #[inline(always)]
    fn narrowed(activations: &Vector, bits: u32) -> Bytes {
        let mut bytes = Bytes::default();
        let most = i16::from(Bytes::MAX) << bits;
        for lane in 0..LANES {
            bytes.0[lane] = ((activations.0[lane].min(most) + (1 << (bits - 1))) >> bits) as u8;
        }
        bytes
    }
}
