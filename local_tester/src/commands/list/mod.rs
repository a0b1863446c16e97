//! `list`: a row for each contest run.

mod row;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use serde::Serialize;

use crate::console::say;
use crate::record::{DEFAULT_FOLDER, Mode};
use crate::stats::Tally;
use row::Row;

/// The version of the JSON document.
const VERSION: u32 = 1;

#[derive(Args)]
pub struct ListArgs {
    /// Record files of `run`, or folders of them
    #[arg(value_name = "RECORDS", default_value = DEFAULT_FOLDER)]
    sources: Vec<PathBuf>,
    /// Show only so many runs, those that began last
    #[arg(long, value_name = "COUNT", value_parser = value_parser!(u32).range(1..))]
    last: Option<u32>,
    /// Show only so many runs, those of the highest relative score, best first
    #[arg(long, value_name = "COUNT", value_parser = value_parser!(u32).range(1..))]
    best: Option<u32>,
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Document {
    version: u32,
    runs: Vec<Row>,
}

pub fn run(args: &ListArgs) -> Result<ExitCode> {
    let Tally { events, sources } = Tally::read(&args.sources, |found| {
        found.record.settings.mode == Mode::Contest
    })?;
    sources.warn_of_damage();
    let mut runs = row::rows(events);
    ensure!(
        !runs.is_empty(),
        "these records hold no game of `run`; matches are for `report`"
    );
    if let Some(last) = args.last {
        runs.drain(..runs.len().saturating_sub(last as usize));
    }
    if let Some(best) = args.best {
        let relative = |row: &Row| row.overall.relative.unwrap_or(f64::MIN);
        runs.sort_by(|one, other| relative(other).total_cmp(&relative(one)));
        runs.truncate(best as usize);
    }
    say(if args.json {
        let version = VERSION;
        serde_json::to_string_pretty(&Document { version, runs })?
    } else {
        text::table(&runs)
    })?;
    Ok(ExitCode::SUCCESS)
}
