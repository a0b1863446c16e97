//! Groups and their worth, kept up to date as the search tries its moves.

use std::hint::select_unpredictable;

use crate::description::{Group, Measure, Measures, Reach, Server, Value, Worth};
use crate::game::{Bitboard, Bits, Cell, Position, Side};
use crate::simd::{Checked, Instructions};

/// A group's number. The last stone of a game is never placed, so a byte is enough.
type Label = u8;

/// The label of an empty cell. Its group adds nothing to any sum, which saves branches.
const NO_GROUP: Label = 0;

/// What a group brings to one side's stone beside it. An enemy group brings no stones.
#[derive(Clone, Copy)]
struct Share {
    stones: Bitboard,
    is_own: bool,
    /// The stone's gain, apart from the worth of the group that it makes. From an enemy group it is
    /// known only if the worth has a [squeezed](Worth::squeezed) measure.
    gain: Value,
}

impl Share {
    const NOTHING: Self = Self {
        stones: Bitboard::EMPTY,
        is_own: false,
        gain: 0,
    };
}

/// The groups of a position.
pub struct Survey<'a> {
    pub instructions: Checked,
    worth: &'a Worth,
    /// The value of one point of each side's.
    points: [f64; 2],
    board: Bitboard,
    empty: Bitboard,
    stones: [Bitboard; 2],
    labels: [Label; Cell::COUNT],
    /// By side, then by label.
    shares: [[Share; Cell::COUNT]; 2],
    last_label: Label,
}

impl<'a> Survey<'a> {
    /// It has no groups until [`Self::label_groups`].
    #[inline(always)]
    pub fn new(server: &'a Server, position: &Position, instructions: Instructions) -> Self {
        let (worth, mover) = (&*server.worth, position.to_move());
        let stones = [position.stones(mover), position.stones(!mover)];
        Self {
            instructions: instructions.checked(),
            worth,
            points: [worth.point, worth.point * server.other],
            board: stones[0] | stones[1] | position.empty(),
            empty: position.empty(),
            stones,
            labels: [NO_GROUP; Cell::COUNT],
            shares: [[Share::NOTHING; Cell::COUNT]; 2],
            last_label: NO_GROUP,
        }
    }

    pub fn label_groups(&mut self) {
        for owner in [Side::Mover, Side::Waiter] {
            for stones in self.stones[owner as usize].groups() {
                let label = self.add_group(owner, stones);
                for stone in stones {
                    self.labels[stone.index()] = label;
                }
            }
        }
    }

    pub fn empty(&self) -> Bitboard {
        self.empty
    }

    /// What a stone would add to the worth of its owner's groups less that of the other side's.
    pub fn gain(&self, cell: Cell, side: Side) -> Value {
        self.instructions.enter(
            #[inline(always)]
            move || {
                let (stones, gain) = self.joined(cell, side);
                let mut group = self.group(side, stones);
                group.empty = group.empty - Bitboard::of(cell);
                let gain = gain + self.value(side, &self.measure(&group));
                match (self.worth.reach, self.worth.squeezed) {
                    (Reach::Nowhere, _) | (Reach::Sides, Some(_)) => gain,
                    _ => gain + self.further_gain(cell, side),
                }
            },
        )
    }

    /// What a stone gains from the groups that it does not join, beyond their shares.
    #[inline(always)]
    fn further_gain(&self, cell: Cell, side: Side) -> Value {
        let mut gain = 0;
        for (place, label) in self.within_reach(cell).into_iter().enumerate() {
            let (owner, is_beside) = (self.owner(label), place < 4);
            if label == NO_GROUP || is_beside && (owner == side || self.worth.squeezed.is_some()) {
                continue;
            }
            let loss = if self.worth.squeezed.is_some() {
                self.share(owner.other(), label).gain
            } else {
                let own = self.share(owner, label);
                let mut group = self.group(owner, own.stones);
                group.empty = group.empty - Bitboard::of(cell);
                if owner != side {
                    group.enemy = group.enemy | Bitboard::of(cell);
                }
                -own.gain - self.value(owner, &self.measure_apart(&group))
            };
            gain += if owner == side { -loss } else { loss };
        }
        gain
    }

    /// Whether a stone would unite two groups or more.
    #[inline(always)]
    pub fn unites(&self, cell: Cell, side: Side) -> bool {
        let is_own = |label| usize::from(self.share(side, label).is_own);
        self.touched(cell).into_iter().map(is_own).sum::<usize>() > 1
    }

    /// The other empty cells where a stone of `side`'s would change the gain of `watcher`.
    #[inline(always)]
    pub fn disturbed(&self, cell: Cell, side: Side, watcher: Side) -> Bitboard {
        let changed = || {
            let stones = |label| self.share(self.owner(label), label).stones;
            let labels = self.within_reach(cell).into_iter();
            labels.fold(Bitboard::of(cell), |all, label| all | stones(label))
        };
        let cells = match self.worth.reach {
            Reach::Corners => changed().blurred(),
            Reach::Sides => (self.joined(cell, side).0 | self.joined(cell, side.other()).0).grown(),
            Reach::Nowhere if side == watcher => self.joined(cell, side).0.grown(),
            Reach::Nowhere => return Bitboard::EMPTY,
        };
        cells & (self.empty - Bitboard::of(cell))
    }

    /// Looks at the position with one more stone, which must leave an empty cell.
    #[inline(always)]
    pub fn with_stone<T>(
        &mut self,
        cell: Cell,
        side: Side,
        look: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (near, before) = (
            self.within_reach(cell),
            (self.labels, self.empty, self.stones),
        );
        let gains = near.map(|label| self.gains(label));
        self.place(cell, side, near);
        let seen = look(self);
        for (label, gains) in near.into_iter().zip(gains) {
            self.share_mut(Side::Mover, label).gain = gains[0];
            self.share_mut(Side::Waiter, label).gain = gains[1];
        }
        (self.labels, self.empty, self.stones) = before;
        self.last_label -= 1;
        seen
    }

    fn place(&mut self, cell: Cell, side: Side, near: [Label; 8]) {
        self.instructions.enter(
            #[inline(always)]
            move || {
                let stones = self.joined(cell, side).0;
                self.empty = self.empty - Bitboard::of(cell);
                self.stones[side as usize] = self.stones[side as usize] | stones;
                let new = self.add_group(side, stones);
                for old in near.into_iter().filter(|&label| label != NO_GROUP) {
                    if self.share(side, old).stones.meets(stones) {
                        for label in &mut self.labels {
                            *label = if *label == old { new } else { *label };
                        }
                    } else if self.worth.reach != Reach::Nowhere {
                        self.appraise(self.owner(old), old);
                    }
                }
                self.labels[cell.index()] = new;
            },
        );
    }

    fn add_group(&mut self, owner: Side, stones: Bitboard) -> Label {
        self.last_label += 1;
        let label = self.last_label;
        *self.share_mut(owner, label) = Share {
            stones,
            is_own: true,
            gain: 0,
        };
        *self.share_mut(owner.other(), label) = Share::NOTHING;
        self.appraise(owner, label);
        label
    }

    fn appraise(&mut self, owner: Side, label: Label) {
        let mut measures = self.measure_apart(&self.group(owner, self.share(owner, label).stones));
        let worth = self.value(owner, &measures);
        self.share_mut(owner, label).gain = -worth;
        if let Some(squeezed) = self.worth.squeezed {
            measures[squeezed as usize] = measures[squeezed as usize].saturating_sub(1);
            self.share_mut(owner.other(), label).gain = worth - self.value(owner, &measures);
        }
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

    /// The measures that the worth names. The likeliest are taken in place, for their speed.
    #[inline(always)]
    fn measure(&self, group: &Group) -> Measures {
        if self.worth.measures != [Measure::Area, Measure::Liberties] {
            return self.measure_apart(group);
        }
        let mut measures = Measures::default();
        measures[Measure::Area as usize] = Measure::Area.of(group);
        measures[Measure::Liberties as usize] = Measure::Liberties.of(group);
        measures
    }

    /// [`Self::measure`] as a call, so that the code for all the measures is compiled once.
    fn measure_apart(&self, group: &Group) -> Measures {
        self.instructions.enter(
            #[inline(always)]
            || {
                let mut measures = Measures::default();
                for &measure in &self.worth.measures {
                    measures[measure as usize] = measure.of(group);
                }
                measures
            },
        )
    }

    #[inline(always)]
    fn value(&self, owner: Side, measures: &Measures) -> Value {
        (self.worth.at(measures) * self.points[owner as usize]) as Value
    }

    fn share(&self, side: Side, label: Label) -> &Share {
        &self.shares[side as usize][usize::from(label)]
    }

    fn share_mut(&mut self, side: Side, label: Label) -> &mut Share {
        &mut self.shares[side as usize][usize::from(label)]
    }

    #[inline(always)]
    fn gains(&self, label: Label) -> [Value; 2] {
        let [mover, waiter] = &self.shares;
        [
            mover[usize::from(label)].gain,
            waiter[usize::from(label)].gain,
        ]
    }

    #[inline(always)]
    fn owner(&self, label: Label) -> Side {
        select_unpredictable(
            self.share(Side::Mover, label).is_own,
            Side::Mover,
            Side::Waiter,
        )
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

    /// The [touched](Self::touched) groups, and then any others at the cell's corners that matter.
    #[inline(always)]
    fn within_reach(&self, cell: Cell) -> [Label; 8] {
        let [a, b, c, d] = self.touched(cell);
        let mut labels = [a, b, c, d, NO_GROUP, NO_GROUP, NO_GROUP, NO_GROUP];
        if self.worth.reach == Reach::Corners {
            for (place, corner) in (4..).zip(cell.corners()) {
                let label = self.labels[corner.index()];
                let is_repeated = labels.iter().fold(false, |any, &old| any | (old == label));
                labels[place] = select_unpredictable(is_repeated, NO_GROUP, label);
            }
        }
        labels
    }

    /// The group that a stone would make, and the sum of its neighbours' shares of gain.
    #[inline(always)]
    fn joined(&self, cell: Cell, side: Side) -> (Bitboard, Value) {
        let (mut stones, mut gain) = (Bitboard::of(cell), 0);
        for label in self.touched(cell) {
            let share = self.share(side, label);
            stones = stones | share.stones;
            gain += share.gain;
        }
        (stones, gain)
    }
}
