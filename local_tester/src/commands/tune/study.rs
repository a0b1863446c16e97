//! The trials so far, the rule for dropping one, and the folder in which they are kept.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use files::{Kind, Output};
use serde::{Deserialize, Serialize};

use super::parameter::{Parameter, Values};
use crate::stats::Estimate;

const VERSION: u32 = 1;
const FILE_NAME: &str = "trials.json";
const TRIALS: Kind = Kind {
    name: "a file of trials",
    recognises: |start| start.contains("\"terms\""),
};
/// Fewer games say too little about the spread of the scores to drop a trial.
const LEAST_GAMES: usize = 8;

/// All that must stay the same for two trials to be compared.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub command: String,
    pub parameters: Vec<Parameter>,
    pub seeds: Vec<u64>,
    /// The flags of `run` that set the board, the clocks and the opponent.
    pub flags: Vec<String>,
    /// Of the bot and of its opponent, each with the files that its command names.
    pub hashes: Vec<(String, BTreeMap<String, String>)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub values: Values,
    /// For the first seeds, in their order.
    pub scores: Vec<f64>,
    /// The mean over all seeds, which for a dropped trial is an estimate. It comes when the trial ends.
    pub score: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Study {
    version: u32,
    pub terms: Terms,
    /// Those that have ended. The first has the starting values.
    pub trials: Vec<Trial>,
    /// The one that was interrupted.
    pub open: Option<Trial>,
}

impl Study {
    /// The first of the best trials that played every seed, and its number.
    pub fn leader(&self) -> Option<(usize, &Trial)> {
        let numbered = (1..).zip(&self.trials);
        numbered
            .filter(|(_, trial)| trial.scores.len() == self.terms.seeds.len())
            .min_by(|(_, one), (_, other)| mean(&other.scores).total_cmp(&mean(&one.scores)))
    }

    /// The score of a trial that can end: it has played every seed, or is surely behind the leader.
    pub fn final_score(&self, scores: &[f64]) -> Option<f64> {
        if scores.len() >= self.terms.seeds.len() {
            return Some(mean(scores));
        }
        let (_, leader) = self.leader().filter(|_| scores.len() >= LEAST_GAMES)?;
        let pairs = scores.iter().zip(&leader.scores);
        let lead: Estimate = pairs.map(|(own, leaders)| own - leaders).collect();
        // Its own mean would depend on which sizes the first seeds happen to have.
        (lead.margin? + lead.error95? < 0.0).then_some(mean(&leader.scores) + lead.margin?)
    }
}

fn mean(scores: &[f64]) -> f64 {
    scores.iter().sum::<f64>() / scores.len() as f64
}

/// The folder of one study, which no other can use meanwhile.
pub struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    /// The first of `tuning/1`, `tuning/2`... that is free.
    pub fn fresh() -> Result<Self> {
        let mut paths = (1..).map(|number| PathBuf::from(format!("tuning/{number}")));
        loop {
            let path = paths.find(|path| !path.join(FILE_NAME).exists());
            if let Some(folder) = Self::try_lock(&path.expect("numbers never run out"))? {
                return Ok(folder);
            }
        }
    }

    pub fn named(path: &Path) -> Result<Self> {
        Self::try_lock(path)?.with_context(|| format!("another tester is using {}", path.display()))
    }

    fn try_lock(path: &Path) -> Result<Option<Self>> {
        let lock = fs::create_dir_all(path).and_then(|()| File::open(path));
        let lock = lock.with_context(|| format!("cannot create the folder {}", path.display()))?;
        // Some file systems have no locks.
        let is_taken = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        Ok((!is_taken).then(|| Self {
            path: path.into(),
            _lock: lock,
        }))
    }

    /// The study that is kept here, or else a new one.
    pub fn study(&self, terms: Terms, resume: bool) -> Result<Study> {
        let (file, path) = (self.path.join(FILE_NAME), self.path.display());
        if !file.exists() {
            return Ok(Study {
                version: VERSION,
                terms,
                trials: Vec::new(),
                open: None,
            });
        }
        ensure!(
            resume,
            "{path} has trials; continue them with --resume, or name another folder"
        );
        let study = read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        let kept = &study.terms;
        let other = if kept.command != terms.command {
            "another command"
        } else if kept.parameters != terms.parameters {
            "other ranges"
        } else if kept.seeds != terms.seeds {
            "other seeds"
        } else if kept.flags != terms.flags {
            "another size, time limit or opponent"
        } else if kept.hashes != terms.hashes {
            "another build of the bot or of its opponent"
        } else {
            return Ok(study);
        };
        bail!("{path} was begun with {other}; name another folder")
    }

    pub fn save(&self, study: &Study) -> Result<()> {
        let text = serde_json::to_string(study)? + "\n";
        Ok(Output::new(&self.path.join(FILE_NAME), TRIALS)?.write(text)?)
    }
}

fn read(file: &Path) -> Result<Study> {
    let document: serde_json::Value = serde_json::from_reader(files::open_text(file)?)?;
    let version = &document["version"];
    ensure!(
        *version == VERSION,
        "its version is {version}, and this tester reads {VERSION}"
    );
    let study: Study = serde_json::from_value(document)?;
    let has_ended = |trial: &Trial| trial.score.is_some();
    let is_open = |trial: &Trial| trial.scores.len() < study.terms.seeds.len();
    ensure!(
        study.trials.iter().all(has_ended) && study.open.iter().all(is_open),
        "a trial lacks its score"
    );
    Ok(study)
}
