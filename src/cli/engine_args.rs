//! The flags that set up the engine, for a game and for an analysis alike.

use clap::{value_parser, Args};

use super::network_args::NetworkArgs;
use crate::options::Options;
use crate::tunables::TunableError;

#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct EngineArgs {
    /// Memory for hash tables, in MiB
    #[arg(long, value_name = "MB", default_value_t = Options::default().hash_mb as u32, value_parser = value_parser!(u32).range(1..=Options::MAX_HASH_MB as i64))]
    hash_mb: u32,
    /// Change a tunable; `pseudotonga tunables` lists them
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    pub set: Vec<(String, i32)>,
    #[command(flatten)]
    pub network: NetworkArgs,
}

fn parse_setting(text: &str) -> Result<(String, i32), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((
        name.into(),
        value
            .parse()
            .map_err(|_| "the value is not a whole number")?,
    ))
}

impl EngineArgs {
    /// The default options, but for these flags.
    pub fn options(&self) -> Result<Options, TunableError> {
        let mut options = Options {
            hash_mb: self.hash_mb as usize,
            ..self.network.options()
        };
        for (name, value) in &self.set {
            options.set(name, *value)?;
        }
        Ok(options)
    }
}
