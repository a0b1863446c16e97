//! Who is playing: the replica of a server, the search for its description, and the belief.

mod belief;
mod family;
mod forecast;
mod grammar;
mod guess;
mod hypothesis;
#[cfg(feature = "cli")]
mod identification;
mod inquiry;
mod likeness;
mod minimax;
mod outlook;
mod ranked;
mod replica;
mod styles;
mod survey;
#[cfg(test)]
mod tests;

pub use belief::Belief;
pub use family::family_member;
pub use forecast::{Answers, Forecast, Odds, Suspect};
#[cfg(feature = "cli")]
pub use identification::{Identification, Move};
pub use styles::usual_style;
