//! What groups are worth, and what a stone gains.

use super::{places, Label, Survey, NO_GROUP};
use crate::description::{Group, Measure, Measures, Reach, Value};
use crate::game::{Bitboard, Bits, Cell, Side};
use crate::simd::Checked;

impl Survey<'_> {
    /// What a stone would add to the worth of its owner's groups less that of the other side's.
    #[inline(always)]
    pub fn gain(&self, cell: Cell, side: Side) -> Value {
        match self.worth.squeezed {
            Some(_) => self.counted_gain(cell, side),
            None => self.measured_gain(cell, side),
        }
    }

    /// The gain of each empty cell. The other entries mean nothing.
    pub fn gains(&self, side: Side) -> [Value; Cell::COUNT] {
        let clearing = self.clearing();
        let shared = clearing.into_iter().next();
        let mut gains = [shared.map_or(0, |cell| self.gain(cell, side)); Cell::COUNT];
        for cell in self.empty - clearing {
            gains[cell.index()] = self.gain(cell, side);
        }
        gains
    }

    /// [`Self::gain`] if a perimeter is the number of empty cells in a halo.
    fn counted_gain(&self, cell: Cell, side: Side) -> Value {
        self.instructions.enter(
            #[inline(always)]
            move || {
                let (mut halo, mut area, mut gain) = (self.halo_of_one(cell), 1, 0);
                for label in self.touched(cell) {
                    let share = self.share(side, label);
                    (halo, area, gain) =
                        (halo | share.halo, area + share.area, gain + share.beside);
                }
                if self.worth.reach == Reach::Corners {
                    for &label in &self.within_reach(cell)[4..] {
                        gain += self.share(side, label).at_a_corner;
                    }
                }
                gain + self.counted_value(side, area, (halo & self.empty).count() - 1)
            },
        )
    }

    /// [`Self::gain`] by measuring every group that changes.
    fn measured_gain(&self, cell: Cell, side: Side) -> Value {
        self.instructions.enter(
            #[inline(always)]
            move || {
                let (labels, taken) = (self.within_reach(cell), Bitboard::of(cell));
                let (mut stones, mut gain) = (taken, 0);
                for &label in &labels[..4] {
                    let joins = self.share(side, label).area > 0;
                    stones = stones | self.entry(label * u8::from(joins)).stones;
                    gain += self.share(side, label).beside;
                }
                let mut group = self.group(side, stones);
                group.empty = group.empty - taken;
                gain += self.measured_value(side, &group);
                if self.worth.reach == Reach::Nowhere {
                    return gain;
                }
                let is_bystander = |place: usize| {
                    (labels[place] != NO_GROUP)
                        & ((place >= 4) | (self.owner(labels[place]) != side))
                };
                for place in places(is_bystander) {
                    let (owner, label) = (self.owner(labels[place]), labels[place]);
                    group.stones = self.entry(label).stones;
                    group.enemy = self.stones[owner.other() as usize];
                    if owner != side {
                        group.enemy = group.enemy | taken;
                    }
                    let change =
                        self.measured_value(owner, &group) + self.share(owner, label).beside;
                    gain += if owner == side { change } else { -change };
                }
                gain
            },
        )
    }

    pub(super) fn appraise(&mut self, label: Label) {
        self.instructions.enter(
            #[inline(always)]
            move || {
                let (owner, entry) = (self.owner(label), self.entry(label));
                let mut worths = [0; 3];
                if self.worth.squeezed.is_some() {
                    let (area, room) = (
                        self.share(owner, label).area,
                        (entry.halo & self.empty).count(),
                    );
                    for (taken, worth) in (0..).zip(&mut worths) {
                        *worth = self.counted_value(owner, area, room.saturating_sub(taken));
                    }
                } else {
                    worths.fill(self.measured_value(owner, &self.group(owner, entry.stones)));
                }
                let (loss, shares) = (
                    worths[0] - worths[1],
                    &mut self.entries[usize::from(label)].shares,
                );
                let own = &mut shares[owner as usize];
                (own.beside, own.at_a_corner, own.carries) = (-worths[0], -loss, true);
                let other = &mut shares[owner.other() as usize];
                (other.beside, other.at_a_corner) = (loss, loss);
                other.carries = worths[1] - worths[2] != loss || self.may_be_uneven;
            },
        );
    }

    #[inline(always)]
    fn group(&self, owner: Side, stones: Bitboard) -> Group {
        Group {
            stones,
            empty: self.empty,
            enemy: self.stones[owner.other() as usize],
            board: self.board,
        }
    }

    #[inline(always)]
    fn counted_value(&self, owner: Side, area: u8, room: u32) -> Value {
        (self.worth.at_room(area, room as u8) * self.points[owner as usize]) as Value
    }

    #[inline(always)]
    fn measured_value(&self, owner: Side, group: &Group) -> Value {
        let mut measures = Measures::default();
        measures[Measure::Area as usize] = group.stones.count() as u16;
        for &measure in &self.worth.perimeters {
            measures[measure as usize] = count(measure, group, self.instructions);
        }
        (self.worth.at(&measures) * self.points[owner as usize]) as Value
    }
}

/// A call, or the compiler would prepare every measure before the loop that takes one or two.
#[inline(never)]
pub fn count(measure: Measure, group: &Group, instructions: Checked) -> u16 {
    instructions.enter(
        #[inline(always)]
        move || measure.of(group),
    )
}
