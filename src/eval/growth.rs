//! How large each cluster will become by taking the empty cells around it.

use super::clusters::Clusters;
use super::weights::{Weights, UNIT};
use crate::game::{Bitboard, Bits};

/// What the clusters of one side come to if none joins another.
pub struct Growth {
    pub points: f32,
    /// The greatest expected size.
    pub largest: f32,
}

/// Fills in the outer rings and the expected size of each cluster of `own`.
#[inline(always)]
pub fn grow<B: Bits>(own: &mut Clusters, other: &Clusters, empty: B, weights: &Weights) -> Growth {
    let (pledged, claimed) = (B::from(own.pledged), B::from(own.liberties));
    let contested = B::from(other.liberties);
    let shadowed = contested.grown();
    let rival = B::from(
        other
            .list
            .first()
            .map_or(Bitboard::EMPTY, |cluster| cluster.rings[0]),
    )
    .grown();
    let (mut points, mut largest, mut leading_growth) = (own.enclosed_points as f32, 0.0, 0.0);
    for cluster in &mut own.list {
        let one = B::from(cluster.rings[0]);
        let two = one.grown() & (empty - one);
        let beyond_two = empty - one - two;
        let three = two.grown() & beyond_two;
        let four = three.grown() & (beyond_two - three);
        let five = four.grown() & (beyond_two - three - four);

        let inner = B::weigh([one, one - contested, one & pledged], &weights.inner);
        let outer = B::weigh(
            [
                two,
                two & one.flanked(),
                two - contested,
                two & claimed,
                three,
                three - contested,
                three & rival,
                four - shadowed,
                five,
            ],
            &weights.outer,
        );
        // The opponent can shut a cluster in if few of its liberties lead further.
        let exits = (one & two.grown()).count() as f32;
        let stones = cluster.stones as f32;
        let growth = outer as f32 * UNIT * (1.0 + weights.size_drive * stones) * exits
            / (exits + weights.exit_need);

        cluster.rings[1] = two.into();
        cluster.rings[2] = three.into();
        cluster.size = stones + inner as f32 * UNIT + growth;
        points += cluster.size * cluster.size;
        largest = super::greater(largest, cluster.size);
        leading_growth = super::greater(leading_growth, cluster.size * growth);
    }
    // A player's moves go to the cluster that gains most from them.
    points += weights.leader_growth * leading_growth + weights.leader * largest * largest;
    Growth { points, largest }
}
