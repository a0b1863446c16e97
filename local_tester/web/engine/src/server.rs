//! A server as the pages play it.

use std::fmt;
use std::str::FromStr;

use pseudotonga::internal::SplitMix;
use pseudotonga::{Cell, Position, Ties};

pub struct Server(pub pseudotonga::Server);

impl FromStr for Server {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let server = text.parse::<pseudotonga::Server>();
        let server = server.map_err(|error| error.to_string())?;
        let ties = server.ties().unwrap_or(Ties::Random);
        Ok(Self(server.with_ties(ties)))
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Server {
    /// Whether it leaves nothing to chance but its move on an empty board.
    pub fn has_fixed_ties(&self) -> bool {
        self.0.has_fixed_ties()
    }

    /// Its move in a position that has an empty cell.
    pub fn choose(&self, position: &Position, seed: u64) -> Cell {
        let mut random = SplitMix::stream(seed, position.empty_count() as u64);
        let cell = self.0.choose(position, |bound| random.below(bound));
        cell.expect("the position has an empty cell")
    }
}
