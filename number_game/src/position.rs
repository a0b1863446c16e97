//! Positions of either game, checked as they are made.

use crate::mask::Mask;
use crate::team::{self, Settings, Standing};
use crate::{LEAST_MOVE, Number};

/// The largest move of the Number Game.
pub const LARGEST_ALLOWED: Number = 20;

const MAX_WORDS: usize = 16;

/// The largest open number that a position may have.
const LARGEST_OPEN: Number = Mask::<MAX_WORDS>::BITS - 1;

/// A position with finitely many moves left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position(pub(crate) Mask<MAX_WORDS>);

/// Why some numbers make no [`Position`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// No number has been named.
    #[error("with nothing named, infinitely many moves are left")]
    NothingNamed,
    /// A named number is 0 or 1.
    #[error("{0} is not a move: the least is {LEAST_MOVE}")]
    TooSmall(Number),
    /// The named numbers are all multiples of this one.
    #[error("the numbers have the common factor {0}, which leaves infinitely many moves")]
    CommonFactor(Number),
    /// The named numbers leave too large a number open.
    #[error("a number above {LARGEST_OPEN} is still open, which is beyond the solver's limit")]
    TooLarge,
    /// An allowed number is outside the Number Game.
    #[error("{0} is out of range ({LEAST_MOVE} to {LARGEST_ALLOWED})")]
    OutOfRange(Number),
    /// An allowed number is listed twice.
    #[error("{0} is repeated")]
    Repeated(Number),
    /// These two numbers are forbidden, yet their sum is allowed.
    #[error("no game can reach this position: {sum} is allowed, though it is {0} + {1}, a sum of forbidden numbers", sum = .0 + .1)]
    Unreachable(Number, Number),
}

/// Evaluates `$body` with the narrowest mask that fits, which saves both time and memory.
macro_rules! in_fewest_words {
    ($closed:expr, |$mask:ident| $body:expr) => {
        in_fewest_words!($closed, $mask, $body, 1, 2, 3, 4, 5, 8)
    };
    ($closed:expr, $mask:ident, $body:expr, $($words:literal),+) => {
        $(if $closed.fits($words) {
            let $mask = $closed.resize::<$words>();
            $body
        } else)+ {
            let $mask = $closed;
            $body
        }
    };
}

impl Position {
    /// The Sylver Coinage position once `named` have been named, in any order.
    ///
    /// # Errors
    /// If a number is below 2, or if they leave any number above 1023 open.
    pub fn from_named(named: &[Number]) -> Result<Self, PositionError> {
        if let Some(&number) = named.iter().find(|&&number| number < LEAST_MOVE) {
            return Err(PositionError::TooSmall(number));
        }
        match named.iter().copied().reduce(num_integer::gcd) {
            None => return Err(PositionError::NothingNamed),
            Some(1) => {}
            Some(factor) => return Err(PositionError::CommonFactor(factor)),
        }
        // A closed upper half is a run as long as its least number, so all that follows is closed.
        let start = Mask::<{ 2 * MAX_WORDS }>::start();
        let closed = named
            .iter()
            .fold(start, |closed, &number| closed.after(number));
        if closed.moves().any(|open| open > LARGEST_OPEN) {
            return Err(PositionError::TooLarge);
        }
        Ok(Self(closed.resize()))
    }

    /// The Number Game position in which just the `allowed` numbers are left, in any order.
    ///
    /// # Errors
    /// If a number is repeated or outside 2 to 20, or if no game can reach the position.
    pub fn from_allowed(allowed: &[Number]) -> Result<Self, PositionError> {
        let mut closed = Mask::end();
        for &number in allowed {
            if !(LEAST_MOVE..=LARGEST_ALLOWED).contains(&number) {
                return Err(PositionError::OutOfRange(number));
            }
            if !closed.is_closed(number) {
                return Err(PositionError::Repeated(number));
            }
            closed.open(number);
        }
        for &sum in allowed {
            let both_gone = |&part: &Number| closed.is_closed(part) && closed.is_closed(sum - part);
            if let Some(part) = (LEAST_MOVE..=sum / 2).find(both_gone) {
                return Err(PositionError::Unreachable(part, sum - part));
            }
        }
        Ok(Self(closed))
    }

    /// Settles the moves on several threads. The winning moves do not depend on how many.
    ///
    /// `keep_going` is asked on the caller's thread, as each move is settled and every 50 ms. If it
    /// says no, or memory runs out, some moves are left open.
    pub fn solve(
        &self,
        settings: Settings,
        mut keep_going: impl FnMut(&Standing) -> bool,
    ) -> Standing {
        self.solve_with(settings, &mut keep_going)
    }

    /// Not generic, so that the search is compiled once, with this crate.
    fn solve_with(
        &self,
        settings: Settings,
        keep_going: &mut dyn FnMut(&Standing) -> bool,
    ) -> Standing {
        in_fewest_words!(self.0, |mask| team::solve(mask, settings, keep_going))
    }
}
