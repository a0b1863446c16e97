//! Who is playing: replicas of shallow players, and the belief about them.

mod bank;
mod belief;
mod family;
mod forecast;
mod hypothesis;
mod minimax;
mod order;
mod outlook;
mod replica;
mod styles;
mod survey;
#[cfg(test)]
mod tests;
mod worth;

pub use belief::Belief;
pub use forecast::{Answers, Forecast, Odds, Suspect};
pub use order::Order;
pub use replica::Replica;
pub use styles::usual_style;
pub use worth::Worth;
