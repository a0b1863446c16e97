//! `report`: the results of record files.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde::Serialize;

use super::run::ScoreFiles;
use crate::console::{note, say};
use crate::record::Mode;
use crate::stats::{Event, Sprt, Summary, Tally, Verdict};
use crate::tables;

/// The version of the JSON document.
pub const REPORT_VERSION: u32 = 1;

#[derive(Args)]
pub struct ReportArgs {
    /// Record files, or folders of them
    #[arg(required = true, value_name = "RECORDS")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    scores: ScoreFiles,
}

/// What is wanted of the results.
#[derive(Args)]
pub struct ResultArgs {
    /// Test whether the margin is M0 or M1: exit status 0 for M1, 1 for M0, 3 if the pairs run out
    #[arg(long, value_name = "M0,M1", allow_hyphen_values = true)]
    pub sprt: Option<Sprt>,
    /// Print one JSON document in place of the tables
    #[arg(long)]
    json: bool,
}

/// Several events have no common figures, so a reader that expects one finds none.
#[derive(Serialize)]
#[serde(untagged)]
enum Document<'a> {
    One {
        version: u32,
        #[serde(flatten)]
        event: &'a Summary,
    },
    Several {
        version: u32,
        events: &'a [Summary],
    },
}

pub fn run(
    ReportArgs {
        files,
        results,
        scores,
    }: ReportArgs,
) -> Result<ExitCode> {
    let mut tally = Tally::read(&files, |_| true)?;
    tally.sources.warn_of_damage();
    let mut summaries = tally.summaries();
    ensure!(!summaries.is_empty(), "there is no record to report on");
    if let Some(test) = results.sprt {
        ensure!(
            summaries.len() == 1,
            "--sprt needs one event, and these records have {}",
            summaries.len()
        );
        let event = &mut tally.events[0];
        check_testable(event.settings.mode, event.players.len())?;
        check_both_played(event)?;
        summaries[0].sprt = Some(event.evidence(None).test(test));
    }
    scores.fill(&tally.sources.files, &summaries)?;
    let status = results.print(&summaries)?;
    tally.events.iter().flat_map(Event::warnings).for_each(note);
    Ok(status)
}

pub fn check_both_played(event: &Event) -> Result<()> {
    if let Some(player) = event.broken_player() {
        bail!(
            "there is nothing to test: `{}` made no move in any game",
            player.label()
        );
    }
    Ok(())
}

pub fn check_testable(mode: Mode, players: usize) -> Result<()> {
    let is_testable = mode == Mode::Versus || (mode == Mode::Match && players == 2);
    ensure!(
        is_testable,
        "--sprt needs a match that compares exactly two players"
    );
    Ok(())
}

impl ResultArgs {
    /// Prints the results, and returns the exit status that they call for.
    pub fn print(&self, summaries: &[Summary]) -> Result<ExitCode> {
        let version = REPORT_VERSION;
        say(match summaries {
            [event] if self.json => {
                serde_json::to_string_pretty(&Document::One { version, event })?
            }
            events if self.json => {
                serde_json::to_string_pretty(&Document::Several { version, events })?
            }
            events => events
                .iter()
                .map(tables::summary)
                .collect::<Vec<_>>()
                .join("\n\n\n"),
        })?;
        let test = summaries.first().and_then(|summary| summary.sprt);
        Ok(ExitCode::from(match test.map(|test| test.verdict) {
            None | Some(Some(Verdict::M1)) => 0,
            Some(Some(Verdict::M0)) => 1,
            Some(None) => 3,
        }))
    }
}
