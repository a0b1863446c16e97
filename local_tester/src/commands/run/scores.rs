//! Scores, and the files of `SEED=SCORE` lines that hold them.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use anyhow::{Context, Result};
use files::Kind;

use crate::record::Record;

/// What is printed and saved for a forfeit.
const FORFEIT: f64 = -1.0;
pub const SCORES: Kind = Kind {
    name: "a file of scores",
    recognises: |start| Scores::parse(start).is_ok(),
};

/// The bot's score before rounding. A forfeit has 0.
pub fn exact_score(record: &Record) -> f64 {
    // One division of exact numbers, so that a half is exactly a half.
    let most = record.size.most_points();
    10_000.0 * f64::from(most + record.margin(record.subject())) / f64::from(most)
}

/// What a game gave the bot.
#[derive(Clone, Copy, PartialEq)]
pub enum Score {
    Earned(f64),
    /// The opponent forfeited, which says nothing about the bot.
    Awarded(f64),
    Forfeited,
}

impl Score {
    pub fn of(record: &Record) -> Self {
        let score = exact_score(record).round();
        match &record.forfeit {
            None => Self::Earned(score),
            Some(_) if record.has_forfeited(record.subject()) => Self::Forfeited,
            Some(_) => Self::Awarded(score),
        }
    }

    pub fn printed(self) -> f64 {
        match self {
            Self::Earned(score) | Self::Awarded(score) => score,
            Self::Forfeited => FORFEIT,
        }
    }

    /// The score of a seed's games. A forfeit counts as 0, unless there is nothing else.
    pub fn mean(games: &[Self]) -> f64 {
        if games.iter().all(|&score| score == Self::Forfeited) {
            return FORFEIT;
        }
        let scores = games.iter().map(|score| score.printed().max(0.0));
        scores.sum::<f64>() / games.len() as f64
    }
}

/// A score for each of some seeds.
#[derive(Debug, Default, PartialEq)]
pub struct Scores(BTreeMap<u64, f64>);

impl Scores {
    /// Of a seed that stands twice, the better score counts.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let entry = |line: &str| {
            let (seed, score) = line.split_once('=')?;
            let score = score
                .trim()
                .parse()
                .ok()
                .filter(|score: &f64| score.is_finite());
            seed.trim().parse().ok().zip(score)
        };
        let mut scores = Self::default();
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            if !line.trim().is_empty() {
                let (seed, score) =
                    entry(line).with_context(|| format!("line {number} is not SEED=SCORE"))?;
                scores.raise(seed, score);
            }
        }
        Ok(scores)
    }

    pub fn get(&self, seed: u64) -> Option<f64> {
        self.0.get(&seed).copied()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Keeps the better of this score and the seed's, and tells whether that is this one.
    pub fn raise(&mut self, seed: u64, score: f64) -> bool {
        let is_better = self.get(seed).is_none_or(|best| score > best);
        if is_better {
            self.0.insert(seed, score);
        }
        is_better
    }
}

impl Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|(seed, score)| writeln!(f, "{seed}={score:?}"))
    }
}
