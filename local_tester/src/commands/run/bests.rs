//! The file of each seed's best score: lines of `SEED=SCORE`.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub struct Bests {
    path: PathBuf,
    pub improved: usize,
}

impl Bests {
    /// Checks the file before any game is played.
    pub fn open(path: &Path) -> Result<Self> {
        let bests = Self {
            path: path.into(),
            improved: 0,
        };
        bests.read()?;
        Ok(bests)
    }

    pub fn offer(&mut self, seed: u64, score: f64) -> Result<()> {
        let (mut file, mut scores) = self.read()?;
        if scores.get(&seed).is_none_or(|&best| score > best) {
            scores.insert(seed, score);
            let text: String = scores
                .iter()
                .map(|(seed, score)| format!("{seed}={score:?}\n"))
                .collect();
            let written = file.rewind().and_then(|()| file.write_all(text.as_bytes()));
            written
                .and_then(|()| file.set_len(text.len() as u64))
                .with_context(|| format!("cannot write {}", self.path.display()))?;
            self.improved += 1;
        }
        Ok(())
    }

    /// The file stays locked while it is open, since several testers may share it.
    fn read(&self) -> Result<(File, BTreeMap<u64, f64>)> {
        let read = || -> Result<_> {
            let file = OpenOptions::new()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(&self.path)?;
            file.lock().ok();
            let scores = parse(&io::read_to_string(&file)?)?;
            Ok((file, scores))
        };
        read().with_context(|| format!("cannot use {} for -bests", self.path.display()))
    }
}

fn parse(text: &str) -> Result<BTreeMap<u64, f64>> {
    let entry = |line: &str| {
        let (seed, score) = line.split_once('=')?;
        Some((
            seed.trim().parse().ok()?,
            score
                .trim()
                .parse()
                .ok()
                .filter(|score: &f64| score.is_finite())?,
        ))
    };
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let filled = lines.filter(|(line, _)| !line.trim().is_empty());
    filled
        .map(|(line, number)| {
            entry(line).with_context(|| format!("line {number} is not SEED=SCORE"))
        })
        .collect()
}
