//! Which games are played: what a seed fixes, the openings, and a machine's share.

mod openings;

use std::str::FromStr;

use crate::board::{Colour, Size};
use crate::random::{Purpose, Random};
use crate::referee::Fixture;
use crate::stats::Round;
pub use openings::OpeningBook;
#[cfg(test)]
pub use openings::random_opening;

/// The most pairs on one size, and the most seeds in one contest run.
pub const MAX_SEEDS: u64 = 1_000_000;

/// The contest game of a seed, between players 0 and 1. Fixing the size changes nothing else.
pub fn contest_fixture(seed: u64, fixed_size: Option<Size>) -> Fixture {
    let mut random = Random::new(seed, Purpose::Contest);
    let size = Size::CONTEST[random.below(Size::CONTEST.len())];
    let seats = match Colour::after(random.below(2)) {
        Colour::Black => [0, 1],
        Colour::White => [1, 0],
    };
    Fixture {
        round: Round {
            seed,
            size: fixed_size.unwrap_or(size),
        },
        seats,
    }
}

/// The games of a match.
pub struct MatchPlan {
    /// Matches with different seeds share no game.
    pub seed: u32,
    /// The sizes, ascending, each with its number of pairs.
    pub sizes: Vec<(Size, u64)>,
    /// The players that meet.
    pub pairings: Vec<[u8; 2]>,
    pub shard: Shard,
}

impl MatchPlan {
    /// The games in the order of their rounds, so that a match cut short has covered every size.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> {
        let most_pairs = self
            .sizes
            .iter()
            .map(|&(_, pairs)| pairs)
            .max()
            .unwrap_or(0);
        let rounds = (0..most_pairs).flat_map(move |pair| {
            let seed = u64::from(self.seed) * MAX_SEEDS + pair;
            // Counting on from the pair's number gives every shard a part of every size.
            let sizes = self.sizes.iter().zip(pair..);
            let played =
                sizes.filter(move |&(&(_, pairs), number)| pair < pairs && self.shard.has(number));
            played.map(move |(&(size, _), _)| Round { seed, size })
        });
        rounds.flat_map(|round| {
            let seatings = self
                .pairings
                .iter()
                .flat_map(|&[first, second]| [[first, second], [second, first]]);
            seatings.map(move |seats| Fixture { round, seats })
        })
    }
}

/// Share `index`, from 1, of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    pub fn has(self, number: u64) -> bool {
        number % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text
            .split_once('/')
            .map(|(index, count)| (index.parse(), count.parse()))
        {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            _ => Err("expected I/K, with I from 1 to K"),
        }
    }
}
