//! The opponents that the tester has inside it. Each runs as a child process, like any player.

mod classic;
mod grid;
mod mcts;
mod playout;
mod protocol;
mod server;
mod simple;

use std::cell::OnceCell;
use std::ffi::OsString;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, Parser, ValueEnum};
use page_engine::Novice;
use pseudotonga::{Server, Ties};

use crate::board::{Board, Cell, Size};
use crate::player::{Builtin, CONTEST_MS, SEED_PLACEHOLDER};
use crate::random::{Purpose, Random};
use crate::record::Thought;

/// The arguments of the `player` subcommand.
#[derive(Args)]
pub struct PlayerArgs {
    name: Builtin,
    /// `--seed N` and `--time-ms MS` for all; `--nodes N` a move, in place of the clock, for bot, classic and mcts;
    /// `--ties first|last|random` for the servers and shallow; a DESCRIPTION for server
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    options: Vec<OsString>,
}

impl PlayerArgs {
    /// The arguments of a whole command line, if it is `PROGRAM player NAME [OPTIONS]`.
    pub fn recognise(args: &[OsString]) -> Option<Self> {
        match args {
            [_, subcommand, name, options @ ..] if subcommand == "player" => Some(Self {
                name: Builtin::from_str(name.to_str()?, false).ok()?,
                options: options.to_vec(),
            }),
            _ => None,
        }
    }
}

#[derive(Parser)]
#[command(name = "player NAME", no_binary_name = true)]
struct Options {
    /// For `server`: WORTH[:OPTION]..., such as 'area^2*diagonal:first'
    description: Vec<String>,
    /// How many of a novice's moves in a hundred are careless
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u8).range(..=100))]
    slips: u8,
    /// Fixes the player's random choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Nodes or playouts a move, in place of the clock
    #[arg(long)]
    nodes: Option<u64>,
    /// The limit for all of its moves together; a referee's `clock` overrides it
    #[arg(long, value_name = "MS", default_value_t = CONTEST_MS)]
    time_ms: u64,
    /// Which of its equally good moves a server plays: first, last, random, or another rule that a description takes
    #[arg(long)]
    ties: Option<Ties>,
}

/// What a player is given to choose a move. The board has an empty cell.
struct Turn<'a> {
    board: &'a Board,
    budget: Budget,
    random: Random,
}

/// When a search must end.
#[derive(Clone, Copy)]
enum Budget {
    Until(Instant),
    Nodes(u64),
}

impl Budget {
    /// Reads the clock at every `stride`-th node only.
    fn is_spent(self, nodes: u64, stride: u64) -> bool {
        match self {
            Self::Until(deadline) => nodes.is_multiple_of(stride) && Instant::now() >= deadline,
            Self::Nodes(limit) => nodes >= limit,
        }
    }
}

/// A move, and what is to be logged about it.
type Choice = (Cell, Option<Thought>);

/// The server that a player's `command` is in a game, if it is a built-in one.
pub fn server_of(command: &str, seed: u64, size: Size) -> Option<Server> {
    let command = command.replace(SEED_PLACEHOLDER, &seed.to_string());
    let words = shell_words::split(command.trim().strip_prefix("builtin:")?).ok()?;
    let (name, words) = words.split_first()?;
    let mut options = Options::try_parse_from(words).ok()?;
    if !words.iter().any(|word| word.starts_with("--seed")) {
        options.seed = seed;
    }
    server::described(Builtin::from_str(name, false).ok()?, &options, size).ok()?
}

/// Plays one game on standard input and output.
pub fn run(PlayerArgs { name, options }: PlayerArgs) -> Result<ExitCode> {
    if name == Builtin::Bot {
        return Ok(pseudotonga::cli::run(
            ["pseudotonga".into()].into_iter().chain(options),
        ));
    }
    let options = Options::parse_from(options);
    let Options {
        slips,
        seed,
        nodes,
        time_ms,
        ..
    } = options;
    // A bad description is refused before the game begins.
    server::described(name, &options, Size::CONTEST[0])?;
    let (mut tree, server) = (mcts::Tree::default(), OnceCell::new());
    let mut choose = |turn: Turn| -> Choice {
        let describe = || server::described(name, &options, turn.board.size()).unwrap_or_default();
        match (name, server.get_or_init(describe)) {
            (_, Some(server)) => (server::choose(turn, server), None),
            (Builtin::Classic, _) => classic::choose(turn),
            (Builtin::Mcts, _) => tree.choose(turn),
            (Builtin::Mirror, _) => (simple::mirror(turn), None),
            (Builtin::Novice, _) => (Novice::new(slips, seed).choose(turn.board), None),
            (Builtin::Random, _) => (simple::random(turn), None),
            _ => unreachable!("{name} is a server, or speaks the protocol itself"),
        }
    };
    Ok(protocol::serve(
        Duration::from_millis(time_ms),
        |board, deadline| {
            choose(Turn {
                board,
                budget: nodes.map_or(Budget::Until(deadline), Budget::Nodes),
                random: Random::new(seed, Purpose::Move(board.empty_count())),
            })
        },
    ))
}

#[cfg(test)]
impl<'a> Turn<'a> {
    fn with_nodes(board: &'a Board, nodes: u64, seed: u64) -> Self {
        Self {
            board,
            budget: Budget::Nodes(nodes),
            random: Random::new(seed, Purpose::Move(0)),
        }
    }
}
