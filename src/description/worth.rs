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
        match self {
            Self::Constant(value) => range_of(&[*value]),
            Self::Table(table) => range_of(&table.entries),
            Self::Product([a, b]) => {
                combined(|a, b| a * b, range_of(&a.entries)?, range_of(&b.entries)?)
            }
            Self::Operation(operator, operands) => {
                combined(*operator, operands[0].range()?, operands[1].range()?)
            }
        }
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
    fn operate(operator: Operator, [a, b]: &[Self; 2], measures: &Measures) -> f64 {
        operator(a.at(measures), b.at(measures))
    }
}

fn range_of(values: &[f64]) -> Option<[f64; 2]> {
    values
        .iter()
        .try_fold([f64::MAX, f64::MIN], |[least, most], &value| {
            (value.is_finite()).then(|| [least.min(value), most.max(value)])
        })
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
    /// Those that it names.
    pub measures: Vec<Measure>,
    /// The value of one point.
    pub point: f64,
    pub reach: Reach,
    /// The measure of which a stone within reach always takes exactly one, if it changes no other.
    pub squeezed: Option<Measure>,
}

impl Worth {
    /// No group is worth more than `most`, or less than its negative.
    pub(super) fn new(term: Term, measures: Vec<Measure>, most: f64) -> Self {
        let mut point = POINT;
        while most * point > MOST_WORTH {
            point /= 2.0;
        }
        while most * point < LEAST_SPAN && point < MOST_WORTH {
            point *= 2.0;
        }
        let changing = measures.iter().filter(|at| at.reach() != Reach::Nowhere);
        let changing = Vec::from_iter(changing.copied());
        Self {
            term,
            point,
            reach: (changing.iter()).fold(Reach::Nowhere, |most, at| most.max(at.reach())),
            squeezed: match changing[..] {
                [only @ (Measure::Liberties | Measure::Diagonal)] => Some(only),
                _ => None,
            },
            measures,
        }
    }

    /// The worth of a group, in points.
    #[inline(always)]
    pub fn at(&self, measures: &Measures) -> f64 {
        self.term.at(measures)
    }
}
