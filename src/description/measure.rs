//! What can be counted of a group: its area, and every likely reading of its perimeter.

use std::ops::RangeInclusive;

use crate::game::{Bitboard, Bits};

/// A group, and what lies around it.
#[derive(Clone, Copy)]
pub struct Group {
    pub stones: Bitboard,
    pub empty: Bitboard,
    /// The other side's stones.
    pub enemy: Bitboard,
    pub board: Bitboard,
}

/// From where a stone that does not join a group can change a measure of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Nowhere,
    Sides,
    Corners,
}

/// A value for each measure.
pub type Measures = [u16; Measure::COUNT];

macro_rules! measures {
    ($($measure:ident $name:literal $reach:ident $range:expr;)*) => {
        /// `docs/servers.md` defines each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Measure {
            $($measure,)*
        }

        impl Measure {
            pub const COUNT: usize = [$($name,)*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$measure,)*];

            pub fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            pub fn reach(self) -> Reach {
                [$(Reach::$reach,)*][self as usize]
            }

            /// It holds every value that the measure has in a game.
            pub fn range(self) -> RangeInclusive<u16> {
                [$($range,)*][self as usize].clone()
            }
        }
    };
}

measures! {
    Area "area" Nowhere 1..=128;
    Liberties "liberties" Sides 0..=255;
    Contacts "contacts" Sides 0..=258;
    Boundary "boundary" Nowhere 4..=258;
    Diagonal "diagonal" Corners 0..=255;
    Inner "inner" Nowhere 2..=258;
    Rim "rim" Sides 0..=128;
    Neighbours "neighbours" Nowhere 2..=255;
    Edge "edge" Nowhere 0..=64;
    Enemies "enemies" Sides 0..=128;
    Hostile "hostile" Sides 0..=258;
    Shell "shell" Nowhere 1..=128;
    Border "border" Nowhere 1..=128;
    Surround "surround" Nowhere 2..=255;
    Touches "touches" Corners 0..=770;
    Exposed "exposed" Sides 0..=128;
    Fringe "fringe" Corners 0..=128;
    Crust "crust" Nowhere 1..=128;
    Foes "foes" Corners 0..=128;
    Outside "outside" Nowhere 0..=68;
    Width "width" Nowhere 1..=16;
    Height "height" Nowhere 1..=16;
}

impl Measure {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|measure| measure.name() == name)
    }

    #[inline(always)]
    pub fn of(self, group: &Group) -> u16 {
        let &Group {
            stones,
            empty,
            enemy,
            board,
        } = group;
        let others = board - stones;
        let count = match self {
            Self::Area => stones.count(),
            Self::Liberties => (stones.grown() & empty).count(),
            Self::Neighbours => (stones.grown() & others).count(),
            Self::Enemies => (stones.grown() & enemy).count(),
            Self::Diagonal => (stones.blurred() & empty).count(),
            Self::Surround => (stones.blurred() & others).count(),
            Self::Foes => (stones.blurred() & enemy).count(),
            Self::Outside => outside(stones, board),
            Self::Contacts => sides(stones, empty),
            Self::Inner => sides(stones, others),
            Self::Hostile => sides(stones, enemy),
            Self::Boundary => 4 * stones.count() - sides(stones, stones),
            Self::Edge => 4 * stones.count() - sides(stones, board),
            Self::Touches => sides(stones, empty) + corners(stones, empty),
            Self::Rim => (stones & empty.grown()).count(),
            Self::Fringe => (stones & empty.blurred()).count(),
            Self::Border => (stones & others.grown()).count(),
            Self::Shell => (stones & (others.grown() | edge(board))).count(),
            Self::Crust => (stones & (others.blurred() | edge(board))).count(),
            Self::Exposed => (stones & (empty.grown() | edge(board))).count(),
            Self::Width => stones.rows().fold(0, |all, row| all | row).count_ones(),
            Self::Height => stones.rows().map(|row| u32::from(row != 0)).sum(),
        };
        count as u16
    }
}

/// The sides that `stones` share with `cells`.
#[inline(always)]
fn sides(stones: Bitboard, cells: Bitboard) -> u32 {
    let [up, down, left, right] = stones.shifts();
    (up & cells).count() + (down & cells).count() + (left & cells).count() + (right & cells).count()
}

/// The pairs of a stone and one of `cells` that meet at a corner alone.
#[inline(always)]
fn corners(stones: Bitboard, cells: Bitboard) -> u32 {
    let ([up, down, ..], [.., left, right]) = (stones.shifts(), cells.shifts());
    (up & left).count() + (up & right).count() + (down & left).count() + (down & right).count()
}

/// The cells of the outer rows and columns.
#[inline(always)]
fn edge(board: Bitboard) -> Bitboard {
    let [up, down, left, right] = board.shifts();
    board - (up & down & left & right)
}

/// The places beyond the edge that touch `stones`, corners included.
fn outside(stones: Bitboard, board: Bitboard) -> u32 {
    let edges = board.shifts().map(|moved| board - moved);
    let along = |edge: Bitboard| ((stones & edge).grown() & edge).count();
    let in_corners = stones & (edges[0] | edges[1]) & (edges[2] | edges[3]);
    edges.into_iter().map(along).sum::<u32>() + in_corners.count()
}
