//! Games against the server, played so as to tell the candidates apart.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use pseudotonga::internal::{Move, SplitMix};
use pseudotonga::{Analyser, Assumption, Limits, Options, Position, Server};

use crate::board::{Cell, Size};
use crate::player::{CONTEST_MS, PlayerSpec, Process, Seat};

/// The sides of the boards, in turn. Small ones are quick, and only large ones have large groups.
const SIDES: [usize; 9] = [6, 8, 6, 8, 10, 8, 12, 6, 16];
/// The server's moves in one round.
const ROUND_MOVES: usize = 500;
/// How many other moves are tried in the hope that the candidates would answer them differently.
const PROBES: usize = 3;
/// A program may be slow, and still gets no clock lines. One that takes this long has hung.
const LIMIT_MS: u64 = 3 * CONTEST_MS;

pub struct Games<'a> {
    spec: &'a PlayerSpec,
    played: usize,
    random: SplitMix,
    /// Its lines lead to the positions in which a description will be used.
    analyser: Analyser,
}

impl<'a> Games<'a> {
    pub fn new(spec: &'a PlayerSpec) -> Self {
        let mut options = Options::default();
        (options.assume, options.hash_mb) = (Assumption::Shallow, 1);
        Self {
            spec,
            played: 0,
            random: SplitMix::new(0),
            analyser: Analyser::new(&options),
        }
    }

    pub fn played(&self) -> usize {
        self.played
    }

    /// The server's moves in some more games. The last is broken off if `time` runs out.
    pub fn play_round(&mut self, candidates: &[Server], time: Duration) -> Result<Vec<Move>> {
        let (end, mut moves) = (Instant::now() + time, Vec::new());
        while moves.is_empty() || moves.len() < ROUND_MOVES && Instant::now() < end {
            let game = self.play(candidates, end, &mut moves);
            self.played += 1;
            game.with_context(|| format!("`{}` failed in game {}", self.spec.text(), self.played))?;
        }
        Ok(moves)
    }

    fn play(&mut self, candidates: &[Server], end: Instant, moves: &mut Vec<Move>) -> Result<()> {
        let size = Size::new(SIDES[self.played % SIDES.len()]).expect("it is a contest size");
        let seat = Seat {
            size,
            opening: &[],
            seed: self.played as u64 + 1,
            limit_ms: Some(if self.spec.is_builtin() {
                CONTEST_MS
            } else {
                LIMIT_MS
            }),
            plain: true,
        };
        let mut process = Process::start(self.spec, seat, None)?;
        let (mut position, mut last) = (Position::new(size), None);
        while position.empty_count() > 0 && (moves.is_empty() || Instant::now() < end) {
            if position.to_move().index() == self.played % 2 {
                let cell = self.choose(&position, candidates);
                position.play(cell)?;
                last = Some(cell);
                continue;
            }
            let (before, reply) = (position, process.ask(last, None, &AtomicBool::new(false)));
            let cell = match reply {
                Ok(reply) => reply.cell,
                Err(fault) => {
                    let output = process.finish().last_turn;
                    return Err(anyhow!(
                        "{}",
                        format!("{}\n{output}", fault.detail).trim_end()
                    ));
                }
            };
            position.play(cell)?;
            // An opening is a rule of its own, which no description is about.
            moves.extend(last.map(|_| (before, cell)));
        }
        process.finish();
        Ok(())
    }

    /// A move after which the candidates disagree, if one is found. Otherwise it is that of a good,
    /// a like or a careless player, by turns of games, so that groups of every kind come up.
    fn choose(&mut self, position: &Position, candidates: &[Server]) -> Cell {
        let empty = Vec::from_iter(position.empty_cells());
        let probes = [(); PROBES].map(|()| empty[self.random.below(empty.len())]);
        let usual = match self.played / 2 % 4 {
            0 | 2 => {
                self.analyser
                    .analyse(position, Limits::default().nodes(4), |_| {})
                    .lines[0]
                    .moves[0]
            }
            1 => candidates[0]
                .choose(position, |bound| self.random.below(bound))
                .unwrap_or(empty[0]),
            _ => probes[0],
        };
        let rival = &candidates[self.random.below(candidates.len())];
        let tells_apart = |&cell: &Cell| {
            let mut after = *position;
            after.play(cell).is_ok() && rival.moves(&after) != candidates[0].moves(&after)
        };
        let mut tries = [usual].into_iter().chain(probes);
        let is_probing = rival != &candidates[0] && self.random.below(4) == 0;
        is_probing
            .then(|| tries.find(tells_apart))
            .flatten()
            .unwrap_or(usual)
    }
}
