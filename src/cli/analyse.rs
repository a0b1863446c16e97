//! `pseudotonga analyse`: the best moves of a position, as the search deepens.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{ensure, Result};
use clap::{value_parser, Args};
use serde_json::json;
use signal_hook::consts::SIGINT;

use super::engine_args::EngineArgs;
use super::input;
use super::solve::listed;
use super::threads::ThreadsArg;
use crate::game::{Cell, Colour, Position};
use crate::search::Depth;
use crate::{Analyser, Analysis, Limits, Line, Options};

/// The time for a position when no limit is given.
const DEFAULT_TIME_MS: u64 = 10_000;
/// The `version` of every object that `--json` prints.
const JSON_VERSION: u32 = 1;

#[derive(Args)]
pub struct AnalyseArgs {
    /// A position such as `B../.W./...`, or a file of positions; without it, standard input
    position: Option<PathBuf>,
    /// Show this many of the best moves
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u16).range(1..=Cell::COUNT as i64))]
    lines: u16,
    /// Stop after this long [default: 10000, unless there is another limit]
    #[arg(long, value_name = "MS")]
    time_ms: Option<u64>,
    /// Look no further than this many plies ahead
    #[arg(long, value_parser = value_parser!(u8).range(1..=Depth::MAX.plies().into()))]
    depth: Option<u8>,
    /// Stop after about this many nodes: evaluations by the network, or work that takes as long
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Print one JSON object for each depth, and one for the result
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadsArg,
    #[command(flatten)]
    engine: EngineArgs,
}

impl AnalyseArgs {
    pub fn run(&self) -> Result<()> {
        let options = self.engine.options()?;
        let mut positions = Vec::new();
        for entry in input::positions(self.position.as_deref())? {
            positions.try_reserve(1)?;
            positions.push(entry?.1);
        }
        ensure!(!positions.is_empty(), "the input has no position");
        crate::memory::check()?;
        // The first Ctrl-C ends the search, and a second the program.
        let stop = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&stop))?;
        signal_hook::flag::register(SIGINT, Arc::clone(&stop))?;
        for position in positions
            .iter()
            .take_while(|_| !stop.load(Ordering::Relaxed))
        {
            self.analyse(position, &options, &stop)?;
        }
        Ok(())
    }

    fn limits(&self) -> Limits {
        let unlimited = self.depth.is_none() && self.nodes.is_none();
        let mut limits = Limits::default().lines(self.lines.into());
        if let Some(time_ms) = self.time_ms.or(unlimited.then_some(DEFAULT_TIME_MS)) {
            limits = limits.time(Duration::from_millis(time_ms));
        }
        limits = self.depth.into_iter().fold(limits, Limits::depth);
        self.nodes.into_iter().fold(limits, Limits::nodes)
    }

    fn analyse(
        &self,
        position: &Position,
        options: &Options,
        stop: &Arc<AtomicBool>,
    ) -> io::Result<()> {
        let start = Instant::now();
        let print = |analysis: &Analysis, is_final| {
            let report = Report {
                position,
                analysis,
                time: start.elapsed(),
                is_final,
            };
            let out = &mut io::stdout().lock();
            if self.json {
                report.write_json(out)
            } else {
                report.write_text(out)
            }
        };
        if !self.json {
            draw(position, &mut io::stdout().lock())?;
        }
        let mut printed = Ok(());
        let limits = self.limits().stop_on(Arc::clone(stop));
        let mut analyser = Analyser::new(options);
        // What a team proves within so many nodes is a matter of chance.
        if self.nodes.is_none() {
            analyser.set_threads(self.threads.count());
        }
        let result = analyser.analyse(position, limits, |analysis| {
            if let Err(error) = print(analysis, false) {
                // Nobody is reading any more.
                stop.store(true, Ordering::Relaxed);
                printed = Err(error);
            }
        });
        printed.and_then(|()| print(&result, true))
    }
}

/// Writes the board with its coordinates, and the head of the table.
fn draw(position: &Position, out: &mut impl Write) -> io::Result<()> {
    let columns: String = (0..position.size().side())
        .map(|col| format!("{col:3}"))
        .collect();
    writeln!(out, "  {columns}")?;
    for (row, marks) in position.to_string().split('/').enumerate() {
        let cells: String = marks.chars().map(|mark| format!("{mark:>3}")).collect();
        writeln!(out, "{row:2}{cells}")?;
    }
    let [black, white] = [Colour::Black, Colour::White].map(|colour| position.points(colour));
    write!(out, "\nPoints: Black {black}, White {white}.")?;
    if position.empty_count() == 0 {
        return writeln!(out);
    }
    writeln!(out, " {:?} is to move.\n", position.to_move())?;
    writeln!(out, "depth  margin             nodes       ms  line")
}

/// The state of one analysis at one moment.
struct Report<'a> {
    position: &'a Position,
    analysis: &'a Analysis,
    time: Duration,
    is_final: bool,
}

impl Report<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Analysis {
            depth,
            nodes,
            lines,
        } = self.analysis;
        if self.is_final {
            let heading = if lines.is_empty() {
                "The board is full."
            } else {
                "Best:"
            };
            writeln!(out, "\n{heading}")?;
        }
        for (
            rank,
            Line {
                moves,
                margin,
                exact,
            },
        ) in lines.iter().enumerate()
        {
            let (kind, moves) = (if *exact { "exact" } else { "" }, listed(moves));
            if rank == 0 {
                let time = self.time.as_millis();
                writeln!(
                    out,
                    "{depth:5} {margin:+7} {kind:5} {nodes:11} {time:8}  {moves}"
                )?;
            } else {
                writeln!(out, "{:5} {margin:+7} {kind:26}  {moves}", "")?;
            }
        }
        if self.is_final {
            writeln!(out)?;
        }
        Ok(())
    }

    fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let lines = self.analysis.lines.iter().map(|line| {
            let moves: Vec<_> = line
                .moves
                .iter()
                .map(|cell| [cell.row(), cell.col()])
                .collect();
            json!({ "margin": line.margin, "exact": line.exact, "moves": moves })
        });
        let report = json!({
            "version": JSON_VERSION,
            "position": self.position.to_string(),
            "final": self.is_final,
            "depth": self.analysis.depth,
            "nodes": self.analysis.nodes,
            "time_ms": self.time.as_millis() as u64,
            "lines": lines.collect::<Vec<_>>(),
        });
        writeln!(out, "{report}")
    }
}
