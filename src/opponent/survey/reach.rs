//! Which gains a stone can change, so that the search works out no others again.

use super::{Label, Survey};
use crate::description::{edge, Reach, Value};
use crate::game::{Bitboard, Cell, Side};

impl Survey<'_> {
    /// Whether a stone would unite two groups or more.
    pub fn unites(&self, cell: Cell, side: Side) -> bool {
        let is_own = |&&label: &&Label| self.share(side, label).area > 0;
        self.touched(cell).iter().filter(is_own).count() > 1
    }

    /// The other empty cells where a stone would change the gain of the other side.
    #[inline(always)]
    pub fn contested(&self, cell: Cell) -> Bitboard {
        if self.worth.reach == Reach::Nowhere {
            return Bitboard::EMPTY;
        }
        let mut cells = self.halo_of_one(cell);
        self.each_within_reach(
            cell,
            #[inline(always)]
            |label| cells = cells | self.entry(label).halo,
        );
        cells & (self.empty - Bitboard::of(cell))
    }

    /// The other empty cells where a stone would change its own side's gain through a group, and
    /// then the others within its own reach.
    #[inline(always)]
    pub fn disturbed(&self, cell: Cell, side: Side) -> [Bitboard; 2] {
        let (mut near, mut far) = (Bitboard::EMPTY, Bitboard::EMPTY);
        self.each_within_reach(
            cell,
            #[inline(always)]
            |label| {
                let carrier = label * u8::from(self.share(side, label).carries);
                far = far | self.entry(carrier).halo;
                near = near | self.entry(label).halo;
            },
        );
        let (own, others) = (self.halo_of_one(cell), self.empty - Bitboard::of(cell));
        // Two stones can take from a group what neither does alone, such as a stone's last liberty.
        if self.worth.squeezed.is_none() && self.worth.reach != Reach::Nowhere {
            far = far | (near & self.halo(own));
        }
        [far & others, (own & others) - far]
    }

    /// [`Worth::pairing`] for the stones of `side`, with room for the rounding of each worth.
    pub fn pairing(&self, side: Side) -> Value {
        (self.worth.pairing * self.points[side as usize]) as Value + 5
    }

    /// The cells within reach of the groups of `side`.
    pub fn claimed(&self, side: Side) -> Bitboard {
        self.halo(self.stones[side as usize])
    }

    /// The cells that have eight empty neighbours, so none on the edge. A stone gains the same on each.
    pub fn clearing(&self) -> Bitboard {
        self.empty - edge(self.board) - (self.board - self.empty).blurred()
    }

    /// The empty cells, on the edge too, that have no stone in the 5×5 square around them.
    pub fn remote(&self) -> Bitboard {
        self.empty - (self.board - self.empty).blurred().blurred()
    }

    /// Visits what [`Self::within_reach`] finds, but some groups more than once.
    #[inline(always)]
    fn each_within_reach(&self, cell: Cell, mut visit: impl FnMut(Label)) {
        let (sides, corners) = cell.ring().split_at(4);
        for at in sides {
            visit(self.labels[at.index()]);
        }
        if self.worth.reach == Reach::Corners {
            for at in corners {
                visit(self.labels[at.index()]);
            }
        }
    }
}
