//! Plays the games of one trial.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::TuneArgs;
use super::study::{Study, Trial};
use crate::commands::run::exact_score;
use crate::progress::Progress;
use crate::record::Record;
use crate::referee::Audience;
use crate::runner::run_games;

/// Plays until `trial` has its score, or a signal comes. Gives the first forfeit, in words.
pub fn play(
    trial: &mut Trial,
    study: &Study,
    args: &TuneArgs,
    progress: &mut Progress,
) -> Result<Option<String>> {
    let lineup = args.lineup(&trial.values)?;
    let seeds = &study.terms.seeds;
    let to_play = seeds.iter().skip(trial.scores.len());
    // Values with which the bot dies at once are bad values. With the starting ones, it is a bad command.
    let false_start = OnceLock::new();
    let play = |fixture, stop: &AtomicBool| {
        let record = lineup.play(fixture, Vec::new(), Audience::default(), stop)?;
        let has_died = |record: &&Record| record.false_start() == Some(record.subject());
        match record.as_ref().filter(has_died) {
            Some(record) if !study.trials.is_empty() => {
                false_start.get_or_init(|| record.describe_forfeit());
                stop.store(true, Ordering::Relaxed);
                Ok(None)
            }
            _ => Ok(record),
        }
    };
    // Scores count in the order of the seeds, so that the threads decide nothing.
    let (mut early, mut forfeit) = (BTreeMap::new(), None);
    let finished = |record: Record, _| {
        progress.advance("");
        forfeit = forfeit.take().or_else(|| record.describe_forfeit());
        early.insert(record.seed, exact_score(&record).round());
        while trial.score.is_none() {
            let Some(score) = early.remove(&seeds[trial.scores.len()]) else {
                return Ok(ControlFlow::Continue(()));
            };
            trial.scores.push(score);
            trial.score = study.final_score(&trial.scores).map(f64::round);
        }
        Ok(ControlFlow::Break(()))
    };
    let fixtures: Vec<_> = to_play.map(|&seed| args.fixture(seed)).collect();
    run_games(fixtures.into_iter(), args.threads, play, finished)?;
    if false_start.get().is_some() {
        trial.score.get_or_insert(0.0);
    }
    Ok(false_start.into_inner().flatten().or(forfeit))
}
