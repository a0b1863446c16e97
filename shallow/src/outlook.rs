//! One side's gains in a position, which give its best gain after another stone at little cost.

use crate::cells::{Cell, Cells};
use crate::survey::Survey;
use crate::worth::{Side, Value};

/// A cell and its gain in one word, which sorts quickly: the largest gain first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Prospect(i64);

impl Prospect {
    fn new(cell: Cell, gain: Value) -> Self {
        Self(-gain << 8 | i64::from(cell.0))
    }

    fn cell(self) -> Cell {
        Cell(self.0 as u8)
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

const SHORTLIST: usize = 3;

pub struct Outlook {
    side: Side,
    breadth: Breadth,
    ranked: Vec<Prospect>,
    shortlist: Cells,
}

impl Outlook {
    pub fn new(survey: &Survey, side: Side, breadth: Breadth) -> Self {
        Self::of_ranked(side, breadth, rank(survey, side, survey.empty()))
    }

    fn of_ranked(side: Side, breadth: Breadth, ranked: Vec<Prospect>) -> Self {
        let mut shortlist = Cells::NONE;
        for entry in ranked.iter().take(SHORTLIST) {
            shortlist.insert(entry.cell());
        }
        Self {
            side,
            breadth,
            ranked,
            shortlist,
        }
    }

    /// The best few cells, and those beside a stone.
    pub fn likely(&self, stone: Cell) -> Cells {
        self.shortlist | stone.halo()
    }

    /// Each empty cell and its gain, the largest first.
    pub fn gains(&self) -> impl Iterator<Item = (Cell, Value)> {
        self.ranked.iter().map(|entry| (entry.cell(), entry.gain()))
    }

    /// Looks at the position with one more stone, and at the outlook there.
    pub fn with_stone<T>(
        &self,
        survey: &mut Survey,
        (cell, side): (Cell, Side),
        look: impl FnOnce(&mut Survey, &Self) -> T,
    ) -> T {
        let disturbed = survey.disturbed(cell, side, self.side);
        survey.with_stone(cell, side, |survey| {
            let changed = rank(survey, self.side, disturbed);
            let outlook = self.merged(survey.empty() - disturbed, changed);
            look(survey, &outlook)
        })
    }

    fn merged(&self, kept: Cells, changed: Vec<Prospect>) -> Self {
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

    /// The best gain after a stone that leaves an empty cell, or any gain that is `enough`.
    pub fn best_after(
        &self,
        survey: &mut Survey,
        (cell, side): (Cell, Side),
        enough: Value,
    ) -> Value {
        let disturbed = survey.disturbed(cell, side, self.side);
        let mut best = self
            .gains()
            .find(|&(other, _)| other != cell && !disturbed.contains(other))
            .map_or(Value::MIN, |(_, gain)| gain);
        if best >= enough || disturbed == Cells::NONE {
            return best;
        }
        let likely = disturbed & self.likely(cell);
        let unlikely = match self.breadth {
            Breadth::Narrow if !survey.unites(cell, side) => Cells::NONE,
            _ => disturbed - likely,
        };
        survey.with_stone(cell, side, |survey| {
            for cells in [likely, unlikely] {
                for cell in cells.iter() {
                    best = best.max(survey.gain(cell, self.side));
                    if best >= enough {
                        return best;
                    }
                }
            }
            best
        })
    }
}

fn rank(survey: &Survey, side: Side, cells: Cells) -> Vec<Prospect> {
    let mut ranked = Vec::with_capacity(cells.count());
    for cell in cells.iter() {
        ranked.push(Prospect::new(cell, survey.gain(cell, side)));
    }
    ranked.sort_unstable();
    ranked
}
