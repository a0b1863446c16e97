//! `compare`: contest runs, seed by seed against the first of them.

mod comparison;
mod page;
mod runs;
#[cfg(test)]
mod simulation;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;
use std::slice;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use serde::Serialize;

use crate::console::{note, say};
use crate::record::DEFAULT_FOLDER;
use crate::view::page_at;
use comparison::Comparison;
use runs::{MAX_RUNS, Run};

/// The version of the JSON document.
const VERSION: u32 = 1;

#[derive(Args)]
pub struct CompareArgs {
    /// Names of runs, record files or folders; the first run is the one to beat [default: the last two runs]
    #[arg(value_name = "RUNS")]
    runs: Vec<PathBuf>,
    /// Where names, and the last runs, are looked for
    #[arg(long, value_name = "FOLDER", default_value = DEFAULT_FOLDER)]
    records: PathBuf,
    /// Keep only so many runs, those that began last; the oldest is the one to beat
    #[arg(long, value_name = "COUNT", value_parser = value_parser!(u8).range(2..=MAX_RUNS.into()))]
    last: Option<u8>,
    /// How many of the worst regressions to list
    #[arg(long, value_name = "COUNT", default_value_t = 10)]
    worst: usize,
    /// Print one JSON document in place of the tables
    #[arg(long)]
    json: bool,
    /// Also write a page, on which a seed opens its two games side by side
    #[arg(short, long, visible_alias = "out", value_name = "PAGE")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    runs: &'a [Run],
    comparisons: Vec<Comparison<'a>>,
}

pub fn run(args: &CompareArgs) -> Result<ExitCode> {
    let page = args.output.as_deref().map(page_at).transpose()?;
    let runs = match &args.runs[..] {
        [] => runs::find(
            slice::from_ref(&args.records),
            &args.records,
            args.last.or(Some(2)),
        )?,
        named => runs::find(named, &args.records, args.last)?,
    };
    ensure!(
        runs.len() > 1,
        "these records are of one run; name those of another too"
    );
    let document = Document {
        version: VERSION,
        runs: &runs,
        comparisons: with_baseline(&runs[0], &runs[1..], args.worst)?,
    };
    if let Some(page) = &page {
        page::write(page, &document)?;
    }
    say(if args.json {
        serde_json::to_string_pretty(&document)?
    } else {
        text::document(&document)
    })?;
    for warning in document.comparisons.iter().flat_map(|each| &each.warnings) {
        note(format_args!("warning: {warning}"));
    }
    match &args.output {
        Some(path) => note(format_args!("Page: {}", path.display())),
        None if args.json => {}
        None => note("\nTo see a seed's two games side by side, add: -o compare.html"),
    }
    Ok(ExitCode::SUCCESS)
}

/// One stray run in a folder must not keep the others from being compared.
fn with_baseline<'a>(
    baseline: &'a Run,
    runs: &'a [Run],
    worst: usize,
) -> Result<Vec<Comparison<'a>>> {
    let (mut comparisons, mut strays) = (Vec::new(), Vec::new());
    for run in runs {
        match Comparison::new(baseline, run, worst) {
            Some(comparison) => comparisons.push(comparison),
            None => strays.push(format!(
                "the seeds differ: {} ({}) and {} ({}) have none in common on the same size",
                baseline.label, baseline.title.name, run.label, run.title.name
            )),
        }
    }
    ensure!(
        !comparisons.is_empty(),
        "{}; to join the shards of a run, name their folder",
        strays[0]
    );
    for stray in strays {
        note(format_args!("warning: {stray}"));
    }
    Ok(comparisons)
}
