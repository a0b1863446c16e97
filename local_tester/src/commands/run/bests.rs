//! The file of each seed's best score.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use files::Output;

use super::label::{LABEL, Label};
use super::opponent::Opponent;
use super::scores::{SCORES, Scores};
use crate::console::note;

/// A save rewrites the whole file, so it waits for one new score for every so many lines. That
/// keeps a run linear in its seeds.
const LINES_PER_SCORE: usize = 256;
/// Where games are slow, a save waits no longer than this for more.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

pub struct Bests {
    output: Output,
    /// The terms of this run.
    label: Label,
    scores: Scores,
    unsaved: Vec<(u64, f64)>,
    last_save: Instant,
}

impl Bests {
    /// Against whom the scores in a file were made, if it has any and says so.
    pub fn opponent_of(path: &Path) -> Result<Option<Opponent>> {
        if !path.is_file() {
            return Ok(None);
        }
        let file = Locked::open(path).with_context(|| cannot_use(path))?;
        Ok(file.label.map(|label| label.opponent))
    }

    /// Checks the file before any game is played, and creates it if need be.
    ///
    /// Scores without a label are taken up only if the user has named their opponent.
    pub fn open(path: &Path, label: Label, is_opponent_named: bool) -> Result<Self> {
        let open = || -> Result<_> {
            fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
            let file = Locked::open(path)?;
            let has_scores = file.scores.count() > 0;
            ensure!(
                !has_scores || file.label.is_some() || is_opponent_named,
                "there is no {} to say against whom its scores were made; copy that file too, or name the opponent with --opponent (the first release wrote none, and played builtin:server-squares)",
                Label::path(path).display()
            );
            file.label_with(&label)?;
            Output::new(&Label::path(path), LABEL)?;
            if has_scores && !file.label.as_ref().is_some_and(Label::knows_the_terms) {
                note(format_args!(
                    "note: {} does not say on which sizes and clocks its scores were made, and takes those of this run",
                    path.display()
                ));
            }
            Ok((file.scores, Output::new(path, SCORES)?))
        };
        let (scores, output) = open().with_context(|| cannot_use(path))?;
        Ok(Self {
            output,
            label,
            scores,
            unsaved: Vec::new(),
            last_save: Instant::now(),
        })
    }

    /// The file and its label.
    pub fn paths(&self) -> [PathBuf; 2] {
        [self.output.path().into(), Label::path(self.output.path())]
    }

    pub fn get(&self, seed: u64) -> Option<f64> {
        self.scores.get(seed)
    }

    /// A score that is no best is saved too, since the label may lack its terms.
    pub fn offer(&mut self, seed: u64, score: f64) {
        self.scores.raise(seed, score);
        self.unsaved.push((seed, score));
    }

    pub fn is_save_due(&self) -> bool {
        // The check of the terms goes over every seed of the run.
        self.unsaved.len() * LINES_PER_SCORE >= self.scores.count().max(self.label.sizes.len())
            || self.last_save.elapsed() >= SAVE_INTERVAL
    }

    /// Merges the new scores into the file as it is now, since other testers may share it.
    pub fn save(&mut self) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let path = self.output.path();
        let mut file = Locked::open(path).with_context(|| cannot_use(path))?;
        let mut label = (file.label_with(&self.label)).with_context(|| cannot_use(path))?;
        let mut has_risen = false;
        for &(seed, score) in &self.unsaved {
            has_risen |= file.scores.raise(seed, score);
        }
        label
            .sizes
            .retain(|&seed, _| file.scores.get(seed).is_some());
        // The label comes first, so that no score is ever without it.
        if file.label.as_ref() != Some(&label) {
            Output::new(&Label::path(path), LABEL)?.write(serde_json::to_string(&label)? + "\n")?;
        }
        if has_risen {
            self.output.write(file.scores.to_string())?;
        }
        (self.scores, self.last_save) = (file.scores, Instant::now());
        self.unsaved.clear();
        Ok(())
    }
}

fn cannot_use(path: &Path) -> String {
    format!("cannot use {} for -bests", path.display())
}

/// A bests file that no other tester touches while this lives.
struct Locked {
    _lock: File,
    scores: Scores,
    label: Option<Label>,
}

impl Locked {
    fn open(path: &Path) -> Result<Self> {
        let _lock = lock(path)?;
        let scores = Scores::parse(&files::read_text(path)?)?;
        // What a label says of scores that are gone binds nobody.
        let mut label = match scores.count() {
            0 => None,
            _ => Label::read(path)?,
        };
        if let Some(label) = &mut label {
            label.sizes.retain(|&seed, _| scores.get(seed).is_some());
        }
        Ok(Self {
            _lock,
            scores,
            label,
        })
    }

    /// Its label once it has scores that were made on the terms of `run`, if it may have such.
    fn label_with(&self, run: &Label) -> Result<Label> {
        run.joined(self.label.as_ref().unwrap_or(run).clone())
    }
}

fn lock(path: &Path) -> Result<File> {
    ensure!(
        path.is_file() || !path.exists(),
        "it is not an ordinary file"
    );
    loop {
        let file = File::options().append(true).create(true).open(path)?;
        // A file system without locks is no reason to stop.
        file.lock().ok();
        // The tester that held the lock may have replaced the file.
        if file.metadata()?.ino() == fs::metadata(path)?.ino() {
            return Ok(file);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_written_are_linear_in_the_seeds() {
        const OLD_SEEDS: usize = 4000;
        const SEEDS: usize = 400;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bests");
        let history = (SEEDS..SEEDS + OLD_SEEDS).map(|seed| format!("{seed}=1\n"));
        fs::write(&path, String::from_iter(history)).unwrap();
        let label = serde_json::from_str(r#"{"version":2,"opponent":"./server"}"#).unwrap();
        let mut bests = Bests::open(&path, label, true).unwrap();
        let mut lines_written = 0;
        for seed in 0..SEEDS as u64 {
            bests.offer(seed, 1.0);
            if bests.is_save_due() {
                bests.save().unwrap();
                lines_written += bests.scores.count();
            }
        }
        bests.save().unwrap();
        // Saving after every game would write 4,200 lines a seed.
        assert!(lines_written < 500 * SEEDS, "{lines_written}");
        assert_eq!(
            fs::read_to_string(path).unwrap().lines().count(),
            OLD_SEEDS + SEEDS
        );
    }
}
