//! Finds the runs that the arguments stand for, and keeps what a comparison needs of each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::slice;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use crate::board::Cell;
use crate::console::note;
use crate::record::{self, Forfeit, Found, Player};
use crate::stats::{Event, SeedResult, Tally};

/// One for each letter.
pub const MAX_RUNS: u8 = 26;

/// How a run did on a case.
#[derive(Clone)]
pub struct Outcome {
    pub result: SeedResult,
    /// The worst, if the seed was repeated.
    pub game: Rc<Replay>,
}

pub struct Replay {
    pub moves: Box<[Cell]>,
    /// With the standard error of the side that forfeited.
    pub forfeit: Option<Box<(Forfeit, String)>>,
}

#[derive(Clone, Serialize)]
pub struct Run {
    /// Given once it is known which runs are kept.
    pub label: char,
    #[serde(flatten)]
    pub title: record::Run,
    pub source: String,
    pub bot: Player,
    pub opponent: Player,
    pub plain: bool,
    pub games: usize,
    pub forfeits: usize,
    /// The most that the bot used in one game. The oldest records have only the first.
    pub most_ms: f64,
    pub most_cpu_ms: Option<f64>,
    pub most_mb: Option<f64>,
    /// In the order of their cases.
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
}

impl Run {
    fn new(mut event: Event, replays: &mut HashMap<usize, Replay>) -> Option<Self> {
        let outcome = |result: SeedResult| {
            let game = Rc::new(replays.remove(&result.worst_game)?);
            Some(Outcome { result, game })
        };
        let (outcomes, figures) = (event.seed_results(), event.overall());
        Some(Self {
            label: '?',
            title: event.run?,
            source: event.place.display().to_string(),
            bot: event.players[0].clone(),
            opponent: event.players[1].clone(),
            plain: event.settings.plain,
            games: figures.games,
            forfeits: figures.forfeits[0].values().sum(),
            most_ms: figures.most_ms[0],
            most_cpu_ms: figures.most_cpu_ms[0],
            most_mb: figures.most_mb[0],
            outcomes: outcomes.into_iter().filter_map(outcome).collect(),
        })
    }
}

/// The runs of each argument in turn. With `last`, so many of those that began last, oldest first.
///
/// An argument that is no file or folder of records is the name of a run in `folder`.
pub fn find(arguments: &[PathBuf], folder: &Path, last: Option<u8>) -> Result<Vec<Run>> {
    let (mut runs, mut named) = (Vec::new(), None);
    for argument in arguments {
        let at_path = Reading::of(argument);
        if folder.exists() && !at_path.as_ref().is_ok_and(|read| !read.runs.is_empty()) {
            if named.is_none() {
                named = Some(Reading::of(folder)?.with_warnings());
            }
            if let Some(run) = newest_named(named.as_deref().unwrap_or_default(), argument) {
                runs.push(run.clone());
                continue;
            }
            ensure!(
                argument.exists(),
                "{} is neither a file nor the name of a run in {}; `list` shows the names",
                argument.display(),
                folder.display()
            );
        }
        runs.extend(at_path?.some_runs(argument)?);
    }
    if let Some(last) = last {
        runs.sort_by_key(|run| run.title.began);
        runs.drain(..runs.len().saturating_sub(last.into()));
    }
    ensure!(
        runs.len() <= MAX_RUNS.into(),
        "these records hold {} runs, which is more than {MAX_RUNS}; `list` shows them all, and `--last 2` takes the newest two",
        runs.len()
    );
    for (run, label) in runs.iter_mut().zip('A'..) {
        run.label = label;
    }
    Ok(runs)
}

fn newest_named<'a>(runs: &'a [Run], name: &Path) -> Option<&'a Run> {
    let mut namesakes = runs
        .iter()
        .filter(|run| name.as_os_str() == &*run.title.name);
    let newest = namesakes.next_back()?;
    if let older @ 1.. = namesakes.count() {
        let (count, title) = (older + 1, &newest.title);
        note(format_args!(
            "note: {count} runs have this name, and the newest is taken: {title}"
        ));
    }
    Some(newest)
}

/// What one file or folder holds.
struct Reading {
    runs: Vec<Run>,
    has_matches: bool,
    sources: record::Sources,
}

impl Reading {
    fn of(path: &Path) -> Result<Self> {
        let mut replays = HashMap::new();
        let keep = |Found { number, record, .. }| {
            if record.settings.mode == record::Mode::Contest {
                let moves = record.stones().collect();
                let with_log = |forfeit: &Forfeit| {
                    Box::new((forfeit.clone(), record.side(forfeit.colour).stderr.clone()))
                };
                let forfeit = record.forfeit.as_ref().map(with_log);
                replays.insert(number, Replay { moves, forfeit });
            }
            true
        };
        let Tally { events, sources } = Tally::read(slice::from_ref(&path.into()), keep)?;
        let (runs, others): (Vec<_>, _) = events.into_iter().partition(|it| it.run.is_some());
        Ok(Self {
            has_matches: !others.is_empty(),
            runs: (runs.into_iter())
                .filter_map(|event| Run::new(event, &mut replays))
                .collect(),
            sources,
        })
    }

    fn with_warnings(self) -> Vec<Run> {
        self.sources.warn_of_damage();
        self.runs
    }

    fn some_runs(self, path: &Path) -> Result<Vec<Run>> {
        let hint = if self.has_matches {
            "; matches are for `report`"
        } else {
            ""
        };
        match self.with_warnings() {
            runs if runs.is_empty() => bail!("{} holds no game of `run`{hint}", path.display()),
            runs => Ok(runs),
        }
    }
}
