//! A machine that reads, cell by cell, whether one colour gets it, and tallies that colour's points.
//!
//! A state is the groups that can still grow, and a step reports those that it finishes. The size of
//! the colour's largest group is summed rather than kept in the state. So with a good order of the
//! cells, the states number hundreds where the ways to share the cells number millions.

use std::collections::HashMap;

use crate::game::Colour;
use crate::ranking::sort_short;

use super::graph::Group;
use super::layout::{groups_by_size, Layout, Set};
use super::meter::{Meter, Stopped, POSITION};

/// The points of finished groups in the low half, and the stones of the largest in the high half.
/// Neither half can overflow, so tallies add as plain numbers.
pub type Tally = u32;

const ONE_STONE: Tally = 1 << 16;

/// The points of a colour whose steps add up to `tally`.
#[inline(always)]
pub fn points(tally: Tally) -> i32 {
    ((tally / ONE_STONE).pow(2) + tally % ONE_STONE) as i32
}

/// What reading a cell adds, and the number of the state that it leads to.
pub type Step = (Tally, u32);

/// For each state before a cell, its step if White gets the cell and its step if Black does.
pub type Level = Vec<[Step; 2]>;

pub struct Automaton {
    /// What the stones of the layout's origin count for.
    pub start: Tally,
    /// A level for each cell. The first has one state.
    pub levels: Vec<Level>,
}

impl Automaton {
    /// Builds the machine for `colour`, unless a level has more than `max_states`.
    pub fn new(
        layout: &Layout,
        colour: Colour,
        max_states: usize,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stopped> {
        let (state, start) = State::first(layout, colour);
        let mut states = vec![state];
        let mut levels = Vec::new();
        for cell in 0..layout.cells.len() {
            let mut numbers = HashMap::with_capacity(2 * states.len());
            let mut level = Level::new();
            for state in std::mem::take(&mut states) {
                meter.spend(2 * POSITION)?;
                level.push([Colour::White, Colour::Black].map(|owner| {
                    let (after, tally) = state.after(cell, owner == colour, layout);
                    let number = numbers.entry(after).or_insert_with_key(|after| {
                        states.push(after.clone());
                        states.len() as u32 - 1
                    });
                    (tally, *number)
                }));
            }
            if states.len() > max_states {
                return Ok(None);
            }
            levels.push(level);
        }
        Ok(Some(Self { start, levels }))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// The liberties of the largest group.
    largest: Set,
    /// The other groups that have liberties, sorted.
    others: Vec<Group>,
}

impl State {
    fn first(layout: &Layout, colour: Colour) -> (Self, Tally) {
        let groups = groups_by_size(&layout.origin, colour).into_iter();
        let mut groups = groups.map(|stones| Group::new(stones, Set::MAX, layout));
        let largest = groups.next().unwrap_or_default();
        let mut state = Self {
            largest: largest.liberties,
            others: Vec::new(),
        };
        let finished: Tally = groups.map(|group| state.add(group)).sum();
        (state, finished + largest.size as Tally * ONE_STONE)
    }

    /// Keeps a group other than the largest, or returns its points if it is finished.
    fn add(&mut self, group: Group) -> Tally {
        if group.liberties == 0 {
            return group.size.pow(2) as Tally;
        }
        self.others.push(group);
        0
    }

    /// Reads `cell`, the lowest that is left.
    fn after(&self, cell: usize, owned: bool, layout: &Layout) -> (Self, Tally) {
        let (stone, later) = (Set::from(owned) << cell, !1 << cell);
        let mut after = Self {
            largest: self.largest & later,
            others: Vec::with_capacity(self.others.len() + 1),
        };
        let mut joined = Group {
            liberties: if owned {
                layout.neighbours[cell] & later
            } else {
                0
            },
            size: i32::from(owned),
        };
        let mut tally = 0;
        for group in &self.others {
            let liberties = group.liberties & later;
            if group.liberties & stone == 0 {
                tally += after.add(Group {
                    liberties,
                    ..*group
                });
            } else {
                joined.liberties |= liberties;
                joined.size += group.size;
            }
        }
        if self.largest & stone == 0 {
            tally += after.add(joined);
        } else {
            after.largest |= joined.liberties;
            tally += joined.size as Tally * ONE_STONE;
        }
        sort_short(&mut after.others, Ord::cmp);
        (after, tally)
    }
}
