//! The flags that say which network to ask, and about which opponent.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::Args;

use crate::eval::Weights;
use crate::options::{Assumption, Options, WeightsFile};

#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct NetworkArgs {
    /// The opponent: auto, strong, shallow, none or server; or a server's description, such as
    /// liberties:first or 'area^2*(1+min(liberties,5)):random:plies=2'
    #[arg(long, value_name = "OPPONENT", default_value = "auto")]
    assume: Assumption,
    /// Use these weights in place of the built-in ones
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(read_weights))]
    weights: Option<WeightsFile>,
}

fn read_weights(path: PathBuf) -> anyhow::Result<WeightsFile> {
    let mut bytes = Vec::new();
    // One byte too many is enough to refuse a file of any length.
    let most = Weights::MAX_BYTES as u64 + 1;
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Weights::parse(&bytes)?;
    Ok(WeightsFile(bytes.into()))
}

impl NetworkArgs {
    /// The default options, but for these flags.
    pub fn options(&self) -> Options {
        Options {
            assume: self.assume.clone(),
            weights: self.weights.clone(),
            ..Options::default()
        }
    }

    pub fn weights_file(&self) -> Option<&[u8]> {
        self.weights.as_ref().map(|file| &file.0[..])
    }
}
