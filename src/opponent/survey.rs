//! Groups and their worth, kept up to date as the search tries its moves.

use std::hint::select_unpredictable;

use super::worth::{Perimeter, Value, Worth};
use crate::game::{Bitboard, Bits, Cell, Side};
use crate::simd::{Checked, Instructions};

/// A group's number. The last stone of a game is never placed, so a byte is enough.
type Label = u8;

/// The label of an empty cell. Its group adds nothing to any sum, which saves branches.
const NO_GROUP: Label = 0;

/// What a group brings to one side's stone beside it. An enemy group brings no cells and no area.
#[derive(Clone, Copy)]
struct Share {
    /// Its stones and their neighbours.
    halo: Bitboard,
    area: u32,
    /// Its contacts or its boundary, if those are what counts.
    sides: u32,
    /// The stone's gain, apart from the worth of the group that it makes, if they share one side.
    gain: Value,
}

impl Share {
    const NOTHING: Self = Self {
        halo: Bitboard::EMPTY,
        area: 0,
        sides: 0,
        gain: 0,
    };
}

/// The groups of a position.
pub struct Survey<'a> {
    pub instructions: Checked,
    worth: &'a Worth,
    empty: Bitboard,
    labels: [Label; Cell::COUNT],
    /// By side, then by label.
    shares: [[Share; Cell::COUNT]; 2],
    last_label: Label,
}

impl<'a> Survey<'a> {
    /// It has no groups until [`Self::add_stones`].
    #[inline(always)]
    pub fn new(worth: &'a Worth, empty: Bitboard, instructions: Instructions) -> Self {
        Self {
            instructions: instructions.checked(),
            worth,
            empty,
            labels: [NO_GROUP; Cell::COUNT],
            shares: [[Share::NOTHING; Cell::COUNT]; 2],
            last_label: NO_GROUP,
        }
    }

    pub fn add_stones(&mut self, mover: Bitboard, waiter: Bitboard) {
        self.instructions.enter(
            #[inline(always)]
            || {
                for (owner, mut stones) in [(Side::Mover, mover), (Side::Waiter, waiter)] {
                    while let Some(group) = stones.take_group::<Bitboard>() {
                        self.label(owner, group);
                    }
                }
            },
        );
    }

    pub fn empty(&self) -> Bitboard {
        self.empty
    }

    /// What a stone would add to the worth of its owner's groups less that of the other side's.
    pub fn gain(&self, cell: Cell, side: Side) -> Value {
        self.instructions.enter(
            #[inline(always)]
            move || self.inlined_gain(cell, side),
        )
    }

    /// [`Self::gain`] for the hottest loops.
    #[inline(always)]
    pub fn inlined_gain(&self, cell: Cell, side: Side) -> Value {
        let joined = self.joined(cell, side);
        let (perimeter, squeeze) = match self.worth.perimeter {
            Perimeter::Ignored => (0, 0),
            Perimeter::Liberties => ((joined.halo & self.empty).count() - 1, 0),
            Perimeter::Boundary => (self.sides_with(cell, side, joined.sides), 0),
            Perimeter::Contacts => (
                self.sides_with(cell, side, joined.sides),
                self.further_squeeze(cell, side),
            ),
        };
        joined.gain
            + squeeze
            + self
                .worth
                .of(side, joined.area as usize, perimeter as usize)
    }

    /// The contacts or the boundary of a new stone's group, given those of the groups that it joins.
    #[inline(always)]
    fn sides_with(&self, cell: Cell, side: Side, joined: u32) -> u32 {
        let (mut own, mut empty) = (0, 0);
        for next in cell.neighbours() {
            let label = self.labels[next.index()];
            own += u32::from(self.share(side, label).area > 0);
            empty += u32::from(self.empty.contains(next) & (next != cell));
        }
        match self.worth.perimeter {
            Perimeter::Contacts => joined + empty - own,
            Perimeter::Boundary => joined + 4 - 2 * own,
            Perimeter::Liberties | Perimeter::Ignored => 0,
        }
    }

    /// What enemy groups lose, beyond their share, by having more than one contact with `cell`.
    #[inline(always)]
    fn further_squeeze(&self, cell: Cell, side: Side) -> Value {
        let mut loss = 0;
        for label in self.touched(cell) {
            let (enemy, contacts) = (self.share(side.other(), label), self.contacts(cell, label));
            if (enemy.area > 0) & (contacts > 1) {
                let worth = |lost| {
                    self.worth.of(
                        side.other(),
                        enemy.area as usize,
                        (enemy.sides - lost) as usize,
                    )
                };
                loss += worth(1) - worth(contacts);
            }
        }
        loss
    }

    /// The sides that an empty cell shares with a group.
    #[inline(always)]
    fn contacts(&self, cell: Cell, label: Label) -> u32 {
        let [a, b, c, d] = cell
            .neighbours()
            .map(|next| u32::from(self.labels[next.index()] == label));
        a + b + c + d
    }

    /// Whether a stone would unite two groups or more.
    #[inline(always)]
    pub fn unites(&self, cell: Cell, side: Side) -> bool {
        let is_own = |label| usize::from(self.share(side, label).area > 0);
        self.touched(cell).into_iter().map(is_own).sum::<usize>() > 1
    }

    /// The other empty cells where a stone of `side`'s would change the gain of `watcher`.
    #[inline(always)]
    pub fn disturbed(&self, cell: Cell, side: Side, watcher: Side) -> Bitboard {
        let halo = |side| self.joined(cell, side).halo;
        let cells = if self.can_be_squeezed() {
            halo(Side::Mover) | halo(Side::Waiter)
        } else if side == watcher {
            halo(side)
        } else {
            return Bitboard::EMPTY;
        };
        cells & (self.empty - Bitboard::of(cell))
    }

    /// Whether a stone takes anything from the enemy groups beside it.
    #[inline(always)]
    fn can_be_squeezed(&self) -> bool {
        matches!(
            self.worth.perimeter,
            Perimeter::Liberties | Perimeter::Contacts
        )
    }

    /// Looks at the position with one more stone, which must leave an empty cell.
    #[inline(always)]
    pub fn with_stone<T>(
        &mut self,
        cell: Cell,
        side: Side,
        look: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (touched, labels, empty) = (self.touched(cell), self.labels, self.empty);
        let enemies = touched.map(|label| *self.share(side.other(), label));
        let squeezes = touched.map(|label| self.share(side, label).gain);
        self.place(cell, side, touched);
        let seen = look(self);
        for (index, label) in touched.into_iter().enumerate() {
            self.share_mut(side, label).gain = squeezes[index];
            *self.share_mut(side.other(), label) = enemies[index];
        }
        (self.labels, self.empty) = (labels, empty);
        self.last_label -= 1;
        seen
    }

    fn place(&mut self, cell: Cell, side: Side, touched: [Label; 4]) {
        self.instructions.enter(
            #[inline(always)]
            move || {
                let joined = self.joined(cell, side);
                let sides = self.sides_with(cell, side, joined.sides);
                self.empty = self.empty - Bitboard::of(cell);
                let new = self.add_group(side, Share { sides, ..joined });
                for old in touched.into_iter().filter(|&label| label != NO_GROUP) {
                    if self.share(side, old).area > 0 {
                        for label in &mut self.labels {
                            *label = if *label == old { new } else { *label };
                        }
                    } else if self.can_be_squeezed() {
                        if self.worth.perimeter == Perimeter::Contacts {
                            self.share_mut(side.other(), old).sides -= self.contacts(cell, old);
                        }
                        self.appraise(side.other(), old);
                    }
                }
                self.labels[cell.index()] = new;
            },
        );
    }

    /// Labels a group that is on the board from the start.
    #[inline(always)]
    fn label(&mut self, owner: Side, stones: Bitboard) {
        let facing = |cells: Bitboard| {
            stones
                .shifts()
                .into_iter()
                .map(|moved| (moved & cells).count())
                .sum::<u32>()
        };
        let sides = match self.worth.perimeter {
            Perimeter::Contacts => facing(self.empty),
            Perimeter::Boundary => 4 * stones.count() - facing(stones),
            Perimeter::Liberties | Perimeter::Ignored => 0,
        };
        let label = self.add_group(
            owner,
            Share {
                halo: stones.grown(),
                area: stones.count(),
                sides,
                gain: 0,
            },
        );
        for stone in stones {
            self.labels[stone.index()] = label;
        }
    }

    #[inline(always)]
    fn add_group(&mut self, owner: Side, group: Share) -> Label {
        self.last_label += 1;
        let label = self.last_label;
        *self.share_mut(owner, label) = group;
        *self.share_mut(owner.other(), label) = Share::NOTHING;
        self.appraise(owner, label);
        label
    }

    #[inline(always)]
    fn appraise(&mut self, owner: Side, label: Label) {
        let &Share {
            halo, area, sides, ..
        } = self.share(owner, label);
        let perimeter = match self.worth.perimeter {
            Perimeter::Liberties => (halo & self.empty).count(),
            _ => sides,
        };
        let squeezed = perimeter.saturating_sub(self.can_be_squeezed().into());
        let worth = self.worth.of(owner, area as usize, perimeter as usize);
        self.share_mut(owner, label).gain = -worth;
        self.share_mut(owner.other(), label).gain =
            worth - self.worth.of(owner, area as usize, squeezed as usize);
    }

    fn share(&self, side: Side, label: Label) -> &Share {
        &self.shares[side as usize][usize::from(label)]
    }

    fn share_mut(&mut self, side: Side, label: Label) -> &mut Share {
        &mut self.shares[side as usize][usize::from(label)]
    }

    /// The groups beside an empty cell, each once.
    #[inline(always)]
    fn touched(&self, cell: Cell) -> [Label; 4] {
        let [a, b, c, d] = cell.neighbours().map(|next| self.labels[next.index()]);
        let unless = |repeated: bool, label| select_unpredictable(repeated, NO_GROUP, label);
        [
            a,
            unless(b == a, b),
            unless((c == a) | (c == b), c),
            unless((d == a) | (d == b) | (d == c), d),
        ]
    }

    /// The sum of a stone and of what its neighbours bring.
    #[inline(always)]
    fn joined(&self, cell: Cell, side: Side) -> Share {
        let mut sum = Share {
            halo: Bitboard::around(cell),
            area: 1,
            sides: 0,
            gain: 0,
        };
        for label in self.touched(cell) {
            let share = self.share(side, label);
            sum.halo = sum.halo | share.halo;
            sum.area += share.area;
            sum.sides += share.sides;
            sum.gain += share.gain;
        }
        sum
    }
}
