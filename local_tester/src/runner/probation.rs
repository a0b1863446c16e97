//! Tells a player that cannot play at all from one that forfeits now and then.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use crate::board::Colour;
use crate::console::counted;
use crate::record::{Cause, FALSE_STARTS, Forfeit, Record};

/// A record, after the number of games that began before it.
pub type Numbered = (usize, Record);

/// Holds back a player's false starts until it has moved, so that an error leaves none on record.
#[derive(Default)]
pub struct Probation {
    proven: BTreeSet<u8>,
    held: Vec<Numbered>,
}

impl Probation {
    /// Takes a finished game, and returns those that can now be recorded.
    ///
    /// False starts end sooner than real games, so only those before `first_in_play` count.
    pub fn admit(&mut self, game: Numbered, first_in_play: Option<usize>) -> Result<Vec<Numbered>> {
        let record = &game.1;
        for colour in Colour::BOTH {
            let has_had_turn = record.moves_of(colour) > 0 || record.has_forfeited(colour);
            if has_had_turn && record.false_start() != Some(colour) {
                self.proven.insert(record.side(colour).player);
            }
        }
        self.held.push(game);
        let suspect =
            |record: &Record| false_starter(record).filter(|player| !self.proven.contains(player));
        let cleared = self.held.extract_if(.., |game| suspect(&game.1).is_none());
        let cleared = cleared.collect();
        let mut counts = [0; 1 << u8::BITS];
        for (number, record) in &self.held {
            let counts_yet = first_in_play.is_none_or(|first| *number < first);
            if let Some(player) = suspect(record).filter(|_| counts_yet) {
                counts[usize::from(player)] += 1;
                if counts[usize::from(player)] == FALSE_STARTS {
                    bail!(complaint(record, FALSE_STARTS));
                }
            }
        }
        Ok(cleared)
    }

    /// The games that are still held when there are no more to play. So few may be unlucky
    /// seeds, and are recorded, but a player that died in them and never moved is an error.
    pub fn release(&mut self) -> (Vec<Numbered>, Result<()>) {
        let held = std::mem::take(&mut self.held);
        let records = || held.iter().map(|(_, record)| record);
        let has_died =
            |forfeit: &Forfeit| matches!(forfeit.cause, Cause::Crash | Cause::ClosedPipe);
        let death = records().find(|record| record.forfeit.as_ref().is_some_and(has_died));
        let verdict = death.map_or(Ok(()), |death| {
            let own = records().filter(|record| false_starter(record) == false_starter(death));
            bail!(complaint(death, own.count()))
        });
        (held, verdict)
    }
}

fn false_starter(record: &Record) -> Option<u8> {
    Some(record.side(record.false_start()?).player)
}

fn complaint(record: &Record, games: usize) -> String {
    let forfeit = record.forfeit.as_ref().expect("a false start is a forfeit");
    let mut text = format!(
        "`{}` made no move in {} ({}): {}",
        record.player(forfeit.colour).label(),
        counted(games, "game"),
        forfeit.cause,
        forfeit.detail
    );
    match record.side(forfeit.colour).stderr.trim_end() {
        "" => text += "\nIt wrote nothing to standard error.",
        errors => {
            text += "\nIts standard error:";
            text.extend(errors.lines().flat_map(|line| ["\n    ", line]));
        }
    }
    text
}
