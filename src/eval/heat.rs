//! How much a stone on each cell would matter.

use super::Evaluator;
use crate::game::{Bitboard, Bits, Board, Cell};
use crate::tunables::Tunables;

pub struct Heat {
    touch: [[i16; 7]; 2],
    near: [[i16; 5]; 2],
    link: [[f32; 3]; 2],
    open: [i16; 10],
    recent: [[f32; 4]; 2],
    base: f32,
}

type Map = [f32; Cell::COUNT];

#[inline(always)]
fn pour<B: Bits>(map: &mut Map, set: B, amount: f32) {
    for cell in Into::<Bitboard>::into(set) {
        map[cell.index()] += amount;
    }
}

#[inline(always)]
fn spread<const N: usize>(sets: &[Bitboard; N], weights: &[i16; N], row: usize) -> [i16; 16] {
    let mut sums = [0i16; 16];
    for i in 0..N {
        let bits = sets[i].row(row);
        for col in 0..16 {
            sums[col] = sums[col].wrapping_add(if bits & 1 << col != 0 { weights[i] } else { 0 });
        }
    }
    sums
}

#[inline(always)]
fn at_least<B: Bits>(set: B) -> [B; 4] {
    let [a, b, c, d] = set.shifts();
    [
        a | b | c | d,
        set.flanked(),
        ((a & b) & (c | d)) | ((c & d) & (a | b)),
        a & b & c & d,
    ]
}

#[inline(always)]
fn diagonals<B: Bits>(set: B) -> B {
    let [up, down, ..] = set.shifts();
    let [.., left, right] = (up | down).shifts();
    left | right
}

impl Heat {
    pub fn new(t: &Tunables) -> Self {
        let f = |x: i32| x as f32 / 1000.0;
        Self {
            touch: [
                [
                    t.h_m_t0,
                    t.h_m_t1,
                    t.h_m_t2,
                    t.h_m_t3,
                    t.h_m_tused,
                    t.h_m_tcontact,
                    t.h_m_tcut,
                ]
                .map(|x| x as i16),
                [
                    t.h_w_t0,
                    t.h_w_t1,
                    t.h_w_t2,
                    t.h_w_t3,
                    t.h_w_tused,
                    t.h_w_tcontact,
                    t.h_w_tcut,
                ]
                .map(|x| x as i16),
            ],
            near: [
                [t.h_m_n0, t.h_m_nwide, t.h_m_n2, t.h_m_n3, t.h_m_ncontact].map(|x| x as i16),
                [t.h_w_n0, t.h_w_nwide, t.h_w_n2, t.h_w_n3, t.h_w_ncontact].map(|x| x as i16),
            ],
            link: [
                [t.h_m_join, t.h_m_bridge, t.h_m_far].map(|x| x as f32 / 4.0),
                [t.h_w_join, t.h_w_bridge, t.h_w_far].map(|x| x as f32 / 4.0),
            ],
            open: [
                500, t.h_o1, t.h_o2, t.h_o3, t.h_o4, t.h_od, t.h_omd, t.h_owd, t.h_omn, t.h_own,
            ]
            .map(|x| x as i16),
            recent: [
                [t.h_last1, t.h_lastd, t.h_last2, t.h_last3].map(f),
                [t.h_prev1, t.h_prevd, t.h_prev2, t.h_prev3].map(f),
            ],
            base: t.h_base as f32,
        }
    }

    /// Fills `map` for the position that `evaluator` saw last. Taken cells get 0.
    #[inline(always)]
    pub fn map<B: Bits>(
        &self,
        evaluator: &Evaluator,
        board: &Board,
        recent: [Option<Cell>; 2],
        map: &mut Map,
    ) {
        let empty = B::from(*board.empty());
        *map = [self.base; Cell::COUNT];
        let mut stones = [B::from(Bitboard::EMPTY); 2];
        for side in 0..2 {
            let own = &evaluator.sides[side];
            let (mut touch, mut near) = ([0.0; Cell::COUNT], [0.0; Cell::COUNT]);
            for cluster in &own.list {
                pour(&mut touch, cluster.rings[0], cluster.mass);
                pour(&mut near, cluster.rings[1], cluster.mass);
            }
            for link in &evaluator.links[side] {
                let [a, b] = [
                    &own.list[link.ends[0] as usize].rings,
                    &own.list[link.ends[1] as usize].rings,
                ];
                let (a1, a2, b1, b2) = (B::from(a[0]), B::from(a[1]), B::from(b[0]), B::from(b[1]));
                pour(map, a1 & b1, link.stake * self.link[side][0]);
                pour(map, (a1 & b2) | (a2 & b1), link.stake * self.link[side][1]);
                pour(map, a2 & b2, link.stake * self.link[side][2]);
            }
            let liberties = B::from(own.liberties);
            stones[side] = liberties;
            let other = B::from(evaluator.sides[1 - side].liberties);
            let fresh = at_least(empty - liberties);
            let touch_sets = [
                empty,
                fresh[0],
                fresh[1],
                fresh[2],
                own.pledged.into(),
                other,
                other.flanked(),
            ]
            .map(Into::into);
            let near_sets = [empty, liberties.flanked(), fresh[1], fresh[2], other].map(Into::into);
            for row in 0..16 {
                let t = spread(&touch_sets, &self.touch[side], row);
                let n = spread(&near_sets, &self.near[side], row);
                for col in 0..16 {
                    let at = row * 16 + col;
                    map[at] +=
                        touch[at] * f32::from(t[col].max(0)) + near[at] * f32::from(n[col].max(0));
                }
            }
        }
        let open = at_least(empty);
        let sets = [
            empty,
            open[0] & empty,
            open[1] & empty,
            open[2] & empty,
            open[3] & empty,
            diagonals(open[3] & empty) & empty,
            stones[0].flanked() & empty,
            stones[1].flanked() & empty,
            stones[0],
            stones[1],
        ]
        .map(Into::into);
        for row in 0..16 {
            let o = spread(&sets, &self.open, row);
            for col in 0..16 {
                let at = row * 16 + col;
                map[at] = map[at].max(1.0) * f32::from(o[col].max(0));
            }
        }
        for (cell, boosts) in recent.into_iter().zip(&self.recent) {
            let Some(cell) = cell else { continue };
            let stone = B::from(Bitboard::of(cell));
            let one = stone.grown();
            let diagonal = diagonals(stone);
            let two = one.grown();
            let knight = diagonal.grown() - two;
            for (set, boost) in [one, diagonal, two - one - diagonal, knight]
                .into_iter()
                .zip(boosts)
            {
                for cell in Into::<Bitboard>::into(set & empty) {
                    map[cell.index()] *= boost;
                }
            }
        }
    }
}
