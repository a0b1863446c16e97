//! The sizes that `-N` leaves for a seed to choose from.

use std::fmt;
use std::str::FromStr;

use super::seeds;
use crate::board::Size;
use crate::random::{Purpose, Random};

/// One size, or the even sizes of a range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizes(Vec<Size>);

impl Sizes {
    /// It is drawn as the contest's size is, so `6,16` changes nothing.
    pub fn of_seed(&self, seed: u64) -> Size {
        self.0[Random::new(seed, Purpose::Contest).below(self.0.len())]
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0[0], self.0[self.0.len() - 1])
    }
}

impl FromStr for Sizes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let expected = |_| "expected a size from 2 to 16, or a range such as 6,10";
        let (first, last) = seeds::range(text).map_err(expected)?.into_inner();
        let size = |side: u64| {
            side.to_string()
                .parse::<Size>()
                .map_err(|error| error.to_string())
        };
        size(first).and(size(last))?;
        let sides = (first..=last).filter(|side| first == last || side % 2 == 0);
        sides.map(size).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schedule::contest_fixture;

    #[test]
    fn a_range_holds_its_even_sizes() {
        let sides = |text: &str| {
            let sizes = text.parse::<Sizes>().ok()?;
            Some(sizes.0.iter().map(|size| size.side()).collect::<Vec<_>>())
        };
        assert_eq!(sides("7"), Some(vec![7]));
        assert_eq!(sides("7,7"), Some(vec![7]));
        assert_eq!(sides("5,9"), Some(vec![6, 8]));
        assert_eq!(sides("6+5"), Some(vec![6, 8, 10]));
        for bad in ["", "1,4", "6,17", "10,6", "6,8,10", "x"] {
            assert_eq!(sides(bad), None, "{bad}");
        }
    }

    #[test]
    fn the_contests_range_changes_no_seed() {
        let sizes: Sizes = "6,16".parse().unwrap();
        for seed in 0..200 {
            assert_eq!(sizes.of_seed(seed), contest_fixture(seed, None).round.size);
        }
    }
}
