//! The opponents on offer. The page chooses by label, so it can never name a command.

use clap::ValueEnum;
use serde_json::{Value, json};

use crate::board::Size;
use crate::player::{Builtin, CONTEST_MS};

/// The labels of the strengths that `handicaps` gives.
const HANDICAPS: [&str; 3] = ["Gentle", "Steady", "Strong"];

pub struct Opponent {
    pub name: String,
    pub strength: String,
    pub command: String,
    pub limit_ms: Option<u64>,
}

/// The strengths of one opponent stand together, weakest first.
pub struct Menu(Vec<Opponent>);

impl Menu {
    /// The built-in players, after the user's own `command` if there is one.
    pub fn new(command: Option<&str>, limit_ms: u64) -> Self {
        let own = command.map(|command| Opponent {
            name: command.into(),
            strength: clock_label(limit_ms),
            command: command.into(),
            limit_ms: Some(limit_ms),
        });
        let builtins = Builtin::value_variants()
            .iter()
            .copied()
            .flat_map(strengths);
        Self(own.into_iter().chain(builtins).collect())
    }

    pub fn first(&self) -> &Opponent {
        &self.0[0]
    }

    pub fn find(&self, name: &str, strength: &str) -> Option<&Opponent> {
        self.0
            .iter()
            .find(|opponent| opponent.name == name && opponent.strength == strength)
    }

    /// `Menu` in `web/js/types.d.ts`.
    pub fn choices(&self) -> Value {
        let opponents = self.0.chunk_by(|a, b| a.name == b.name).map(|opponent| {
            let strengths = opponent.iter().map(|level| level.strength.as_str());
            json!({ "name": opponent[0].name, "strengths": Value::from_iter(strengths) })
        });
        json!({ "sizes": Size::CONTEST, "opponents": Value::from_iter(opponents) })
    }
}

/// The options that weaken a player, if it has a search to cut short.
fn handicaps(builtin: Builtin) -> Option<[&'static str; 3]> {
    match builtin {
        Builtin::Bot => Some(["--nodes 1", "--nodes 30", "--nodes 800"]),
        Builtin::Classic => Some(["--nodes 300", "--nodes 5000", "--nodes 100000"]),
        Builtin::Mcts => Some(["--nodes 30", "--nodes 500", "--nodes 5000"]),
        _ => None,
    }
}

fn strengths(builtin: Builtin) -> Vec<Opponent> {
    let level = |strength: &str, options: &str, limit_ms| Opponent {
        name: builtin.to_string(),
        strength: strength.into(),
        command: format!("builtin:{builtin} {options}"),
        limit_ms,
    };
    let Some(handicaps) = handicaps(builtin) else {
        return vec![level("Fixed", "", None)];
    };
    let weakened = HANDICAPS
        .iter()
        .zip(handicaps)
        .map(|(label, options)| level(label, options, None));
    weakened
        .chain([level(&clock_label(CONTEST_MS), "", Some(CONTEST_MS))])
        .collect()
}

fn clock_label(limit_ms: u64) -> String {
    format!("{} s a game", limit_ms as f64 / 1000.0)
}
