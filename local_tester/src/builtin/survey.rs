//! Groups and their worth, kept up to date as the server tries its moves.

use std::iter;

use super::grid::{Grid, Mark, Spot, Table};
use crate::board::{Board, Colour};

/// The two guesses at what a group was worth to the contest's server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Worth {
    Squares,
    Liberties,
}

impl Worth {
    fn of(self, area: i32, liberties: impl FnOnce() -> i32) -> i32 {
        match self {
            Self::Squares => area * area,
            Self::Liberties => area * area * liberties(),
        }
    }
}

/// A set of spots on the board.
#[derive(Clone, Copy, Default)]
pub struct Spots([u64; 5]);

impl Spots {
    pub fn contains(&self, spot: Spot) -> bool {
        self.0[spot.index() / 64] >> (spot.index() % 64) & 1 == 1
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0
            .iter_mut()
            .zip(other.0)
            .for_each(|(word, more)| *word |= more);
    }

    pub fn iter(mut self) -> impl Iterator<Item = Spot> {
        let mut index = 0;
        iter::from_fn(move || {
            while *self.0.get(index)? == 0 {
                index += 1;
            }
            let word = self.0[index];
            self.0[index] &= word - 1;
            Some(Spot::new(index * 64 + word.trailing_zeros() as usize))
        })
    }

    fn set(&mut self, spot: Spot, present: bool) {
        let (word, bit) = (&mut self.0[spot.index() / 64], spot.index() % 64);
        *word = *word & !(1 << bit) | u64::from(present) << bit;
    }

    fn count(&self) -> i32 {
        self.0.iter().map(|word| word.count_ones() as i32).sum()
    }
}

#[derive(Clone, Copy, Default)]
struct Group {
    area: i32,
    worth: i32,
    liberties: Spots,
}

/// The distinct groups around a spot, each named by its newest stone.
#[derive(Clone, Copy, Default)]
struct Touched {
    heads: [Spot; 4],
    count: usize,
}

impl Touched {
    fn heads(&self) -> &[Spot] {
        &self.heads[..self.count]
    }
}

/// A stone that has been placed, and can be lifted again.
pub struct Placed {
    spot: Spot,
    touched: Touched,
    /// What it added to its owner's balance.
    pub gain: i32,
}

/// The groups of a position.
pub struct Survey {
    worth: Worth,
    grid: Grid,
    /// For each stone, a newer stone of its group, or itself if it is the newest.
    newer: Table<Spot>,
    groups: Table<Group>,
}

impl Survey {
    pub fn new(board: &Board, worth: Worth) -> Self {
        let mut survey = Self {
            worth,
            grid: Grid::from(&Board::new(board.size())),
            newer: Table::filled(Spot::default()),
            groups: Table::filled(Group::default()),
        };
        let stones = || {
            board
                .size()
                .cells()
                .filter_map(|cell| Some((Spot::of(cell), board.stone(cell)?)))
        };
        for (spot, colour) in stones() {
            survey.place(spot, colour);
        }
        // These stones stay, so the way to their heads may be cut short.
        for (spot, _) in stones() {
            survey.newer[spot] = survey.head(spot);
        }
        survey
    }

    pub fn is_empty(&self, spot: Spot) -> bool {
        self.grid[spot] == Mark::Empty
    }

    /// What a stone would add to the worth of its owner's groups less that of the other side's.
    pub fn gain(&self, spot: Spot, colour: Colour) -> i32 {
        self.join(spot, colour, &self.touched(spot)).1
    }

    pub fn place(&mut self, spot: Spot, colour: Colour) -> Placed {
        let touched = self.touched(spot);
        let (group, gain) = self.join(spot, colour, &touched);
        self.grid[spot] = colour.into();
        self.newer[spot] = spot;
        self.groups[spot] = group;
        for &head in touched.heads() {
            if self.grid[head] == self.grid[spot] {
                self.newer[head] = spot;
            } else {
                self.set_liberty(head, spot, false);
            }
        }
        Placed {
            spot,
            touched,
            gain,
        }
    }

    /// Takes back the latest stone.
    pub fn lift(&mut self, Placed { spot, touched, .. }: Placed) {
        for &head in touched.heads() {
            if self.grid[head] == self.grid[spot] {
                self.newer[head] = head;
            } else {
                self.set_liberty(head, spot, true);
            }
        }
        self.grid[spot] = Mark::Empty;
    }

    /// The spots where the latest stone may have changed the gain of `colour`.
    pub fn disturbed(&self, placed: &Placed, colour: Colour) -> Spots {
        let mut spots = Spots::default();
        if self.worth == Worth::Liberties {
            for &head in placed.touched.heads() {
                spots.add_all(&self.groups[head].liberties);
            }
        }
        if self.worth == Worth::Liberties || self.grid[placed.spot] == colour.into() {
            spots.add_all(&self.groups[placed.spot].liberties);
        }
        spots
    }

    fn head(&self, mut stone: Spot) -> Spot {
        while self.newer[stone] != stone {
            stone = self.newer[stone];
        }
        stone
    }

    fn touched(&self, spot: Spot) -> Touched {
        let mut touched = Touched::default();
        for next in spot.neighbours() {
            if matches!(self.grid[next], Mark::Black | Mark::White) {
                let head = self.head(next);
                if !touched.heads.contains(&head) {
                    touched.heads[touched.count] = head;
                    touched.count += 1;
                }
            }
        }
        touched
    }

    /// The group that a stone would make, and its gain.
    fn join(&self, spot: Spot, colour: Colour, touched: &Touched) -> (Group, i32) {
        let (mut area, mut liberties, mut gain) = (1, Spots::default(), 0);
        for next in spot.neighbours() {
            liberties.set(next, self.is_empty(next));
        }
        for &head in touched.heads() {
            let group = &self.groups[head];
            if self.grid[head] == colour.into() {
                area += group.area;
                liberties.add_all(&group.liberties);
                gain -= group.worth;
            } else {
                gain += self.liberty_worth(group.area);
            }
        }
        liberties.set(spot, false);
        let worth = self.worth.of(area, || liberties.count());
        (
            Group {
                area,
                worth,
                liberties,
            },
            gain + worth,
        )
    }

    fn liberty_worth(&self, area: i32) -> i32 {
        self.worth.of(area, || 1) - self.worth.of(area, || 0)
    }

    fn set_liberty(&mut self, head: Spot, spot: Spot, free: bool) {
        let change = self.liberty_worth(self.groups[head].area);
        self.groups[head].liberties.set(spot, free);
        self.groups[head].worth += if free { change } else { -change };
    }
}
