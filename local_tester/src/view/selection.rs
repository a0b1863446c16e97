//! Keeps the most telling of any number of games, in bounded memory.

use std::collections::BTreeMap;

use crate::board::Colour;
use crate::record::{Found, Record};

/// A record with its place on the page.
pub struct Entry {
    /// Its place among the games that were read, from 1.
    pub number: usize,
    /// Equal for games with the same settings and players.
    pub terms: usize,
    /// The index of the table that counts it, once all are read.
    pub contest: usize,
    /// The colour of that table's first player.
    pub subject: Colour,
    pub record: Record,
}

impl From<Found> for Entry {
    fn from(found: Found) -> Self {
        Self {
            number: found.number,
            terms: found.terms,
            contest: 0,
            subject: found.record.subject(),
            record: found.record,
        }
    }
}

impl Entry {
    /// The normalised margin of the subject.
    pub fn margin(&self) -> f64 {
        self.record.normalised_margin(self.subject)
    }
}

pub struct Selection {
    limit: usize,
    entries: Vec<Entry>,
}

impl Selection {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            entries: Vec::new(),
        }
    }

    pub fn offer(&mut self, entry: Entry) {
        self.entries.push(entry);
        if self.entries.len() >= 2 * self.limit {
            self.trim();
        }
    }

    /// The games that are kept, in the order in which they were offered.
    pub fn finish(mut self) -> Vec<Entry> {
        self.trim();
        self.entries.sort_by_key(|entry| entry.number);
        self.entries
    }

    /// Each size of every two players takes turns to keep a forfeit, its worst game and its best.
    fn trim(&mut self) {
        let mut kinds: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
        for entry in self.entries.drain(..) {
            let Record { size, forfeit, .. } = &entry.record;
            let players = [entry.subject, !entry.subject].map(|it| entry.record.side(it).player);
            let kind = (entry.terms, players, *size, forfeit.is_some());
            kinds.entry(kind).or_default().push(entry);
        }
        let mut ranked = Vec::new();
        for mut games in kinds.into_values() {
            games.sort_by(|a, b| a.margin().total_cmp(&b.margin()));
            let last = games.len() - 1;
            let ranks = (0..=last).map(|place| place.min(last - place));
            ranked.extend(ranks.zip(games));
        }
        ranked.sort_by_key(|(rank, entry)| (*rank, entry.number));
        ranked.truncate(self.limit);
        self.entries = ranked.into_iter().map(|(_, entry)| entry).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Cause, Forfeit};
    use crate::view::samples::record_of;

    fn entry(number: usize, side: usize, margin: i32) -> Entry {
        let mut record = record_of(side, &[]);
        record.black.points = margin;
        Entry {
            number,
            terms: 0,
            contest: 0,
            subject: Colour::Black,
            record,
        }
    }

    fn kept(limit: usize, entries: impl IntoIterator<Item = Entry>) -> Vec<Entry> {
        let mut selection = Selection::new(limit);
        entries.into_iter().for_each(|entry| selection.offer(entry));
        selection.finish()
    }

    #[test]
    fn up_to_the_limit_every_game_is_kept_in_order() {
        let games = kept(
            10,
            (1..=10).map(|number| entry(number, 6, -(number as i32))),
        );
        assert!(games.iter().map(|game| game.number).eq(1..=10));
    }

    #[test]
    fn past_the_limit_forfeits_and_the_extremes_of_each_size_are_kept() {
        let mut margins: Vec<i32> = (0..300).collect();
        margins.sort_by_key(|margin| margin * 131 % 300);
        let entries = margins.into_iter().enumerate().map(|(number, margin)| {
            let mut entry = entry(number, if margin % 2 == 0 { 6 } else { 16 }, margin);
            entry.record.forfeit = (margin == 150).then(|| Forfeit {
                colour: Colour::White,
                cause: Cause::Crash,
                detail: String::new(),
            });
            entry
        });
        let games = kept(9, entries);
        let mut margins: Vec<_> = games.iter().map(|game| game.record.black.points).collect();
        margins.sort();
        assert_eq!(margins, [0, 1, 2, 3, 150, 296, 297, 298, 299]);
    }
}
