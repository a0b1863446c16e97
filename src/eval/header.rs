//! What a weights file says of its own shape, and whether the file is sound.

use std::fmt;

use super::shape::{CELL_FEATURES, CHANNELS, CLUSTER_FEATURES, CONTEXT_FEATURES, MAX_BLOCKS, TAPS};
use crate::simd::MAX_ROW_WEIGHT;

pub const MAGIC: &[u8; 8] = b"PTWEIGHT";
pub const CHECKSUM_BYTES: usize = size_of::<u32>();
/// The mask of a whole convolution.
pub const ALL_TAPS: u16 = (1 << TAPS) - 1;
pub const FEATURES: [usize; 3] = [CELL_FEATURES, CLUSTER_FEATURES, CONTEXT_FEATURES];

/// Why some bytes are not weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeightsError {
    Foreign,
    Version(u16),
    Channels(u16),
    Blocks(u16),
    Bits(u16),
    /// Those of a cell, a cluster and the context.
    Features([u16; 3]),
    Taps(u16),
    Truncated,
    Oversized,
    Damaged,
    Heavy,
}

impl fmt::Display for WeightsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign => write!(f, "it is not a weights file"),
            Self::Version(found) => write!(f, "it has format {found}, and the bot reads 1 and 2"),
            Self::Channels(found) => {
                write!(f, "it has {found} channels, and the bot has {CHANNELS}")
            }
            Self::Blocks(found) => {
                write!(
                    f,
                    "it has {found} blocks, and the bot takes 1 to {MAX_BLOCKS}"
                )
            }
            Self::Bits(found) => write!(f, "it has {found}-bit convolutions, and the bot takes 8 or 16"),
            Self::Features(found) => write!(f, "it has {found:?} features, and the bot has {FEATURES:?}"),
            Self::Taps(found) => write!(f, "it has the tap mask {found}, and the bot takes 1 to {ALL_TAPS}"),
            Self::Heavy => write!(f, "a row of an 8-bit convolution has weights of one sign that add up to more than {MAX_ROW_WEIGHT}"),
            Self::Truncated => write!(f, "it is cut short"),
            Self::Oversized => write!(f, "it is longer than its header says"),
            Self::Damaged => write!(f, "it is damaged: the checksum does not match"),
        }
    }
}

impl std::error::Error for WeightsError {}

/// The shape of the network in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub version: u16,
    pub blocks: usize,
    /// Those of the convolutions' inputs.
    pub bits: u16,
    /// The taps of each block's two convolutions, a bit for each.
    pub masks: [u16; 2],
}

impl Header {
    /// The shape of the longest file.
    #[cfg(any(test, feature = "cli"))]
    pub const LARGEST: Self = Self {
        version: 2,
        ..Self::of_format_1(MAX_BLOCKS)
    };

    pub const fn of_format_1(blocks: usize) -> Self {
        Self {
            version: 1,
            blocks,
            bits: 16,
            masks: [ALL_TAPS; 2],
        }
    }

    /// The header of a file whose length and checksum are right.
    pub fn check(file: &[u8]) -> Result<Self, WeightsError> {
        let header = Self::parse(file)?;
        let (body, checksum) = file.split_at(file.len() - CHECKSUM_BYTES);
        Err(if file.len() < header.file_bytes() {
            WeightsError::Truncated
        } else if file.len() > header.file_bytes() {
            WeightsError::Oversized
        } else if checksum != adler32(body).to_le_bytes() {
            WeightsError::Damaged
        } else {
            return Ok(header);
        })
    }

    fn parse(file: &[u8]) -> Result<Self, WeightsError> {
        let (fields, _) = file
            .strip_prefix(MAGIC)
            .ok_or(WeightsError::Foreign)?
            .as_chunks();
        let mut fields = fields.iter().map(|&bytes| u16::from_le_bytes(bytes));
        let mut next = || fields.next().ok_or(WeightsError::Truncated);
        let (version, channels, blocks) = (next()?, next()?, next()?);
        if !matches!(version, 1 | 2) {
            return Err(WeightsError::Version(version));
        } else if usize::from(channels) != CHANNELS {
            return Err(WeightsError::Channels(channels));
        } else if !(1..=MAX_BLOCKS).contains(&blocks.into()) {
            return Err(WeightsError::Blocks(blocks));
        } else if version == 1 {
            return Ok(Self::of_format_1(blocks.into()));
        }
        let (bits, features, masks) = (next()?, [next()?, next()?, next()?], [next()?, next()?]);
        Err(if !matches!(bits, 8 | 16) {
            WeightsError::Bits(bits)
        } else if features.map(usize::from) != FEATURES {
            WeightsError::Features(features)
        } else if let Some(&mask) = masks.iter().find(|mask| !(1..=ALL_TAPS).contains(mask)) {
            WeightsError::Taps(mask)
        } else {
            return Ok(Self {
                version,
                blocks: blocks.into(),
                bits,
                masks,
            });
        })
    }

    /// Its own length.
    pub const fn bytes(self) -> usize {
        MAGIC.len() + size_of::<u16>() * if self.version == 1 { 3 } else { 9 }
    }

    pub const fn has_summary(self) -> bool {
        self.version > 1
    }

    /// Format 1 has no flags for servers.
    pub const fn overview_inputs(self) -> usize {
        3 * CHANNELS
            + if self.version == 1 {
                10
            } else {
                CONTEXT_FEATURES
            }
    }

    /// Format 1 has one table for a whole convolution, and format 2 has one for each tap.
    const fn convolution_bytes(self, mask: u16, inputs: usize) -> usize {
        if self.version == 1 {
            table_bytes(TAPS * inputs)
        } else {
            mask.count_ones() as usize * table_bytes(inputs)
        }
    }

    pub const fn stem_bytes(self) -> usize {
        self.convolution_bytes(ALL_TAPS, CELL_FEATURES)
    }

    pub const fn file_bytes(self) -> usize {
        let updates = 2 * table_bytes(2 * CHANNELS);
        let overview = table_bytes(self.overview_inputs());
        let start = self.stem_bytes() + 2 * table_bytes(CLUSTER_FEATURES);
        let block = updates
            + 2 * table_bytes(CHANNELS)
            + overview
            + self.convolution_bytes(self.masks[0], CHANNELS)
            + self.convolution_bytes(self.masks[1], CHANNELS);
        let row = 1 + CHANNELS;
        let end = updates + 5 * row + self.has_summary() as usize * (overview + row);
        self.bytes() + start + self.blocks * block + end + CHECKSUM_BYTES
    }
}

pub const fn table_bytes(inputs: usize) -> usize {
    CHANNELS * (1 + inputs)
}

/// The checksum of RFC 1950. In 64 bits the sums of the largest file need no reducing on the way.
pub fn adler32(bytes: &[u8]) -> u32 {
    const MODULUS: u64 = 65_521;
    let (mut low, mut high) = (1, 0);
    for &byte in bytes {
        low += u64::from(byte);
        high += low;
    }
    ((high % MODULUS) << 16 | (low % MODULUS)) as u32
}
