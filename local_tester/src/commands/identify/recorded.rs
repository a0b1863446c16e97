//! The server's moves in record files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail};
use pseudotonga::Position;
use pseudotonga::internal::Move;

use crate::record::{Record, Sources};

/// More moves of one player would only slow the search.
const MOST_MOVES: usize = 10_000;

/// The moves of `player` in each of its games. By default it is the one that was named second.
/// A repeated game is left out, as it would pass for a fresh one.
pub fn games(paths: &[PathBuf], player: Option<&str>) -> Result<Vec<Vec<Move>>> {
    let mut players = BTreeMap::<String, (usize, Vec<_>)>::new();
    let (sources, _) = Sources::read(paths, |found| {
        let record = &found.record;
        let opponent = !record.subject();
        for colour in [opponent].into_iter().chain(player.map(|_| !opponent)) {
            let (count, games) = players
                .entry(record.player(colour).name.clone())
                .or_default();
            if *count < MOST_MOVES {
                let moves = chosen(record).filter(|(position, _)| position.to_move() == colour);
                let moves = Vec::from_iter(moves);
                if !games.contains(&moves) {
                    *count += moves.len();
                    games.push(moves);
                }
            }
        }
    })?;
    sources.warn_of_damage();
    let names = Vec::from_iter(players.keys().map(|name| format!("`{name}`"))).join(", ");
    let found = match player {
        _ if players.is_empty() => bail!("the records hold no game"),
        Some(name) => players.remove(name),
        None if players.len() > 1 => bail!("the opponents are {names}; choose one with --player"),
        None => players.into_values().next(),
    };
    match found {
        Some((_, games)) => Ok(games),
        None => bail!("--player names none of the players: {names}"),
    }
}

/// Each move after the forced opening. One on an empty board follows a rule of its own.
fn chosen(record: &Record) -> impl Iterator<Item = Move> {
    let mut position = Position::new(record.size);
    let moves = record.stones().map_while(move |cell| {
        let before = position;
        position.play(cell).ok().map(|()| (before, cell))
    });
    moves.skip(record.opening.len().max(1))
}
