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

pub struct Outlook {
    side: Side,
    ranked: Vec<Prospect>,
}

impl Outlook {
    pub fn new(survey: &Survey, side: Side) -> Self {
        Self::of_cells(survey, side, survey.empty())
    }

    fn of_cells(survey: &Survey, side: Side, cells: Cells) -> Self {
        let mut ranked = Vec::with_capacity(survey.empty().count());
        ranked.extend(
            cells
                .iter()
                .map(|cell| Prospect::new(cell, survey.gain(cell, side))),
        );
        ranked.sort_unstable();
        Self { side, ranked }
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
            let changed = Self::of_cells(survey, self.side, disturbed);
            let outlook = self.merged(survey.empty() - disturbed, changed);
            look(survey, &outlook)
        })
    }

    fn merged(&self, kept: Cells, changed: Self) -> Self {
        let mut ranked = Vec::with_capacity(self.ranked.len());
        let mut changed = changed.ranked.into_iter().peekable();
        for &old in self.ranked.iter().filter(|old| kept.contains(old.cell())) {
            while let Some(new) = changed.next_if(|&new| new < old) {
                ranked.push(new);
            }
            ranked.push(old);
        }
        ranked.extend(changed);
        Self { ranked, ..*self }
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
        survey.with_stone(cell, side, |survey| {
            let likeliest = self.gains().take(2).map(|(cell, _)| cell);
            let likeliest = likeliest.filter(|&cell| disturbed.contains(cell));
            likeliest.chain(disturbed.iter()).any(|cell| {
                best = best.max(survey.gain(cell, self.side));
                best >= enough
            });
            best
        })
    }
}
