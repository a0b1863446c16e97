//! The description of a server, `WORTH[:OPTION]...`, as `docs/servers.md` specifies it.

mod measure;
mod parser;
#[cfg(test)]
mod tests;
mod ties;
mod worth;

use std::fmt;
use std::sync::Arc;

pub use measure::{edge, Group, Measure, Measures, Reach};
pub use parser::DescriptionError;
pub use ties::Ties;
pub use worth::{Value, Worth};

/// A minimax player of fixed depth, like the contest's server. To it a position is worth the sum
/// over its own groups, less that over the other side's.
///
/// It parses from and prints as its description, which has no spaces.
///
/// ```
/// let server: pseudotonga::Server = "area^2 * (1 + min(liberties, 5)):first".parse()?;
/// assert_eq!(server.to_string(), "area^2*(1+min(liberties,5)):first");
/// # Ok::<(), pseudotonga::DescriptionError>(())
/// ```
#[derive(Clone)]
pub struct Server {
    /// The worth as it was written.
    formula: String,
    pub(crate) worth: Arc<Worth>,
    ties: Option<Ties>,
    pub(crate) plies: usize,
    /// The weight of the other side's groups.
    pub(crate) other: f64,
    /// Whether it values a full board by the real points.
    pub(crate) counts_points: bool,
    /// Whether its inner plies try only the likely moves.
    pub(crate) is_narrow: bool,
}

/// The names that stand for a whole worth.
pub const SHORT_FORMS: [(&str, &str); 7] = [
    ("liberties", "area^2*liberties"),
    ("contacts", "area^2*contacts"),
    ("boundary", "area^2*boundary"),
    ("squares", "area^2"),
    ("cubes", "area^3"),
    ("logs", "area^2*log2(2+liberties)"),
    ("capped", "area^2*min(liberties,8)"),
];

const USUAL_PLIES: usize = 3;

impl Server {
    /// Its rule for ties, if the description has one. Without one it plays any of its best moves,
    /// and a bot that assumes it finds the rule out.
    pub fn ties(&self) -> Option<Ties> {
        self.ties
    }

    /// The same server with this rule for ties.
    pub fn with_ties(self, ties: Ties) -> Self {
        let ties = Some(ties);
        Self { ties, ..self }
    }

    /// Whether it leaves nothing to chance but its move on an empty board.
    pub fn has_fixed_ties(&self) -> bool {
        self.ties.is_some_and(|ties| ties != Ties::Random)
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.formula)?;
        if let Some(ties) = self.ties {
            write!(f, ":{ties}")?;
        }
        if self.plies != USUAL_PLIES {
            write!(f, ":plies={}", self.plies)?;
        }
        if self.other != 1.0 {
            write!(f, ":other={}", self.other)?;
        }
        if !self.counts_points {
            f.write_str(":full=worth")?;
        }
        if self.is_narrow {
            f.write_str(":narrow")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Server({self})")
    }
}

/// Servers are equal if they print alike.
impl PartialEq for Server {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Server {}
