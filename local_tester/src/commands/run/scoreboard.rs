//! Takes in the scores of a run, and keeps the bests, the saved scores and the summary up with them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use files::Output;

use super::bests::Bests;
use super::label::Label;
use super::scores::{SCORES, Score, Scores};
use super::summary::Summary;
use crate::record::Record;

pub struct Scoreboard {
    bests: Option<Bests>,
    scores_file: Option<Output>,
    games: BTreeMap<u64, Vec<Score>>,
    pub summary: Summary,
}

impl Scoreboard {
    /// Checks the files before any game is played.
    pub fn open(
        bests: Option<Bests>,
        scores_file: Option<&Path>,
        records: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self> {
        let mut in_use = Vec::from_iter(records.into_iter().map(|file| file.as_ref().to_owned()));
        for path in bests.iter().flat_map(Bests::paths) {
            let is_apart = !in_use.iter().any(|file| files::is_same_file(file, &path));
            ensure!(
                is_apart,
                "-bests and the records each need a file of their own"
            );
            in_use.push(path);
        }
        let output = |path: &Path| {
            let output = Output::new(path, SCORES)?.apart_from(&in_use)?;
            // One run's scores must never replace the history of many.
            ensure!(
                !(path.is_file() && Label::path(path).exists()),
                "{} is a bests file; name another for -saveScores",
                path.display()
            );
            Ok(output)
        };
        Ok(Self {
            bests,
            scores_file: scores_file.map(output).transpose()?,
            games: BTreeMap::new(),
            summary: Summary::default(),
        })
    }

    /// Takes in the score of a game that an earlier run has played.
    pub fn add_score(&mut self, seed: u64, score: Score) {
        self.games.entry(seed).or_default().push(score);
        if let (Some(bests), Score::Earned(score)) = (&mut self.bests, score) {
            bests.offer(seed, score);
        }
    }

    /// Takes in a game that has just ended, and returns its seed's best score before it.
    pub fn add_game(&mut self, record: &Record) -> Result<Option<f64>> {
        let previous_best = self.bests.as_ref().and_then(|bests| bests.get(record.seed));
        let score = Score::of(record);
        match score {
            Score::Earned(score) => self.summary.add(Some(score), previous_best),
            Score::Forfeited => self.summary.add(None, previous_best),
            Score::Awarded(_) => {}
        }
        self.add_score(record.seed, score);
        if let Some(bests) = self.bests.as_mut().filter(|bests| bests.is_save_due()) {
            bests.save()?;
        }
        Ok(previous_best)
    }

    pub fn has_only_forfeits(&self) -> bool {
        self.games
            .values()
            .flatten()
            .all(|&score| score == Score::Forfeited)
    }

    pub fn save(&mut self) -> Result<()> {
        let bests_saved = self.bests.as_mut().map_or(Ok(()), Bests::save);
        if let Some(file) = self.scores_file.as_ref().filter(|_| !self.games.is_empty()) {
            let mut scores = Scores::default();
            for (&seed, games) in &self.games {
                scores.raise(seed, Score::mean(games));
            }
            file.write(scores.to_string())?;
        }
        bests_saved
    }
}
