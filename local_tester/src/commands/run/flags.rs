//! The flags of `run`. The aliases of two letters are TopCoder's.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::naming::Naming;
use super::sizes::Sizes;
use crate::commands::{parse_limit_or_zero, parse_memory};
use crate::journal::JournalArgs;
use crate::player::CONTEST_MS;
use crate::runner::parse_threads;
use crate::schedule::Shard;

#[derive(Args)]
#[command(rename_all = "camelCase", args_override_self = true)]
pub struct RunArgs {
    /// The bot: a command, or builtin:NAME
    #[arg(
        long,
        visible_alias = "ex",
        value_name = "COMMAND",
        required_unless_present = "load_sol_output"
    )]
    pub(super) exec: Option<String>,
    /// In place of a bot, play the moves that were saved as DIR/SEED.out
    #[arg(long, visible_alias = "lo", value_name = "DIR", num_args = 0..=1, default_missing_value = ".")]
    #[arg(conflicts_with_all = ["exec", "save_all", "save_sol_output", "save_sol_error"])]
    pub(super) load_sol_output: Option<PathBuf>,
    /// One seed (7), a range (1,100), a start and a count (1+100) or a list ({1,5,9}); *5 after it repeats it
    #[arg(long, visible_alias = "sd", num_args = 1.., default_value = "1", allow_negative_numbers = true)]
    pub(super) seed: Vec<String>,
    /// The board size (8), or a range (6,10) from whose even sizes the seed chooses
    #[arg(short = 'N', long = "N")]
    pub(super) sizes: Option<Sizes>,
    /// The bot's time for a game; 0 is no limit
    #[arg(long, visible_alias = "tl", value_name = "MS", default_value_t = CONTEST_MS, value_parser = parse_limit_or_zero)]
    time_limit: u64,
    /// The most resident memory that the bot may hold
    #[arg(long, value_name = "MB", value_parser = parse_memory)]
    pub(super) memory_limit: Option<u64>,
    /// Games at once
    #[arg(long, visible_alias = "th", default_value_t = 1, value_parser = parse_threads)]
    pub(super) threads: usize,
    /// Print the moves and the final board
    #[arg(long, visible_alias = "db")]
    pub(super) debug: bool,
    /// Print the bot's time after its score
    #[arg(long, visible_alias = "pr")]
    pub(super) print_runtime: bool,
    /// Hide the bot's standard error
    #[arg(long, visible_alias = "no")]
    pub(super) no_output: bool,
    /// Print no summary after several seeds
    #[arg(long, visible_alias = "ns")]
    pub(super) no_summary: bool,
    /// Save the bot's input as DIR/SEED.in
    #[arg(long, visible_alias = "si", value_name = "DIR", num_args = 0..=1, default_missing_value = ".")]
    pub(super) save_sol_input: Option<PathBuf>,
    /// Save the bot's output as DIR/SEED.out
    #[arg(long, visible_alias = "so", value_name = "DIR", num_args = 0..=1, default_missing_value = ".")]
    pub(super) save_sol_output: Option<PathBuf>,
    /// Save the bot's standard error as DIR/SEED.err
    #[arg(long, visible_alias = "se", value_name = "DIR", num_args = 0..=1, default_missing_value = ".")]
    pub(super) save_sol_error: Option<PathBuf>,
    /// Save all three
    #[arg(long, visible_alias = "sa", value_name = "DIR", num_args = 0..=1, default_missing_value = ".")]
    pub(super) save_all: Option<PathBuf>,
    /// Write this run's scores to a file
    #[arg(long, visible_alias = "ss", value_name = "FILE")]
    pub(super) save_scores: Option<PathBuf>,
    /// Keep each seed's best score in this file
    #[arg(long, visible_alias = "bs", value_name = "FILE")]
    pub(super) bests: Option<PathBuf>,
    /// Whom the bot plays [default: builtin:server-liberties]
    #[arg(long, value_name = "PLAYER")]
    pub(super) opponent: Option<String>,
    /// The opponent's time for a game; 0 is no clock [default: the bot's; none for a built-in server]
    #[arg(long, value_name = "MS", value_parser = parse_limit_or_zero)]
    pub(super) opponent_time_limit: Option<u64>,
    /// Send `clock` to a built-in opponent alone
    #[arg(long)]
    pub(super) plain: bool,
    /// Play share I of K of the seeds, counting from 1
    #[arg(long, value_name = "I/K")]
    pub(super) shard: Option<Shard>,
    /// Print one JSON document in place of the scores and the summary
    #[arg(long, conflicts_with = "debug")]
    pub(super) json: bool,
    #[command(flatten)]
    pub(super) naming: Naming,
    #[command(flatten)]
    pub(super) journal: JournalArgs,
    /// Write no page for a single seed
    #[arg(long, visible_alias = "nv")]
    pub(super) novis: bool,
    #[command(flatten)]
    pub(super) playback: Playback,
    #[command(flatten)]
    pub(super) window: WindowArgs,
}

/// How the page opens, as `web/js/view/playback.js` reads it.
#[derive(Args, Serialize)]
pub struct Playback {
    /// Have the page play the game, with this time between moves; 0 shows the end
    #[arg(long, visible_alias = "dl", value_name = "MS")]
    delay: Option<u32>,
    /// Have the page wait at the empty board
    #[arg(long, visible_alias = "ps")]
    pause: bool,
    /// The side of a cell on the page; 0 fits the window
    #[arg(long, visible_alias = "sz", value_name = "PIXELS")]
    size: Option<u32>,
}

/// What only concerns the window of TopCoder's tester: accepted, with no effect.
#[derive(Args)]
#[command(rename_all = "camelCase")]
pub struct WindowArgs {
    #[arg(long, alias = "is", hide = true, allow_negative_numbers = true)]
    info_scale: Option<i32>,
    #[arg(long, alias = "na", hide = true)]
    no_antialiasing: bool,
    #[arg(long, alias = "nr", hide = true)]
    no_replay: bool,
    #[arg(long, alias = "pi", hide = true)]
    paint_info: bool,
    #[arg(long, alias = "sv", hide = true, num_args = 0..=1, default_missing_value = ".")]
    pub(super) save_vis: Option<PathBuf>,
    #[arg(long, alias = "sc", hide = true)]
    screen: Option<u32>,
    #[arg(long, alias = "wp", hide = true)]
    window_pos: Option<String>,
}

impl RunArgs {
    pub(super) fn limit_ms(&self) -> Option<u64> {
        (self.time_limit > 0).then_some(self.time_limit)
    }
}
