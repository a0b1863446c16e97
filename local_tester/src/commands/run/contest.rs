//! Plays one game of a run, and words its result.

use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::RunArgs;
use super::scores::Score;
use super::transcript::Transcripts;
use crate::board::Colour;
use crate::console::say;
use crate::player::Reply;
use crate::record::Record;
use crate::referee::{Audience, Fixture, Lineup};
use crate::tables;

pub struct Contest<'a> {
    args: &'a RunArgs,
    lineup: &'a Lineup,
    transcripts: Transcripts<'a>,
    has_several_seeds: bool,
}

impl<'a> Contest<'a> {
    pub fn new(args: &'a RunArgs, lineup: &'a Lineup, has_several_seeds: bool) -> Result<Self> {
        Ok(Self {
            args,
            lineup,
            transcripts: Transcripts::new(args)?,
            has_several_seeds,
        })
    }

    pub fn play(&self, fixture: Fixture, stop: &AtomicBool) -> Result<Option<Record>> {
        let seed = fixture.round.seed;
        let bot = Colour::after(fixture.seats[0].into());
        let print_move = |colour: Colour, reply: &Reply| {
            let mover = if colour == bot { "bot" } else { "opponent" };
            let thought = reply
                .thought
                .map(|thought| format!(", {thought}"))
                .unwrap_or_default();
            let line = format!(
                "{colour} ({mover}) plays {} in {:.1} ms{thought}",
                reply.cell,
                reply.time.as_ms()
            );
            // A closed pipe is noticed when the score is printed.
            say(self.prefix(seed) + &line).ok();
        };
        self.transcripts.follow(seed, |tap| {
            let mut audience = Audience::default();
            audience.taps[bot.index()] = Some(tap);
            if self.args.debug {
                audience.on_move = &print_move;
            }
            self.lineup.play(fixture, Vec::new(), audience, stop)
        })
    }

    fn prefix(&self, seed: u64) -> String {
        if self.has_several_seeds {
            format!("Seed = {seed}, ")
        } else {
            String::new()
        }
    }

    /// The line with the score, after any that explain it.
    pub fn result(&self, record: &Record, previous_best: Option<f64>) -> String {
        let mut lines = Vec::new();
        if let Some(board) = record.final_board().ok().filter(|_| self.args.debug) {
            let (black, white) = (record.black.points, record.white.points);
            lines.push(format!(
                "{}\nBlack (X) has {black} points, White (o) {white}",
                tables::board(&board)
            ));
        }
        lines.extend(self.args.debug.then(|| usage(record)));
        lines.extend(
            record
                .describe_forfeit()
                .map(|forfeit| format!("Seed {}: {forfeit}", record.seed)),
        );
        let mut line = format!(
            "{}Score = {:.1}",
            self.prefix(record.seed),
            Score::of(record).printed()
        );
        if let Some(best) = previous_best {
            line += &format!(", PreviousBest = {best:?}");
        }
        if self.args.print_runtime {
            line += &format!(
                ", RunTime = {:.0} ms",
                record.side(record.subject()).used_us.as_ms()
            );
        }
        lines.push(line);
        lines.join("\n")
    }
}

/// What the bot used in a game.
pub fn usage(record: &Record) -> String {
    let bot = record.side(record.subject());
    let mut figures = vec![format!("Time: {:.0} ms", bot.used_us.as_ms())];
    figures.extend(
        bot.cpu_us
            .map(|cpu| format!("CPU time: {:.0} ms", cpu.as_ms())),
    );
    figures.extend(
        bot.peak_kb
            .map(|kb| format!("peak memory: {} MB", tables::whole(kb as f64 / 1024.0))),
    );
    figures.join(", ")
}
