//! The flags of `run`, which TopCoder writes with one dash.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::DEFAULT_OPPONENT;
use crate::board::Size;
use crate::commands::parse_limit;
use crate::journal::JournalArgs;
use crate::player::CONTEST_MS;
use crate::runner::parse_threads;
use crate::schedule::Shard;

#[derive(Args)]
#[command(rename_all = "camelCase", args_override_self = true)]
pub struct RunArgs {
    /// The bot: a command, or builtin:NAME
    #[arg(long, value_name = "COMMAND")]
    pub(super) exec: String,
    /// One seed (7), a range (1,100), a start and a count (1+100), or a list ({1,5,9})
    #[arg(long, num_args = 1.., default_value = "1", allow_negative_numbers = true)]
    pub(super) seed: Vec<String>,
    /// The board size, in place of the seed's
    #[arg(short = 'N', long = "N")]
    pub(super) size: Option<Size>,
    /// The bot's time for a game
    #[arg(long, alias = "time-limit", value_name = "MS", default_value_t = CONTEST_MS, value_parser = parse_limit)]
    pub(super) time_limit: u64,
    /// Games at once
    #[arg(long, default_value_t = 1, value_parser = parse_threads)]
    pub(super) threads: usize,
    /// Write no page for a single seed
    #[arg(long)]
    pub(super) novis: bool,
    /// Print the moves and the final board
    #[arg(long)]
    pub(super) debug: bool,
    /// Print the bot's time after its score
    #[arg(long, visible_alias = "pr")]
    pub(super) print_runtime: bool,
    /// Hide the bot's standard error
    #[arg(long, visible_alias = "no")]
    pub(super) no_output: bool,
    /// Save the bot's standard error as DIR/SEED.err
    #[arg(long, value_name = "DIR")]
    pub(super) save_sol_error: Option<PathBuf>,
    /// Save the bot's input, output and errors as DIR/SEED.in, .out and .err
    #[arg(long, value_name = "DIR")]
    pub(super) save_all: Option<PathBuf>,
    /// Keep each seed's best score in this file
    #[arg(long, value_name = "FILE")]
    pub(super) bests: Option<PathBuf>,
    /// Whom the bot plays
    #[arg(long, value_name = "PLAYER", default_value = DEFAULT_OPPONENT)]
    pub(super) opponent: String,
    /// Never send `clock`
    #[arg(long)]
    pub(super) plain: bool,
    /// Play share I of K of the seeds, counting from 1
    #[arg(long, value_name = "I/K")]
    pub(super) shard: Option<Shard>,
    #[command(flatten)]
    pub(super) journal: JournalArgs,
}

/// Gives the long flags of `run` and `play` their second dash. A command line with `-exec` may leave out `run`.
pub fn accept_topcoder_flags(mut args: Vec<OsString>) -> Vec<OsString> {
    let starts_with_flag = args
        .get(1)
        .is_some_and(|first| first.as_encoded_bytes().starts_with(b"-"));
    if starts_with_flag && args.iter().any(|arg| arg == "-exec" || arg == "--exec") {
        args.insert(1, "run".into());
    }
    if args
        .get(1)
        .is_some_and(|first| first == "run" || first == "play")
    {
        for arg in &mut args[2..] {
            if let [b'-', first, second, ..] = arg.as_encoded_bytes()
                && first.is_ascii_alphabetic()
                && second.is_ascii_alphabetic()
            {
                *arg = ["-".as_ref(), arg.as_os_str()].into_iter().collect();
            }
        }
    }
    args
}
