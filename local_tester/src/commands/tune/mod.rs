//! `tune`: finds the values of a bot's parameters that score best in the contest.

mod check;
mod optuna;
mod parameter;
mod study;
mod trial;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::parse_limit_or_zero;
use super::run::{DEFAULT_OPPONENT, Sizes, contest_lineup, seeds};
use crate::console::{counted, note, say};
use crate::player::{CONTEST_MS, PlayerSpec};
use crate::progress::Progress;
use crate::referee::{Fixture, Lineup};
use crate::runner::{Ending, cores, parse_threads};
use crate::schedule::{MAX_SEEDS, contest_fixture};
use check::Check;
use optuna::Optuna;
use parameter::{Parameter, Values, check_placeholders, fill_in};
use study::{Folder, Study, Terms, Trial};

const LOG_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct TuneArgs {
    /// The bot, with a {NAME} for each parameter
    #[arg(long, value_name = "COMMAND")]
    exec: String,
    /// As in width=3:1..10. With a decimal point, as in 0..2.0, values are real; :log at the end spreads them by ratios
    #[arg(required = true, value_name = "NAME=START:LOW..HIGH")]
    parameters: Vec<Parameter>,
    /// How many sets of values are tried, the starting ones first
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u16).range(2..=1000))]
    trials: u16,
    /// The seeds of each trial, as in `run`
    #[arg(long, default_value = "1000001+40")]
    seed: String,
    /// How many further seeds the best values and the starting ones play at the end
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u64).range(2..=MAX_SEEDS))]
    final_seeds: u64,
    /// The board size (8), or a range (6,10) from whose even sizes the seed chooses
    #[arg(short = 'N', long = "N")]
    sizes: Option<Sizes>,
    /// The bot's time for a game; 0 is no limit
    #[arg(long = "timeLimit", visible_alias = "tl", value_name = "MS", default_value_t = CONTEST_MS, value_parser = parse_limit_or_zero)]
    time_limit: u64,
    /// Whom the bot plays
    #[arg(long, value_name = "PLAYER", default_value = DEFAULT_OPPONENT)]
    opponent: String,
    /// The opponent's time for a game; 0 is no clock [default: the bot's; none for a built-in server]
    #[arg(long = "opponentTimeLimit", value_name = "MS", value_parser = parse_limit_or_zero)]
    opponent_time_limit: Option<u64>,
    /// Games at once
    #[arg(long, default_value_t = cores(), value_parser = parse_threads)]
    threads: usize,
    /// The folder for the trials and the final records [default: a fresh one in ./tuning]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with the trials in that folder, up to --trials
    #[arg(long, requires = "out")]
    resume: bool,
}

impl TuneArgs {
    fn starting_values(&self) -> Values {
        let start = |parameter: &Parameter| (parameter.name.clone(), parameter.start);
        self.parameters.iter().map(start).collect()
    }

    fn lineup(&self, values: &Values) -> Result<Lineup> {
        let limit = |ms| (ms > 0).then_some(ms);
        let bot = fill_in(&self.exec, values);
        let mut lineup = contest_lineup(&bot, &self.opponent, limit(self.time_limit), false)?;
        if let Some(ms) = self.opponent_time_limit {
            lineup.players[1].limit_ms = limit(ms);
        }
        Ok(lineup)
    }

    fn fixture(&self, seed: u64) -> Fixture {
        contest_fixture(seed, self.sizes.as_ref().map(|sizes| sizes.of_seed(seed)))
    }

    fn terms(&self) -> Result<Terms> {
        let seeds = seeds::parse(std::slice::from_ref(&self.seed))?;
        ensure!(
            BTreeSet::from_iter(&seeds).len() == seeds.len(),
            "a seed is repeated; more seeds tell more than the same one again"
        );
        let mut flags = vec![
            format!("--timeLimit={}", self.time_limit),
            format!("--opponent={}", self.opponent),
        ];
        flags.extend(self.sizes.iter().map(|sizes| format!("--N={sizes}")));
        let opponents_limit = self.opponent_time_limit;
        flags.extend(opponents_limit.map(|limit| format!("--opponentTimeLimit={limit}")));
        let players = self.lineup(&self.starting_values())?.players.into_iter();
        Ok(Terms {
            command: self.exec.clone(),
            parameters: self.parameters.clone(),
            seeds,
            flags,
            hashes: players.map(|player| (player.hash, player.files)).collect(),
        })
    }
}

pub fn run(args: &TuneArgs) -> Result<ExitCode> {
    check_placeholders(&args.exec, &args.parameters)?;
    let terms = args.terms()?;
    let last_seed = terms.seeds.iter().copied().max().unwrap_or_default();
    (last_seed.checked_add(args.final_seeds)).context("no seeds are left for the end")?;
    let folder = (args.out.as_deref()).map_or_else(Folder::fresh, Folder::named)?;
    let mut study = folder.study(terms, args.resume)?;
    let optuna = Optuna::find()?;
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    let path = folder.path.to_string_lossy();
    note(format_args!("Tuning in {path}"));
    args.parameters.iter().for_each(note);

    let outcome = search(&mut study, &folder, &optuna, args, &interrupted).and_then(|()| {
        let (best, Trial { values, .. }) = study.leader().context("no trial is complete")?;
        if best == 1 {
            say("No trial beat the starting values.")?;
        } else {
            let check = Check {
                study: &study,
                folder: &folder.path,
                first_seed: last_seed + 1,
                seeds: args.final_seeds as usize,
                threads: args.threads,
                interrupted: &interrupted,
            };
            check.run(best)?;
            say(format_args!("\nThe command of trial {best}:"))?;
        }
        Ok(say(fill_in(&args.exec, values))?)
    });
    // Ctrl-C also ends Python and the final runs, which is no fault of theirs.
    if outcome.is_err() && interrupted.load(Ordering::Relaxed) {
        note(format_args!(
            "Interrupted. To go on, repeat the command with --resume --out {}",
            shell_words::quote(&path)
        ));
        return Ok(Ending::Interrupted.status(ExitCode::SUCCESS));
    }
    outcome.map(|()| ExitCode::SUCCESS)
}

/// Plays trials until there are enough, and saves each as far as it got.
fn search(
    study: &mut Study,
    folder: &Folder,
    optuna: &Optuna,
    args: &TuneArgs,
    interrupted: &AtomicBool,
) -> Result<()> {
    let (wanted, seeds) = (usize::from(args.trials), study.terms.seeds.len());
    // A trial watches its players only while it plays.
    let start = fill_in(&args.exec, &args.starting_values());
    let watched = [PlayerSpec::new(&start)?, PlayerSpec::new(&args.opponent)?];
    let mut progress = Progress::new(0, LOG_INTERVAL);
    while study.trials.len() < wanted {
        progress.expect(progress.games() + (wanted - study.trials.len()) * seeds);
        let mut trial = next_trial(study, optuna, args)?;
        watched.iter().try_for_each(PlayerSpec::check_unchanged)?;
        ensure!(!interrupted.load(Ordering::Relaxed), "interrupted");
        let forfeit = match trial.score {
            Some(_) => Ok(None),
            None => trial::play(&mut trial, study, args, &mut progress),
        };
        if trial.score.is_some() {
            study.trials.push(trial);
            progress.note(describe_last_trial(study));
        } else if !trial.scores.is_empty() {
            study.open = Some(trial);
        }
        if study.open.is_some() || !study.trials.is_empty() {
            folder.save(study)?;
        }
        forfeit?.inspect(|forfeit| progress.note(format_args!("    {forfeit}")));
        ensure!(!interrupted.load(Ordering::Relaxed), "interrupted");
    }
    Ok(())
}

/// Values that were tried before come with their result.
fn next_trial(study: &mut Study, optuna: &Optuna, args: &TuneArgs) -> Result<Trial> {
    if let Some(trial) = study.open.take() {
        return Ok(trial);
    }
    let values = if study.trials.is_empty() {
        args.starting_values()
    } else {
        optuna.suggest(&args.parameters, &study.trials)?
    };
    let earlier = study.trials.iter().find(|trial| trial.values == values);
    Ok(earlier.cloned().unwrap_or(Trial {
        values,
        scores: Vec::new(),
        score: None,
    }))
}

fn describe_last_trial(study: &Study) -> String {
    let number = study.trials.len();
    let trial = &study.trials[number - 1];
    let values = (trial.values.iter()).map(|(name, value)| format!(" {name}={value}"));
    let remark = if trial.scores.is_empty() {
        ", as the bot made no move".into()
    } else if trial.scores.len() < study.terms.seeds.len() {
        format!(", dropped after {}", counted(trial.scores.len(), "game"))
    } else if study.leader().is_some_and(|(best, _)| best == number) {
        ", the best so far".into()
    } else {
        String::new()
    };
    let (values, score) = (String::from_iter(values), trial.score.unwrap_or_default());
    format!("Trial {number}:{values} scores {score:.0}{remark}")
}
