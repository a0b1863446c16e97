//! What the bot is told about its opponent.

use std::fmt;
use std::str::FromStr;

use crate::description::{DescriptionError, Server, Ties};

/// Whom the bot takes itself to be playing. It parses from and prints as the value of `--assume`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// Judged from its moves as the game goes.
    #[default]
    Auto,
    /// One as strong as the bot, whatever its moves.
    Strong,
    /// One that looks only a few moves ahead, whatever its moves.
    Shallow,
    /// Strong or shallow as its moves say, but no server whose answers can be computed.
    NoServer,
    /// Some server, with this rule for ties if that is known, until its moves say otherwise.
    AnyServer(Option<Ties>),
    /// This server, until its moves say otherwise.
    Server(Server),
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Strong => f.write_str("strong"),
            Self::Shallow => f.write_str("shallow"),
            Self::NoServer => f.write_str("none"),
            Self::AnyServer(None) => f.write_str("server"),
            Self::AnyServer(Some(ties)) => write!(f, "server:{ties}"),
            Self::Server(server) => server.fmt(f),
        }
    }
}

impl FromStr for Assumption {
    type Err = DescriptionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let plain = String::from_iter(text.to_ascii_lowercase().split_whitespace());
        if let Some(ties) = plain.strip_prefix("server:") {
            let place = text.chars().take_while(|&letter| letter != ':').count() + 2;
            let refusal = |cause| DescriptionError { place, cause };
            return Ok(Self::AnyServer(Some(ties.parse().map_err(refusal)?)));
        }
        Ok(match &*plain {
            "auto" => Self::Auto,
            "strong" => Self::Strong,
            "shallow" => Self::Shallow,
            "none" => Self::NoServer,
            "server" => Self::AnyServer(None),
            _ => Self::Server(text.parse().map_err(|mut error: DescriptionError| {
                if plain.chars().all(char::is_alphabetic) {
                    error.cause += "; nor is it auto, strong, shallow, none or server";
                }
                error
            })?),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_assumption_reads_back() {
        let texts = "auto strong shallow none server server:last contacts:snake area^3:plies=2";
        for text in texts.split(' ') {
            assert_eq!(text.parse::<Assumption>().unwrap().to_string(), text);
        }
        assert_eq!(
            " Server: First".parse(),
            Ok(Assumption::AnyServer(Some(Ties::First)))
        );
        let error = "stong".parse::<Assumption>().unwrap_err();
        assert!(error.cause.contains("auto, strong"), "{error}");
        for text in [
            "",
            "strong:first",
            "server:",
            "server:plies=2",
            "liberties:",
        ] {
            assert!(text.parse::<Assumption>().is_err(), "{text}");
        }
    }
}
