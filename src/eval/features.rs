//! What the network is told about a position. The trainer gets its inputs from here too.

use std::cmp::Reverse;

use super::clusters::{Cluster, Clusters};
use super::shape::{
    CELL_FEATURES, CLUSTER_FEATURES, CLUSTER_SLOTS, CONTEXT_FEATURES, FEATURE_ONE, SERVER_STYLES,
    SHALLOW_STYLES,
};
use crate::game::{Bitboard, Bits, Board, Cell, Side};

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
        }
    }

    /// Describes `board`, where the mover and the waiter play in `styles`.
    #[cfg(feature = "training")]
    pub(crate) fn describe(&mut self, board: &Board, styles: [Style; 2]) {
        self.describe_in::<Bitboard>(board, styles);
    }

    /// The same numbers, found in any form of [`Bits`].
    #[inline(always)]
    pub(crate) fn describe_in<B: Bits>(&mut self, board: &Board, styles: [Style; 2]) {
        self.cells.as_flattened_mut().fill(0);
        self.clusters.as_flattened_mut().fill(0);
        self.liberties.fill(Bitboard::EMPTY);
        self.stones.fill(0);
        self.half = board.size().most_stones() as u32;
        self.context = context(board, styles);

        let empty = *board.empty();
        self.paint(empty, plane::EMPTY, FEATURE_ONE);
        let mut regions = empty;
        while let Some(region) = regions.take_group::<B>() {
            self.paint(region, plane::REGION, root(region.count(), 8));
        }
        self.settled = 0;
        for (side, sign) in [(Side::Mover, 1), (Side::Waiter, -1)] {
            self.found.gather(board.groups(side), B::from(empty));
            self.describe_cells::<B>(board, side);
            self.settled += sign * (board.settled_points(side) + self.fill_slots(side));
        }
    }

    #[inline(always)]
    fn describe_cells<B: Bits>(&mut self, board: &Board, side: Side) {
        let (empty, stones) = (*board.empty(), board.stones(side));
        let first = side as usize * plane::PER_SIDE;
        self.paint(stones, first + plane::STONE, FEATURE_ONE);
        self.paint(self.found.pledged, first + plane::PLEDGED, FEATURE_ONE);
        let mut parts = stones | empty;
        while let Some(part) = parts.take_group::<B>() {
            let reach = fraction((part & stones).count(), self.half);
            self.paint(part & empty, first + plane::REACH, reach);
        }

        let groups = board.groups(side).iter();
        let groups = joins(groups.map(|group| (group.halo & empty, group.size)));
        let clusters = self.found.list.iter();
        let clusters = joins(clusters.map(|cluster| (cluster.liberties, cluster.stones)));
        for cell in self.found.liberties {
            let (groups, clusters) = (groups[cell.index()], clusters[cell.index()]);
            let planes = &mut self.cells[cell.index()][first..];
            planes[plane::GROUPS] = root(groups.stones.into(), 20);
            planes[plane::CLUSTERS] = fraction(clusters.stones.into(), self.half);
            if groups.pairs > 0 {
                planes[plane::GROUP_JOIN] = root((u32::from(groups.pairs) << 8).isqrt(), 9);
                planes[plane::CLUSTER_JOIN] =
                    fraction((u32::from(clusters.pairs) << 8).isqrt(), 6 * self.half);
            }
        }
    }

    /// Gives the largest clusters their slots, and returns the points of all other stones.
    fn fill_slots(&mut self, side: Side) -> i32 {
        let found = &mut self.found;
        // The liberties break ties, as an unstable sort may differ from one compiler to the next.
        found
            .list
            .sort_unstable_by_key(|cluster| (Reverse(cluster.stones), cluster.liberties));
        let mut clusters = found.list.iter();
        for (slot, cluster) in (side as usize..CLUSTER_SLOTS).step_by(2).zip(&mut clusters) {
            self.clusters[slot] = cluster_features(cluster, found.pledged, self.half);
            self.liberties[slot] = cluster.liberties;
            self.stones[slot] = cluster.stones as u8;
        }
        found.enclosed_points + clusters.map(|rest| rest.stones.pow(2)).sum::<i32>()
    }

    fn paint(&mut self, cells: Bitboard, plane: usize, value: u8) {
        for cell in cells {
            self.cells[cell.index()][plane] = value;
        }
    }
}

/// What a stone on one cell would join.
#[derive(Clone, Copy, Default)]
struct Join {
    stones: u16,
    /// The pairs of those stones that it would newly connect: half the points that it gains.
    pairs: u16,
}

/// For each cell, the join of the `parts` (liberties and stones) that it touches.
fn joins(parts: impl Iterator<Item = (Bitboard, i32)>) -> [Join; Cell::COUNT] {
    let mut joins = [Join::default(); Cell::COUNT];
    for (liberties, stones) in parts {
        for cell in liberties {
            let join = &mut joins[cell.index()];
            join.pairs += join.stones * stones as u16;
            join.stones += stones as u16;
        }
    }
    joins
}

fn cluster_features(cluster: &Cluster, pledged: Bitboard, half: u32) -> [u8; CLUSTER_FEATURES] {
    let (stones, liberties) = (cluster.stones as u32, cluster.liberties);
    [
        FEATURE_ONE,
        fraction(stones, half),
        root(stones, 20),
        fraction(cluster.core as u32, half),
        root(cluster.groups as u32 - 1, 32),
        root(liberties.count(), 24),
        fraction(liberties.count(), half),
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
        fraction(empty, side * side),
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

/// `part / whole`, where the whole is 2 to the network.
fn fraction(part: u32, whole: u32) -> u8 {
    (2 * u32::from(FEATURE_ONE) * part / whole).min(255) as u8
}

/// `scale × √count`, which keeps small counts apart and large ones in range.
fn root(count: u32, scale: u32) -> u8 {
    (count * scale * scale).isqrt().min(255) as u8
}
