//! One side's gains in a position, which give its best gain after another stone at little cost.

use super::survey::Survey;
use crate::description::Value;
use crate::game::{Bitboard, Bits, Cell, Side};

/// A cell and its gain in one word, which sorts quickly: the largest gain first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i64);

impl Ranked {
    fn new(cell: Cell, gain: Value) -> Self {
        Self(-gain << 8 | cell.index() as i64)
    }

    fn cell(self) -> Cell {
        Cell::from_index(self.0 as u8)
    }

    fn gain(self) -> Value {
        -(self.0 >> 8)
    }
}

/// Which moves the inner plies try.
#[derive(Clone, Copy)]
pub enum Breadth {
    Full,
    /// The likely ones; at the last ply, all of them after a stone that unites groups.
    Narrow,
}

impl Breadth {
    /// How many of the most urgent moves a ply tries.
    pub fn width(self) -> usize {
        match self {
            Self::Full => Cell::COUNT,
            Self::Narrow => 12,
        }
    }
}

const SHORTLIST: usize = 3;

pub struct Outlook {
    side: Side,
    breadth: Breadth,
    ranked: Vec<Ranked>,
    shortlist: Bitboard,
}

impl Outlook {
    pub fn new(survey: &Survey, side: Side, breadth: Breadth) -> Self {
        Self::of_ranked(side, breadth, rank(survey, side, survey.empty()))
    }

    fn of_ranked(side: Side, breadth: Breadth, ranked: Vec<Ranked>) -> Self {
        let shortlist = ranked
            .iter()
            .take(SHORTLIST)
            .map(|entry| entry.cell())
            .collect();
        Self {
            side,
            breadth,
            ranked,
            shortlist,
        }
    }

    /// The best few cells, and those beside a stone.
    pub fn likely(&self, stone: Cell) -> Bitboard {
        self.shortlist | Bitboard::around(stone)
    }

    /// Each empty cell and its gain, the largest first.
    pub fn gains(&self) -> impl Iterator<Item = (Cell, Value)> + '_ {
        self.ranked.iter().map(|entry| (entry.cell(), entry.gain()))
    }

    /// Looks at the position with one more stone, and at the outlook there.
    #[inline(always)]
    pub fn with_stone<T>(
        &self,
        survey: &mut Survey,
        (cell, side): (Cell, Side),
        look: impl FnOnce(&mut Survey, &Self) -> T,
    ) -> T {
        let disturbed = survey.disturbed(cell, side, self.side);
        survey.with_stone(
            cell,
            side,
            #[inline(always)]
            |survey| {
                let changed = rank(survey, self.side, disturbed);
                let outlook = self.merged(survey.empty() - disturbed, changed);
                look(survey, &outlook)
            },
        )
    }

    fn merged(&self, kept: Bitboard, changed: Vec<Ranked>) -> Self {
        let mut ranked = Vec::with_capacity(self.ranked.len());
        let mut changed = changed.into_iter().peekable();
        for &old in self.ranked.iter().filter(|old| kept.contains(old.cell())) {
            while let Some(new) = changed.next_if(|&new| new < old) {
                ranked.push(new);
            }
            ranked.push(old);
        }
        ranked.extend(changed);
        Self::of_ranked(self.side, self.breadth, ranked)
    }

    /// What this side gains by a stone of either side's that leaves an empty cell, and by its own
    /// best stone after that; or any such sum that is `enough`.
    #[inline]
    pub fn exchange(
        &self,
        survey: &mut Survey,
        (cell, side): (Cell, Side),
        enough: Value,
    ) -> Value {
        survey.instructions.enter(
            #[inline(always)]
            move || {
                let gain = survey.gain(cell, side);
                let first = if side == self.side { gain } else { -gain };
                first + self.best_after(survey, (cell, side), enough - first)
            },
        )
    }

    #[inline(always)]
    fn best_after(&self, survey: &mut Survey, (cell, side): (Cell, Side), enough: Value) -> Value {
        let disturbed = survey.disturbed(cell, side, self.side);
        let mut best = self
            .gains()
            .find(|&(other, _)| other != cell && !disturbed.contains(other))
            .map_or(Value::MIN, |(_, gain)| gain);
        if best >= enough || disturbed == Bitboard::EMPTY {
            return best;
        }
        let likely = disturbed & self.likely(cell);
        let unlikely = match self.breadth {
            Breadth::Narrow if !survey.unites(cell, side) => Bitboard::EMPTY,
            _ => disturbed - likely,
        };
        survey.with_stone(
            cell,
            side,
            #[inline(always)]
            |survey| {
                for cells in [likely, unlikely] {
                    for cell in cells {
                        best = best.max(survey.gain(cell, self.side));
                        if best >= enough {
                            return best;
                        }
                    }
                }
                best
            },
        )
    }
}

fn rank(survey: &Survey, side: Side, cells: Bitboard) -> Vec<Ranked> {
    let mut ranked = Vec::with_capacity(cells.count() as usize);
    survey.instructions.enter(
        #[inline(always)]
        || {
            for cell in cells {
                ranked.push(Ranked::new(cell, survey.gain(cell, side)));
            }
        },
    );
    ranked.sort_unstable();
    ranked
}
