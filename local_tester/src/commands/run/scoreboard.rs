//! Takes in the scores of a run, and keeps the bests, the saved scores and the summary up with them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::bests::Bests;
use super::opponent::Opponent;
use super::scores::{FORFEIT, Scores, score};
use super::summary::Summary;
use crate::record::Record;

pub struct Scoreboard {
    bests: Option<Bests>,
    scores_file: Option<PathBuf>,
    scores: Scores,
    pub summary: Summary,
}

impl Scoreboard {
    /// Checks the files before any game is played.
    pub fn open(
        bests_file: Option<&Path>,
        scores_file: Option<&Path>,
        records: impl IntoIterator<Item = impl AsRef<Path>>,
        opponent: Opponent,
    ) -> Result<Self> {
        let bests = bests_file.map(|path| Bests::open(path, opponent));
        let bests = bests.transpose()?;
        if let Some(path) = scores_file {
            fs::create_dir_all(path.parent().unwrap_or(Path::new("")))
                .and_then(|()| File::options().append(true).create(true).open(path))
                .with_context(|| cannot_write(path))?;
        }
        check_distinct(&[bests_file, scores_file])?;
        for file in records {
            check_distinct(&[bests_file, scores_file, Some(file.as_ref())])?;
        }
        Ok(Self {
            bests,
            scores_file: scores_file.map(Path::to_owned),
            scores: Scores::default(),
            summary: Summary::default(),
        })
    }

    /// Takes in the score of a game that an earlier run has played.
    pub fn add_score(&mut self, seed: u64, score: Option<f64>) {
        self.scores.set(seed, score.unwrap_or(FORFEIT));
        if let Some((bests, score)) = self.bests.as_mut().zip(score) {
            bests.offer(seed, score);
        }
    }

    /// Takes in a game that has just ended, and returns its seed's best score before it.
    pub fn add_game(&mut self, record: &Record) -> Result<Option<f64>> {
        let previous_best = self.bests.as_ref().and_then(|bests| bests.get(record.seed));
        let score = score(record);
        self.summary.add(score, previous_best);
        self.add_score(record.seed, score);
        if let Some(bests) = self.bests.as_mut().filter(|bests| bests.is_save_due()) {
            bests.save()?;
        }
        Ok(previous_best)
    }

    pub fn save(&mut self) -> Result<()> {
        let bests_saved = self.bests.as_mut().map_or(Ok(()), Bests::save);
        if let Some(path) = self
            .scores_file
            .as_ref()
            .filter(|_| self.scores.count() > 0)
        {
            fs::write(path, self.scores.to_string()).with_context(|| cannot_write(path))?;
        }
        bests_saved
    }
}

/// One run's scores must never replace the history of many.
fn check_distinct(paths: &[Option<&Path>]) -> Result<()> {
    let files = paths.iter().flatten().filter(|path| path.is_file());
    let files: Vec<_> = files.filter_map(|path| path.canonicalize().ok()).collect();
    for (index, file) in files.iter().enumerate() {
        ensure!(
            !files[..index].contains(file),
            "-bests, -saveScores and --out each need a file of their own, and two name {}",
            file.display()
        );
    }
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
