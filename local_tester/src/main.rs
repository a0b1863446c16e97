//! A referee for PseudoTonga bots: contest runs, matches and their statistics.

mod board;
mod builtin;
mod commands;
mod console;
mod journal;
mod play;
mod player;
mod progress;
mod random;
mod record;
mod referee;
mod runner;
mod schedule;
mod stats;
mod tables;
mod view;

use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use commands::{compare, demo, identify, list, matches, new, report, run, tune};
use player::janitor::{self, Janitor};

/// The exit status of every error; 1 and 3 are outcomes of a sequential test.
const ERROR_STATUS: u8 = 2;
/// What a shell reports of a program that a closed pipe has ended.
const BROKEN_PIPE_STATUS: u8 = 141;

/// Scores PseudoTonga bots as the contest would, and tells which of them is stronger.
///
/// With no arguments, our bot plays the server on every contest size.
///
/// A player is a command line, quoted as in a shell, in which {seed} stands for the game's seed;
/// or builtin:NAME, where NAME is bot, 'server DESCRIPTION', server-liberties, server-contacts,
/// server-boundary, server-squares, server-cubes, server-logs, server-capped, shallow, classic, mcts,
/// mirror, novice or random.
#[derive(Parser)]
#[command(name = "pseudotonga-tester", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a small bot to start from, and print the command that builds and scores it
    New(new::NewArgs),
    /// Score a bot as the contest would; flags take one dash or two, as TopCoder's do
    Run(Box<run::RunArgs>),
    /// List the contest runs so far, with their scores
    List(list::ListArgs),
    /// Compare contest runs, seed by seed
    Compare(compare::CompareArgs),
    /// Find the values of a bot's parameters that score best, with Optuna
    Tune(tune::TuneArgs),
    /// Find the description of a server, which `--assume` takes, from games against it
    Identify(identify::IdentifyArgs),
    /// Play pairs of games to learn which player is stronger
    Match(matches::MatchArgs),
    /// Print the results in record files, or in folders of them
    Report(report::ReportArgs),
    /// Write a page that shows the results of record files and replays their games
    View(view::ViewArgs),
    /// Play a bot yourself and analyse positions, in a browser
    Play(play::PlayArgs),
    /// Be a built-in player, on standard input and output
    Player(builtin::PlayerArgs),
    /// Repeat the moves in a file, for `run -loadSolOutput`
    #[command(hide = true)]
    SavedMoves { file: PathBuf },
    /// Write the static site, for `scripts/site`
    #[command(hide = true)]
    Site(play::SiteArgs),
    /// Kill the players of a tester that has died
    #[command(hide = true)]
    Watchdog,
}

fn main() -> ExitCode {
    dispatch(parse(env::args_os().collect())).unwrap_or_else(|error| {
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        {
            return ExitCode::from(BROKEN_PIPE_STATUS);
        }
        console::note(format_args!("error: {error:#}"));
        ExitCode::from(ERROR_STATUS)
    })
}

fn parse(args: Vec<OsString>) -> Option<Command> {
    // A built-in starts twice a game, and describing every subcommand costs it more than its moves.
    let player = builtin::PlayerArgs::recognise(&args).map(Command::Player);
    player.or_else(|| Cli::parse_from(run::accept_topcoder_flags(args)).command)
}

fn dispatch(command: Option<Command>) -> Result<ExitCode> {
    let _janitor = Janitor::start();
    match command {
        None => demo::run(),
        Some(Command::New(args)) => new::run(&args),
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::List(args)) => list::run(&args),
        Some(Command::Compare(args)) => compare::run(&args),
        Some(Command::Tune(args)) => tune::run(&args),
        Some(Command::Identify(args)) => identify::run(&args),
        Some(Command::Match(args)) => matches::run(args),
        Some(Command::Report(args)) => report::run(args),
        Some(Command::View(args)) => view::run(&args),
        Some(Command::Play(args)) => play::run(&args),
        Some(Command::Player(args)) => builtin::run(args),
        Some(Command::SavedMoves { file }) => run::saved_moves::play(&file),
        Some(Command::Site(args)) => play::write_site(&args),
        Some(Command::Watchdog) => {
            janitor::watch();
            Ok(ExitCode::SUCCESS)
        }
    }
}
