//! Groups and their worth, kept up to date as the search tries its moves.

use std::hint::select_unpredictable;

use crate::cells::{Cell, Cells, MAX_AREA};
use crate::worth::{Side, Value, Worth};

/// A group's number. The last stone of a game is never placed, so a byte is enough.
type Label = u8;

/// The label of an empty cell. Its group adds nothing to any sum, which saves branches.
const NO_GROUP: Label = 0;

#[derive(Clone, Copy)]
struct Group {
    /// Its stones and their neighbours.
    halo: Cells,
    owner: Side,
    area: u16,
    /// What each side gains by a stone beside it, apart from the worth of that stone's group.
    touch: [Value; 2],
}

/// The groups of a position.
pub struct Survey<'a> {
    worth: &'a Worth,
    empty: Cells,
    labels: [Label; MAX_AREA],
    groups: [Group; MAX_AREA],
    last_label: Label,
}

impl<'a> Survey<'a> {
    pub fn new(worth: &'a Worth, empty: Cells, mover: Cells, waiter: Cells) -> Self {
        let nothing = Group {
            halo: Cells::NONE,
            owner: Side::Mover,
            area: 0,
            touch: [0; 2],
        };
        let mut survey = Self {
            worth,
            empty,
            labels: [NO_GROUP; MAX_AREA],
            groups: [nothing; MAX_AREA],
            last_label: NO_GROUP,
        };
        let mut pending = Vec::with_capacity(MAX_AREA);
        for (owner, stones) in [(Side::Mover, mover), (Side::Waiter, waiter)] {
            for stone in stones.iter() {
                if survey.labels[stone.index()] == NO_GROUP {
                    pending.push(stone);
                    survey.flood(owner, stones, &mut pending);
                }
            }
        }
        survey
    }

    pub fn empty(&self) -> Cells {
        self.empty
    }

    /// What a stone would add to the worth of its owner's groups less that of the other side's.
    #[inline]
    pub fn gain(&self, cell: Cell, side: Side) -> Value {
        let touched = self.touched(cell);
        let (halo, area) = self.joined(cell, side, touched);
        let liberties = if self.worth.is_blind() {
            0
        } else {
            (halo & self.empty).count() - 1
        };
        let touch = |label| self.group(label).touch[side as usize];
        self.worth.of(side, area.into(), liberties) + touched.into_iter().map(touch).sum::<Value>()
    }

    /// The other empty cells where a stone of `side`'s would change the gain of `watcher`.
    #[inline]
    pub fn disturbed(&self, cell: Cell, side: Side, watcher: Side) -> Cells {
        let mut cells = Cells::NONE;
        if !self.worth.is_blind() {
            cells = cell.halo();
            for next in cell.neighbours() {
                cells |= self.group(self.labels[next.index()]).halo;
            }
        } else if side == watcher {
            cells = self.joined(cell, side, self.touched(cell)).0;
        }
        cells.remove(cell);
        cells & self.empty
    }

    /// Looks at the position with one more stone, which must leave an empty cell.
    pub fn with_stone<T>(
        &mut self,
        cell: Cell,
        side: Side,
        look: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let touched = self.touched(cell);
        let labels = self.labels;
        let touches = touched.map(|label| self.group(label).touch);
        self.place(cell, side, touched);
        let seen = look(self);
        for (label, touch) in touched.into_iter().zip(touches) {
            self.groups[usize::from(label)].touch = touch;
        }
        self.labels = labels;
        self.last_label -= 1;
        self.empty.insert(cell);
        seen
    }

    fn place(&mut self, cell: Cell, side: Side, touched: [Label; 4]) {
        let (halo, area) = self.joined(cell, side, touched);
        self.empty.remove(cell);
        let new = self.add_group(side, halo, area);
        self.labels[cell.index()] = new;
        for old in touched.into_iter().filter(|&label| label != NO_GROUP) {
            if self.group(old).owner == side {
                for label in &mut self.labels {
                    *label = if *label == old { new } else { *label };
                }
            } else if !self.worth.is_blind() {
                self.appraise(old);
            }
        }
    }

    /// Labels the group of the one stone that is `pending`.
    fn flood(&mut self, owner: Side, mut unseen: Cells, pending: &mut Vec<Cell>) {
        let (mut halo, mut area) = (Cells::NONE, 0);
        unseen.remove(pending[0]);
        while let Some(stone) = pending.pop() {
            self.labels[stone.index()] = self.last_label + 1;
            halo |= stone.halo();
            area += 1;
            for next in stone.neighbours() {
                if unseen.contains(next) {
                    unseen.remove(next);
                    pending.push(next);
                }
            }
        }
        self.add_group(owner, halo, area);
    }

    fn add_group(&mut self, owner: Side, halo: Cells, area: u16) -> Label {
        self.last_label += 1;
        let group = &mut self.groups[usize::from(self.last_label)];
        (group.owner, group.halo, group.area) = (owner, halo, area);
        self.appraise(self.last_label);
        self.last_label
    }

    fn appraise(&mut self, label: Label) {
        let group = &mut self.groups[usize::from(label)];
        let with = |liberties| self.worth.of(group.owner, group.area.into(), liberties);
        let liberties = (group.halo & self.empty).count();
        let (worth, squeezed) = (with(liberties), with(liberties.saturating_sub(1)));
        group.touch[group.owner as usize] = -worth;
        group.touch[group.owner.other() as usize] = worth - squeezed;
    }

    fn group(&self, label: Label) -> &Group {
        &self.groups[usize::from(label)]
    }

    /// The groups beside an empty cell, each once.
    #[inline]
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

    /// The halo and the area of the group that a stone would make.
    #[inline]
    fn joined(&self, cell: Cell, side: Side, touched: [Label; 4]) -> (Cells, u16) {
        let (mut halo, mut area) = (cell.halo(), 1);
        for label in touched {
            let is_own = self.group(label).owner == side;
            let own = self.group(select_unpredictable(is_own, label, NO_GROUP));
            halo |= own.halo;
            area += own.area;
        }
        (halo, area)
    }
}
