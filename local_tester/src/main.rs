//! A referee for PseudoTonga bots: contest runs, matches and their statistics.
#![allow(dead_code, unused_imports)]

mod board;
mod player;
mod random;
mod record;
mod stats;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// The exit status of every error, apart from the verdicts of a sequential test.
const ERROR_STATUS: u8 = 2;

/// Scores PseudoTonga bots as the contest would, and tells which of them is stronger.
///
/// With no arguments, our bot plays the server once on every contest size.
#[derive(Parser)]
#[command(name = "pseudotonga-tester", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Merge record files and print their results
    Report,
    /// Kills the players of a tester that has died
    #[command(hide = true)]
    Watchdog,
}

fn main() -> ExitCode {
    let _janitor = player::janitor::Janitor::start();
    let outcome: anyhow::Result<ExitCode> = match Cli::parse().command {
        None | Some(Command::Report) => Err(anyhow::anyhow!("not built yet")),
        Some(Command::Watchdog) => {
            player::janitor::watch();
            Ok(ExitCode::SUCCESS)
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(ERROR_STATUS)
    })
}
