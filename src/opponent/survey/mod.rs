//! Groups and their worth, kept up to date as the search tries its moves.

mod gain;
mod reach;

pub use gain::count;

use std::hint::select_unpredictable;

use crate::description::{Reach, Server, Value, Worth};
use crate::game::{Bitboard, Bits, Cell, Position, Side};
use crate::simd::{Checked, Instructions};

/// A group's number. The last stone of a game is never placed, so a byte is enough.
type Label = u8;

/// The label of an empty cell. Its group adds nothing to any sum, which saves branches.
const NO_GROUP: Label = 0;

/// What a group brings to one side's stone within its reach.
#[derive(Clone, Copy, Default)]
struct Share {
    /// Its halo and its area, if the stone would join it.
    halo: Bitboard,
    area: u8,
    /// The stone's gain, apart from the worth of the group that it makes. If it joins this group, that
    /// is minus the group's worth. Otherwise it is known only for a [squeezed](Worth::squeezed) measure.
    beside: Value,
    at_a_corner: Value,
    /// Whether the stone can change what a distant one of its side gains from this group.
    carries: bool,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// By side.
    shares: [Share; 2],
    stones: Bitboard,
    /// The cells from which a stone can change its worth.
    halo: Bitboard,
}

/// The groups of a position.
pub struct Survey<'a> {
    instructions: Checked,
    worth: &'a Worth,
    /// The value of one point of each side's.
    points: [f64; 2],
    /// Whether a second enemy stone may take more or less from a group than the first, in a worth
    /// for which that cannot be checked group by group.
    may_be_uneven: bool,
    board: Bitboard,
    empty: Bitboard,
    stones: [Bitboard; 2],
    labels: [Label; Cell::COUNT],
    entries: Vec<Entry>,
    /// The shares that the stones on trial have replaced.
    replaced: Vec<(Label, [Share; 2])>,
}

impl<'a> Survey<'a> {
    pub fn new(server: &'a Server, position: &Position, instructions: Instructions) -> Self {
        let (worth, mover) = (&*server.worth, position.to_move());
        let stones = [position.stones(mover), position.stones(!mover)];
        let mut survey = Self {
            instructions: instructions.checked(),
            worth,
            points: [worth.point, worth.point * server.other],
            may_be_uneven: worth.squeezed.is_none() && !worth.is_linear(server.other),
            board: stones[0] | stones[1] | position.empty(),
            empty: position.empty(),
            stones,
            labels: [NO_GROUP; Cell::COUNT],
            entries: Vec::with_capacity(32),
            replaced: Vec::with_capacity(32),
        };
        survey.entries.push(Entry::default());
        for owner in [Side::Mover, Side::Waiter] {
            for stones in stones[owner as usize].split(instructions) {
                let halo = survey.halo(stones);
                if halo.meets(survey.empty) {
                    let label = survey.add_group(owner, stones, halo);
                    for stone in stones {
                        survey.labels[stone.index()] = label;
                    }
                }
            }
        }
        survey
    }

    pub fn empty(&self) -> Bitboard {
        self.empty
    }

    /// Looks at the position with one more stone, which must leave an empty cell.
    #[inline(always)]
    pub fn with_stone<T>(
        &mut self,
        cell: Cell,
        side: Side,
        look: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (before, replaced) = ((self.labels, self.empty, self.stones), self.replaced.len());
        self.place(cell, side);
        let seen = look(self);
        for (label, shares) in self.replaced.drain(replaced..) {
            self.entries[usize::from(label)].shares = shares;
        }
        (self.labels, self.empty, self.stones) = before;
        self.entries.pop();
        seen
    }

    fn place(&mut self, cell: Cell, side: Side) {
        self.instructions.enter(
            #[inline(always)]
            move || {
                let (near, [stones, halo]) = (self.within_reach(cell), self.joined(cell, side));
                self.empty = self.empty - Bitboard::of(cell);
                self.stones[side as usize] = self.stones[side as usize] | stones;
                let new = self.add_group(side, stones, halo);
                for place in places(|place| near[place] != NO_GROUP) {
                    let old = near[place];
                    if place < 4 && self.owner(old) == side {
                        for label in &mut self.labels {
                            *label = if *label == old { new } else { *label };
                        }
                    } else if self.worth.reach != Reach::Nowhere {
                        self.replaced.push((old, self.entry(old).shares));
                        self.appraise(old);
                    }
                }
                self.labels[cell.index()] = new;
            },
        );
    }

    #[inline(always)]
    fn add_group(&mut self, owner: Side, stones: Bitboard, halo: Bitboard) -> Label {
        let label = self.entries.len() as Label;
        self.entries.push(Entry::default());
        let entry = &mut self.entries[usize::from(label)];
        (entry.stones, entry.halo) = (stones, halo);
        let own = &mut entry.shares[owner as usize];
        (own.halo, own.area) = (halo, stones.count() as u8);
        self.appraise(label);
        label
    }

    #[inline(always)]
    fn entry(&self, label: Label) -> &Entry {
        &self.entries[usize::from(label)]
    }

    #[inline(always)]
    fn share(&self, side: Side, label: Label) -> &Share {
        &self.entry(label).shares[side as usize]
    }

    #[inline(always)]
    fn owner(&self, label: Label) -> Side {
        select_unpredictable(
            self.share(Side::Mover, label).area > 0,
            Side::Mover,
            Side::Waiter,
        )
    }

    #[inline(always)]
    fn halo(&self, stones: Bitboard) -> Bitboard {
        match self.worth.reach {
            Reach::Corners => stones.blurred(),
            _ => stones.grown(),
        }
    }

    #[inline(always)]
    fn halo_of_one(&self, cell: Cell) -> Bitboard {
        let has_corners = self.worth.reach == Reach::Corners;
        Bitboard::around(cell, has_corners)
    }

    /// The groups beside an empty cell, each once.
    #[inline(always)]
    fn touched(&self, cell: Cell) -> [Label; 4] {
        let label = |place: usize| self.labels[cell.ring()[place].index()];
        let [a, b, c, d] = [label(0), label(1), label(2), label(3)];
        let unless = |repeated: bool, label| select_unpredictable(repeated, NO_GROUP, label);
        [
            a,
            unless(b == a, b),
            unless((c == a) | (c == b), c),
            unless((d == a) | (d == b) | (d == c), d),
        ]
    }

    /// The [touched](Self::touched) groups, and then any others at the cell's corners that matter.
    #[inline(always)]
    fn within_reach(&self, cell: Cell) -> [Label; 8] {
        let [a, b, c, d] = self.touched(cell);
        let mut labels = [a, b, c, d, NO_GROUP, NO_GROUP, NO_GROUP, NO_GROUP];
        if self.worth.reach == Reach::Corners {
            for place in 4..8 {
                let label = self.labels[cell.ring()[place].index()];
                let is_repeated =
                    (labels[..place].iter()).fold(false, |any, &old| any | (old == label));
                labels[place] = select_unpredictable(is_repeated, NO_GROUP, label);
            }
        }
        labels
    }

    /// The stones and the halo of the group that a stone would make.
    #[inline(always)]
    fn joined(&self, cell: Cell, side: Side) -> [Bitboard; 2] {
        let (mut stones, mut halo) = (Bitboard::of(cell), self.halo_of_one(cell));
        for label in self.touched(cell) {
            let entry = self.entry(label * u8::from(self.share(side, label).area > 0));
            (stones, halo) = (stones | entry.stones, halo | entry.halo);
        }
        [stones, halo]
    }
}

/// Those of the eight places around a cell that are `wanted`, with one branch for each that is.
#[inline(always)]
fn places(wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
    let mut places = (0..8).fold(0_u8, |all, place| all | u8::from(wanted(place)) << place);
    std::iter::from_fn(move || {
        let place = (places != 0).then(|| places.trailing_zeros() as usize);
        places &= places.wrapping_sub(1);
        place
    })
}
