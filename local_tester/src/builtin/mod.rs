//! The opponents that the tester has inside it. Each runs as a child process, like any player.

mod classic;
mod grid;
mod mcts;
mod playout;
mod protocol;
mod server;
mod simple;

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Args, Parser, ValueEnum};
use page_engine::Novice;
use pseudotonga::internal::{Replica, Worth};
use pseudotonga::{Server, Ties};

use crate::board::{Board, Cell};
use crate::player::{Builtin, CONTEST_MS};
use crate::random::{Purpose, Random};
use crate::record::Thought;

/// The arguments of the `player` subcommand.
#[derive(Args)]
pub struct PlayerArgs {
    name: Builtin,
    /// `--seed N` and `--time-ms MS` for all; `--nodes N` a move, in place of the clock, for bot, classic and mcts;
    /// `--ties first|last|random` for the servers and shallow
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
    /// Which of its equally good moves a server plays: first, last or random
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

/// Plays one game on standard input and output.
pub fn run(PlayerArgs { name, options }: PlayerArgs) -> Result<ExitCode> {
    if name == Builtin::Bot {
        return Ok(pseudotonga::cli::run(
            ["pseudotonga".into()].into_iter().chain(options),
        ));
    }
    let Options {
        slips,
        seed,
        nodes,
        time_ms,
        ties,
    } = Options::parse_from(options);
    ensure!(
        ties.is_none() || name.is_server(),
        "only a server takes --ties, and {name} is none"
    );
    let ties = ties.unwrap_or(Ties::Random);
    let mut tree = mcts::Tree::default();
    let search = |turn: Turn, replica: Replica| (server::choose(turn, &replica, ties), None);
    let by_liberties =
        |factor: fn(f64) -> f64| Replica::three_plies(Worth::product(|area| area * area, factor));
    let mut choose = |turn: Turn| -> Choice {
        let size = turn.board.size();
        match name {
            Builtin::Bot => unreachable!("our bot speaks the protocol itself"),
            Builtin::ServerSquares => search(turn, Replica::of_server(Server::Squares)),
            Builtin::ServerLiberties => search(turn, Replica::of_server(Server::Liberties)),
            Builtin::ServerContacts => search(turn, Replica::of_server(Server::Contacts)),
            Builtin::ServerBoundary => search(turn, Replica::of_server(Server::Boundary)),
            Builtin::ServerCubes => search(
                turn,
                Replica::three_plies(Worth::blind(|area| area * area * area)),
            ),
            Builtin::ServerLogs => search(turn, by_liberties(|free| (2.0 + free).log2())),
            Builtin::ServerCapped => search(turn, by_liberties(|free| free.min(8.0))),
            Builtin::Shallow => search(turn, server::family_member(seed, size)),
            Builtin::Classic => classic::choose(turn),
            Builtin::Mcts => tree.choose(turn),
            Builtin::Mirror => (simple::mirror(turn), None),
            Builtin::Novice => (Novice::new(slips, seed).choose(turn.board), None),
            Builtin::Random => (simple::random(turn), None),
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
