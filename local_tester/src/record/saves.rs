//! A person may save one game several times. A save that another continues adds nothing to it.

use std::collections::HashMap;

use super::{Cause, Found, Record};

/// The saves that no other continues. One that was undone and went another way stays.
pub(super) fn standing(saves: Vec<Found>) -> Vec<Found> {
    let game = |Found { terms, record, .. }: &Found| {
        let opening = record.opening.clone();
        (
            *terms,
            record.size,
            record.seed,
            opening,
            record.black.player,
        )
    };
    let mut games = HashMap::<_, Vec<&Found>>::new();
    for save in &saves {
        games.entry(game(save)).or_default().push(save);
    }
    let stands = |save| {
        !games[&game(save)]
            .iter()
            .any(|other| continues(other, save))
    };
    let verdicts = Vec::from_iter(saves.iter().map(stands));
    let judged = saves.into_iter().zip(verdicts);
    judged
        .filter_map(|(save, stands)| stands.then_some(save))
        .collect()
}

fn continues(fuller: &Found, save: &Found) -> bool {
    let rank =
        |Found { record, number, .. }: &Found| (record.moves.len(), !is_resigned(record), *number);
    // A seed can come again, and the time of a first move does not.
    let is_one_game = (save.record.times_us.first())
        .is_none_or(|time| fuller.record.times_us.first() == Some(time));
    is_resigned(&save.record)
        && is_one_game
        && fuller.record.moves.starts_with(&save.record.moves)
        && rank(fuller) > rank(save)
}

fn is_resigned(record: &Record) -> bool {
    let forfeit = record.forfeit.as_ref();
    forfeit.is_some_and(|forfeit| forfeit.cause == Cause::Resigned)
}
