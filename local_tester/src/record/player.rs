//! A player as the records know it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::console::escaped;

/// A player, as far as it decides whether two games had the same one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Player {
    /// Unique in its event.
    pub name: String,
    pub command: String,
    /// The hash of its executable and scripts.
    pub hash: String,
    /// Its time for a whole game, unless it has no clock.
    pub limit_ms: Option<u64>,
    /// The most resident memory that it may hold, in MiB.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_mb: Option<u64>,
    /// The hash of each other file that its command names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
}

impl Player {
    /// Its name, fit for one line of a terminal.
    pub fn label(&self) -> String {
        escaped(&self.name, &[])
    }

    /// Its limits, as in "1000 ms, 256 MB".
    pub fn limits(&self) -> String {
        let clock = self.limit_ms.map(|limit| format!("{limit} ms"));
        let memory = self.memory_mb.map(|limit| format!(", {limit} MB"));
        clock.unwrap_or("no clock".into()) + &memory.unwrap_or_default()
    }

    /// Its limits and its build, as in "1000 ms, build 1a2b3c4d".
    pub fn terms(&self) -> String {
        let mut terms = vec![self.limits()];
        terms.extend((!self.hash.is_empty()).then(|| format!("build {:.8}", self.hash)));
        let file = |(name, hash)| format!("{name} {hash:.8}");
        terms.extend(self.files.iter().map(file));
        escaped(&terms.join(", "), &[])
    }

    /// Whether it is a built-in whose moves a seed fixes, in every build of the tester.
    pub fn is_fixed(&self) -> bool {
        let first_word = self.command.split_whitespace().next().unwrap_or("");
        first_word.strip_prefix("builtin:").is_some_and(|name| {
            name.starts_with("server") || ["shallow", "mirror", "random"].contains(&name)
        })
    }

    /// Its time limit, if that can change its moves.
    pub fn deciding_limit(&self) -> Option<u64> {
        self.limit_ms.filter(|_| !self.is_fixed())
    }

    /// Itself, without a hash that makes no difference to its play.
    pub fn identity(&self) -> Self {
        let mut player = self.clone();
        if self.is_fixed() {
            player.hash.clear();
        }
        player
    }
}

/// A name that is taken already gets a number.
pub fn number_namesakes(players: &mut [Player]) {
    for index in 1..players.len() {
        let (name, mut copy) = (players[index].name.clone(), 1);
        while players[..index]
            .iter()
            .any(|earlier| earlier.name == players[index].name)
        {
            copy += 1;
            players[index].name = format!("{name} ({copy})");
        }
    }
}
