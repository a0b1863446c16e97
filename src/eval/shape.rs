//! The network's shape. It is stated here alone: the trainer asks for it.

/// The numbers that the network keeps for each cell and each cluster.
pub const CHANNELS: usize = crate::simd::LANES;
/// The most blocks that a network can have.
pub const MAX_BLOCKS: usize = 16;
/// The cells that a convolution reads: three rows of three.
pub const TAPS: usize = 9;
/// The network sees each side's 15 largest clusters. The mover's have the even slots.
pub const CLUSTER_SLOTS: usize = 30;
/// The kinds of shallow player: those to whom liberties are worth nothing, a little, and much.
pub const SHALLOW_STYLES: usize = 3;
/// The kinds of server: those that count liberties, contacts, and the boundary.
pub const SERVER_STYLES: usize = 3;

/// The numbers that describe a cell: seven for each side, and two for both.
pub const CELL_FEATURES: usize = 16;
/// The numbers that describe a cluster.
pub const CLUSTER_FEATURES: usize = 8;
/// The numbers that describe the game as a whole.
pub const CONTEXT_FEATURES: usize = 4 + 2 * (SHALLOW_STYLES + SERVER_STYLES);
/// The channels that a matrix of features reads.
pub const NARROW_INPUTS: usize = 16;

/// A feature of this value is 1 to the network.
pub const FEATURE_ONE: u8 = 64;
/// The fractional bits of an activation.
pub const ACTIVATION_BITS: u32 = 9;
/// The fractional bits of a weight.
pub const WEIGHT_BITS: u32 = 12;
/// The fractional bits that an activation loses on its way into an 8-bit convolution.
pub const NARROWING_BITS: u32 = 4;
/// A cluster takes in the sum over its liberties, halved this often.
pub const POOLING_BITS: u32 = 4;
/// The value is the sum of the readouts, halved this often.
pub const READOUT_BITS: u32 = 2;

/// Whether a matrix of features, which takes them in pairs, would read all of this many.
const fn fits(features: usize) -> bool {
    features <= NARROW_INPUTS && NARROW_INPUTS <= CHANNELS && features.is_multiple_of(2)
}

const _: () = assert!(fits(CELL_FEATURES) && fits(CLUSTER_FEATURES) && fits(CONTEXT_FEATURES));
