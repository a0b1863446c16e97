//! The options of a game, as flags.

use std::time::Duration;

use clap::{value_parser, Args};

use super::engine_args::EngineArgs;
use crate::options::Options;
use crate::search::Depth;
use crate::tunables::TunableError;

/// The bot's flags, for the project's own programs that pass them on.
#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct BotArgs {
    /// The limit for all of the bot's moves together; a referee's `clock` overrides it
    #[arg(long, value_name = "MS", default_value_t = Options::default().time.as_millis() as u64)]
    time_ms: u64,
    /// Search about this many nodes (evaluations by the network) a move, ignoring the clock
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search this many plies a move, ignoring the clock
    #[arg(long, value_parser = value_parser!(u8).range(1..=Depth::MAX.plies().into()))]
    depth: Option<u8>,
    /// Varies the play, as in the choice among equal moves: a number, or `random` to draw one and log it
    #[arg(long, default_value = "0", value_parser = parse_seed)]
    seed: Seed,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, Debug)]
enum Seed {
    Given(u64),
    Random,
}

fn parse_seed(text: &str) -> Result<Seed, &'static str> {
    match text {
        "random" => Ok(Seed::Random),
        _ => text
            .parse()
            .map(Seed::Given)
            .map_err(|_| "a seed is a whole number from 0 to 2^64 - 1, or `random`"),
    }
}

impl BotArgs {
    /// The options that the flags stand for. A random seed is drawn here.
    pub fn options(&self) -> Result<Options, TunableError> {
        let seed = match self.seed {
            Seed::Given(seed) => seed,
            Seed::Random => {
                let seed = rand::random();
                log::info!("seed {seed}");
                seed
            }
        };
        Ok(Options {
            time: Duration::from_millis(self.time_ms),
            nodes: self.nodes,
            depth: self.depth,
            seed,
            ..self.engine.options()?
        })
    }

    /// The contents of `--weights`, which `scripts/bundle` embeds in place of the built-in file.
    pub fn weights_file(&self) -> Option<&[u8]> {
        self.engine.network.weights_file()
    }

    /// Rust statements that turn a default `options` into [`Self::options`], for `scripts/bundle`.
    pub fn statements(&self) -> Result<Vec<String>, TunableError> {
        let defaults = fields_as_source(Options::default());
        let assignments = fields_as_source(self.options()?)
            .into_iter()
            .filter(|field| !defaults.contains(field))
            .map(|field| format!("options.{field};"));
        let settings = self.engine.set.iter().map(|(name, value)| {
            format!(r#"options.set({name:?}, {value}).expect("checked when bundled");"#)
        });
        Ok(assignments.chain(settings).collect())
    }
}

/// `FIELD = VALUE` for each option, as it would be written in `options/mod.rs`.
fn fields_as_source(options: Options) -> Vec<String> {
    // No `..` here: a new option does not compile until it is listed, so none can go unbaked.
    let Options {
        time,
        nodes,
        depth,
        hash_mb,
        seed,
        assume,
        weights: _,
        tunables: _,
    } = options;
    vec![
        format!("time = Duration::from_millis({})", time.as_millis()),
        format!("nodes = {nodes:?}"),
        format!("depth = {depth:?}"),
        format!("hash_mb = {hash_mb}"),
        format!("seed = {seed}"),
        format!(r#"assume = "{assume}".parse().expect("checked when bundled")"#),
    ]
}
