//! The samples of a contest run. A seed is one, at the mean of its games.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use super::estimate::t_quantile;
use super::repeats::{Start, sift};
use super::{Estimate, Event, Game};
use crate::board::{Colour, Size};

/// The score of a draw, and what a whole normalised margin adds to it.
const DRAW_SCORE: f64 = 10_000.0;

/// What games must share to be of one sample, or to be paired with another run's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Case {
    pub seed: u64,
    #[serde(with = "crate::record::stored::size")]
    pub size: Size,
    pub starter: Starter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Starter {
    Bot,
    Opponent,
}

impl fmt::Display for Starter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How a run did on a case.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SeedResult {
    #[serde(flatten)]
    pub case: Case,
    pub games: usize,
    /// The bot's.
    pub forfeits: usize,
    /// The mean before rounding, with 0 for a forfeit.
    pub score: f64,
    /// Whether the opponent forfeited, so that the score says little of the bot.
    #[serde(skip)]
    pub is_gift: bool,
    /// A hash of its different games.
    #[serde(skip)]
    pub course: u64,
    /// The number of the game with the lowest score.
    #[serde(skip)]
    pub worst_game: usize,
}

impl SeedResult {
    /// `games` are sorted by their moves.
    fn new(games: &[&Game]) -> Self {
        let first = games[0];
        let worst = games.iter().min_by_key(|game| game.margin);
        let count = games.len() as f64;
        let margins: f64 = games.iter().map(|game| f64::from(game.margin)).sum();
        let most = count * f64::from(first.size.most_points());
        let different = games.chunk_by(|one, other| one.moves_hash == other.moves_hash);
        Self {
            case: Case {
                seed: first.round().seed,
                size: first.size,
                starter: match first.colour {
                    Colour::Black => Starter::Bot,
                    Colour::White => Starter::Opponent,
                },
            },
            games: games.len(),
            forfeits: games.iter().filter_map(|game| game.forfeits[0]).count(),
            // One division of whole numbers, so that equal means are exactly equal.
            score: DRAW_SCORE * (most + margins) / most,
            is_gift: games.iter().any(|game| game.forfeits[1].is_some()),
            course: different.fold(0, |sum: u64, games| sum.wrapping_add(games[0].moves_hash)),
            worst_game: worst.unwrap_or(&first).number as usize,
        }
    }

    pub fn sample(&self) -> SeedSample {
        SeedSample {
            case: self.case,
            course: self.course,
            value: self.score,
        }
    }
}

/// The results of sorted games, in the order of their cases.
pub(super) fn seed_results(games: &[&Game]) -> Vec<SeedResult> {
    let seeds = games.chunk_by(|a, b| (a.pair(), a.colour) == (b.pair(), b.colour));
    seeds.map(SeedResult::new).collect()
}

impl Event {
    pub fn seed_results(&mut self) -> Vec<SeedResult> {
        seed_results(&Vec::from_iter(self.games()))
    }
}

/// A seed's score, or the difference of two, with a hash of the games that it came of.
#[derive(Clone, Copy)]
pub struct SeedSample {
    pub case: Case,
    pub course: u64,
    pub value: f64,
}

/// A mean over seeds. A seed that only repeats another's games has its weight in the mean, as in
/// the contest, but the two are one sample and so narrow no interval.
#[derive(Clone, Copy, Debug)]
pub struct SeedMean {
    pub seeds: usize,
    pub repeats: usize,
    /// Absent without a seed.
    pub mean: Option<f64>,
    /// Half the width of the 95% interval, by Student's t. It takes two samples.
    pub error95: Option<f64>,
}

impl FromIterator<SeedSample> for SeedMean {
    fn from_iter<I: IntoIterator<Item = SeedSample>>(seeds: I) -> Self {
        let seeds = Vec::from_iter(seeds);
        let count = seeds.len() as f64;
        let mean = seeds.iter().map(|seed| seed.value).sum::<f64>() / count;
        let samples = samples(&seeds);
        // The cluster-robust variance of a mean (CR2). With no repeats it is the usual s² / n.
        let spread = |&(total, weight): &(f64, f64)| {
            (total - weight * mean).powi(2) / (1.0 - weight / count)
        };
        let deviation = samples.iter().map(spread).sum::<f64>().sqrt() / count;
        Self {
            seeds: seeds.len(),
            repeats: seeds.len() - samples.len(),
            mean: (!seeds.is_empty()).then_some(mean),
            error95: t_quantile(samples.len()).map(|quantile| quantile * deviation),
        }
    }
}

impl SeedMean {
    /// A mean score as a normalised margin.
    pub(super) fn as_margin(&self) -> Estimate {
        Estimate {
            pairs: 0,
            repeats: self.repeats,
            openings: None,
            margin: self.mean.map(|score| (score - DRAW_SCORE) / DRAW_SCORE),
            error95: self.error95.map(|error| error / DRAW_SCORE),
        }
    }
}

/// The total value and the number of each seed that counts, together with its repeats.
fn samples(seeds: &[SeedSample]) -> Vec<(f64, f64)> {
    let key = |seed: &SeedSample| -> (Start, u64) {
        ((seed.case.size, seed.case.starter as u64), seed.course)
    };
    let mut counts = vec![false; seeds.len()];
    for index in sift(seeds.iter().map(key)).counted {
        counts[index] = true;
    }
    let (mut samples, mut originals) = (Vec::new(), HashMap::new());
    for (seed, counts) in seeds.iter().zip(counts) {
        let original = *originals.entry(key(seed)).or_insert(samples.len());
        if counts {
            samples.push((seed.value, 1.0));
        } else {
            samples[original].0 += seed.value;
            samples[original].1 += 1.0;
        }
    }
    samples
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each value is also the course of its games.
    fn mean_of(values: impl IntoIterator<Item = u64>) -> SeedMean {
        let sample = |(seed, course)| SeedSample {
            case: Case {
                seed,
                size: Size::CONTEST[0],
                starter: Starter::Bot,
            },
            course,
            value: course as f64,
        };
        (0..).zip(values).map(sample).collect()
    }

    fn assert_near(found: Option<f64>, expected: Option<f64>) {
        let gap = found.unwrap() - expected.unwrap();
        assert!(gap.abs() < 1e-9, "{found:?} is not {expected:?}");
    }

    #[test]
    fn without_repeats_the_interval_is_students() {
        let values = [3, 14, 15, 92, 65];
        let plain: Estimate = values.into_iter().map(|value| value as f64).collect();
        assert_near(mean_of(values).error95, plain.error95);
    }

    #[test]
    fn repeats_weigh_in_the_mean_and_narrow_no_interval() {
        let repeated = mean_of([10, 20].repeat(50));
        assert_eq!((repeated.seeds, repeated.repeats), (100, 98));
        assert_near(repeated.error95, mean_of([10, 20]).error95);
        assert_near(mean_of([10, 10, 10, 50]).mean, Some(20.0));
        assert_eq!(mean_of([7; 9]).error95, None);
    }
}
