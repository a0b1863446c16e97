//! How a bot is set up.

mod assumption;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use assumption::Assumption;

use crate::tunables::{TunableError, Tunables};

/// The contents of a weights file that has been checked.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct WeightsFile(pub Arc<[u8]>);

#[cfg(test)]
impl WeightsFile {
    /// One block of random weights, in format 1.
    pub const FIXTURE: &'static [u8] = include_bytes!("../../tests/data/network-1.weights");
}

impl fmt::Debug for WeightsFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.0.len())
    }
}

/// The settings of a bot. The default is the contest's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The time for all of the bot's moves together.
    pub time: Duration,
    /// The most nodes for a move. With it the clock is ignored, and play is repeatable.
    /// Weighing the opponent's move adds up to a quarter.
    /// A node is one evaluation by the network, or 256 positions that need none.
    pub nodes: Option<u64>,
    /// The most plies for a move. With it the clock is ignored, and play is repeatable.
    pub depth: Option<u8>,
    /// The memory for hash tables, in MiB. More than [`Self::MAX_HASH_MB`] counts as that.
    pub hash_mb: usize,
    /// Chooses among equal moves, and draws the symmetries in which positions are evaluated.
    pub seed: u64,
    /// Whom the bot takes itself to be playing.
    pub assume: Assumption,
    /// In place of the embedded ones.
    pub(crate) weights: Option<WeightsFile>,
    pub(crate) tunables: Tunables,
}

impl Options {
    /// The most memory for hash tables, in MiB.
    pub const MAX_HASH_MB: usize = 4096;

    /// Changes one of the values that `pseudotonga tunables` lists.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), TunableError> {
        self.tunables.set(name, value)
    }

    pub(crate) fn hash_bytes(&self) -> usize {
        self.hash_mb.min(Self::MAX_HASH_MB).saturating_mul(1 << 20)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(20),
            nodes: None,
            depth: None,
            hash_mb: 64,
            seed: 0,
            assume: Assumption::Auto,
            weights: None,
            tunables: Tunables::default(),
        }
    }
}

#[cfg(test)]
impl Options {
    /// The default, with [`WeightsFile::FIXTURE`].
    pub(crate) fn format_1() -> Self {
        Self {
            weights: Some(WeightsFile(WeightsFile::FIXTURE.into())),
            ..Self::default()
        }
    }
}

/// The settings where no flags can be given. `scripts/bundle` writes its own into this body.
pub(crate) fn submitted() -> Options {
    Options::default()
}
