//! Means and Elo differences, with their 95% intervals.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;

/// The running mean and spread of a series, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub count: usize,
    pub mean: f64,
    /// The sum of squared deviations from the mean.
    pub squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        let deviation = value - self.mean;
        self.mean += deviation / self.count as f64;
        self.squares += deviation * (value - self.mean);
    }
}

/// A mean normalised margin, or a mean difference of two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The number of whole pairs that count; 0 where games are played singly.
    pub pairs: usize,
    /// The number of pairs, or of a run's seeds, that only repeat earlier ones.
    #[serde(skip_serializing_if = "is_zero")]
    pub repeats: usize,
    /// The number of a book's positions, if some have several pairs. Each is then one sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openings: Option<usize>,
    pub margin: Option<f64>,
    /// Half the width of the 95% interval, by Student's t. It takes two samples.
    pub error95: Option<f64>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// What a standard error is multiplied by for a 95% interval. It takes two samples.
pub(super) fn t_quantile(samples: usize) -> Option<f64> {
    // Beyond this the quantile hardly moves, and is no longer computed reliably.
    let freedom = (samples as f64 - 1.0).min(1e4);
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975))
}

impl FromIterator<f64> for Estimate {
    fn from_iter<I: IntoIterator<Item = f64>>(samples: I) -> Self {
        let mut moments = Moments::default();
        samples.into_iter().for_each(|sample| moments.add(sample));
        let count = moments.count as f64;
        Self {
            pairs: moments.count,
            repeats: 0,
            openings: None,
            margin: (moments.count > 0).then_some(moments.mean),
            error95: t_quantile(moments.count)
                .map(|quantile| quantile * (moments.squares / (count - 1.0) / count).sqrt()),
        }
    }
}

/// A logistic Elo difference. A figure is absent where it would be infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Elo {
    pub elo: Option<f64>,
    pub elo_error95: Option<f64>,
}

impl Elo {
    /// From the numbers of pairs that scored 0, ½, 1, 1½ and 2.
    pub fn new(pair_scores: [usize; 5]) -> Self {
        Self::of_shares([0.0, 0.25, 0.5, 0.75, 1.0].into_iter().zip(pair_scores))
    }

    /// From shares of the points, each with the number of samples that had it.
    pub(super) fn of_shares(shares: impl Iterator<Item = (f64, usize)> + Clone) -> Self {
        let pairs = shares.clone().map(|(_, count)| count).sum::<usize>() as f64;
        let mean_of = |value: &dyn Fn(f64) -> f64| -> f64 {
            shares
                .clone()
                .map(|(share, count)| value(share) * count as f64)
                .sum::<f64>()
                / pairs
        };
        let score = mean_of(&|share| share);
        let reach = NORMAL_QUANTILE * (mean_of(&|share| (share - score).powi(2)) / pairs).sqrt();
        let elo = |score: f64| 400.0 * (score / (1.0 - score)).log10();
        let error = (elo(score + reach) - elo(score - reach)) / 2.0;
        Self {
            elo: Some(elo(score)).filter(|elo| elo.is_finite()),
            elo_error95: Some(error).filter(|error| error.is_finite() && pairs > 1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: Option<f64>, expected: f64) {
        let near = found.is_some_and(|found| (found / expected - 1.0).abs() < 0.003);
        assert!(near, "{found:?} is not {expected}");
    }

    #[test]
    fn elo_agrees_with_fastchess() {
        for (counts, elo, error) in [
            ([34, 54, 63, 64, 75], 55.58, 27.65),
            ([332, 433, 498, 333, 334], -8.64, 10.33),
            ([7895, 8757, 5685, 568, 9999], -21.04, 2.95),
        ] {
            assert_near(Elo::new(counts).elo, elo);
            assert_near(Elo::new(counts).elo_error95, error);
        }
    }

    #[test]
    fn a_clean_sweep_or_no_pairs_has_no_elo() {
        for counts in [[0, 0, 0, 0, 9], [9, 0, 0, 0, 0], [0; 5]] {
            assert_eq!(
                Elo::new(counts),
                Elo {
                    elo: None,
                    elo_error95: None
                }
            );
        }
    }

    #[test]
    fn the_interval_follows_students_t() {
        let few: Estimate = [0.1, 0.2, 0.3].into_iter().collect();
        assert_near(few.margin, 0.2);
        assert_near(few.error95, 4.3027 * 0.1 / 3f64.sqrt());
        let many: Estimate = [-1.0, 1.0].into_iter().cycle().take(1_000_000).collect();
        assert_near(many.error95, 1.96 / 1000.0);
        assert_eq!(Estimate::from_iter([0.5]).error95, None);
        assert_eq!(Estimate::from_iter([]).margin, None);
    }
}
