//! What a run prints at its end.

use anyhow::Result;
use serde::Serialize;

use super::RunArgs;
use super::summary::Summary as AgainstBests;
use crate::commands::report::REPORT_VERSION;
use crate::console::{note, say};
use crate::journal::Journal;
use crate::stats::{SeedResult, Summary};
use crate::tables;

/// The document of `report`, with the place of the records and the score of each seed.
#[derive(Serialize)]
struct Document {
    version: u32,
    records: String,
    #[serde(flatten)]
    summary: Summary,
    scores: Vec<SeedResult>,
}

pub fn print_json(journal: &mut Journal) -> Result<()> {
    let document = Document {
        version: REPORT_VERSION,
        records: journal.path().display().to_string(),
        summary: journal.event.summary(),
        scores: journal.event.seed_results(),
    };
    Ok(say(serde_json::to_string_pretty(&document)?)?)
}

pub fn print_summary(args: &RunArgs, journal: &mut Journal, against_bests: &AgainstBests) {
    let mut parts = vec![tables::summary(&journal.event.summary())];
    let lines = against_bests.lines();
    parts.extend((args.bests.is_some() && !lines.is_empty()).then(|| lines.join("\n")));
    note(format_args!("\n{}\n", parts.join("\n\n")));
}
