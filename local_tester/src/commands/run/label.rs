//! `FILE.opponent`, beside a bests file: the terms on which its scores were made.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use files::Kind;
use serde::{Deserialize, Serialize};

use super::opponent::Opponent;
use crate::record::Player;
use crate::stats::Round;

const VERSION: u32 = 2;
pub const LABEL: Kind = Kind {
    name: "the label of a bests file",
    recognises: |start| start.trim_start().starts_with('{') && start.contains("\"opponent\""),
};

/// What is absent is not known, and fits anything. Version 1 knew the opponent alone.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Label {
    version: u32,
    #[serde(flatten)]
    pub opponent: Opponent,
    /// 0 is no clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    limit_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opponent_limit_ms: Option<u64>,
    /// The side of each seed's board.
    #[serde(default)]
    pub sizes: BTreeMap<u64, usize>,
}

impl Label {
    /// The terms of games between `players`, the bot and its opponent.
    pub fn new(players: &[Player], rounds: impl IntoIterator<Item = Round>) -> Result<Self> {
        let mut sizes = BTreeMap::new();
        for Round { seed, size } in rounds {
            let side = *sizes.entry(seed).or_insert(size.side());
            ensure!(side == size.side(), "seed {seed} was played on two sizes");
        }
        // No clock changes the moves of a fixed player.
        let limit = |player: &Player| (!player.is_fixed()).then(|| player.limit_ms.unwrap_or(0));
        Ok(Self {
            version: VERSION,
            opponent: Opponent::of(&players[1]),
            limit_ms: limit(&players[0]),
            opponent_limit_ms: limit(&players[1]),
            sizes,
        })
    }

    /// Beside the file that any links lead to.
    pub fn path(bests: &Path) -> PathBuf {
        let mut name = bests
            .canonicalize()
            .unwrap_or(bests.into())
            .into_os_string();
        name.push(".opponent");
        name.into()
    }

    pub fn read(bests: &Path) -> Result<Option<Self>> {
        let path = Self::path(bests);
        let read = || {
            let label: Self = match files::read_text(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                text => serde_json::from_str(&text?)?,
            };
            ensure!(
                (1..=VERSION).contains(&label.version),
                "it has format version {}, and this tester reads versions up to {VERSION}",
                label.version
            );
            Ok(Some(label))
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn knows_the_terms(&self) -> bool {
        self.version > 1
    }

    /// The terms of both, unless scores made on `earlier` cannot be compared with these.
    pub fn joined(&self, mut earlier: Self) -> Result<Self> {
        ensure!(
            earlier.opponent == self.opponent,
            "its scores are against {}, not {}; name another file, or that opponent with --opponent",
            earlier.opponent,
            self.opponent
        );
        for (flag, then, now) in [
            ("-timeLimit", &mut earlier.limit_ms, self.limit_ms),
            (
                "-opponentTimeLimit",
                &mut earlier.opponent_limit_ms,
                self.opponent_limit_ms,
            ),
        ] {
            match (*then, now) {
                (Some(then), Some(now)) if then != now => {
                    bail!("its scores were made with {flag} {then}, not {now}; name another file")
                }
                _ => *then = then.or(now),
            }
        }
        for (&seed, &now) in &self.sizes {
            let then = *earlier.sizes.entry(seed).or_insert(now);
            ensure!(
                then == now,
                "its score of seed {seed} was made on {then}×{then}, not {now}×{now}; name another file"
            );
        }
        earlier.version = VERSION;
        Ok(earlier)
    }
}
