//! An analysis that a person watches: it reports at once, and then whenever it knows more.

mod study;
#[cfg(test)]
mod tests;

use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use pseudotonga::{Analyser, Assumption, BoardSize, Cell, Intuition, Options, Position};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{cell_number, read_server};
use study::Study;

const MAX_MS: u64 = 600_000;

/// What to analyse.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Query {
    #[serde(deserialize_with = "parsed")]
    position: Position,
    /// As the person typed it.
    assume: String,
    /// Whether the opponent that is assumed is the side to move.
    opponent_moves: bool,
    lines: usize,
    #[serde(rename = "ms", deserialize_with = "time_limit")]
    time: Duration,
    /// What earlier searches have found. No report says less.
    #[serde(default)]
    known: Report,
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: ToString>>(from: D) -> Result<T, D::Error> {
    let text = String::deserialize(from)?;
    text.parse()
        .map_err(|error: T::Err| Error::custom(error.to_string()))
}

fn time_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    match u64::deserialize(from)? {
        ms @ 1..=MAX_MS => Ok(Duration::from_millis(ms)),
        _ => Err(Error::custom(format!("a search takes 1 to {MAX_MS} ms"))),
    }
}

/// What is known so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    depth: usize,
    nodes: u64,
    ms: u64,
    lines: Vec<Line>,
    planned: bool,
    /// Whether the lines start with a move that the server draws by lot.
    drawn: bool,
    policy: Vec<f32>,
    ownership: Vec<f32>,
    done: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Line {
    /// It is never empty.
    moves: Vec<usize>,
    margin: i32,
    exact: bool,
}

impl Line {
    fn of(line: &pseudotonga::Line, size: BoardSize) -> Self {
        let number = |&cell| cell_number(size, cell);
        Self {
            moves: line.moves.iter().map(number).collect(),
            margin: line.margin,
            exact: line.exact,
        }
    }
}

/// Answers queries. It keeps its tables from one to the next while the assumption stays.
#[derive(Default)]
pub struct Analyst {
    kept: Option<(Assumption, Analyser)>,
}

impl Analyst {
    /// Searches until the position is solved, the query's time has `elapsed`, or `stop` is set.
    /// It fails if there is no such opponent as the query assumes.
    pub fn study(
        &mut self,
        query: &Query,
        stop: &Arc<AtomicBool>,
        elapsed: &dyn Fn() -> Duration,
        publish: &mut dyn FnMut(&Report),
    ) -> Result<(), String> {
        let mut options = Options::default();
        options.assume = match &query.assume[..] {
            // The engine only ever takes the side to move for itself.
            "shallow" if !query.opponent_moves => Assumption::Shallow,
            "shallow" | "strong" => Assumption::Strong,
            description => Assumption::Server(read_server(description)?),
        };
        let mut intuition = Intuition::new(&if query.opponent_moves {
            Options::default()
        } else {
            options.clone()
        });
        let by_number = |figures| by_number(&query.position, figures);
        let mut report = Report {
            policy: by_number(intuition.policy(&query.position)),
            ownership: by_number(intuition.ownership(&query.position)),
            done: false,
            ..query.known.clone()
        };
        report.lines.retain(|line| !line.moves.is_empty());
        report.planned &= !report.lines.is_empty();
        let mut study = Study::new(query, report, stop, elapsed, publish);
        if let Assumption::Server(server) = &options.assume {
            study.face(server);
        }
        study.run(
            self.analyser(&options),
            options.assume == Assumption::Strong,
        );
        Ok(())
    }

    fn analyser(&mut self, options: &Options) -> &mut Analyser {
        self.kept.take_if(|(assume, _)| *assume != options.assume);
        let fresh = || (options.assume.clone(), Analyser::new(options));
        &mut self.kept.get_or_insert_with(fresh).1
    }
}

/// A figure for every cell, which is zero under a stone.
fn by_number(position: &Position, figures: Vec<(Cell, f32)>) -> Vec<f32> {
    let mut all = vec![0.0; position.size().area()];
    for (cell, figure) in figures {
        all[cell_number(position.size(), cell)] = figure;
    }
    all
}
