//! The `number-game` command.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{Args, Parser, Subcommand, value_parser};
use indicatif::{HumanCount, ProgressBar, ProgressFinish};
use number_game::{Number, Position, Progress, answer_cases};

/// Lists the winning moves of the Number Game (POJ 1143) and of Sylver Coinage.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Cases in the judge's format, each `n a1 ... an`, then `0`; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Solve Sylver Coinage: the same game without the limit of 20
    Sylver(Sylver),
}

#[derive(Args)]
struct Sylver {
    /// The numbers named so far; they must leave no number above 1023 open
    #[arg(required = true, allow_negative_numbers = true, value_parser = parse_move)]
    named: Vec<Number>,
    /// Stop at the least winning move
    #[arg(long)]
    first: bool,
    /// The most memory for the table of lost positions, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = value_parser!(u32).range(1..))]
    memory_mb: u32,
}

fn parse_move(word: &str) -> Result<Number, String> {
    word.parse()
        .map_err(|_| format!("a move is a whole number from 2 to {}", Number::MAX))
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match &arguments.command {
        Some(Command::Sylver(options)) => sylver(options),
        None => judge(&arguments.file),
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            // With standard error closed too, the status is all that can be told.
            let _ = writeln!(io::stderr(), "number-game: {error:#}");
            ExitCode::from(2)
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.root_cause().downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn judge(path: &Path) -> Result<()> {
    let output = io::stdout().lock();
    if path == Path::new("-") {
        return Ok(answer_cases(io::stdin().lock(), output)?);
    }
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    Ok(answer_cases(file, output)?)
}

fn sylver(options: &Sylver) -> Result<()> {
    let position = Position::from_named(&options.named)?;
    let memory_limit = (options.memory_mb as usize).saturating_mul(1 << 20);
    let wanted = if options.first { 1 } else { usize::MAX };
    let mut moves = Vec::new();
    for found in position.winning_moves(memory_limit, spinner()).take(wanted) {
        match found {
            Ok(number) => moves.push(number),
            Err(error) => bail!(
                "{error}, with --memory-mb {} (winning moves found so far: {})",
                options.memory_mb,
                list(&moves)
            ),
        }
    }
    writeln!(io::stdout(), "{}", list(&moves)).context("cannot write the answer")
}

/// Shows progress on standard error if that is a terminal, and clears it when dropped.
fn spinner() -> impl FnMut(Progress) {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    move |progress| {
        let positions = HumanCount(progress.lost_positions as u64);
        spinner.set_message(format!(
            "trying {}, {positions} lost positions found",
            progress.candidate
        ));
        spinner.tick();
    }
}

fn list(moves: &[Number]) -> String {
    if moves.is_empty() {
        return "none".to_owned();
    }
    let words: Vec<_> = moves.iter().map(Number::to_string).collect();
    words.join(" ")
}
