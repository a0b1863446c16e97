//! Plays one game between two processes, and makes its record.

mod blame;
mod game;

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use crate::board::{Cell, Colour};
use crate::player::{PlayerSpec, Process, Reply, Seat, Tap};
use crate::record::{
    Forfeit, Mode, Note, Player, Record, Settings, Side, VERSION, number_namesakes, unless_blank,
};
use crate::stats::Round;
use game::Game;

/// The players of an event and the terms that they play under.
pub struct Lineup {
    pub settings: Settings,
    pub players: Vec<Player>,
    specs: Vec<PlayerSpec>,
}

/// A game that is to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fixture {
    pub round: Round,
    /// Black and White, as indices into the lineup.
    pub seats: [u8; 2],
}

impl From<&Record> for Fixture {
    fn from(record: &Record) -> Self {
        Self {
            round: Round {
                seed: record.seed,
                size: record.size,
            },
            seats: [record.black.player, record.white.player],
        }
    }
}

/// Those who follow a game as it is played.
pub struct Audience<'a> {
    pub taps: [Option<Tap>; 2],
    pub on_move: &'a dyn Fn(Colour, &Reply),
}

impl Default for Audience<'_> {
    fn default() -> Self {
        Self {
            taps: [None, None],
            on_move: &|_, _| {},
        }
    }
}

impl Lineup {
    /// A name that is taken already gets a number, so that a player can meet itself.
    pub fn new(settings: Settings, entrants: Vec<(PlayerSpec, Player)>) -> Self {
        let (specs, mut players): (_, Vec<_>) = entrants.into_iter().unzip();
        number_namesakes(&mut players);
        Self {
            settings,
            players,
            specs,
        }
    }

    /// Plays a game from `opening`. There is no record if `stop` cut it short.
    pub fn play(
        &self,
        fixture: Fixture,
        opening: Vec<Cell>,
        audience: Audience,
        stop: &AtomicBool,
    ) -> Result<Option<Record>> {
        let Round { seed, size } = fixture.round;
        let indices = fixture.seats.map(usize::from);
        let specs = indices.map(|index| &self.specs[index]);
        let start = |colour: Colour, tap| {
            let (spec, player) = (
                specs[colour.index()],
                &self.players[indices[colour.index()]],
            );
            let seat = Seat {
                size,
                opening: &opening,
                seed,
                limit_ms: player.limit_ms,
                plain: self.withholds_clock(indices[colour.index()]),
            };
            let process = Process::start(spec, seat, tap);
            // Whatever has started is now known to be the build that was hashed.
            let mut process = spec.check_unchanged().and(process)?;
            process.limit_memory(player.memory_mb);
            anyhow::Ok(process)
        };
        let [black_tap, white_tap] = audience.taps;
        let processes = [
            start(Colour::Black, black_tap)?,
            start(Colour::White, white_tap)?,
        ];
        let was_sent_more = processes
            .each_ref()
            .map(|process| process.sends_clock() || !opening.is_empty());
        let mut game = Game::new(size, &opening, processes)?;
        let forfeit = game.play_out(audience.on_move, stop);
        if stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let forfeiter = forfeit.as_ref().map(|forfeit| forfeit.colour);
        let exit = forfeiter.and_then(|colour| game.processes[colour.index()].exit_status());
        let notes = unless_blank(game.notes.drain(..));
        let (replies, sides) = game.finish(fixture.seats, forfeiter);
        // A script may be read well after it has started.
        specs.iter().try_for_each(|spec| spec.check_unchanged())?;
        let mut record = self.record(fixture, opening, &replies, notes, sides, forfeit);
        for colour in Colour::BOTH {
            let spec = specs[colour.index()];
            if record.moves_of(colour) > 0 && !record.has_forfeited(colour) {
                spec.settle();
            }
            if was_sent_more[colour.index()] && !spec.is_builtin() {
                blame::hint_at_protocol(&mut record, colour);
            }
        }
        if let Some(Forfeit { colour, cause, .. }) = record.forfeit {
            blame::check_started(specs[colour.index()], &record, colour, exit)?;
            if blame::is_part_of_a_stop(cause, exit, stop) {
                return Ok(None);
            }
        }
        blame::judge_memory(&mut record);
        Ok(Some(record))
    }

    /// A built-in needs `clock` to allow for the referee's delays, and gets it unless it is on trial.
    fn withholds_clock(&self, player: usize) -> bool {
        let is_contestant = self.settings.mode == Mode::Contest && player == 0;
        self.settings.plain && (is_contestant || !self.specs[player].is_builtin())
    }

    fn record(
        &self,
        Fixture { round, .. }: Fixture,
        opening: Vec<Cell>,
        replies: &[Reply],
        notes: Vec<Note>,
        [black, white]: [Side; 2],
        forfeit: Option<Forfeit>,
    ) -> Record {
        let as_known_now = |(player, spec): (&Player, &PlayerSpec)| Player {
            files: spec.files(),
            ..player.clone()
        };
        let players = self.players.iter().zip(&self.specs);
        Record {
            version: VERSION,
            run: None,
            settings: self.settings.clone(),
            players: players.map(as_known_now).collect(),
            size: round.size,
            seed: round.seed,
            opening,
            moves: replies.iter().map(|reply| reply.cell).collect(),
            times_us: replies.iter().map(|reply| reply.time).collect(),
            thoughts: unless_blank(replies.iter().map(|reply| reply.thought)),
            notes,
            black,
            white,
            forfeit,
        }
    }
}
