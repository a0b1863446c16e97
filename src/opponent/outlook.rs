//! One side's gains in a position, which give its best gain after another stone at little cost.

use super::ranked::{cell_of, gain_of, rank, Ranked};
use super::survey::Survey;
use crate::description::Value;
use crate::game::{Bitboard, Cell, Side};

/// Which moves the inner plies try.
#[derive(Clone, Copy, PartialEq, Eq)]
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
/// Two stones disturb 18 cells of a clearing at most, so this many leave one to stand for the rest.
const CLEARING_SAMPLE: usize = 19;

pub struct Outlook {
    side: Side,
    breadth: Breadth,
    /// The empty cells, but of a [clearing](Survey::clearing) only the first few.
    ranked: Vec<Ranked>,
    /// The rest of the clearing.
    pub unlisted: Bitboard,
    gains: [Value; Cell::COUNT],
    shortlist: Bitboard,
    /// The cells within reach of its groups.
    pub claimed: Bitboard,
}

impl Outlook {
    pub fn new(survey: &Survey, side: Side, breadth: Breadth) -> Self {
        let gains = survey.gains(side);
        let unlisted = (survey.clearing().into_iter().skip(CLEARING_SAMPLE)).collect();
        let ranked = rank(survey.empty() - unlisted, |cell| gains[cell.index()]);
        Self {
            side,
            breadth,
            gains,
            shortlist: shortlist(&ranked),
            claimed: survey.claimed(side),
            ranked,
            unlisted,
        }
    }

    pub fn gain(&self, cell: Cell) -> Value {
        self.gains[cell.index()]
    }

    /// The best few cells, and those beside a stone.
    pub fn likely(&self, stone: Cell) -> Bitboard {
        self.shortlist | Bitboard::around(stone, false)
    }

    /// The listed cells and their gains, the largest first.
    pub fn best_first(&self) -> impl Iterator<Item = (Cell, Value)> + '_ {
        self.ranked
            .iter()
            .map(|&entry| (cell_of(entry), gain_of(entry)))
    }

    /// Looks at the position with one more stone, and at the outlook there.
    #[inline(always)]
    pub fn with_stone<T>(
        &self,
        survey: &mut Survey,
        (cell, side): (Cell, Side),
        look: impl FnOnce(&mut Survey, &Self) -> T,
    ) -> T {
        let disturbed = self.disturbed(survey, (cell, side));
        survey.with_stone(
            cell,
            side,
            #[inline(always)]
            |survey| {
                let mut outlook = Self {
                    ranked: Vec::new(),
                    claimed: survey.claimed(self.side),
                    ..*self
                };
                let changed = rank(disturbed, |cell| {
                    outlook.gains[cell.index()] = survey.gain(cell, self.side);
                    outlook.gain(cell)
                });
                outlook.ranked = self.merged(survey.empty() - disturbed, changed);
                outlook.shortlist = shortlist(&outlook.ranked);
                look(survey, &outlook)
            },
        )
    }

    /// The cells whose gains a stone changes.
    fn disturbed(&self, survey: &Survey, (cell, side): (Cell, Side)) -> Bitboard {
        if side == self.side {
            let [through_groups, paired] = survey.disturbed(cell, side);
            through_groups | paired
        } else {
            survey.contested(cell)
        }
    }

    /// The best gain of a cell that is not among `cells`.
    #[inline(always)]
    fn best_apart_from(&self, cells: Bitboard) -> Value {
        let best = self.best_first().find(|&(cell, _)| !cells.contains(cell));
        best.map_or(Value::MIN, |(_, gain)| gain)
    }

    fn merged(&self, kept: Bitboard, changed: Vec<Ranked>) -> Vec<Ranked> {
        let mut ranked = Vec::with_capacity(self.ranked.len());
        let mut changed = changed.into_iter().peekable();
        for &old in self
            .ranked
            .iter()
            .filter(|&&old| kept.contains(cell_of(old)))
        {
            while let Some(new) = changed.next_if(|&new| new < old) {
                ranked.push(new);
            }
            ranked.push(old);
        }
        ranked.extend(changed);
        ranked
    }

    /// What this side gains by a stone of the other's that leaves an empty cell, and by its own best
    /// stone after that; or any such sum that is `enough`.
    pub fn exchange(&self, survey: &mut Survey, cell: Cell, enough: Value) -> Value {
        let stone = (cell, self.side.other());
        let (loss, disturbed) = (survey.gain(cell, stone.1), survey.contested(cell));
        let best = self.best_apart_from(disturbed | Bitboard::of(cell));
        let tried = disturbed & self.tried(survey, stone);
        self.best_after(survey, stone, tried, best, enough + loss) - loss
    }

    /// What this side gains by a stone that leaves an empty cell, and by its best one after that. A
    /// sum outside the bounds is only known to be so. The `refuted` cells are known to give
    /// no sum above the lower bound, and are not tried.
    pub fn pair(
        &self,
        survey: &mut Survey,
        cell: Cell,
        refuted: Bitboard,
        [floor, enough]: [Value; 2],
    ) -> Value {
        let (first, stone) = (self.gain(cell), (cell, self.side));
        let [mut open, paired] = survey.disturbed(cell, self.side);
        let best = (floor - first).max(self.best_apart_from(open | paired | Bitboard::of(cell)));
        if self.claimed.contains(cell) {
            open = open | paired;
        } else {
            // Two stones by themselves seldom gain enough to be worth placing.
            open = open | (paired & self.claimed);
            for &other in cell.ring() {
                if self.gain(other) + survey.pairing(self.side) > best {
                    open = open | (paired & Bitboard::of(other));
                }
            }
        }
        let open = (open - refuted) & self.tried(survey, stone);
        first + self.best_after(survey, stone, open, best, enough - first)
    }

    /// A bound on what a stone gains after one of its side's on a [remote](Survey::remote) cell.
    pub fn most_after_remote(&self, survey: &Survey) -> Value {
        gain_of(self.ranked[0]) + survey.pairing(self.side)
    }

    /// The cells that are tried after a stone that disturbs them.
    #[inline(always)]
    fn tried(&self, survey: &Survey, (cell, side): (Cell, Side)) -> Bitboard {
        match self.breadth {
            Breadth::Narrow if !survey.unites(cell, side) => self.likely(cell),
            _ => survey.empty(),
        }
    }

    /// The greater of `best` and the gains of `cells` after a stone, or any that is `enough`.
    #[inline(always)]
    fn best_after(
        &self,
        survey: &mut Survey,
        stone: (Cell, Side),
        cells: Bitboard,
        best: Value,
        enough: Value,
    ) -> Value {
        if best >= enough || cells == Bitboard::EMPTY {
            return best;
        }
        self.try_after(survey, stone, cells, best, enough)
    }

    fn try_after(
        &self,
        survey: &mut Survey,
        (cell, side): (Cell, Side),
        cells: Bitboard,
        mut best: Value,
        enough: Value,
    ) -> Value {
        let likely = cells & self.likely(cell);
        survey.with_stone(cell, side, |survey| {
            for cells in [likely, cells - likely] {
                for cell in cells {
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

fn shortlist(ranked: &[Ranked]) -> Bitboard {
    let best = ranked.iter().take(SHORTLIST);
    best.map(|&at| cell_of(at)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::description::Server;
    use crate::game::{BoardSize, Position};
    use crate::simd::Instructions;

    #[test]
    fn any_two_stones_leave_a_listed_cell_of_the_clearing() {
        // Only a stone with eight empty neighbours has the greatest worth.
        let server: Server = "diagonal/area^2:other=0".parse().unwrap();
        let position = Position::new(BoardSize::new(12).unwrap());
        let mut survey = Survey::new(&server, &position, Instructions::Native);
        let outlook = Outlook::new(&survey, Side::Mover, Breadth::Full);
        let greatest = outlook.best_apart_from(Bitboard::EMPTY);
        for first in position.empty_cells() {
            outlook.with_stone(&mut survey, (first, Side::Waiter), |survey, outlook| {
                for second in survey.empty() {
                    let apart = survey.contested(second) | Bitboard::of(second);
                    assert_eq!(outlook.best_apart_from(apart), greatest);
                }
            });
        }
    }
}
