//! Groups that cannot be cut apart, taken together.

use crate::game::{Bitboard, Bits, Group, MAX_GROUPS};

/// Groups of one colour that are linked by pairs of shared liberties: if the opponent takes one
/// of a pair, the owner takes the other.
#[derive(Clone, Copy)]
pub struct Cluster {
    pub liberties: Bitboard,
    pub stones: i32,
    pub groups: i32,
    /// The stones of its largest group.
    pub core: i32,
}

/// The clusters of one colour.
pub struct Clusters {
    /// The first holds the largest group that can still grow.
    pub list: Vec<Cluster>,
    /// The liberties of all of them.
    pub liberties: Bitboard,
    /// The liberties that hold a link together, and so cannot hold another.
    pub pledged: Bitboard,
    /// The points of the groups that have no liberty.
    pub enclosed_points: i32,
}

impl Clusters {
    pub fn new() -> Self {
        Self {
            list: Vec::with_capacity(MAX_GROUPS),
            liberties: Bitboard::EMPTY,
            pledged: Bitboard::EMPTY,
            enclosed_points: 0,
        }
    }

    /// Sorts `groups` into clusters. Earlier groups have the first claim to a liberty.
    #[inline(always)]
    pub fn gather<B: Bits>(&mut self, groups: &[Group], empty: B) {
        self.list.clear();
        self.enclosed_points = 0;
        let mut all_liberties = B::from(Bitboard::EMPTY);
        let mut pledged = all_liberties;
        for group in groups {
            if !empty.meets(group.halo.into()) {
                self.enclosed_points += group.size * group.size;
                continue;
            }
            let liberties = empty & group.halo.into();
            self.list.push(Cluster {
                liberties: liberties.into(),
                stones: group.size,
                groups: 1,
                core: group.size,
            });
            if ((liberties & all_liberties) - pledged).count() >= 2 {
                self.link_last(&mut pledged);
            }
            all_liberties = all_liberties | liberties;
        }
        self.liberties = all_liberties.into();
        self.pledged = pledged.into();
    }

    /// Merges the last cluster with each that it is linked to, directly or as a result.
    #[inline(always)]
    fn link_last<B: Bits>(&mut self, pledged: &mut B) {
        let mut current = self.list.len() - 1;
        let mut other = 0;
        let mut free = B::from(self.list[current].liberties) - *pledged;
        while other < self.list.len() {
            let shared = free & self.list[other].liberties.into();
            if other == current || !shared.meets(shared) || shared.count() < 2 {
                other += 1;
                continue;
            }
            // With three or more, no one of them is needed.
            if shared.count() == 2 {
                *pledged = *pledged | shared;
            }
            let absorbed = self.list.swap_remove(current.max(other));
            current = current.min(other);
            let kept = &mut self.list[current];
            let liberties = B::from(kept.liberties) | absorbed.liberties.into();
            kept.liberties = liberties.into();
            kept.stones += absorbed.stones;
            kept.groups += absorbed.groups;
            kept.core = kept.core.max(absorbed.core);
            free = liberties - *pledged;
            other = 0;
        }
    }
}
