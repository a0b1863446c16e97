//! How much a stone on each cell would matter, from the clusters near it and the room around it.

use super::clusters::{Cluster, Clusters};
use super::greater;
use crate::game::{Bitboard, Bits, Cell};
use crate::tunables::Tunables;

/// A number for every cell.
pub type CellMap = [f32; Cell::COUNT];

/// The weights of heat. The arrays are in the order of the sets that they weigh.
pub struct Heat {
    touch: [i16; 5],
    /// For the mover's clusters, then the waiter's.
    near: [[i16; 3]; 2],
    side: [f32; 2],
    join: f32,
    bridge: f32,
    base: f32,
    factors: [i16; 8],
}

impl Heat {
    pub fn new(t: &Tunables) -> Self {
        let narrow = |weight: i32| weight as i16;
        Self {
            touch: [
                t.heat_touch,
                t.heat_fresh1,
                t.heat_fresh2,
                t.heat_fresh3,
                t.heat_pledged,
            ]
            .map(narrow),
            near: [
                [t.heat_near, t.heat_near_flanked, t.heat_near_fresh].map(narrow),
                [narrow(t.heat_near), 0, 0],
            ],
            side: [1.0, t.heat_blocking as f32 / 1000.0],
            join: t.heat_join as f32 / 4.0,
            bridge: t.heat_bridge as f32 / 4.0,
            base: t.heat_base as f32,
            factors: [
                1000,
                t.heat_open3,
                t.heat_open4,
                t.heat_open_corner,
                t.heat_contact,
                t.heat_last,
                t.heat_last_wide,
                t.heat_previous,
            ]
            .map(narrow),
        }
    }

    #[inline(always)]
    pub fn map<B: Bits>(
        &self,
        sides: &[Clusters; 2],
        empty: B,
        recent: [Option<Cell>; 2],
    ) -> CellMap {
        let mut heat = [self.base; Cell::COUNT];
        for (side, clusters) in sides.iter().enumerate() {
            self.add_growth(&mut heat, side, clusters, empty);
            self.add_joins::<B>(&mut heat, &clusters.list);
        }
        let factors = self.factors(empty, sides[1].liberties.into(), recent);
        for (heat, &factor) in heat.iter_mut().zip(&factors) {
            *heat = greater(*heat, 1.0) * f32::from(factor);
        }
        heat
    }

    /// The worth of extending one side's clusters, or of stopping that.
    #[inline(always)]
    fn add_growth<B: Bits>(&self, heat: &mut CellMap, side: usize, clusters: &Clusters, empty: B) {
        let (mut touching, mut near) = ([0.0; Cell::COUNT], [0.0; Cell::COUNT]);
        for cluster in &clusters.list {
            pour(&mut touching, cluster.rings[0], cluster.size);
            pour(&mut near, cluster.rings[1], cluster.size);
        }
        let liberties = B::from(clusters.liberties);
        let [fresh1, fresh2, fresh3, _] = with_neighbours(empty - liberties);
        let touch_weights = B::spread(
            [empty, fresh1, fresh2, fresh3, clusters.pledged.into()],
            &self.touch,
        );
        let near_weights = B::spread([empty, liberties.flanked(), fresh2], &self.near[side]);
        for at in 0..Cell::COUNT {
            heat[at] += self.side[side]
                * (touching[at] * f32::from(touch_weights[at])
                    + near[at] * f32::from(near_weights[at]));
        }
    }

    /// The worth of joining one side's clusters, or of cutting them.
    #[inline(always)]
    fn add_joins<B: Bits>(&self, heat: &mut CellMap, mut rest: &[Cluster]) {
        while let [a, others @ ..] = rest {
            let [a1, a2, _] = a.rings::<B>();
            for b in others {
                let [b1, b2, _] = b.rings::<B>();
                if (a1 | a2).meets(b1) {
                    let stake = 2.0 * a.size * b.size;
                    pour(heat, (a1 & b1).into(), stake * self.join);
                    pour(heat, ((a1 & b2) | (a2 & b1)).into(), stake * self.bridge);
                }
            }
            rest = others;
        }
    }

    /// What each cell's heat is multiplied by, for room around it and nearness to the fight.
    #[inline(always)]
    fn factors<B: Bits>(
        &self,
        empty: B,
        contact: B,
        recent: [Option<Cell>; 2],
    ) -> [i16; Cell::COUNT] {
        let [.., open3, open4] = with_neighbours(empty);
        let last = square_around(B::from(recent[0].map_or(Bitboard::EMPTY, Bitboard::of)));
        let previous = square_around(B::from(recent[1].map_or(Bitboard::EMPTY, Bitboard::of)));
        let mut sets = [
            empty,
            open3,
            open4,
            corners_of(open4 & empty),
            contact,
            last,
            last.grown() - last,
            previous,
        ];
        for set in &mut sets {
            *set = *set & empty;
        }
        B::spread(sets, &self.factors)
    }
}

#[inline(always)]
fn pour(map: &mut CellMap, cells: Bitboard, amount: f32) {
    for cell in cells {
        map[cell.index()] += amount;
    }
}

/// The cells that have at least one, two, three and four neighbours in `set`.
#[inline(always)]
fn with_neighbours<B: Bits>(set: B) -> [B; 4] {
    let [a, b, c, d] = set.shifts();
    [
        a | b | c | d,
        set.flanked(),
        (a & b & (c | d)) | (c & d & (a | b)),
        a & b & c & d,
    ]
}

/// The cells that touch a cell of `set` at a corner.
#[inline(always)]
fn corners_of<B: Bits>(set: B) -> B {
    let [up, down, ..] = set.shifts();
    let [.., left, right] = (up | down).shifts();
    left | right
}

#[inline(always)]
fn square_around<B: Bits>(set: B) -> B {
    set.grown() | corners_of(set)
}
