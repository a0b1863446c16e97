//! A sequential probability ratio test on the mean of a series whose variance is unknown.

use std::str::FromStr;

use serde::Serialize;

use super::estimate::Moments;

/// The chance of each wrong verdict.
const ERROR_RATE: f64 = 0.05;
/// No verdict comes before the variance is roughly known.
const MIN_PAIRS: usize = 12;
/// Added to the sum of squared deviations: one pair that is off by 0.1. Without it a few equal
/// pairs, as between near-identical players, would pass for certainty.
const PRIOR_SQUARES: f64 = 0.01;

/// The two hypotheses about the mean normalised margin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    pub m0: f64,
    pub m1: f64,
}

/// The hypothesis that was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verdict {
    M0,
    M1,
}

/// The state of a test at its verdict, or else at its last pair.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SprtResult {
    #[serde(flatten)]
    pub test: Sprt,
    pub pairs: usize,
    /// The log-likelihood ratio of M1 to M0.
    pub llr: f64,
    /// The test ends when the ratio is this far from 0.
    pub bound: f64,
    pub verdict: Option<Verdict>,
    /// A rough forecast of the pairs still to play.
    #[serde(skip)]
    pub pairs_left: f64,
}

impl Sprt {
    /// Takes samples until one of the hypotheses is accepted.
    pub fn run(self, samples: impl IntoIterator<Item = f64>) -> SprtResult {
        let mut moments = Moments::default();
        for sample in samples {
            moments.add(sample);
            if self.judge(moments).verdict.is_some() {
                break;
            }
        }
        self.judge(moments)
    }

    /// Each hypothesis gets the normal likelihood with the variance that suits it best.
    fn judge(
        self,
        Moments {
            count,
            mean,
            squares,
        }: Moments,
    ) -> SprtResult {
        let pairs = count as f64;
        let squares_about = |centre: f64| PRIOR_SQUARES + squares + pairs * (mean - centre).powi(2);
        let llr = pairs / 2.0 * (squares_about(self.m0) / squares_about(self.m1)).ln();
        let bound = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        // The ratio reaches a bound by its drift or by wandering, whichever is quicker.
        let by_drift = (bound - llr.abs()) * pairs / llr.abs();
        let step_variance = (self.m1 - self.m0).powi(2) * pairs.max(1.0) / squares_about(mean);
        let by_wandering = (bound * bound - llr * llr) / step_variance;
        let leader = if llr > 0.0 { Verdict::M1 } else { Verdict::M0 };
        SprtResult {
            test: self,
            pairs: count,
            llr,
            bound,
            verdict: (count >= MIN_PAIRS && llr.abs() >= bound).then_some(leader),
            pairs_left: by_drift
                .min(by_wandering)
                .max(MIN_PAIRS as f64 - pairs)
                .max(0.0),
        }
    }
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|margin: &f64| margin.abs() <= 2.0)
        };
        match text
            .split_once(',')
            .map(|(m0, m1)| (number(m0), number(m1)))
        {
            Some((Some(m0), Some(m1))) if m0 < m1 => Ok(Self { m0, m1 }),
            _ => Err("expected two normalised margins, the smaller first, as in 0,0.01"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;
    use crate::random::{Purpose, Random};

    const TEST: Sprt = Sprt { m0: 0.0, m1: 0.01 };

    /// Bell-shaped, with mean 0 and standard deviation 1.
    fn bell(random: &mut Random) -> f64 {
        (0..3)
            .map(|_| random.below(2001) as f64 / 1000.0 - 1.0)
            .sum()
    }

    #[test]
    fn both_error_rates_stay_near_five_percent() {
        const TRIALS: usize = 2000;
        type Sampler = fn(&mut Random, f64) -> f64;
        let shapes: [(&str, Sampler); 3] = [
            ("one size", |random, mean| mean + 0.08 * bell(random)),
            ("mixed sizes", |random, mean| {
                mean + [0.02, 0.05, 0.15][random.below(3)] * bell(random)
            }),
            ("two pairs in three exactly level", |random, mean| {
                [3.0 * mean + 0.15 * bell(random), 0.0, 0.0][random.below(3)]
            }),
        ];
        let mut random = Random::new(1, Purpose::Contest);
        for (shape, sample) in shapes {
            for (mean, wrong) in [(TEST.m0, Verdict::M1), (TEST.m1, Verdict::M0)] {
                let mut trial = || {
                    TEST.run(iter::repeat_with(|| sample(&mut random, mean)))
                        .verdict
                };
                let rate =
                    (0..TRIALS).filter(|_| trial() == Some(wrong)).count() as f64 / TRIALS as f64;
                println!("{shape}: {wrong:?} wrongly accepted in {rate}");
                assert!(
                    (0.03..0.065).contains(&rate),
                    "{shape}: {wrong:?} in {rate}"
                );
            }
        }
    }

    #[test]
    fn identical_players_end_in_m0_but_not_at_once() {
        let result = TEST.run(iter::repeat(0.0));
        assert_eq!(result.verdict, Some(Verdict::M0));
        assert!((20..40).contains(&result.pairs), "{result:?}");
        assert_eq!(TEST.run([0.9; MIN_PAIRS - 1]).verdict, None);
    }
}
