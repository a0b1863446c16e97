//! A position's worth: each cluster's expected final size, squared, plus the links that may yet form.

mod clusters;
mod heat;
mod score;
mod weights;

pub use heat::Heat;
pub use score::Score;

use crate::game::{Bitboard, Bits, Board, Cell, Side};
use crate::tunables::Tunables;
use clusters::Clusters;
use weights::{Weights, UNIT};

#[derive(Clone, Copy)]
struct Link {
    ends: [u8; 2],
    stake: f32,
}

pub struct Evaluator {
    weights: Vec<Weights>,
    sides: [Clusters; 2],
    links: [Vec<Link>; 2],
    urgent: Vec<(Cell, f32)>,
    largest: [f32; 2],
    pub key: u64,
}

impl Evaluator {
    pub fn new(tunables: &Tunables) -> Self {
        Self {
            weights: (0..=Cell::COUNT)
                .map(|empty| Weights::new(tunables, empty))
                .collect(),
            sides: [Clusters::new(), Clusters::new()],
            links: [Vec::with_capacity(2048), Vec::with_capacity(2048)],
            urgent: Vec::with_capacity(256),
            largest: [0.0; 2],
            key: 0,
        }
    }

    pub fn tempo(&self) -> Score {
        Score::from_estimate(self.largest[0] + self.largest[1] + 1.0)
    }

    #[inline(always)]
    pub fn evaluate<B: Bits>(&mut self, board: &Board) -> Score {
        B::enter(
            #[inline(always)]
            || Score::from_estimate(self.estimate::<B>(board)),
        )
    }

    #[inline(always)]
    pub fn estimate<B: Bits>(&mut self, board: &Board) -> f32 {
        let empty = B::from(*board.empty());
        self.urgent.clear();
        self.key = board.key();
        for side in [Side::Mover, Side::Waiter] {
            self.sides[side as usize].gather(board.groups(side), empty);
        }
        let mut worth = [0.0; 2];
        for side in [Side::Mover, Side::Waiter] {
            worth[side as usize] = board.settled_points(side) as f32
                + self.worth::<B>(side as usize, empty, board.empty_count());
        }
        let w = &self.weights[board.empty_count()];
        let calm = self.largest[0] + self.largest[1];
        let (mut first, mut second) = (calm * w.floor, calm * w.floor);
        let floor = first;
        for &(_, urgency) in &self.urgent {
            second = second.max(first.min(urgency));
            first = first.max(urgency);
        }
        worth[0] - worth[1] + w.tempo * calm + w.hot * (first - floor) - w.hot2 * (second - floor)
    }

    #[inline(always)]
    fn worth<B: Bits>(&mut self, side: usize, empty: B, empty_count: usize) -> f32 {
        let w = &self.weights[empty_count];
        let contested = B::from(self.sides[1 - side].liberties);
        let shadowed = contested.grown();
        let own = &mut self.sides[side];
        let pledged = B::from(own.pledged);
        let all = B::from(own.liberties);
        let mut total = own.enclosed_points as f32;
        let (mut largest, mut top) = (0.0f32, 0.0);
        for cluster in &mut own.list {
            let r1 = B::from(cluster.rings[0]);
            let rest = empty - r1;
            let r2 = r1.grown() & rest;
            let rest = rest - r2;
            let g2 = r2.grown();
            let r3 = g2 & rest;
            let rest = rest - r3;
            let r4 = r3.grown() & rest;
            let r5 = r4.grown() & (rest - r4);
            let exits = r1 & g2;
            let inner = B::weigh([r1, r1 - contested, exits, r1 & pledged], &w.inner) as f32 * UNIT;
            let outer = B::weigh(
                [
                    r2,
                    r2 & r1.flanked(),
                    r2 - contested,
                    r2 & all,
                    r3,
                    r3 - contested,
                    r3 - shadowed,
                    r4,
                    r4 - shadowed,
                    r5,
                ],
                &w.outer,
            ) as f32
                * UNIT;
            let exit_count = exits.count() as f32;
            let growth = (outer + w.future) * exit_count / (exit_count + w.gate.max(0.001));
            let mass = cluster.stones as f32 + inner + growth - w.link_cost * cluster.links as f32;
            cluster.rings[1] = r2.into();
            cluster.rings[2] = r3.into();
            cluster.mass = mass;
            total += mass * mass;
            largest = largest.max(mass);
            top = f32::max(top, mass * growth);
        }
        total += w.top * top;
        self.largest[side] = largest;
        self.links[side].clear();
        let mut chains = 0.0;
        for later in 1..own.list.len() {
            let (before, rest) = own.list.split_at_mut(later);
            let b = &mut rest[0];
            let [b1, b2, b3] = [
                B::from(b.rings[0]),
                B::from(b.rings[1]),
                B::from(b.rings[2]),
            ];
            let reach = b1 | b2 | b3;
            for (earlier, a) in before.iter_mut().enumerate() {
                let [a1, a2, a3] = [
                    B::from(a.rings[0]),
                    B::from(a.rings[1]),
                    B::from(a.rings[2]),
                ];
                if !reach.meets(a1 | a2) {
                    continue;
                }
                let shared = a1 & b1;
                let bridge = (a1 & b2) | (a2 & b1);
                let mid = a2 & b2;
                let far = (a2 & b3) | (a3 & b2);
                let x = B::weigh(
                    [
                        shared - pledged,
                        shared & pledged,
                        bridge,
                        bridge - contested,
                        mid,
                        mid - contested,
                        far,
                    ],
                    &w.link,
                ) as f32
                    * UNIT;
                let x = x.max(0.0);
                let chance = x / (1.0 + w.sat * x);
                let stake = 2.0 * a.mass * b.mass;
                total += chance * stake;
                let (to_a, to_b) = (chance * b.mass, chance * a.mass);
                chains += a.pull * to_a + b.pull * to_b;
                a.pull += to_a;
                b.pull += to_b;
                self.links[side].push(Link {
                    ends: [earlier as u8, later as u8],
                    stake,
                });
                if shared.meets(shared) {
                    let stake =
                        stake + w.stone_stake * (2.0 * (a.stones * b.stones) as f32 - stake);
                    let urgency =
                        stake * (1.0 - chance).max(0.0) * if side == 0 { 1.0 } else { w.hot_opp };
                    let cell = Into::<Bitboard>::into(shared).into_iter().next().unwrap();
                    match self.urgent.iter_mut().find(|(other, _)| *other == cell) {
                        Some((_, sum)) => *sum += urgency,
                        None => self.urgent.push((cell, urgency)),
                    }
                }
            }
        }
        total + 2.0 * w.chain * chains
    }
}
