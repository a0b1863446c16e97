//! Sorts records into events, keeping a few bytes of each game.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem;
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Result;

use super::Summary;
use crate::board::{Colour, Size};
use crate::console::counted;
use crate::record::{
    Cause, FALSE_STARTS, Found, Group, Micros, Mode, Player, Record, Run, Settings, Sources,
};

/// All the games with one seed on one size. Rounds are played, and tested, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Round {
    pub seed: u64,
    pub size: Size,
}

/// A game, told from the side of the earlier of its two players. Arrays have that one first.
#[derive(Clone, Copy, Debug)]
pub struct Game {
    /// The number of its record.
    pub number: u32,
    seed: u64,
    pub size: Size,
    pub(super) opening_hash: u64,
    pub(super) moves_hash: u64,
    pub players: [u8; 2],
    pub colour: Colour,
    pub margin: i32,
    pub forfeits: [Option<Cause>; 2],
    pub used: [Micros; 2],
    /// Rounded up, and small so that a million games fit in memory.
    pub(super) cpu_ms: [Option<NonZeroU32>; 2],
    pub(super) peak_kb: [Option<NonZeroU32>; 2],
    excess_cpu: [bool; 2],
    has_moved: [bool; 2],
}

impl Game {
    fn new(record: &Record, number: usize) -> Self {
        let colours = [record.subject(), !record.subject()];
        let mut hasher = DefaultHasher::new();
        record.opening.hash(&mut hasher);
        let opening_hash = hasher.finish();
        record.moves.hash(&mut hasher);
        let moves_hash = hasher.finish();
        let sides = colours.map(|colour| record.side(colour));
        let packed = |value: u64| NonZeroU32::new(value.clamp(1, u32::MAX.into()) as u32);
        let forfeit = |colour| {
            record
                .forfeit
                .as_ref()
                .filter(|forfeit| forfeit.colour == colour)
        };
        Self {
            number: number as u32,
            seed: record.seed,
            size: record.size,
            // No seed fixes what a person plays.
            opening_hash: if record.settings.mode == Mode::Play {
                moves_hash
            } else {
                opening_hash
            },
            moves_hash,
            players: sides.map(|side| side.player),
            colour: colours[0],
            margin: record.margin(colours[0]),
            forfeits: colours.map(|colour| forfeit(colour).map(|forfeit| forfeit.cause)),
            used: sides.map(|side| side.used_us),
            cpu_ms: sides.map(|side| packed(side.cpu_us?.0.div_ceil(1000))),
            peak_kb: sides.map(|side| packed(side.peak_kb?)),
            excess_cpu: sides.map(|side| side.has_excess_cpu()),
            has_moved: colours.map(|colour| record.moves_of(colour) > 0),
        }
    }

    pub fn round(&self) -> Round {
        Round {
            seed: self.seed,
            size: self.size,
        }
    }

    /// Equal for the two games of a pair.
    pub fn pair(&self) -> (Round, u64, [u8; 2]) {
        (self.round(), self.opening_hash, self.players)
    }

    pub fn normalised_margin(&self) -> f64 {
        f64::from(self.margin) / f64::from(self.size.most_points())
    }
}

/// The games of a contest run, or all that some players played under the same settings.
pub struct Event {
    pub settings: Settings,
    pub players: Vec<Player>,
    pub run: Option<Run>,
    /// The file or folder that it was read from.
    pub place: PathBuf,
    games: Vec<Game>,
}

impl Event {
    pub fn new(settings: Settings, players: Vec<Player>) -> Self {
        Self {
            settings,
            players,
            run: None,
            place: PathBuf::new(),
            games: Vec::new(),
        }
    }

    pub fn add(&mut self, record: &Record) {
        self.games.push(Game::new(record, self.games.len() + 1));
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// A player that forfeited several games, and made no move in any game.
    pub fn broken_player(&self) -> Option<&Player> {
        let is_broken = |&player: &usize| {
            let forfeits = self
                .seats(player)
                .filter(|&(game, side)| game.forfeits[side].is_some());
            forfeits.count() >= FALSE_STARTS
                && !self.seats(player).any(|(game, side)| game.has_moved[side])
        };
        Some(&self.players[(0..self.players.len()).find(is_broken)?])
    }

    /// A line for each player that took more CPU time than its clock shows.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.players.iter().enumerate().filter_map(|(index, player)| {
            let excesses = || self.seats(index).filter(|&(game, side)| game.excess_cpu[side]);
            let (worst, side) = excesses().max_by_key(|&(game, side)| game.cpu_ms[side])?;
            Some(format!(
                "warning: `{}` took well more CPU time than it was charged in {} (up to {} ms, for {:.0} ms charged): it uses threads or thinks on the opponent's time",
                player.label(),
                counted(excesses().count(), "game"),
                worst.cpu_ms[side]?,
                worst.used[side].as_ms()
            ))
        })
    }

    /// The games of a player, each with its place in that game's arrays.
    fn seats(&self, player: usize) -> impl Iterator<Item = (&Game, usize)> {
        self.games.iter().filter_map(move |game| {
            let is_there = |&seated: &u8| usize::from(seated) == player;
            Some((game, game.players.iter().position(is_there)?))
        })
    }

    /// Round by round, with the games of a pair side by side. Sums in this order do not depend on
    /// the order of the records. A run may repeat a seed; elsewhere a game counts once.
    pub fn games(&mut self) -> &[Game] {
        let fixture = |game: &Game| (game.pair(), game.colour);
        if self.settings.mode == Mode::Contest {
            (self.games).sort_by_key(|game| (fixture(game), game.moves_hash));
        } else {
            self.games.sort_by_key(fixture);
            self.games.dedup_by_key(|game| fixture(game));
        }
        &self.games
    }
}

/// The events in some files and folders, oldest first.
pub struct Tally {
    pub events: Vec<Event>,
    pub sources: Sources,
}

impl Tally {
    /// Counts the games for which `wants` is true.
    pub fn read(paths: &[PathBuf], mut wants: impl FnMut(Found) -> bool) -> Result<Self> {
        let mut parts: Vec<Vec<Game>> = Vec::new();
        let (sources, groups) = Sources::read(paths, |found| {
            let (part, game) = (found.part, Game::new(&found.record, found.number));
            parts.resize_with(parts.len().max(part + 1), Vec::new);
            parts[part].extend(wants(found).then_some(game));
        })?;
        let event = |group: Group| {
            let own = group.parts.iter();
            let own = own.filter_map(|&part| parts.get_mut(part).map(mem::take));
            let games = own.reduce(|mut games, more| {
                games.extend(more);
                games
            });
            Some(Event {
                games: games.filter(|games| !games.is_empty())?,
                settings: group.settings,
                players: group.players,
                run: group.run,
                place: group.place,
            })
        };
        let events = groups.into_iter().filter_map(event).collect();
        Ok(Self { events, sources })
    }

    pub fn summaries(&mut self) -> Vec<Summary> {
        self.events.iter_mut().map(Event::summary).collect()
    }
}
