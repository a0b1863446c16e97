//! Statistics, computed from records and from nothing else.

mod estimate;
mod evidence;
mod repeats;
mod seeds;
#[cfg(test)]
mod simulation;
mod sprt;
mod summary;
mod tally;

pub use estimate::{Elo, Estimate};
pub use seeds::{Case, SeedMean, SeedResult, SeedSample, Starter};
pub use sprt::{Sprt, SprtResult, Verdict};
pub use summary::{Breakdown, Figures, Headline, Standing, Summary};
pub use tally::{Event, Game, Round, Tally};
