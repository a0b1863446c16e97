//! The program behind `scripts/bundle`: reads the engine, prints it as one file, and tries that
//! file as a contest would before saving it.

mod assemble;
mod check;
mod manifest;
mod outline;
mod output;
mod print;
mod source;
mod tokens;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use pseudotonga::cli::BotArgs;

use assemble::{Entry, Recipe};
use manifest::Manifest;
use output::Destination;

/// Writes the whole bot as one Rust file, after compiling it and playing a game against it.
#[derive(Parser)]
#[command(bin_name = "scripts/bundle")]
struct Cli {
    /// NAME.rs, or NAME.zip for an archive that holds NAME.rs; on any failure it stays as it was
    #[arg(value_name = "FILE")]
    out: PathBuf,
    /// Keep the log line of each move, on standard error
    #[arg(long)]
    keep_log: bool,
    /// Leave just `Bot::init` and `reply`, for a harness that brings its own `main`
    #[arg(long)]
    no_main: bool,
    /// The folder of the engine's Cargo.toml
    #[arg(long = "crate", default_value = ".", hide = true)]
    root: PathBuf,
    #[command(flatten, next_help_heading = "The bot's options, to bake in")]
    bot: BotArgs,
}

fn main() -> ExitCode {
    // Once the work is done or has failed, a closed pipe changes nothing.
    match bundle(&Cli::parse()) {
        Ok(report) => {
            let _ = writeln!(io::stdout(), "{report}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn bundle(cli: &Cli) -> Result<String> {
    let recipe = Recipe {
        statements: cli.bot.statements()?,
        keep_log: cli.keep_log,
        entry: if cli.no_main {
            Entry::Calls
        } else {
            Entry::Main
        },
    };
    let manifest = Manifest::read(&cli.root)?;
    let destination = Destination::new(&cli.out)?;
    let engine = source::load(&manifest, cli.bot.weights_file())?;
    let text = print::within_limit(&manifest, &engine, assemble::bundle(&engine, &recipe)?)?;
    let trial = check::run(&text, recipe.entry, &cli.bot.options()?)?;
    destination.write(&text)?;
    let baked = recipe.statements.iter();
    let weights = cli
        .bot
        .weights_file()
        .map(|bytes| format!("{} bytes of weights", bytes.len()));
    let baked: String = baked
        .chain(&weights)
        .map(|line| format!("baked in: {line}\n"))
        .collect();
    Ok(format!(
        "{baked}{trial}\nwrote {}: {} of {} bytes ({}%)",
        cli.out.display(),
        text.len(),
        print::LIMIT_BYTES,
        text.len() * 100 / print::LIMIT_BYTES
    ))
}
