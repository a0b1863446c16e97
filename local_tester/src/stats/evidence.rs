//! What the pairs of a match show, once the repeats are set aside.

use std::collections::{HashMap, HashSet};

use super::repeats::{Start, sift};
use super::sprt::Outcome;
use super::{Elo, Estimate, Sprt, SprtResult};
use crate::record::Openings;

/// So many repeats in a row, and one for each start, show that nothing new is coming.
const PATIENCE: usize = 10;

/// A pair, or the pairs of one round where they are judged together.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub start: Start,
    /// A hash of every move.
    pub course: u64,
    pub margin: f64,
    /// Whether a forfeit has lowered the margin, and whether one has raised it.
    pub forfeits: [bool; 2],
    /// Wins less losses.
    pub lead: i32,
}

/// A series of samples, of which the repeats are set aside.
pub struct Evidence {
    samples: Vec<Sample>,
    /// The indices of the samples that count. More samples only ever add to the end of this.
    counted: Vec<usize>,
    /// Whether samples from one start share its luck, as when a book's position is played again.
    is_pooled: bool,
    starts: usize,
    latest_repeats: usize,
    /// Whether the margins are differences of two.
    pub(super) has_differences: bool,
}

impl Evidence {
    pub fn new(samples: impl IntoIterator<Item = Sample>, openings: &Openings) -> Self {
        let mut evidence = Self {
            samples: samples.into_iter().collect(),
            counted: Vec::new(),
            is_pooled: false,
            starts: 0,
            latest_repeats: 0,
            has_differences: false,
        };
        if openings.are_drawn() {
            evidence.counted.extend(0..evidence.len());
        } else {
            let sifted = sift(evidence.samples.iter().map(|it| (it.start, it.course)));
            evidence.counted = sifted.counted;
            evidence.starts = sifted.starts;
            evidence.latest_repeats = sifted.latest_repeats;
            // A lone position, like the empty board, is the question and not a sample of it.
            evidence.is_pooled = matches!(openings, Openings::File(_)) && evidence.starts > 1;
        }
        evidence
    }

    /// The number of samples, repeats included.
    pub fn len(&self) -> usize {
        self.samples.len()
    }

    pub fn is_stale(&self) -> bool {
        self.latest_repeats >= PATIENCE.max(self.starts)
    }

    pub(super) fn estimate(&self) -> Estimate {
        let estimate: Estimate = self.values(|sample| sample.margin).into_iter().collect();
        let pairs = self.counted.len();
        Estimate {
            pairs,
            repeats: self.len() - pairs,
            openings: Some(estimate.pairs).filter(|&openings| openings < pairs),
            ..estimate
        }
    }

    /// The numbers of pairs that scored 0, ½, 1, 1½ and 2.
    pub(super) fn pair_scores(&self) -> [usize; 5] {
        let mut counts = [0; 5];
        for &index in &self.counted {
            counts[(2 + self.samples[index].lead) as usize] += 1;
        }
        counts
    }

    pub(super) fn elo(&self) -> Elo {
        if self.is_pooled && self.starts < self.counted.len() {
            let shares = self.values(|sample| f64::from(2 + sample.lead) / 4.0);
            Elo::of_shares(shares.iter().map(|&share| (share, 1)))
        } else {
            Elo::new(self.pair_scores())
        }
    }

    /// A test cannot take a sample back, so of a book's position it takes the first alone.
    pub fn test(&self, test: Sprt) -> SprtResult {
        let test = if self.has_differences {
            test.of_differences()
        } else {
            test
        };
        let mut seen = HashSet::new();
        let samples = self.counted.iter().map(|&index| &self.samples[index]);
        let fresh = samples.filter(|sample| !self.is_pooled || seen.insert(sample.start));
        test.run(fresh.map(
            |&Sample {
                 margin, forfeits, ..
             }| Outcome { margin, forfeits },
        ))
    }

    /// Independent values: one for each counted sample, or their mean for each pooled start.
    fn values(&self, value: impl Fn(&Sample) -> f64) -> Vec<f64> {
        let mut counted = self.counted.clone();
        counted.sort_unstable();
        let samples = counted.into_iter().map(|index| &self.samples[index]);
        if !self.is_pooled {
            return samples.map(value).collect();
        }
        let (mut places, mut means) = (HashMap::new(), vec![(0.0, 0.0); self.starts]);
        for sample in samples {
            let next = places.len();
            let (mean, count) = &mut means[*places.entry(sample.start).or_insert(next)];
            *count += 1.0;
            *mean += (value(sample) - *mean) / *count;
        }
        means.into_iter().map(|(mean, _)| mean).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;

    /// Each sample is an opening and a course, which is also its margin.
    fn evidence(samples: &[(u64, u64)], openings: &Openings) -> Evidence {
        let sample = |&(opening, course): &(u64, u64)| Sample {
            start: (Size::CONTEST[0], opening),
            course,
            margin: course as f64,
            forfeits: [false; 2],
            lead: 0,
        };
        Evidence::new(samples.iter().map(sample), openings)
    }

    fn from_the_empty_board(courses: &[u64]) -> Evidence {
        let samples: Vec<_> = courses.iter().map(|&course| (0, course)).collect();
        evidence(&samples, &Openings::Random(0))
    }

    #[test]
    fn equal_pairs_count_only_where_chance_is_seen_at_work() {
        let counts = |courses: &[u64]| {
            let estimate = from_the_empty_board(courses).estimate();
            (estimate.pairs, estimate.repeats)
        };
        assert_eq!(counts(&[1, 1, 1]), (1, 2));
        assert_eq!(counts(&[1, 1, 2, 3, 4, 1, 1]), (7, 0));
        assert_eq!(counts(&[1, 1, 1, 1, 1, 1, 2, 3, 4, 1]), (4, 6));
        let drawn = evidence(&[(7, 1); 20], &Openings::Random(1));
        assert!(drawn.estimate().pairs == 20 && !drawn.is_stale());
    }

    #[test]
    fn ten_repeats_in_a_row_are_stale() {
        assert!(!from_the_empty_board(&[1; 10]).is_stale());
        assert!(from_the_empty_board(&[1; 11]).is_stale());
        assert!(!from_the_empty_board(&[[1; 11], [2; 11]].concat()[..12]).is_stale());
    }

    #[test]
    fn the_pairs_of_a_books_position_make_one_sample() {
        let book = Openings::File(String::new());
        let once = evidence(&[(0, 2), (1, 12)], &book).estimate();
        let twice = evidence(&[(0, 1), (1, 11), (0, 3), (1, 13)], &book).estimate();
        assert_eq!((twice.margin, twice.error95), (once.margin, once.error95));
        assert_eq!((twice.pairs, twice.openings), (4, Some(2)));
        let lone = evidence(&[(0, 1), (0, 3)], &book).estimate();
        assert!(lone.error95.is_some() && lone.openings.is_none());
    }
}
