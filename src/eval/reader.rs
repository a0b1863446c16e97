//! From the tables of a weights file to matrices.

use std::array::from_fn;
use std::ops::Range;

use super::header::{table_bytes, Header, WeightsError};
use super::matrix::Convolution;
use super::shape::{CHANNELS, NARROWING_BITS, TAPS};
use crate::simd::{ByteMatrix, Matrix, Vector};

/// What is left of a file whose length has been checked.
pub struct Reader<'a> {
    pub header: Header,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a [u8]) -> Result<Self, WeightsError> {
        let header = Header::check(file)?;
        Ok(Self {
            header,
            rest: &file[header.bytes()..],
        })
    }

    fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub fn table(&mut self, inputs: usize) -> Table<'a> {
        Table(self.take(table_bytes(inputs)))
    }

    pub fn row(&mut self) -> Vector {
        let row = self.take(1 + CHANNELS);
        Vector(from_fn(|at| weight(row[0], row[1 + at])))
    }

    pub fn convolution<const PAIRS: usize, const QUADS: usize>(
        &mut self,
        mask: u16,
    ) -> Result<Convolution<PAIRS, QUADS>, WeightsError> {
        let (taps, inputs) = ((0..TAPS).filter(|tap| mask >> tap & 1 == 1), 2 * PAIRS);
        Ok(if self.header.version == 1 {
            let table = self.table(TAPS * inputs);
            Convolution::Words(taps.map(|tap| (tap, table.part(tap, inputs))).collect())
        } else if self.header.bits == 16 {
            Convolution::Words(
                taps.map(|tap| (tap, self.table(inputs).part(0, inputs)))
                    .collect(),
            )
        } else {
            let taps: Option<_> = taps
                .map(|tap| Some((tap, self.table(inputs).bytes()?)))
                .collect();
            Convolution::Bytes(taps.ok_or(WeightsError::Heavy)?)
        })
    }
}

/// A row for each channel: its step, and then a signed byte for each input.
pub struct Table<'a>(&'a [u8]);

impl Table<'_> {
    /// One of the runs of `width` inputs.
    pub fn part<const PAIRS: usize>(&self, index: usize, width: usize) -> Matrix<PAIRS> {
        self.columns(index * width..(index + 1) * width)
    }

    pub fn columns<const PAIRS: usize>(&self, inputs: Range<usize>) -> Matrix<PAIRS> {
        let mut matrix = Matrix([[[0; 2]; CHANNELS]; PAIRS]);
        for channel in 0..CHANNELS {
            let row = self.row(channel);
            let (pairs, _) = row[1..][inputs.clone()].as_chunks::<2>();
            for (weights, &[a, b]) in matrix.0.iter_mut().zip(pairs) {
                weights[channel] = [weight(row[0], a), weight(row[0], b)];
            }
        }
        matrix
    }

    fn bytes<const QUADS: usize>(&self) -> Option<ByteMatrix<QUADS>> {
        ByteMatrix::new(
            from_fn(|channel| i16::from(self.row(channel)[0]) << NARROWING_BITS),
            |channel, input| self.row(channel)[1 + input] as i8,
        )
    }

    fn row(&self, channel: usize) -> &[u8] {
        let length = self.0.len() / CHANNELS;
        &self.0[channel * length..][..length]
    }
}

fn weight(step: u8, byte: u8) -> i16 {
    i16::from(step) * i16::from(byte as i8)
}
