//! `match`: pairs of games between players, or of two players against common opponents.

mod monitor;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};

use super::report::{ResultArgs, check_both_played, check_testable};
use super::{parse_limit_or_zero, parse_memory};
use crate::board::Size;
use crate::console::{counted, note};
use crate::journal::{Journal, JournalArgs};
use crate::player::PlayerSpec;
use crate::record::{MAX_PLAYERS, Mode, RunTag, Settings};
use crate::referee::{Audience, Fixture, Lineup};
use crate::runner::{self, run_games};
use crate::schedule::{MAX_SEEDS, MatchPlan, OpeningBook, Shard};
use monitor::Monitor;

const DEFAULT_MS: u64 = 1000;
const DEFAULT_STONES: usize = 4;
const DEFAULT_PAIRS: u64 = 10;
const DEFAULT_SPRT_PAIRS: u64 = 2000;

#[derive(Args)]
#[command(args_override_self = true)]
pub struct MatchArgs {
    /// Commands or builtin:NAME; three or more make a round robin
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,
    /// Have the two players each meet these opponents instead, and report the difference
    #[arg(long, num_args = 1.., value_name = "PLAYER")]
    versus: Vec<String>,
    /// Board sizes [default: 6,8,10,12,14,16, or those of --openings]
    #[arg(long, value_delimiter = ',')]
    sizes: Vec<Size>,
    /// Pairs of games on each size [default: 10; 2000 with --sprt; one for each of --openings]
    #[arg(long, value_parser = value_parser!(u64).range(1..=MAX_SEEDS))]
    pairs: Option<u64>,
    /// The time for a game: one for all, or one for each player; 0 is no clock [default: 1000]
    #[arg(long, value_delimiter = ',', value_parser = parse_limit_or_zero)]
    ms: Vec<u64>,
    /// The most resident memory: one for all, or one for each player [default: no limit]
    #[arg(long, value_name = "MB", value_delimiter = ',', value_parser = parse_memory)]
    memory_limit: Vec<u64>,
    /// Fixes the openings and the players' seeds
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Random stones before the players take over [default: 4; 0 with --versus]
    #[arg(long, value_name = "STONES")]
    opening: Option<usize>,
    /// Start from the positions in this file, one a line
    #[arg(long, value_name = "FILE", conflicts_with = "opening")]
    openings: Option<PathBuf>,
    /// Names for the players in reports [default: their commands]
    #[arg(long, value_delimiter = ',')]
    names: Vec<String>,
    /// Send `clock` to built-in players alone
    #[arg(long)]
    plain: bool,
    /// Games at once [default: the number of cores]
    #[arg(long, value_parser = runner::parse_threads)]
    threads: Option<usize>,
    /// Play share I of K, counting from 1
    #[arg(long, value_name = "I/K", conflicts_with = "sprt")]
    shard: Option<Shard>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    journal: JournalArgs,
}

pub fn run(args: MatchArgs) -> Result<ExitCode> {
    let book = args.book()?;
    let lineup = args.lineup(&book)?;
    let plan = args.plan(&book)?;
    let (mut journal, played) = Journal::open(&args.journal, &lineup, "match", RunTag::now())?;
    let fixtures = || plan.fixtures().filter(|fixture| !played.contains(fixture));
    let test = args.results.sprt;
    if test.is_some() {
        check_both_played(&journal.event)?;
    }
    let mut monitor = Monitor::new(&mut journal, &plan, &book, fixtures().count(), test);
    let mut unfinished = fixtures().next().map(|fixture| fixture.round);
    monitor.review(unfinished);
    let is_over = monitor.is_over();
    let play = |fixture: Fixture, stop: &_| {
        lineup.play(
            fixture,
            book.opening(fixture.round),
            Audience::default(),
            stop,
        )
    };
    let threads = args.threads.unwrap_or_else(runner::cores);
    let ending = run_games(
        fixtures().take_while(|_| !is_over),
        threads,
        play,
        |record, round| {
            unfinished = round;
            monitor.add(&record, round)
        },
    )?;
    drop(monitor);
    let mut summary = journal.event.summary();
    summary.sprt = test.map(|test| journal.event.evidence(unfinished).test(test));
    let status = args.results.print(&[summary])?;
    journal.sign_off(ending)?;
    Ok(ending.status(status))
}

impl MatchArgs {
    fn mode(&self) -> Mode {
        if self.versus.is_empty() {
            Mode::Match
        } else {
            Mode::Versus
        }
    }

    fn book(&self) -> Result<OpeningBook> {
        let default = if self.mode() == Mode::Versus {
            0
        } else {
            DEFAULT_STONES
        };
        match &self.openings {
            Some(path) => OpeningBook::read(path),
            None => Ok(OpeningBook::Random {
                stones: self.opening.unwrap_or(default),
            }),
        }
    }

    fn lineup(&self, book: &OpeningBook) -> Result<Lineup> {
        let count = self.players.len() + self.versus.len();
        ensure!(self.players.len() >= 2, "a match takes two players or more");
        ensure!(
            count <= MAX_PLAYERS,
            "a match has at most {MAX_PLAYERS} players"
        );
        ensure!(
            self.versus.is_empty() || self.players.len() == 2,
            "--versus compares exactly two players"
        );
        ensure!(
            self.ms.len() <= 1 || self.ms.len() == count,
            "--ms takes one time, or one for each of the {count} players"
        );
        ensure!(
            self.memory_limit.len() <= 1 || self.memory_limit.len() == count,
            "--memory-limit takes one limit, or one for each of the {count} players"
        );
        ensure!(
            self.names.len() <= count,
            "--names has more names than there are players"
        );
        if self.results.sprt.is_some() {
            check_testable(self.mode(), count)?;
        }
        let entrant = |(index, text): (usize, &String)| {
            let spec = PlayerSpec::new(text)?;
            let limit_ms = self.ms.get(index).or(self.ms.first()).copied();
            let mut player = spec.player(limit_ms.unwrap_or(DEFAULT_MS));
            // A clock that nobody asked for must not spoil a repeatable match.
            player
                .limit_ms
                .take_if(|ms| *ms == 0 || (limit_ms.is_none() && spec.has_fixed_work()));
            player.memory_mb =
                (self.memory_limit.get(index).or(self.memory_limit.first())).copied();
            player.name = self.names.get(index).cloned().unwrap_or(player.name);
            Ok((spec, player))
        };
        let entrants = self
            .players
            .iter()
            .chain(&self.versus)
            .enumerate()
            .map(entrant);
        let settings = Settings {
            mode: self.mode(),
            openings: book.setting()?,
            plain: self.plain,
        };
        Ok(Lineup::new(settings, entrants.collect::<Result<_>>()?))
    }

    fn plan(&self, book: &OpeningBook) -> Result<MatchPlan> {
        let sizes: BTreeSet<Size> = match book {
            _ if !self.sizes.is_empty() => self.sizes.iter().copied().collect(),
            OpeningBook::Listed(positions) => positions.keys().copied().collect(),
            OpeningBook::Random { .. } => Size::CONTEST.into(),
        };
        let count = (self.players.len() + self.versus.len()) as u8;
        let meets =
            |&[first, second]: &[u8; 2]| self.versus.is_empty() || (first < 2 && second >= 2);
        let pairings =
            (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second]));
        let has_several_sizes = sizes.len() > 1;
        Ok(MatchPlan {
            seed: self.seed,
            sizes: sizes
                .into_iter()
                .map(|size| Ok((size, self.pairs_on(size, book, has_several_sizes)?)))
                .collect::<Result<_>>()?,
            pairings: pairings.filter(meets).collect(),
            shard: self.shard.unwrap_or(Shard::WHOLE),
        })
    }

    fn pairs_on(&self, size: Size, book: &OpeningBook, has_several_sizes: bool) -> Result<u64> {
        match book {
            OpeningBook::Random { stones } => {
                ensure!(
                    *stones < size.area(),
                    "{stones} opening stones leave no move on size {size}; lower --opening"
                );
                let default = if self.results.sprt.is_some() {
                    DEFAULT_SPRT_PAIRS
                } else {
                    DEFAULT_PAIRS
                };
                Ok(self.pairs.unwrap_or(default))
            }
            OpeningBook::Listed(positions) => {
                let listed = positions
                    .get(&size)
                    .with_context(|| format!("the opening file has no position of size {size}"))?
                    .len();
                let pairs = self.pairs.unwrap_or(listed as u64).min(MAX_SEEDS);
                if pairs <= listed as u64 || (listed == 1 && !has_several_sizes) {
                    return Ok(pairs);
                }
                let (pairs_played, consequence) = match self.results.sprt {
                    Some(_) => (
                        listed as u64,
                        "a test takes each once, so no more are played",
                    ),
                    None => (pairs, "an opening is one sample however often it is played"),
                };
                note(format_args!(
                    "warning: {pairs} pairs on size {size} share {}; {consequence}",
                    counted(listed, "opening")
                ));
                Ok(pairs_played)
            }
        }
    }
}
