//! The network's arithmetic in fixed point.

use super::{ByteMatrix, Bytes, Grid, Matrix, Rows, Sums, Vector};

/// A way to calculate. All ways give the same numbers. No lane of an activation is negative.
pub trait Arithmetic {
    /// Whether a [`ByteMatrix`] fits the registers, so that [`Self::add_products`] is the faster way.
    const HOLDS_A_MATRIX: bool = false;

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

    /// [`Self::add_product`] for each of the rows.
    fn add_products<const QUADS: usize>(
        matrix: &ByteMatrix<QUADS>,
        inputs: &Grid<Bytes>,
        sums: &mut Grid<Sums>,
        rows: Rows,
    ) {
        for &target in rows.targets {
            let input = &inputs[rows.source(target)];
            Self::add_product(&mut sums[usize::from(target)], matrix, input);
        }
    }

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
