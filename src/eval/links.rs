//! The joins between clusters that may yet be made or cut.

use super::clusters::Clusters;
use super::greater;
use super::weights::{Weights, UNIT};
use crate::game::{Bitboard, Bits, Cell};

/// What is at stake on each cell where one stone makes or cuts a join. A cell can serve both sides.
pub struct Urgency {
    stakes: [f32; Cell::COUNT],
    highest: f32,
}

impl Urgency {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            stakes: [0.0; Cell::COUNT],
            highest: 0.0,
        }
    }

    #[inline(always)]
    fn add(&mut self, cell: Cell, stake: f32) {
        self.stakes[cell.index()] += stake;
        self.highest = greater(self.highest, self.stakes[cell.index()]);
    }

    #[inline(always)]
    pub fn highest(&self) -> f32 {
        self.highest
    }
}

/// The points that `own` expects from joins: clusters of sizes a and b gain 2ab.
/// The stakes of those that hang on one cell go to `urgency`, times `haste`.
#[inline(always)]
pub fn expected_points<B: Bits>(
    own: &mut Clusters,
    other: &Clusters,
    weights: &Weights,
    urgency: &mut Urgency,
    haste: f32,
) -> f32 {
    let (pledged, contested) = (B::from(own.pledged), B::from(other.liberties));
    let (mut direct, mut chained) = (0.0, 0.0);
    let mut rest = &mut own.list[..];
    while let [a, others @ ..] = rest {
        let [a1, a2, a3] = a.rings::<B>();
        for b in &mut *others {
            let [b1, b2, b3] = b.rings::<B>();
            if !(a1 | a2 | a3).meets(b1 | b2) {
                continue;
            }
            let (shared, bridge, far) = (a1 & b1, (a1 & b2) | (a2 & b1), (a2 & b3) | (a3 & b2));
            let sets = [
                shared - pledged,
                shared & pledged,
                bridge,
                bridge - contested,
                a2 & b2,
                far,
            ];
            let odds = B::weigh(sets, &weights.link).max(0) as f32 * UNIT;
            let chance = odds / (1.0 + weights.link_saturation * odds);
            let stake = 2.0 * a.size * b.size;
            direct += chance * stake;

            // Two clusters that both join a third are joined to each other.
            chained += 2.0 * chance * (a.recruits * b.size + b.recruits * a.size);
            a.recruits += chance * b.size;
            b.recruits += chance * a.size;

            if a1.meets(b1) {
                let shared: Bitboard = shared.into();
                urgency.add(shared.first(), haste * stake * greater(1.0 - chance, 0.0));
            }
        }
        rest = others;
    }
    direct + weights.link_chain * chained
}
