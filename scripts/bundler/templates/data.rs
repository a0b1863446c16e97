// Unpacks embedded files at compile time. The bundler adds a constant for each.

/// A digit's value is its lowest six bits. The compiler interprets this slowly, so it takes a run of
/// sixteen digits at a time, and closes the gaps between them by halves.
const fn from_base64<const N: usize, const RUNS: usize>(text: &[u8]) -> [u8; N] {
    const DIGITS: u128 = u128::MAX / 0xFFFF * 0x3F;
    const PAIRS: u128 = u128::MAX / 0xFFFF_FFFF * 0xFFF;
    const QUADS: u128 = u128::MAX / u64::MAX as u128 * 0xFF_FFFF;
    let (runs, mut bytes, mut at) = (text.as_chunks().0, [[0; 12]; RUNS], 0);
    while at < RUNS {
        let bits = u128::from_be_bytes(runs[at]);
        let bits = bits & DIGITS | (bits >> 8 & DIGITS) << 6;
        let bits = bits & PAIRS | (bits >> 16 & PAIRS) << 12;
        let bits = bits & QUADS | (bits >> 32 & QUADS) << 24;
        let [_, _, _, _, twelve @ ..] = (bits as u64 as u128 | bits >> 64 << 48).to_be_bytes();
        bytes[at] = twelve;
        at += 1;
    }
    *bytes.as_flattened().first_chunk().unwrap()
}
