//! What the record file holds of a run that is resumed.

use std::collections::{HashMap, VecDeque};

use anyhow::Result;

use super::scores::Score;
use crate::journal::JournalArgs;
use crate::record::{Player, read_records};
use crate::referee::Fixture;

#[derive(Default)]
pub struct Resumed {
    players: Vec<Player>,
    /// A repeated seed has several.
    scores: HashMap<Fixture, VecDeque<Score>>,
}

impl Resumed {
    /// Damage, and records of another event, are for the journal to report.
    pub fn read(journal: &JournalArgs) -> Result<Self> {
        let mut resumed = Self::default();
        if let Some(path) = journal.resumed().filter(|path| path.is_file()) {
            read_records(path, |line| {
                if let Ok(record) = line {
                    let scores = resumed.scores.entry(Fixture::from(&record)).or_default();
                    scores.push_back(Score::of(&record));
                    resumed.players = record.players;
                }
            })?;
        }
        Ok(resumed)
    }

    pub fn opponent(&self) -> Option<&Player> {
        self.players.get(1)
    }

    /// The score of one game of a fixture, which then need not be played.
    pub fn take(&mut self, fixture: &Fixture) -> Option<Score> {
        self.scores.get_mut(fixture)?.pop_front()
    }
}
