//! What a group is worth to a player, from its area and its perimeter.

use crate::game::{Cell, Side};

/// Worth in fixed point, so that sums do not depend on their order and ties are exact.
pub type Value = i64;

const POINT: f64 = 65536.0;

/// No group has a longer perimeter, on any reading.
const LONGEST_PERIMETER: usize = 2 * Cell::COUNT + 2;

/// The readings of a group's perimeter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Perimeter {
    /// The empty cells next to it.
    Liberties,
    /// The sides of its cells that face an empty cell.
    Contacts,
    /// The sides of its cells that face anything but itself.
    Boundary,
    /// It does not count.
    Ignored,
}

#[derive(Clone)]
enum Formula {
    /// `by_area[area]`
    Blind { by_area: Vec<f64> },
    /// `base[area] + factor[area] * by_perimeter[perimeter]`
    Product {
        base: Vec<f64>,
        factor: Vec<f64>,
        by_perimeter: Vec<f64>,
    },
    /// `powers[area + share * perimeter]`, interpolated
    Reach { share: f64, powers: Vec<f64> },
}

/// A player's evaluation of a group. The mover is the player itself.
#[derive(Clone)]
pub struct Worth {
    formula: Formula,
    pub(super) perimeter: Perimeter,
    /// The value of one point of each side's.
    scale: [f64; 2],
}

#[inline(never)]
fn table(last: usize, entry: &dyn Fn(f64) -> f64) -> Vec<f64> {
    (0..=last).map(|index| entry(index as f64)).collect()
}

impl Worth {
    /// `by_area(area)`
    pub fn blind(by_area: impl Fn(f64) -> f64) -> Self {
        Self::new(Formula::Blind {
            by_area: table(Cell::COUNT, &by_area),
        })
    }

    /// `factor(area) * by_perimeter(perimeter)`
    pub fn product(factor: impl Fn(f64) -> f64, by_perimeter: impl Fn(f64) -> f64) -> Self {
        Self::base_and_product(|_| 0.0, factor, by_perimeter)
    }

    /// `base(area) + factor(area) * by_perimeter(perimeter)`
    pub(super) fn base_and_product(
        base: impl Fn(f64) -> f64,
        factor: impl Fn(f64) -> f64,
        by_perimeter: impl Fn(f64) -> f64,
    ) -> Self {
        Self::new(Formula::Product {
            base: table(Cell::COUNT, &base),
            factor: table(Cell::COUNT, &factor),
            by_perimeter: table(LONGEST_PERIMETER, &by_perimeter),
        })
    }

    /// `(area + share * perimeter) ^ power`
    pub(super) fn reach(share: f64, power: f64) -> Self {
        let furthest = Cell::COUNT as f64 + share * LONGEST_PERIMETER as f64;
        Self::new(Formula::Reach {
            share,
            powers: table(furthest as usize + 1, &|reach| reach.powf(power)),
        })
    }

    fn new(formula: Formula) -> Self {
        let is_blind = matches!(formula, Formula::Blind { .. });
        Self {
            formula,
            perimeter: if is_blind {
                Perimeter::Ignored
            } else {
                Perimeter::Liberties
            },
            scale: [POINT; 2],
        }
    }

    /// The same formula, over another perimeter than the liberties.
    pub(super) fn reading(mut self, perimeter: Perimeter) -> Self {
        if !self.is_blind() {
            self.perimeter = perimeter;
        }
        self
    }

    pub(super) fn weighting_waiter(mut self, weight: f64) -> Self {
        self.scale[Side::Waiter as usize] *= weight;
        self
    }

    pub(super) fn is_blind(&self) -> bool {
        self.perimeter == Perimeter::Ignored
    }

    /// The worth of a group of `owner`'s.
    #[inline(always)]
    pub(super) fn of(&self, owner: Side, area: usize, perimeter: usize) -> Value {
        let points = match &self.formula {
            Formula::Blind { by_area } => by_area[area],
            Formula::Product {
                base,
                factor,
                by_perimeter,
            } => base[area] + factor[area] * by_perimeter[perimeter],
            Formula::Reach { share, powers } => {
                let reach = f64::from(area as u32) + share * f64::from(perimeter as u32);
                let whole = reach as u32;
                let (below, above) = (powers[whole as usize], powers[whole as usize + 1]);
                below + (above - below) * (reach - f64::from(whole))
            }
        };
        (points * self.scale[owner as usize]) as Value
    }

    /// The elasticity of worth in liberties over that in area, for a typical group.
    pub(super) fn care_for_liberties(&self) -> f64 {
        let (area, liberties) = (12, 10);
        let at = |area, liberties| self.of(Side::Mover, area, liberties) as f64;
        let log_ratio = |middle: usize| ((middle + 1) as f64 / (middle - 1) as f64).ln();
        let in_liberties = (at(area, liberties + 1) / at(area, liberties - 1)).ln();
        let in_area = (at(area + 1, liberties) / at(area - 1, liberties)).ln();
        (in_liberties / log_ratio(liberties)) / (in_area / log_ratio(area))
    }
}
