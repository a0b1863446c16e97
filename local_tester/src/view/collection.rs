//! Reads records into what a page needs: all the statistics, and a bounded number of games.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;

use super::selection::{Entry, Selection};
use crate::board::Size;
use crate::record::{Record, Sources};
use crate::stats::{Summary, Tally};

/// The most games that a page holds.
pub const MAX_GAMES: usize = 2000;
/// The page needs a multiple of 20, to label the bins in tenths.
const BINS: usize = 80;

/// The numbers of games in equal bins of normalised margin, from -1 to 1. Draws are in none.
pub type Spread = [usize; BINS];

/// Two players of one event.
pub struct Contest {
    pub event: usize,
    pub players: [usize; 2],
    pub spreads: BTreeMap<Size, Spread>,
}

pub struct Collection {
    /// One for each event.
    pub summaries: Vec<Summary>,
    pub contests: Vec<Contest>,
    pub entries: Vec<Entry>,
    /// The number of games, counting those that `entries` has no room for.
    pub total: usize,
    /// The number of records that were left out because their game had come before.
    pub copies: usize,
    pub sources: Sources,
}

impl Collection {
    /// Takes in the records that are `wanted`.
    pub fn read(paths: &[PathBuf], wanted: impl Fn(&Record) -> bool) -> Result<Self> {
        let (mut selection, mut offered) = (Selection::new(MAX_GAMES), 0);
        let mut tally = Tally::read(paths, |found| {
            let is_wanted = wanted(&found.record);
            if is_wanted {
                offered += 1;
                selection.offer(Entry::from(found));
            }
            is_wanted
        })?;
        let selected = selection.finish().into_iter();
        let mut selected: HashMap<_, _> = selected.map(|entry| (entry.number, entry)).collect();
        let (mut contests, mut places) = (Vec::new(), HashMap::new());
        let (mut entries, mut total) = (Vec::new(), 0);
        for (event, games) in tally.events.iter_mut().map(|it| it.games()).enumerate() {
            total += games.len();
            for game in games {
                let contest = *places.entry((event, game.players)).or_insert_with(|| {
                    contests.push(Contest {
                        event,
                        players: game.players.map(usize::from),
                        spreads: BTreeMap::new(),
                    });
                    contests.len() - 1
                });
                let spread = contests[contest].spreads.entry(game.size);
                spread.or_insert([0; BINS])[bin(game.normalised_margin())] +=
                    usize::from(game.margin != 0);
                let entry = selected.remove(&(game.number as usize));
                entries.extend(entry.map(|entry| Entry { contest, ..entry }));
            }
        }
        entries.sort_by_key(|entry| entry.number);
        Ok(Self {
            summaries: tally.summaries(),
            contests,
            entries,
            total,
            copies: tally.sources.copies + offered - total,
            sources: tally.sources,
        })
    }
}

fn bin(margin: f64) -> usize {
    (((margin + 1.0) / 2.0 * BINS as f64) as usize).min(BINS - 1)
}
