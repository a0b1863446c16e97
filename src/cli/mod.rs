//! The command line. Only this module uses crates other than `log`.

mod analyse;
mod bot_args;
mod engine_args;
mod input;
mod network_args;
mod solve;
mod threads;
mod tunables;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[doc(hidden)]
pub use crate::memory::check as check_memory;
use crate::options::Options;
use crate::simd::Instructions;
use crate::{bench, memory, protocol};
#[doc(hidden)]
pub use bot_args::BotArgs;

/// A bot for PseudoTonga. Without a command it plays one game on standard input and output.
#[derive(Parser)]
#[command(name = "pseudotonga", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    bot: BotArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Print the exact value and a best move of each position
    Solve(solve::SolveArgs),
    /// Show the best moves of a position as the search deepens
    Analyse(analyse::AnalyseArgs),
    /// Search fixed positions, and print the nodes and the speed
    Bench {
        /// Do without AVX2, AVX-512 and hardware popcount
        #[arg(long)]
        portable: bool,
        /// Do without AVX-512
        #[arg(long, conflicts_with = "portable")]
        avx2: bool,
    },
    /// List what --set can change: name, default, least, greatest and meaning
    Tunables,
}

/// Does what the `pseudotonga` binary does with `args`, of which the first is the program's name.
pub fn run(args: impl IntoIterator<Item = OsString>) -> ExitCode {
    dispatch(args).unwrap_or_else(|error| {
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        let _ = writeln!(io::stderr(), "error: {error:#}");
        ExitCode::from(2)
    })
}

fn dispatch(args: impl IntoIterator<Item = OsString>) -> anyhow::Result<ExitCode> {
    memory::check()?;
    let cli = Cli::parse_from(args);
    start_logging();
    match cli.command {
        None => return Ok(protocol::serve(&cli.bot.options()?)),
        Some(Command::Solve(args)) => args.run()?,
        Some(Command::Analyse(args)) => args.run()?,
        Some(Command::Bench { portable, avx2 }) => {
            let mut options = Options::default();
            options.tunables.instructions = match (portable, avx2) {
                (true, _) => Instructions::Portable,
                (_, true) => Instructions::Avx2,
                _ => Instructions::Native,
            } as i32;
            bench::run(&options, &mut io::stdout())?;
        }
        Some(Command::Tunables) => tunables::list(&mut io::stdout())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn start_logging() {
    // A program that embeds the bot may have its own logger, which then stays.
    let _ = env_logger::Builder::from_default_env()
        .format(|line, record| {
            writeln!(
                line,
                "{} {}",
                record.level().as_str().to_lowercase(),
                record.args()
            )
        })
        .try_init();
}
