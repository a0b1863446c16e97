//! `run`: the contest, with the flags and the output of TopCoder's marathon tester.

mod bests;
mod flags;
mod seeds;
mod transcript;

use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;

use anyhow::Result;

use crate::board::Colour;
use crate::console::{counted, note, say};
use crate::journal::Journal;
use crate::player::{PlayerSpec, Reply};
use crate::record::{Mode, Openings, Record, Settings};
use crate::referee::{Audience, Fixture, Lineup};
use crate::runner::{Ending, run_games};
use crate::schedule::contest_fixture;
use crate::{tables, view};
use bests::Bests;
pub use flags::{RunArgs, accept_topcoder_flags};
use transcript::Transcript;

pub const DEFAULT_OPPONENT: &str = "builtin:server-squares";

pub fn run(args: RunArgs) -> Result<ExitCode> {
    let seeds = seeds::parse(&args.seed)?;
    let lineup = contest_lineup(&args.exec, &args.opponent, args.time_limit, args.plain)?;
    let mut bests = args.bests.as_deref().map(Bests::open).transpose()?;
    transcript::create_folders(&args)?;
    let (mut journal, played) = Journal::open(&args.journal, &lineup, "run")?;
    let share = seeds
        .iter()
        .zip(0..)
        .filter(|&(_, number)| args.shard.is_none_or(|shard| shard.has(number)));
    let fixtures = share.map(|(&seed, _)| contest_fixture(seed, args.size));
    let contest = Contest {
        args: &args,
        lineup,
        has_several_seeds: seeds.len() > 1,
    };
    let missing = fixtures.filter(|fixture| !played.contains(fixture));
    let ending = run_games(
        missing,
        args.threads,
        |fixture, stop| contest.play(fixture, stop),
        |record, _| {
            journal.add(&record)?;
            if let Some((bests, score)) = bests.as_mut().zip(score(&record)) {
                bests.offer(record.seed, score)?;
            }
            say(contest.result(&record))?;
            Ok(ControlFlow::Continue(()))
        },
    )?;
    if contest.has_several_seeds {
        note(format_args!(
            "\n{}\n",
            tables::summary(&journal.event.summary())
        ));
    }
    if let Some(bests) = bests {
        note(format_args!(
            "Bests: {} improved",
            counted(bests.improved, "seed")
        ));
    }
    journal.sign_off(ending);
    if !contest.has_several_seeds && !args.novis && ending == Ending::Finished {
        view::offer_page(journal.path())?.inspect(|line| note(line));
    }
    Ok(ending.status(ExitCode::SUCCESS))
}

pub fn contest_lineup(bot: &str, opponent: &str, limit_ms: u64, plain: bool) -> Result<Lineup> {
    let specs = [PlayerSpec::new(bot)?, PlayerSpec::new(opponent)?];
    let entrants = specs.map(|spec| {
        let player = spec.player(limit_ms);
        (spec, player)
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

/// The bot's score, unless it forfeited.
fn score(record: &Record) -> Option<f64> {
    let bot = record.subject();
    let has_forfeited = record
        .forfeit
        .as_ref()
        .is_some_and(|forfeit| forfeit.colour == bot);
    // One division of exact numbers, so that a half is exactly a half.
    let most = record.size.most_points();
    (!has_forfeited)
        .then(|| (10_000.0 * f64::from(most + record.margin(bot)) / f64::from(most)).round())
}

struct Contest<'a> {
    args: &'a RunArgs,
    lineup: Lineup,
    has_several_seeds: bool,
}

impl Contest<'_> {
    fn play(&self, fixture: Fixture, stop: &AtomicBool) -> Result<Option<Record>> {
        let seed = fixture.round.seed;
        let bot = Colour::after(fixture.seats[0].into());
        let print_move = |colour: Colour, reply: &Reply| {
            let mover = if colour == bot { "bot" } else { "opponent" };
            let thought = reply
                .thought
                .map(|thought| format!(", {thought}"))
                .unwrap_or_default();
            let line = format!(
                "{colour} ({mover}) plays {} in {:.1} ms{thought}",
                reply.cell,
                reply.time.as_ms()
            );
            // A closed pipe is noticed when the score is printed.
            say(self.prefix(seed) + &line).ok();
        };
        let transcript = Transcript::new(self.args, seed)?;
        let mut audience = Audience::default();
        audience.taps[bot.index()] = Some(transcript.tap());
        if self.args.debug {
            audience.on_move = &print_move;
        }
        let record = self.lineup.play(fixture, Vec::new(), audience, stop)?;
        transcript.close()?;
        Ok(record)
    }

    fn prefix(&self, seed: u64) -> String {
        if self.has_several_seeds {
            format!("Seed = {seed}, ")
        } else {
            String::new()
        }
    }

    /// The line with the score, after any that explain it.
    fn result(&self, record: &Record) -> String {
        let mut lines = Vec::new();
        if let Some(board) = record.final_board().ok().filter(|_| self.args.debug) {
            let (black, white) = (record.black.points, record.white.points);
            lines.push(format!(
                "{}\nBlack (X) has {black} points, White (o) {white}",
                tables::board(&board)
            ));
        }
        lines.extend(
            record
                .describe_forfeit()
                .map(|forfeit| format!("Seed {}: {forfeit}", record.seed)),
        );
        let mut line = format!(
            "{}Score = {:.1}",
            self.prefix(record.seed),
            score(record).unwrap_or(-1.0)
        );
        if self.args.print_runtime {
            line += &format!(
                ", RunTime = {:.0} ms",
                record.side(record.subject()).used_us.as_ms()
            );
        }
        lines.push(line);
        lines.join("\n")
    }
}
