//! From the tables of a weights file to matrices.

use std::array::from_fn;
use std::ops::Range;

use super::convolution::Kernel;
use super::header::{table_bytes, Header, WeightsError};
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

    /// A reader of the next `length` bytes, which this one skips.
    pub fn split_off(&mut self, length: usize) -> Self {
        Self {
            header: self.header,
            rest: self.take(length),
        }
    }

    pub fn table(&mut self, inputs: usize) -> Table<'a> {
        Table(self.take(table_bytes(inputs)))
    }

    pub fn row(&mut self) -> Vector {
        let row = self.take(1 + CHANNELS);
        Vector(from_fn(|at| weight(row[0], row[1 + at])))
    }

    /// A convolution in 16 bits.
    pub fn words<const PAIRS: usize>(&mut self, mask: u16) -> Kernel<Matrix<PAIRS>> {
        let inputs = 2 * PAIRS;
        let whole = (self.header.version == 1).then(|| self.table(TAPS * inputs));
        let taps = Box::new(from_fn(|tap| match &whole {
            Some(table) => table.part(tap, inputs),
            None => self.tap(mask, tap, inputs).part(0, inputs),
        }));
        Kernel { mask, taps }
    }

    /// A convolution in 8 bits.
    pub fn bytes<const QUADS: usize>(
        &mut self,
        mask: u16,
    ) -> Result<Kernel<ByteMatrix<QUADS>>, WeightsError> {
        let taps: Option<Vec<_>> = (0..TAPS)
            .map(|tap| self.tap(mask, tap, 4 * QUADS).bytes())
            .collect();
        let taps = taps
            .and_then(|taps| taps.try_into().ok())
            .ok_or(WeightsError::Heavy)?;
        Ok(Kernel { mask, taps })
    }

    fn tap(&mut self, mask: u16, tap: usize, inputs: usize) -> Table<'a> {
        if mask >> tap & 1 == 1 {
            self.table(inputs)
        } else {
            Table(&[0; table_bytes(CHANNELS)])
        }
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
        Matrix::new(|channel, input| {
            let row = self.row(channel);
            let byte = row[1..][inputs.clone()].get(input);
            byte.map_or(0, |&byte| weight(row[0], byte))
        })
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
