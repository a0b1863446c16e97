//! How a server chooses among equally good moves.

use std::fmt;
use std::str::FromStr;

use crate::game::{Bitboard, BoardSize, Cell};

/// Which of its equally good moves a server plays: any, or the first in an order in which a program
/// might list the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ties {
    /// Any, with equal chances.
    Random,
    /// The first in reading order.
    First,
    /// The last in reading order.
    Last,
    /// The first, column by column.
    FirstByColumn,
    /// The last, column by column.
    LastByColumn,
    /// The topmost, and of those the rightmost.
    TopRight,
    /// The lowest, and of those the leftmost.
    BottomLeft,
    /// The rightmost, and of those the topmost.
    RightTop,
    /// The leftmost, and of those the lowest.
    LeftBottom,
    /// The nearest to the centre.
    Centre,
    /// The furthest from the centre.
    Edge,
    /// The first, if every other row is read backwards.
    Snake,
    /// The one whose row and column have the least sum.
    Diagonal,
}

/// Each rule with its name, and its probability in a server of which nothing is known.
const RULES: [(Ties, &str, f64); Ties::COUNT] = [
    (Ties::Random, "random", 0.40),
    (Ties::First, "first", 0.28),
    (Ties::Last, "last", 0.16),
    (Ties::FirstByColumn, "first-by-column", 0.035),
    (Ties::LastByColumn, "last-by-column", 0.025),
    (Ties::TopRight, "top-right", 0.01),
    (Ties::BottomLeft, "bottom-left", 0.01),
    (Ties::RightTop, "right-top", 0.01),
    (Ties::LeftBottom, "left-bottom", 0.01),
    (Ties::Centre, "centre", 0.03),
    (Ties::Edge, "edge", 0.01),
    (Ties::Snake, "snake", 0.01),
    (Ties::Diagonal, "diagonal", 0.01),
];

impl Ties {
    pub(crate) const COUNT: usize = 13;

    pub(crate) fn all() -> [Self; Self::COUNT] {
        RULES.map(|rule| rule.0)
    }

    pub(super) fn names() -> String {
        RULES.map(|rule| rule.1).join(", ")
    }

    pub(crate) fn prior(self) -> f64 {
        RULES[self as usize].2
    }

    /// A cell's place in a fixed order. Equal places go in reading order.
    pub(crate) fn rank(self, cell: Cell, size: BoardSize) -> (i32, i32) {
        let (row, col, last) = (cell.row() as i32, cell.col() as i32, size.side() as i32 - 1);
        let spread = (2 * row - last).pow(2) + (2 * col - last).pow(2);
        match self {
            Self::Random | Self::First => (row, col),
            Self::Last => (-row, -col),
            Self::FirstByColumn => (col, row),
            Self::LastByColumn => (-col, -row),
            Self::TopRight => (row, -col),
            Self::BottomLeft => (-row, col),
            Self::RightTop => (-col, row),
            Self::LeftBottom => (col, -row),
            Self::Centre => (spread, 0),
            Self::Edge => (-spread, 0),
            Self::Snake => (row, if row % 2 == 0 { col } else { -col }),
            Self::Diagonal => (row + col, 0),
        }
    }

    /// Those of the `best` moves that may be played, each as likely as the next.
    pub(crate) fn narrow(self, best: Bitboard, size: BoardSize) -> Bitboard {
        if self == Self::Random {
            return best;
        }
        let first = best.into_iter().min_by_key(|&cell| self.rank(cell, size));
        first.map_or(best, Bitboard::of)
    }
}

impl fmt::Display for Ties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(RULES[*self as usize].1)
    }
}

impl FromStr for Ties {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rule = RULES.iter().find(|rule| rule.1 == text);
        rule.map(|rule| rule.0)
            .ok_or_else(|| format!("a rule for ties is one of {}", Self::names()))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_priors_add_up_and_no_two_rules_are_alike() {
        assert!((Ties::all().map(Ties::prior).iter().sum::<f64>() - 1.0).abs() < 1e-9);
        let size = BoardSize::new(6).unwrap();
        let listing = |ties: Ties| {
            assert_eq!(ties.to_string().parse(), Ok(ties));
            let mut left = Bitboard::board(size);
            let next = |_| {
                left = left - ties.narrow(left, size);
                left
            };
            (0..36).map(next).collect::<Vec<_>>()
        };
        assert_eq!(BTreeSet::from(Ties::all().map(listing)).len(), Ties::COUNT);
    }
}
