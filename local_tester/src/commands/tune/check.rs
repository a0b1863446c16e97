//! Sets the best values against the starting ones, on seeds that played no part in choosing them.
//!
//! These are two ordinary runs and a `compare`, so that `view` and the rule for repeats apply.

use std::env;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process};

use super::LOG_INTERVAL;
use super::parameter::fill_in;
use super::study::Study;
use crate::console::{counted, note};
use crate::progress::Progress;

pub struct Check<'a> {
    pub study: &'a Study,
    pub folder: &'a Path,
    pub first_seed: u64,
    pub seeds: usize,
    pub threads: usize,
    pub interrupted: &'a AtomicBool,
}

impl Check<'_> {
    /// Prints how trial `best` compares with the first.
    pub fn run(&self, best: usize) -> Result<()> {
        note(format_args!(
            "\nTrial {best} was best. It and the starting values now play {} that no trial used.",
            counted(self.seeds, "seed")
        ));
        let mut progress = Progress::new(2 * self.seeds, LOG_INTERVAL);
        let start = self.play(1, "start", &mut progress)?;
        let best = self.play(best, &format!("trial-{best}"), &mut progress)?;
        drop(progress);
        let compare = Command::new(env::current_exe()?)
            .arg("compare")
            .args([&start, &best])
            .stdout(Stdio::inherit())
            .output()?;
        let log = String::from_utf8_lossy(&compare.stderr);
        ensure!(compare.status.success(), "{}", cause(&log));
        // Its hints are about flags of its own.
        let warnings = log.lines().filter(|line| line.starts_with("warning"));
        warnings.for_each(note);
        note(format_args!(
            "Records: {} and {}",
            start.display(),
            best.display()
        ));
        Ok(())
    }

    /// Plays what the run's records still lack, and gives their path.
    fn play(&self, trial: usize, name: &str, progress: &mut Progress) -> Result<PathBuf> {
        let terms = &self.study.terms;
        let command = fill_in(&terms.command, &self.study.trials[trial - 1].values);
        let records = Path::new(".")
            .join(self.folder)
            .join(format!("{name}.jsonl"));
        let mut log = tempfile::tempfile()?;
        let mut run = Command::new(env::current_exe()?)
            .args(["run", "--exec", &command, "--name", name])
            .args(["--seed", &format!("{}+{}", self.first_seed, self.seeds)])
            .args(["--threads", &self.threads.to_string()])
            .args(&terms.flags)
            .args(["--noOutput", "--noSummary", "--novis", "--resume", "--out"])
            .arg(&records)
            .stdout(Stdio::piped())
            .stderr(log.try_clone()?)
            .spawn()?;
        let mut lines = BufReader::new(run.stdout.take().context("no pipe")?).lines();
        while let Some(line) = lines.next().transpose()? {
            if self.interrupted.load(Ordering::Relaxed) {
                kill_process(Pid::from_child(&run), Signal::TERM).ok();
                break;
            }
            if line.contains("Score = ") {
                progress.advance("");
            }
        }
        if !run.wait()?.success() {
            log.rewind()?;
            bail!("{}", cause(&io::read_to_string(log)?));
        }
        Ok(records)
    }
}

fn cause(log: &str) -> &str {
    log.trim().trim_start_matches("error: ")
}
