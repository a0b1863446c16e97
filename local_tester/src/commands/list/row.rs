//! The figures of each run, by itself and beside the best of all runs.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::board::Size;
use crate::commands::run::Opponent;
use crate::record::{Player, Run};
use crate::stats::{Case, Event, SeedMean, SeedResult};

#[derive(Serialize)]
pub struct Row {
    #[serde(flatten)]
    pub run: Run,
    source: String,
    pub bot: Player,
    pub opponent: Player,
    games: usize,
    #[serde(flatten)]
    pub overall: Scores,
    pub sizes: Vec<OfSize>,
    pub forfeits: usize,
    pub most_ms: f64,
}

#[derive(Serialize)]
pub struct OfSize {
    #[serde(with = "crate::record::stored::size")]
    pub size: Size,
    #[serde(flatten)]
    pub scores: Scores,
}

#[derive(Serialize)]
pub struct Scores {
    pub seeds: usize,
    pub score: Option<f64>,
    pub error95: Option<f64>,
    /// The mean of its scores, each in percent of the best on that seed.
    pub relative: Option<f64>,
}

/// The highest score on each case against one opponent. One that the opponent gave away is none.
#[derive(Default)]
struct Bests(BTreeMap<Case, f64>);

impl Bests {
    fn offer(&mut self, results: &[SeedResult]) {
        for result in results.iter().filter(|result| !result.is_gift) {
            let best = self.0.entry(result.case).or_default();
            *best = best.max(result.score);
        }
    }

    fn percent(&self, result: &SeedResult) -> Option<f64> {
        let best = *self.0.get(&result.case).filter(|_| !result.is_gift)?;
        // A seed that every run has forfeited is a success for none.
        Some(100.0 * result.score / best.max(f64::MIN_POSITIVE))
    }

    fn scores(&self, results: &[SeedResult]) -> Scores {
        let mean: SeedMean = results.iter().map(SeedResult::sample).collect();
        let percents = Vec::from_iter(results.iter().filter_map(|result| self.percent(result)));
        Scores {
            seeds: mean.seeds,
            score: mean.mean,
            error95: mean.error95,
            relative: (!percents.is_empty())
                .then(|| percents.iter().sum::<f64>() / percents.len() as f64),
        }
    }
}

/// An opponent with its clock. Only scores against the same one are set beside each other.
pub fn opposition(player: &Player) -> String {
    let clock = player.deciding_limit().map(|limit| format!(", {limit} ms"));
    Opponent::of(player).to_string() + &clock.unwrap_or_default()
}

pub fn rows(mut events: Vec<Event>) -> Vec<Row> {
    let opponent = |event: &Event| opposition(&event.players[1]);
    let mut bests = HashMap::<_, Bests>::new();
    for event in &mut events {
        let results = event.seed_results();
        bests.entry(opponent(event)).or_default().offer(&results);
    }
    let row = |event: Event| {
        let bests = &bests[&opponent(&event)];
        Row::new(event, bests)
    };
    events.into_iter().filter_map(row).collect()
}

impl Row {
    fn new(mut event: Event, bests: &Bests) -> Option<Self> {
        let (mut results, figures) = (event.seed_results(), event.overall());
        let overall = bests.scores(&results);
        results.sort_by_key(|result| result.case.size);
        let of_size = |results: &[SeedResult]| OfSize {
            size: results[0].case.size,
            scores: bests.scores(results),
        };
        let sizes = results.chunk_by(|one, other| one.case.size == other.case.size);
        Some(Self {
            run: event.run?,
            source: event.place.display().to_string(),
            bot: event.players[0].clone(),
            opponent: event.players[1].clone(),
            games: figures.games,
            overall,
            sizes: sizes.map(of_size).collect(),
            forfeits: figures.forfeits[0].values().sum(),
            most_ms: figures.most_ms[0],
        })
    }
}
