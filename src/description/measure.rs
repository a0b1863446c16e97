//! What can be counted of a group: its area, and every likely reading of its perimeter.

use std::ops::RangeInclusive;

use crate::game::{Bitboard, Bits, Cell};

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
            pub const COUNT: usize = Self::NAMES.len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$measure,)*];
            pub const NAMES: &[&str] = &[$($name,)*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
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
        // Each way of counting is written once, as each copy is dear to compile.
        let faced = match self {
            Self::Contacts | Self::Touches => empty,
            Self::Inner => others,
            Self::Hostile => enemy,
            Self::Boundary => stones,
            Self::Edge => board,
            Self::Outside => return outside(stones, board) as u16,
            Self::Width | Self::Height => return span(stones, self == Self::Width) as u16,
            _ => return self.cells(group).count() as u16,
        };
        let sides = sides(stones, faced);
        let count = match self {
            Self::Boundary | Self::Edge => 4 * stones.count() - sides,
            Self::Touches => sides + corners(stones, empty),
            _ => sides,
        };
        count as u16
    }

    /// What it counts, if that is a set of cells.
    #[inline(always)]
    fn cells(self, group: &Group) -> Bitboard {
        let (stones, empty, others) = (group.stones, group.empty, group.board - group.stones);
        let (of, near) = match self {
            Self::Liberties | Self::Diagonal => (empty, stones),
            Self::Neighbours | Self::Surround => (others, stones),
            Self::Enemies | Self::Foes => (group.enemy, stones),
            Self::Rim | Self::Fringe | Self::Exposed => (stones, empty),
            Self::Border | Self::Shell | Self::Crust => (stones, others),
            _ => return stones,
        };
        let mut around = match self {
            Self::Diagonal | Self::Surround | Self::Foes | Self::Fringe | Self::Crust => {
                near.blurred()
            }
            _ => near.grown(),
        };
        if matches!(self, Self::Shell | Self::Crust | Self::Exposed) {
            around = around | edge(group.board);
        }
        of & around
    }
}

/// The columns that `stones` have, or else the rows.
fn span(stones: Bitboard, is_width: bool) -> u32 {
    let line = |cell: Cell| if is_width { cell.col() } else { cell.row() };
    let lines = stones
        .into_iter()
        .fold(0_u16, |all, cell| all | 1 << line(cell));
    lines.count_ones()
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
pub fn edge(board: Bitboard) -> Bitboard {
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
