//! How far a search looks.

use std::ops::Sub;

use crate::game::MAX_PLY;

/// The plies left to search. Subtraction stops at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(pub u8);

impl Depth {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const MAX: Self = Self(MAX_PLY as u8 - 1);

    #[inline(always)]
    pub fn plies(self) -> i32 {
        i32::from(self.0)
    }
}

impl Sub for Depth {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}
