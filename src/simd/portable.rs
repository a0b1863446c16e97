//! [`Arithmetic`] in plain loops, which the compiler vectorises.

#[cfg(all(feature = "web", target_feature = "simd128"))]
use super::simd128 as products;
#[cfg(not(all(feature = "web", target_feature = "simd128")))]
use super::sparse as products;
use super::{Arithmetic, ByteMatrix, Bytes, Matrix, Rows, Sums, Vector, LANES};

/// Only what the compiler was told to assume.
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
        products::multiply(matrix, inputs, sums, rows);
    }

    #[inline(always)]
    fn add_product<const QUADS: usize>(sums: &mut Sums, matrix: &ByteMatrix<QUADS>, input: &Bytes) {
        products::add_product(sums, matrix, input);
    }

    #[inline(never)]
    fn add(sums: &mut Sums, other: &Sums) {
        for lane in 0..LANES {
            sums.0[lane] = sums.0[lane].wrapping_add(other.0[lane]);
        }
    }

    #[inline(never)]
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

    #[inline(never)]
    fn shifted(sums: &Sums, bits: u32) -> Vector {
        let mut vector = Vector::default();
        for lane in 0..LANES {
            let rounded = sums.0[lane].wrapping_add(1 << (bits - 1)) >> bits;
            vector.0[lane] = (rounded.clamp(i16::MIN.into(), i16::MAX.into()) as i16).max(0);
        }
        vector
    }

    #[inline(never)]
    fn narrowed(activations: &Vector, bits: u32) -> Bytes {
        let mut bytes = Bytes::default();
        let most = i16::from(Bytes::MAX) << bits;
        for lane in 0..LANES {
            bytes.0[lane] = ((activations.0[lane].min(most) + (1 << (bits - 1))) >> bits) as u8;
        }
        bytes
    }
}
