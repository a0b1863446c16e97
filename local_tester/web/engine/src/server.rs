//! The reconstructions of the contest's server, by the names that `--assume` gives them.

use std::fmt;
use std::str::FromStr;

use pseudotonga::internal::{Replica, SplitMix};
use pseudotonga::{Cell, Position, Ties};

pub struct Server {
    player: Replica,
    ties: Ties,
    name: String,
}

impl FromStr for Server {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let named = Self::named(text).or_else(|| Self::named(&format!("{text}:random")));
        named.ok_or_else(|| format!("there is no server “{text}”"))
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Server {
    /// The server of a name such as `liberties:first`.
    fn named(name: &str) -> Option<Self> {
        let (worth, ties) = name.split_once(':')?;
        let player = match worth {
            "liberties" => Replica::of_server(pseudotonga::Server::Liberties),
            "contacts" => Replica::of_server(pseudotonga::Server::Contacts),
            "boundary" => Replica::of_server(pseudotonga::Server::Boundary),
            "squares" => Replica::of_server(pseudotonga::Server::Squares),
            _ => return None,
        };
        let ties = ties.parse().ok()?;
        let name = name.into();
        Some(Self { player, ties, name })
    }

    /// Whether it leaves nothing to chance but its move on an empty board.
    pub fn has_fixed_ties(&self) -> bool {
        self.ties != Ties::Random
    }

    /// Its move in a position that has an empty cell.
    pub fn choose(&self, position: &Position, seed: u64) -> Cell {
        let mut random = SplitMix::stream(seed, position.empty_count() as u64);
        (self.player).play(position, self.ties, &mut |bound| random.below(bound))
    }
}
