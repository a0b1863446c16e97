//! A bot for PseudoTonga, the game of TopCoder Marathon Match 6: two players fill a square board,
//! and each scores the squared sizes of their groups.
//!
//! [`Bot`] plays a game through the contest's two calls, and [`Analyser`] judges any [`Position`].
//!
//! ```
//! use pseudotonga::{Bot, Options};
//!
//! let mut options = Options::default();
//! options.nodes = Some(100);
//! let (mut first, opening) = Bot::init_with(&options, 3, -1, -1)?;
//! assert_eq!(opening, (1, 1));
//! let (mut second, mut last) = Bot::init_with(&options, 3, opening.0, opening.1)?;
//! for _ in 0..3 {
//!     last = first.reply(last.0, last.1)?;
//!     last = second.reply(last.0, last.1)?;
//! }
//! # Ok::<(), pseudotonga::Error>(())
//! ```

mod analyser;
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "a bundle's `main` calls it")
)]
mod bench;
mod bot;
#[cfg(feature = "cli")]
pub mod cli;
mod description;
mod endgame;
mod engine;
mod eval;
mod game;
mod intuition;
mod memory;
mod opponent;
mod options;
mod plan;
#[cfg(feature = "positions")]
mod positions;
#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "a bundle's `main` calls it")
)]
mod protocol;
mod random;
mod ranking;
mod search;
mod simd;
mod time;
#[cfg(feature = "training")]
#[doc(hidden)]
pub mod training;
mod tunables;

pub use analyser::{Analyser, Limits};
pub use bot::{Bot, Error};
pub use description::{DescriptionError, Server, Ties};
pub use engine::{Analysis, Line};
pub use game::{BoardSize, Cell, Colour, IllegalMove, NotationError, Position};
pub use intuition::Intuition;
pub use options::{Assumption, Options};
#[cfg(feature = "positions")]
pub use positions::{read_positions, Positions, ReadError};
pub use tunables::TunableError;

/// What the project's own crates share with the engine. None of it is a stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::opponent::family_member;
    #[cfg(feature = "cli")]
    pub use crate::opponent::{Identification, Move};
    pub use crate::random::SplitMix;
    #[cfg(all(feature = "web", target_arch = "wasm32"))]
    pub use crate::time::set_time_source;
    #[cfg(feature = "cli")]
    pub use crate::{bot::Player, protocol::serve_as};
}
