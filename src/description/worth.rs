//! What a group is worth to a server: arithmetic on its measures, made quick to evaluate.

use super::{Measure, Measures, Reach};

/// Worth in fixed point, so that sums do not depend on their order and ties are exact.
pub type Value = i64;

/// No group may be worth more, or sums would overflow.
pub const MOST_WORTH: f64 = 1e15;
/// The value of a point. It is fine enough for real differences, and too coarse for rounding errors.
const POINT: f64 = 65536.0;
/// A point counts for more than [`POINT`] if the greatest value would otherwise be less than this.
const LEAST_SPAN: f64 = 4e6;

/// No measure of two stones is greater.
const MOST_OF_A_PAIR: u16 = 14;

/// A function of one argument ignores the second.
pub type Operator = fn(f64, f64) -> f64;

/// A part of a formula. Whatever depends on one measure alone is worked out beforehand.
#[derive(Clone)]
pub enum Term {
    Constant(f64),
    Table(Table),
    /// The usual worth, which has this form for its speed.
    Product([Table; 2]),
    Operation(Operator, Box<[Term; 2]>),
}

#[derive(Clone)]
pub struct Table {
    measure: Measure,
    entries: Vec<f64>,
}

impl Table {
    #[inline(always)]
    fn at(&self, measures: &Measures) -> f64 {
        // A search may ask about a stone too many, for no more than the order of its moves.
        self.entries[usize::from(measures[self.measure as usize]).min(self.entries.len() - 1)]
    }

    fn map(mut self, change: &dyn Fn(usize, f64) -> f64) -> Term {
        for (index, entry) in self.entries.iter_mut().enumerate() {
            *entry = change(index, *entry);
        }
        Term::Table(self)
    }
}

impl Term {
    pub fn of(measure: Measure) -> Self {
        let (least, most) = measure.range().into_inner();
        let entries = (0..=most).map(|value| value.max(least).into()).collect();
        Self::Table(Table { measure, entries })
    }

    /// `is_product` says that `operator` multiplies.
    pub fn apply(operator: Operator, is_product: bool, operands: [Self; 2]) -> Self {
        match operands {
            [Self::Constant(a), Self::Constant(b)] => Self::Constant(operator(a, b)),
            [Self::Table(a), Self::Constant(b)] => a.map(&|_, a| operator(a, b)),
            [Self::Constant(a), Self::Table(b)] => b.map(&|_, b| operator(a, b)),
            [Self::Table(a), Self::Table(b)] if a.measure == b.measure => {
                a.map(&|index, a| operator(a, b.entries[index]))
            }
            [Self::Table(a), Self::Table(b)] if is_product => Self::Product([a, b]),
            operands => Self::Operation(operator, Box::new(operands)),
        }
    }

    /// The least and the greatest value, if all are finite. Different measures are taken to vary
    /// independently, so the range can be wider than any group has.
    pub fn range(&self) -> Option<[f64; 2]> {
        self.range_up_to(&[u16::MAX; Measure::COUNT])
    }

    fn range_up_to(&self, most: &Measures) -> Option<[f64; 2]> {
        let of_table = |table: &Table| {
            let length = usize::from(most[table.measure as usize]) + 1;
            range_of(&table.entries[..length.min(table.entries.len())])
        };
        match self {
            Self::Constant(value) => range_of(&[*value]),
            Self::Table(table) => of_table(table),
            Self::Product([a, b]) => combined(|a, b| a * b, of_table(a)?, of_table(b)?),
            Self::Operation(operator, operands) => {
                let [a, b] = &**operands;
                combined(*operator, a.range_up_to(most)?, b.range_up_to(most)?)
            }
        }
    }

    /// Whether it is a whole function of the area, times one of a perimeter that rises evenly.
    fn is_whole_and_linear(&self) -> bool {
        let Self::Product([a, b]) = self else {
            return false;
        };
        let is_whole = |entry: &f64| *entry == f64::from(*entry as i32);
        a.measure == Measure::Area
            && a.entries.iter().chain(&b.entries).all(is_whole)
            && b.entries
                .windows(3)
                .all(|run| run[0] + run[2] == 2.0 * run[1])
    }

    #[inline(always)]
    fn at(&self, measures: &Measures) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Table(table) => table.at(measures),
            Self::Product([a, b]) => a.at(measures) * b.at(measures),
            Self::Operation(operator, operands) => Self::operate(*operator, operands, measures),
        }
    }

    #[inline(never)]
    fn at_room(&self, area: u8, room: u8) -> f64 {
        let mut measures = [room.into(); Measure::COUNT];
        measures[Measure::Area as usize] = area.into();
        self.at(&measures)
    }

    #[inline(never)]
    fn operate(operator: Operator, [a, b]: &[Self; 2], measures: &Measures) -> f64 {
        operator(a.at(measures), b.at(measures))
    }
}

fn range_of(values: &[f64]) -> Option<[f64; 2]> {
    let (mut range, mut are_finite) = ([f64::MAX, f64::MIN], true);
    for &value in values {
        // Quicker than `min` and `max`, which take care over what is refused here anyway.
        if value < range[0] {
            range[0] = value;
        }
        if value > range[1] {
            range[1] = value;
        }
        are_finite &= value.is_finite();
    }
    are_finite.then_some(range)
}

/// Every operator is monotonic in each argument on either side of zero. A point that is no whole
/// number shows up the powers of a negative base.
fn combined(operator: Operator, a: [f64; 2], b: [f64; 2]) -> Option<[f64; 2]> {
    let points = |[least, most]: [f64; 2]| {
        [
            least,
            most,
            0f64.clamp(least, most),
            least.next_up().min(most),
        ]
    };
    range_of(
        points(a)
            .map(|a| points(b).map(|b| operator(a, b)))
            .as_flattened(),
    )
}

/// A whole formula.
#[derive(Clone)]
pub struct Worth {
    term: Term,
    /// The measures that it names, apart from the area.
    pub perimeters: Vec<Measure>,
    /// The value of one point.
    pub point: f64,
    pub reach: Reach,
    /// Its one perimeter, if that counts the empty cells within reach.
    pub squeezed: Option<Measure>,
    /// Two stones that touch no others of their side are worth at most this many points more than each alone.
    pub pairing: f64,
    is_whole_and_linear: bool,
}

impl Worth {
    /// No group is worth more than `most`, or less than its negative.
    pub(super) fn new(term: Term, mut measures: Vec<Measure>, most: f64) -> Self {
        let mut point = POINT;
        while most * point > MOST_WORTH {
            point /= 2.0;
        }
        while most * point < LEAST_SPAN && point < MOST_WORTH {
            point *= 2.0;
        }
        measures.retain(|&measure| measure != Measure::Area);
        let mut of_a_pair = [MOST_OF_A_PAIR; Measure::COUNT];
        of_a_pair[Measure::Area as usize] = 2;
        let [least, most] = term.range_up_to(&of_a_pair).unwrap_or([-most, most]);
        Self {
            is_whole_and_linear: term.is_whole_and_linear(),
            term,
            point,
            pairing: most.max(2.0 * most) - 2.0 * least,
            reach: (measures.iter()).fold(Reach::Nowhere, |most, at| most.max(at.reach())),
            squeezed: match measures[..] {
                [only @ (Measure::Liberties | Measure::Diagonal)] => Some(only),
                _ => None,
            },
            perimeters: measures,
        }
    }

    /// Whether each unit of a perimeter that another stone can take has exactly one value in a given
    /// group, whose worth has this `weight`.
    pub fn is_linear(&self, weight: f64) -> bool {
        self.reach == Reach::Nowhere
            || self.is_whole_and_linear && (weight * self.point).fract() == 0.0
    }

    /// The worth of a group, in points.
    #[inline(always)]
    pub fn at(&self, measures: &Measures) -> f64 {
        self.term.at(measures)
    }

    /// [`Self::at`], where the [squeezed](Self::squeezed) measure is `room`.
    #[inline(always)]
    pub fn at_room(&self, area: u8, room: u8) -> f64 {
        match &self.term {
            Term::Product([a, b]) if a.measure == Measure::Area => {
                a.entries[usize::from(area).min(a.entries.len() - 1)] * b.entries[usize::from(room)]
            }
            term => term.at_room(area, room),
        }
    }
}
