//! What the tester does without arguments: our bot plays the server on every contest size.

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;

use super::run::{DEFAULT_OPPONENT, contest_lineup};
use crate::board::Size;
use crate::console::{note, say};
use crate::journal::{Journal, JournalArgs};
use crate::progress::Progress;
use crate::record::{Record, RunTag};
use crate::referee::{Audience, Fixture};
use crate::runner::{self, Ending, run_games};
use crate::schedule::contest_fixture;
use crate::{tables, view};

const LIMIT_MS: u64 = 1000;

pub fn run() -> Result<ExitCode> {
    let lineup = contest_lineup("builtin:bot", DEFAULT_OPPONENT, Some(LIMIT_MS), false)?;
    let (mut journal, _) = Journal::open(&JournalArgs::default(), &lineup, "demo", RunTag::now())?;
    note(format_args!(
        "Our bot plays a reconstruction of the contest's server on every size, with either colour and {LIMIT_MS} ms a game."
    ));
    let fixtures = fixtures();
    let mut progress = Progress::new(fixtures.len(), Duration::from_secs(1));
    let mut largest: Option<Record> = None;
    let play = |fixture, stop: &_| lineup.play(fixture, Vec::new(), Audience::default(), stop);
    let ending = run_games(fixtures.into_iter(), runner::cores(), play, |record, _| {
        journal.add(&record)?;
        record
            .describe_forfeit()
            .inspect(|forfeit| progress.note(forfeit));
        progress.advance("");
        if largest
            .as_ref()
            .is_none_or(|largest| largest.size < record.size)
        {
            largest = Some(record);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    drop(progress);
    if let Some(record) = largest {
        say(final_board(&record)?)?;
    }
    say(format_args!(
        "\n{}\n\nRecords: {}",
        tables::summary(&journal.event.summary()),
        journal.path().display()
    ))?;
    if ending == Ending::Finished {
        view::offer_page(journal.path(), Vec::new())?.map_or(Ok(()), say)?;
        say("To score a bot of your own: pseudotonga-tester run -exec \"COMMAND\" -seed 1,10")?;
        say("To start one: pseudotonga-tester new cpp|python|java|rust FOLDER")?;
    }
    Ok(ending.status(ExitCode::SUCCESS))
}

/// The first contest seed for each size and colour.
fn fixtures() -> Vec<Fixture> {
    let first = |size, seats| {
        let mut fixtures = (1..).map(|seed| contest_fixture(seed, None));
        fixtures.find(|fixture| fixture.round.size == size && fixture.seats == seats)
    };
    Size::CONTEST
        .into_iter()
        .flat_map(|size| [first(size, [0, 1]), first(size, [1, 0])])
        .flatten()
        .collect()
}

fn final_board(record: &Record) -> Result<String> {
    let bot = record.subject();
    let [own, other] = [bot, !bot].map(|colour| {
        format!(
            "({}) {}",
            ['X', 'o'][colour.index()],
            record.side(colour).points
        )
    });
    let board = tables::board(&record.final_board()?);
    Ok(format!(
        "\nThe final board of seed {}: our bot {own} points, the server {other}\n{board}",
        record.seed
    ))
}
