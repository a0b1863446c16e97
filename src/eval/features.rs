//! What the network is told about a position. The trainer gets its inputs from here too.

use super::clusters::{Cluster, Clusters};
use super::shape::{
    CELL_FEATURES, CLUSTER_FEATURES, CLUSTER_SLOTS, CONTEXT_FEATURES, FEATURE_ONE, SERVER_STYLES,
    SHALLOW_STYLES,
};
use crate::game::{Bitboard, Bits, Board, Cell, Side, MAX_GROUPS};
use crate::ranking::sort_short;

/// How a player is taken to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// As well as the bot.
    Strong,
    /// By a short search, with an evaluation of one of the [`SHALLOW_STYLES`].
    Shallow(u8),
    /// As a replica of the contest's server, of one of the [`SERVER_STYLES`].
    Server(u8),
}

impl Style {
    /// The style's number, as stored games have it.
    pub fn code(self) -> u8 {
        match self {
            Self::Strong => 0,
            Self::Shallow(kind) => 1 + kind,
            Self::Server(kind) => 1 + SHALLOW_STYLES as u8 + kind,
        }
    }
}

/// The inputs of the network, as the side to move sees them.
pub struct Features {
    /// All zero for a cell off the board.
    pub cells: [[u8; CELL_FEATURES]; Cell::COUNT],
    /// All zero for a slot that has no cluster.
    pub clusters: [[u8; CLUSTER_FEATURES]; CLUSTER_SLOTS],
    /// The liberties of each slot's cluster.
    pub liberties: [Bitboard; CLUSTER_SLOTS],
    /// The stones of each slot's cluster.
    pub stones: [u8; CLUSTER_SLOTS],
    /// The board's size, the phase and the styles.
    pub context: [u8; CONTEXT_FEATURES],
    /// The mover's margin from the stones that are in no slot.
    pub settled: i32,
    /// The most stones that one side can have.
    pub half: u32,
    found: Clusters,
    /// For each side, the connected parts of its stones and the empty cells, with their reach.
    parts: [Vec<(Bitboard, u8)>; 2],
}

/// The places of one side's features among those of a cell.
mod plane {
    pub const STONE: usize = 0;
    /// How many stones are in the adjacent groups, and what joining those would gain.
    pub const GROUPS: usize = 1;
    pub const GROUP_JOIN: usize = 2;
    /// The same for the adjacent clusters.
    pub const CLUSTERS: usize = 3;
    pub const CLUSTER_JOIN: usize = 4;
    pub const PLEDGED: usize = 5;
    /// How many stones the cell could still be joined to.
    pub const REACH: usize = 6;
    pub const PER_SIDE: usize = 7;

    pub const EMPTY: usize = 2 * PER_SIDE;
    /// The size of the empty region that holds the cell.
    pub const REGION: usize = EMPTY + 1;
    const _: () = assert!(REGION + 1 == super::CELL_FEATURES);
}

impl Features {
    pub(crate) fn new() -> Self {
        Self {
            cells: [[0; CELL_FEATURES]; Cell::COUNT],
            clusters: [[0; CLUSTER_FEATURES]; CLUSTER_SLOTS],
            liberties: [Bitboard::EMPTY; CLUSTER_SLOTS],
            stones: [0; CLUSTER_SLOTS],
            context: [0; CONTEXT_FEATURES],
            settled: 0,
            half: 1,
            found: Clusters::new(),
            parts: [(); 2].map(|()| Vec::with_capacity(MAX_GROUPS)),
        }
    }

    /// Describes `board`, where the mover and the waiter play in `styles`.
    #[cfg(any(test, feature = "training"))]
    pub(crate) fn describe(&mut self, board: &Board, styles: [Style; 2]) {
        self.cells.as_flattened_mut().fill(0);
        for side in [Side::Mover, Side::Waiter] {
            for cell in board.stones(side) {
                self.cells[cell.index()] = stone_features(side);
            }
        }
        self.describe_in::<Bitboard>(board, styles);
    }

    /// The same numbers, found in any form of [`Bits`], but of the cells only the empty ones.
    #[inline(always)]
    pub(crate) fn describe_in<B: Bits>(&mut self, board: &Board, styles: [Style; 2]) {
        self.clusters.as_flattened_mut().fill(0);
        self.liberties.fill(Bitboard::EMPTY);
        self.stones.fill(0);
        self.half = board.size().most_stones() as u32;
        self.context = context(board, styles);

        self.describe_regions::<B>(board);
        self.settled = 0;
        for (side, sign) in [(Side::Mover, 1), (Side::Waiter, -1)] {
            self.found
                .gather(board.groups(side), B::from(*board.empty()));
            self.describe_liberties::<B>(board, side);
            self.settled += sign * (board.settled_points(side) + self.fill_slots(side));
        }
    }

    /// Starts each empty cell with the features that its whole region shares.
    #[inline(always)]
    fn describe_regions<B: Bits>(&mut self, board: &Board) {
        let mut regions = *board.empty();
        self.parts.iter_mut().for_each(Vec::clear);
        while let Some(region) = regions.take_group::<B>() {
            let mut shared = 0;
            let mut set = |plane: usize, value: u8| shared |= u128::from(value) << (8 * plane);
            set(plane::EMPTY, FEATURE_ONE);
            set(plane::REGION, root(B::from(region).count(), 8));
            for side in [Side::Mover, Side::Waiter] {
                set(
                    side as usize * plane::PER_SIDE + plane::REACH,
                    self.reach::<B>(board, side, region.into()),
                );
            }
            for cell in region {
                self.cells[cell.index()] = shared.to_le_bytes();
            }
        }
    }

    #[inline(always)]
    fn reach<B: Bits>(&mut self, board: &Board, side: Side, region: B) -> u8 {
        let parts = &mut self.parts[side as usize];
        for &(part, reach) in &*parts {
            if region.meets(part.into()) {
                return reach;
            }
        }
        let stones = B::from(board.stones(side));
        let (open, mut part) = (stones | B::from(*board.empty()), region);
        while part.grown().meets(open - part) {
            part = part.grown() & open;
        }
        let reach = Whole::new(self.half).fraction((part & stones).count());
        parts.push((part.into(), reach));
        reach
    }

    #[inline(always)]
    fn describe_liberties<B: Bits>(&mut self, board: &Board, side: Side) {
        let (empty, first) = (B::from(*board.empty()), side as usize * plane::PER_SIDE);
        for cell in self.found.pledged {
            self.cells[cell.index()][first + plane::PLEDGED] = FEATURE_ONE;
        }
        let mut joins = [[Join::default(); 2]; Cell::COUNT];
        let [mut once, mut twice] = [B::from(Bitboard::EMPTY); 2];
        for group in board.groups(side) {
            let liberties = empty & group.halo.into();
            (once, twice) = (once | liberties, twice | (once & liberties));
            let liberties: Bitboard = liberties.into();
            for cell in liberties {
                joins[cell.index()][0].add(group.size);
            }
        }
        for cluster in &self.found.list {
            for cell in cluster.liberties {
                joins[cell.index()][1].add(cluster.stones);
            }
        }
        let (of_half, of_six_halves) = (Whole::new(self.half), Whole::new(6 * self.half));
        for cell in self.found.liberties {
            let ([groups, clusters], planes) = (joins[cell.index()], &mut self.cells[cell.index()]);
            planes[first + plane::GROUPS] = root(groups.stones.into(), 20);
            planes[first + plane::CLUSTERS] = of_half.fraction(clusters.stones.into());
        }
        let joining: Bitboard = twice.into();
        for cell in joining {
            let ([groups, clusters], planes) = (joins[cell.index()], &mut self.cells[cell.index()]);
            planes[first + plane::GROUP_JOIN] = root(square_root(u32::from(groups.pairs) << 8), 9);
            planes[first + plane::CLUSTER_JOIN] =
                of_six_halves.fraction(square_root(u32::from(clusters.pairs) << 8));
        }
    }

    /// Gives the largest clusters their slots, and returns the points of all other stones.
    #[inline(always)]
    fn fill_slots(&mut self, side: Side) -> i32 {
        let (found, half) = (&mut self.found, Whole::new(self.half));
        sort_short(&mut found.list, |a, b| {
            (b.stones, &a.liberties).cmp(&(a.stones, &b.liberties))
        });
        let mut clusters = found.list.iter();
        for (slot, cluster) in (side as usize..CLUSTER_SLOTS).step_by(2).zip(&mut clusters) {
            self.clusters[slot] = cluster_features(cluster, found.pledged, half);
            self.liberties[slot] = cluster.liberties;
            self.stones[slot] = cluster.stones as u8;
        }
        found.enclosed_points + clusters.map(|rest| rest.stones.pow(2)).sum::<i32>()
    }
}

/// The features of a cell that holds a stone.
pub(crate) fn stone_features(side: Side) -> [u8; CELL_FEATURES] {
    let mut features = [0; CELL_FEATURES];
    features[side as usize * plane::PER_SIDE + plane::STONE] = FEATURE_ONE;
    features
}

/// What a stone on one cell would join.
#[derive(Clone, Copy, Default)]
struct Join {
    stones: u16,
    /// The pairs of those stones that it would newly connect: half the points that it gains.
    pairs: u16,
}

impl Join {
    #[inline(always)]
    fn add(&mut self, stones: i32) {
        self.pairs += self.stones * stones as u16;
        self.stones += stones as u16;
    }
}

#[inline(always)]
fn cluster_features(cluster: &Cluster, pledged: Bitboard, half: Whole) -> [u8; CLUSTER_FEATURES] {
    let (stones, liberties) = (cluster.stones as u32, cluster.liberties);
    [
        FEATURE_ONE,
        half.fraction(stones),
        root(stones, 20),
        half.fraction(cluster.core as u32),
        root(cluster.groups as u32 - 1, 32),
        root(liberties.count(), 24),
        half.fraction(liberties.count()),
        root((liberties & pledged).count(), 24),
    ]
}

/// The shallow style that each server has too, which is all that weights of format 1 hear of it.
const NEAREST_SHALLOW: [usize; SERVER_STYLES] = [2, 2, 0];

fn context(board: &Board, styles: [Style; 2]) -> [u8; CONTEXT_FEATURES] {
    let (side, empty) = (board.size().side() as u32, board.empty_count() as u32);
    let mut context = [0; CONTEXT_FEATURES];
    let (game, players) = context.split_at_mut(4);
    game.copy_from_slice(&[
        FEATURE_ONE,
        8 * side as u8,
        Whole::new(side * side).fraction(empty),
        FEATURE_ONE * (empty % 2) as u8,
    ]);
    let (shallow, servers) = players.split_at_mut(2 * SHALLOW_STYLES);
    for (player, style) in styles.into_iter().enumerate() {
        let kind = match style {
            Style::Strong => continue,
            Style::Shallow(kind) => usize::from(kind),
            Style::Server(kind) => {
                servers[player * SERVER_STYLES + usize::from(kind)] = 2 * FEATURE_ONE;
                NEAREST_SHALLOW[usize::from(kind)]
            }
        };
        shallow[player * SHALLOW_STYLES + kind] = 2 * FEATURE_ONE;
    }
    context
}

/// A divisor as its reciprocal, which is exact for all that a board can hold.
#[derive(Clone, Copy)]
struct Whole(u64);

impl Whole {
    #[inline(always)]
    fn new(whole: u32) -> Self {
        Self(u64::from(u32::MAX / whole) + 1)
    }

    /// `part / whole`, where the whole is 2 to the network.
    #[inline(always)]
    fn fraction(self, part: u32) -> u8 {
        ((u64::from(2 * u32::from(FEATURE_ONE) * part) * self.0) >> 32).min(255) as u8
    }
}

/// `scale × √count`, which keeps small counts apart and large ones in range.
#[inline(always)]
fn root(count: u32, scale: u32) -> u8 {
    ((count * scale * scale) as f32).sqrt() as u8
}

/// Rounded down. It is exact below 2²⁴, and faster than `isqrt`.
#[inline(always)]
fn square_root(number: u32) -> u32 {
    u32::from((number as f32).sqrt() as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_roots_and_fractions_are_exact() {
        for root in 1..4096 {
            assert_eq!(
                [root * root - 1, root * root].map(square_root),
                [root - 1, root]
            );
        }
        for (whole, part) in (1..=768).flat_map(|whole| (0..4096).map(move |part| (whole, part))) {
            assert_eq!(
                u32::from(Whole::new(whole).fraction(part)),
                (128 * part / whole).min(255)
            );
        }
    }
}
