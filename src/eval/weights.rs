//! The network's weights, in the order of the file that holds them.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::convolution::{Convolutions, Kernels, StoneSums};
use super::header::{Header, WeightsError, ALL_TAPS};
use super::matrix::{Narrow, Wide};
use super::reader::Reader;
use super::shape::{CHANNELS, CLUSTER_FEATURES};
use crate::options::{Options, WeightsFile};
use crate::simd::Vector;

/// The weights, arranged for multiplying. A pair is for the mover and then the waiter.
#[derive(PartialEq, Eq)]
pub struct Weights {
    pub header: Header,
    pub seeds: [Narrow; 2],
    /// A pair for each block, and one for the end.
    pub updates: Vec<Update>,
    /// A pair for each block.
    pub messages: Vec<Wide>,
    /// One for each block, and one for the summary if there is one.
    pub overviews: Vec<Overview>,
    pub convolutions: Convolutions,
    pub stones: StoneSums,
    pub cluster_values: [Vector; 2],
    pub cell_value: Vector,
    pub policy: Vector,
    pub fate: Vector,
    pub summary_value: Option<Vector>,
}

/// What a cluster takes from itself and from its liberties.
#[derive(PartialEq, Eq)]
pub struct Update {
    pub own: Wide,
    pub liberties: Wide,
}

/// What every cell hears of the whole board.
#[derive(PartialEq, Eq)]
pub struct Overview {
    /// From the mover's clusters, the waiter's, and the empty cells.
    pub parts: [Wide; 3],
    pub context: Narrow,
}

impl Update {
    fn read(reader: &mut Reader) -> Self {
        let table = reader.table(2 * CHANNELS);
        Self {
            own: table.part(0, CHANNELS),
            liberties: table.part(1, CHANNELS),
        }
    }
}

impl Overview {
    fn read(reader: &mut Reader) -> Self {
        let inputs = reader.header.overview_inputs();
        let table = reader.table(inputs);
        Self {
            parts: [0, 1, 2].map(|part| table.part(part, CHANNELS)),
            context: table.columns(3 * CHANNELS..inputs),
        }
    }
}

impl Weights {
    /// No valid file is longer.
    #[cfg(feature = "cli")]
    pub const MAX_BYTES: usize = Header::LARGEST.file_bytes();

    /// The weights of the file in `options`, or else those that the program was built with.
    pub fn of(options: &Options) -> Arc<Self> {
        let parse = |file: &WeightsFile| Self::parse(&file.0).expect("checked when it was read");
        options
            .weights
            .as_ref()
            .map_or_else(Self::embedded, |file| parse(file).into())
    }

    fn embedded() -> Arc<Self> {
        static PARSED: OnceLock<Arc<Weights>> = OnceLock::new();
        let parse = || Self::parse(include_bytes!("network.weights")).map(Arc::new);
        Arc::clone(PARSED.get_or_init(|| parse().expect("the embedded weights are valid")))
    }

    /// Reads the contents of a weights file.
    pub fn parse(file: &[u8]) -> Result<Self, WeightsError> {
        let reader = &mut Reader::new(file)?;
        let header = reader.header;
        let blocks = header.blocks;
        let mut stem = reader.split_off(header.stem_bytes());
        let seeds = [(); 2].map(|()| reader.table(CLUSTER_FEATURES).part(0, CLUSTER_FEATURES));
        let updates = (0..2 * (blocks + 1))
            .map(|_| Update::read(reader))
            .collect();
        let messages = (0..2 * blocks)
            .map(|_| reader.table(CHANNELS).part(0, CHANNELS))
            .collect();
        let overviews = (0..blocks + usize::from(header.has_summary()))
            .map(|_| Overview::read(reader))
            .collect();
        let masks = header.masks.into_iter().cycle().take(2 * blocks);
        let convolutions = if header.bits == 8 {
            Convolutions::Bytes(Kernels {
                stem: stem.bytes(ALL_TAPS)?,
                blocks: masks
                    .map(|mask| reader.bytes(mask))
                    .collect::<Result<_, _>>()?,
            })
        } else {
            Convolutions::Words(Kernels {
                stem: stem.words(ALL_TAPS),
                blocks: masks.map(|mask| reader.words(mask)).collect(),
            })
        };
        // The rows are read in the order of the file.
        Ok(Self {
            header,
            seeds,
            updates,
            messages,
            overviews,
            stones: StoneSums::new(&convolutions),
            convolutions,
            cluster_values: [reader.row(), reader.row()],
            cell_value: reader.row(),
            policy: reader.row(),
            fate: reader.row(),
            summary_value: header.has_summary().then(|| reader.row()),
        })
    }

    pub fn blocks(&self) -> usize {
        self.header.blocks
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Weights")
            .field("header", &self.header)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
impl Weights {
    /// A network that is quick, and stays the same when the bot's own is trained again.
    pub fn fixture() -> Arc<Self> {
        Self::of(&Options::format_1())
    }

    /// Two blocks whose every step and weight comes from `byte`.
    pub fn filled(byte: impl FnMut() -> u8) -> Options {
        super::synthetic::options(Header::of_format_1(2), byte)
    }
}
