//! Whom a bot plays, and whether two sets of scores were made against the same player.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::console::escaped;
use crate::record::Player;

pub const DEFAULT_OPPONENT: &str = "builtin:server-liberties";
/// The default of the first release, against which its files go on.
pub const FORMER_OPPONENT: &str = "builtin:server-squares";

/// An opponent, as far as it decides a score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opponent {
    #[serde(rename = "opponent")]
    command: String,
    /// Absent where the command says it all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    build: Option<String>,
    /// The hash of each other file that its command names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    files: BTreeMap<String, String>,
}

impl Opponent {
    pub fn former() -> Self {
        Self {
            command: FORMER_OPPONENT.into(),
            build: None,
            files: BTreeMap::new(),
        }
    }

    pub fn of(player: &Player) -> Self {
        Self {
            command: normalised(&player.command),
            build: (!player.is_fixed()).then(|| player.hash.clone()),
            files: player.files.clone(),
        }
    }

    pub fn has_command(&self, command: &str) -> bool {
        self.command == normalised(command)
    }
}

impl fmt::Display for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", escaped(&self.command, &[]))?;
        let build = self.build.iter().map(|hash| ("build", hash));
        let files = self.files.iter().map(|(name, hash)| (name.as_str(), hash));
        build
            .chain(files)
            .try_for_each(|(name, hash)| write!(f, " ({name} {hash:.8})"))
    }
}

/// One spelling for the commands that start the same player.
fn normalised(command: &str) -> String {
    let mut words = shell_words::split(command).unwrap_or_else(|_| vec![command.into()]);
    if words
        .first()
        .is_some_and(|word| word.starts_with("builtin:"))
    {
        let pieces = |word: &str| if word.starts_with("--") { 2 } else { 1 };
        let parts = words.iter().flat_map(|word| word.splitn(pieces(word), '='));
        words = parts.map(String::from).collect();
        if let Some(default) = words
            .windows(2)
            .position(|pair| pair == ["--ties", "random"])
        {
            words.drain(default..default + 2);
        }
    }
    shell_words::join(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opponent(command: &str, hash: &str) -> Opponent {
        Opponent::of(&Player {
            name: command.into(),
            command: command.into(),
            hash: hash.into(),
            limit_ms: None,
            memory_mb: None,
            files: Default::default(),
        })
    }

    #[test]
    fn the_tie_rule_counts_and_its_spelling_does_not() {
        let server = |options| opponent(&format!("{FORMER_OPPONENT} {options}"), "a");
        assert_eq!(server("--ties random"), Opponent::former());
        assert_eq!(server(" --ties=first"), server("--ties 'first'"));
        assert_ne!(server("--ties first"), server("--ties last"));
        assert_ne!(server("--ties first"), Opponent::former());
    }

    #[test]
    fn it_is_shown_as_a_command_that_starts_it() {
        let command = "builtin:server 'area^2/(1+rim):plies=2'";
        assert_eq!(opponent(command, "a").to_string(), format!("`{command}`"));
    }

    #[test]
    fn a_rebuild_makes_another_opponent_of_all_but_a_fixed_built_in() {
        let is_same = |command| opponent(command, "a") == opponent(command, "b");
        assert!(is_same(DEFAULT_OPPONENT) && is_same("builtin:mirror"));
        assert!(!is_same("./rival") && !is_same("builtin:bot --nodes 9"));
    }
}
