//! `run`: the contest, with the flags and the output of TopCoder's marathon tester.

mod bests;
mod contest;
mod echo;
mod flags;
mod label;
mod naming;
mod opponent;
mod results;
mod resumed;
pub mod saved_moves;
mod score_files;
mod scoreboard;
mod scores;
pub mod seeds;
mod sizes;
mod spelling;
mod summary;
mod transcript;

use std::ops::ControlFlow;
use std::process::ExitCode;

use anyhow::Result;

use crate::console::{note, say};
use crate::journal::Journal;
use crate::player::PlayerSpec;
use crate::record::{Mode, Openings, Player, Settings};
use crate::referee::{Fixture, Lineup};
use crate::runner::{Ending, run_games};
use crate::schedule::{Shard, contest_fixture};
use crate::view;
use bests::Bests;
use contest::Contest;
pub use flags::RunArgs;
use label::Label;
use opponent::FORMER_OPPONENT;
pub use opponent::{DEFAULT_OPPONENT, Opponent};
use resumed::Resumed;
pub use score_files::ScoreFiles;
use scoreboard::Scoreboard;
pub use scores::exact_score;
pub use sizes::Sizes;
pub use spelling::accept_topcoder_flags;

pub fn run(args: &RunArgs) -> Result<ExitCode> {
    let seeds = seeds::parse(&args.seed)?;
    let all_shares = fixtures(args, &seeds);
    let tag = args.naming.tag(args.shard, &all_shares);
    let mut fixtures = share(all_shares, args.shard.unwrap_or(Shard::WHOLE));
    let mut resumed = Resumed::read(&args.journal)?;
    let (bot, opponent) = (bot(args, &fixtures)?, opponent(args, &resumed)?);
    let mut lineup = contest_lineup(&bot, opponent, args.limit_ms(), args.plain)?;
    lineup.players[0].memory_mb = args.memory_limit;
    if let Some(limit) = args.opponent_time_limit {
        lineup.players[1].limit_ms = (limit > 0).then_some(limit);
    }

    let bests = args.bests.as_deref().map(|path| {
        let label = Label::new(&lineup.players, fixtures.iter().map(|game| game.round))?;
        Bests::open(path, label, args.opponent.is_some())
    });
    let mut scoreboard = Scoreboard::open(
        bests.transpose()?,
        args.save_scores.as_deref(),
        args.journal.out(),
    )?;
    let contest = Contest::new(args, &lineup, seeds.len() > 1)?;
    let (mut journal, _) = Journal::open(&args.journal, &lineup, "run", tag)?;
    fixtures.retain(|fixture| {
        let earlier = resumed.take(fixture);
        earlier.inspect(|&score| scoreboard.add_score(fixture.round.seed, score));
        earlier.is_none()
    });
    let is_shown = seeds.len() == 1 && !args.novis && !args.json;
    let ending = run_games(
        fixtures.into_iter(),
        args.threads,
        |fixture, stop| contest.play(fixture, stop),
        |record, _| {
            journal.add(&record)?;
            let previous_best = scoreboard.add_game(&record)?;
            if !args.json {
                say(contest.result(&record, previous_best))?;
            } else if let Some(forfeit) = record.describe_forfeit() {
                note(format_args!("Seed {}: {forfeit}", record.seed));
            }
            if is_shown && !args.debug {
                note(contest::usage(&record));
            }
            Ok(ControlFlow::Continue(()))
        },
    );
    // The scores so far are kept, whatever ended the run, but a broken bot replaces nothing.
    let is_broken = ending.is_err() && scoreboard.has_only_forfeits();
    let saved = if is_broken { Ok(()) } else { scoreboard.save() };
    drop(contest);
    let ending = ending?;
    saved?;

    if args.json {
        results::print_json(&mut journal)?;
    } else if seeds.len() > 1 && !args.no_summary {
        results::print_summary(args, &mut journal, &scoreboard.summary);
    }
    if args.window.save_vis.is_some() {
        note("warning: -saveVis saves no picture; `view` makes a page of the records");
    }
    journal.sign_off(ending)?;
    if is_shown && ending == Ending::Finished {
        let playback = view::data_block("playback", &args.playback)?;
        view::offer_page(journal.path(), vec![playback])?.inspect(|line| note(line));
    }
    Ok(ending.status(ExitCode::SUCCESS))
}

fn fixtures(args: &RunArgs, seeds: &[u64]) -> Vec<Fixture> {
    let size = |seed| args.sizes.as_ref().map(|sizes| sizes.of_seed(seed));
    let fixture = |&seed| contest_fixture(seed, size(seed));
    seeds.iter().map(fixture).collect()
}

fn share(fixtures: Vec<Fixture>, shard: Shard) -> Vec<Fixture> {
    let own = (0..).zip(fixtures).filter(|&(number, _)| shard.has(number));
    own.map(|(_, fixture)| fixture).collect()
}

fn bot(args: &RunArgs, fixtures: &[Fixture]) -> Result<String> {
    match &args.load_sol_output {
        Some(folder) => saved_moves::command(folder, fixtures.iter().map(|game| game.round.seed)),
        None => Ok(args.exec.clone().unwrap_or_default()),
    }
}

/// Unless one is named, it is the default, or the former default if a file was begun against that.
fn opponent<'a>(args: &'a RunArgs, resumed: &Resumed) -> Result<&'a str> {
    if let Some(named) = &args.opponent {
        return Ok(named);
    }
    let (file, begun_against) = match (resumed.opponent(), &args.bests) {
        (Some(player), _) => (args.journal.out(), Some(Opponent::of(player))),
        (None, Some(bests)) => (Some(bests.as_path()), Bests::opponent_of(bests)?),
        (None, None) => (None, None),
    };
    let Some(file) = file.filter(|_| begun_against == Some(Opponent::former())) else {
        return Ok(DEFAULT_OPPONENT);
    };
    note(format_args!(
        "note: {} goes on against {FORMER_OPPONENT}, the former default; a new file would be against {DEFAULT_OPPONENT}",
        file.display()
    ));
    Ok(FORMER_OPPONENT)
}

pub fn contest_lineup(
    bot: &str,
    opponent: &str,
    limit_ms: Option<u64>,
    plain: bool,
) -> Result<Lineup> {
    let specs = [PlayerSpec::new(bot)?, PlayerSpec::new(opponent)?];
    let entrants = specs.map(|spec| {
        let timed = spec.player(limit_ms.unwrap_or_default());
        let limit_ms = timed.limit_ms.and(limit_ms);
        (spec, Player { limit_ms, ..timed })
    });
    Ok(Lineup::new(
        Settings {
            mode: Mode::Contest,
            openings: Openings::Random(0),
            plain,
        },
        entrants.into(),
    ))
}
