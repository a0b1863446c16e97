//! Weights files for tests.

use super::header::{adler32, table_bytes, Header, CHECKSUM_BYTES, FEATURES, MAGIC};
use super::shape::{CELL_FEATURES, CHANNELS, CLUSTER_FEATURES};
use crate::options::{Options, WeightsFile};
use crate::simd::MAX_ROW_WEIGHT;

/// A file whose every step and weight comes from `byte`, even if it makes a row too heavy.
pub fn unchecked(header: Header, byte: impl FnMut() -> u8) -> Vec<u8> {
    let start = [
        header.version,
        CHANNELS as u16,
        header.blocks as u16,
        header.bits,
    ];
    let fields = start
        .into_iter()
        .chain(FEATURES.map(|count| count as u16))
        .chain(header.masks);
    let mut file = MAGIC.to_vec();
    file.extend(fields.flat_map(u16::to_le_bytes));
    file.truncate(header.bytes());
    file.resize_with(header.file_bytes(), byte);
    seal(&mut file);
    file
}

/// The same, with the rows of 8-bit convolutions cut down to the most that is allowed.
pub fn file(header: Header, byte: impl FnMut() -> u8) -> Vec<u8> {
    let mut file = unchecked(header, byte);
    if header.bits == 8 {
        let stem = header.stem_bytes();
        let overview = table_bytes(header.overview_inputs());
        let between = 2 * table_bytes(CLUSTER_FEATURES)
            + (header.blocks + 1) * (2 * table_bytes(2 * CHANNELS) + overview)
            + 2 * header.blocks * table_bytes(CHANNELS);
        let end = file.len() - CHECKSUM_BYTES - 6 * (1 + CHANNELS);
        let (stem, rest) = file[header.bytes()..end].split_at_mut(stem);
        stem.chunks_mut(1 + CELL_FEATURES).for_each(lighten);
        rest[between..].chunks_mut(1 + CHANNELS).for_each(lighten);
        seal(&mut file);
    }
    file
}

/// Options that have such a file.
pub fn options(header: Header, byte: impl FnMut() -> u8) -> Options {
    Options {
        weights: Some(WeightsFile(file(header, byte).into())),
        ..Options::default()
    }
}

/// Makes the convolutions of a file of format 2 those of 16 bits.
pub fn widen(file: &mut [u8]) {
    file[MAGIC.len() + 6] = 16;
    seal(file);
}

fn lighten(row: &mut [u8]) {
    let mut room = [MAX_ROW_WEIGHT; 2];
    for byte in &mut row[1..] {
        let weight = i32::from(*byte as i8).clamp(-room[1], room[0]);
        room[usize::from(weight < 0)] -= weight.abs();
        *byte = weight as u8;
    }
}

fn seal(file: &mut [u8]) {
    let (body, checksum) = file.split_at_mut(file.len() - CHECKSUM_BYTES);
    checksum.copy_from_slice(&adler32(body).to_le_bytes());
}
