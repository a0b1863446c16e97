//! The opponents on offer. The page chooses by label, so it can never name a command.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Refusal, Setup};
use crate::read_server;

/// The contest's time for a game.
const CONTEST_MS: u64 = 20_000;
/// The opponent that a person describes.
const DESCRIBED: &str = "server";
/// The reconstructions of the contest's server, and what a group is worth to each.
const SERVERS: [(&str, &str); 4] = [
    ("squares", "its area squared"),
    ("liberties", "its area squared times its liberties"),
    (
        "contacts",
        "its area squared times the sides that face an empty cell",
    ),
    (
        "boundary",
        "its area squared times the sides that face anything but itself",
    ),
];

/// Who plays on the static site.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mind {
    /// Our bot, with so many nodes a move or else the contest's clock.
    Bot(Option<u64>),
    /// A [`Novice`](crate::Novice) with so many slips.
    Novice(u8),
    /// A server, as `--assume` spells it.
    Server(String),
}

/// An opponent at one strength.
#[derive(Clone, Debug, Serialize)]
pub struct Level {
    pub(super) label: String,
    about: String,
    /// How the tester runs it.
    #[serde(skip)]
    pub command: String,
    /// Its time for a game, unless it has no clock.
    #[serde(skip)]
    pub limit_ms: Option<u64>,
    /// How the static site plays it, if it can.
    pub(crate) mind: Option<Mind>,
}

/// An entry of the menu.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Opponent {
    /// Unique in its menu.
    pub name: String,
    about: String,
    /// Whether it is the user's own program.
    pub is_own: bool,
    is_described: bool,
    /// The weakest first.
    pub(super) levels: Vec<Level>,
}

/// `Menu` in `js/types.d.ts`. The default holds the players that also run in a browser.
#[derive(Debug, Serialize)]
pub struct Menu {
    /// The first is that of a first visit.
    pub opponents: Vec<Opponent>,
}

impl Default for Menu {
    fn default() -> Self {
        let bot = Opponent::new(
            "bot",
            "Our bot, which searches with a network",
            bot_levels(),
        );
        let servers = SERVERS.map(|(name, worth)| {
            let about = format!(
                "A reconstruction of the contest’s server, which looks three moves ahead. \
                 To it a group is worth {worth}"
            );
            Opponent::new(&format!("server-{name}"), &about, Level::of_server(name))
        });
        let about = "A server of your own, by what a group is worth to it and then its options";
        let described = Opponent {
            is_described: true,
            ..Opponent::new(DESCRIBED, about, vec![Level::only(String::new())])
        };
        let opponents = [bot].into_iter().chain(servers).chain([described]);
        Self {
            opponents: opponents.collect(),
        }
    }
}

impl Menu {
    pub(super) fn level(&self, setup: &Setup) -> Result<Level, Refusal> {
        let (name, strength) = (&setup.opponent, &setup.strength);
        let missing = || Refusal::Invalid(format!("the menu has no `{name}` at `{strength}`"));
        let opponent = self.opponents.iter().find(|other| other.name == *name);
        let opponent = opponent.ok_or_else(missing)?;
        let level = (opponent.levels.iter()).find(|level| level.label == *strength);
        let level = level.ok_or_else(missing)?.clone();
        if !opponent.is_described {
            return Ok(level);
        }
        // The command gets what was understood, and never what was typed.
        let server = read_server(&setup.description).map_err(Refusal::Invalid)?;
        Ok(Level {
            command: format!("builtin:server {server}"),
            mind: Some(Mind::Server(server.to_string())),
            ..level
        })
    }
}

impl Opponent {
    /// `about` is a sentence without its full stop.
    pub fn new(name: &str, about: &str, levels: Vec<Level>) -> Self {
        Self {
            name: name.into(),
            about: format!("{about}."),
            is_own: false,
            is_described: false,
            levels,
        }
    }
}

impl Level {
    /// One without a clock.
    pub fn new(label: &str, about: &str, command: String) -> Self {
        Self {
            label: label.into(),
            about: about.into(),
            command,
            limit_ms: None,
            mind: None,
        }
    }

    /// That of an opponent which has no other.
    pub fn only(command: String) -> Self {
        Self::new("Fixed", "", command)
    }

    /// One with `limit_ms` for a game.
    pub fn on_the_clock(command: String, limit_ms: u64) -> Self {
        let label = format!("{} s a game", limit_ms as f64 / 1000.0);
        Self {
            limit_ms: Some(limit_ms),
            ..Self::new(&label, "It has a clock, and you have none.", command)
        }
    }

    /// The three rules for ties of `builtin:server-NAME`.
    pub fn of_server(name: &str) -> Vec<Self> {
        let rules = [
            ("Random ties", "random", "any"),
            ("First ties", "first", "the first in reading order"),
            ("Last ties", "last", "the last in reading order"),
        ];
        let levels = rules.map(|(label, ties, choice)| {
            let about = format!("Of equally good moves it plays {choice}.");
            Self::new(
                label,
                &about,
                format!("builtin:server-{name} --ties {ties}"),
            )
            .played_by(Mind::Server(format!("{name}:{ties}")))
        });
        levels.into()
    }

    /// It as a player of a record, where there is no program to hash.
    pub(crate) fn player(&self) -> Value {
        let command = &self.command;
        json!({ "name": command, "command": command, "hash": "", "limit_ms": self.limit_ms })
    }

    /// Its description, if it is a server.
    pub(super) fn server(&self) -> Option<&str> {
        match &self.mind {
            Some(Mind::Server(description)) => Some(description),
            _ => None,
        }
    }

    fn played_by(self, mind: Mind) -> Self {
        Self {
            mind: Some(mind),
            ..self
        }
    }
}

fn bot_levels() -> Vec<Level> {
    let novice = |label, slips, about| {
        Level::new(label, about, format!("builtin:novice --slips {slips}"))
            .played_by(Mind::Novice(slips))
    };
    let search = |label, nodes, about| {
        Level::new(label, about, format!("builtin:bot --nodes {nodes}"))
            .played_by(Mind::Bot(Some(nodes)))
    };
    vec![
        novice(
            "First game",
            95,
            "Here it hardly looks: nearly every move is careless.",
        ),
        novice("Gentle", 80, "Here eight moves in ten are careless."),
        novice("Casual", 60, "Here six moves in ten are careless."),
        search(
            "Quick",
            1,
            "Here it plays its first thought, which is hard to beat.",
        ),
        search("Steady", 30, "Here it weighs 30 positions a move."),
        search("Strong", 800, "Here it weighs 800 positions a move."),
        Level::on_the_clock("builtin:bot".into(), CONTEST_MS).played_by(Mind::Bot(None)),
    ]
}
