//! One run against the baseline, on the cases that both have played.

use std::collections::BTreeMap;

use serde::Serialize;

use super::runs::{Outcome, Run};
use crate::board::{Colour, Size};
use crate::commands::run::Opponent;
use crate::console::counted;
use crate::record::{Cause, Player};
use crate::stats::{Case, SeedMean, SeedSample, Starter};

/// With fewer, even a clean sweep is more than 5% likely by chance, whatever the interval says.
const SAMPLES_FOR_A_VERDICT: usize = 6;

#[derive(Serialize)]
pub struct Comparison<'a> {
    pub baseline: char,
    pub run: char,
    pub verdict: Verdict,
    pub warnings: Vec<String>,
    pub overall: Figures,
    pub sizes: Vec<OfSize>,
    pub starters: Vec<OfStarter>,
    pub seeds_won: Vec<u64>,
    pub seeds_lost: Vec<u64>,
    /// The worst first.
    pub regressions: Vec<Change>,
    /// In the order of the seeds.
    #[serde(skip)]
    pub pairs: Vec<Pair<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    /// Every seed has the same score.
    Same,
    Undecided,
}

#[derive(Serialize)]
pub struct Figures {
    pub seeds: usize,
    /// The seeds on which both runs only repeated their games of another.
    pub repeats: usize,
    /// The mean scores of the baseline and of the run.
    pub before: f64,
    pub after: f64,
    pub difference: f64,
    pub error95: Option<f64>,
    pub won: usize,
    pub tied: usize,
    pub lost: usize,
}

#[derive(Serialize)]
pub struct OfSize {
    #[serde(with = "crate::record::stored::size")]
    pub size: Size,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Serialize)]
pub struct OfStarter {
    pub starter: Starter,
    #[serde(flatten)]
    pub figures: Figures,
}

/// What became of one case.
#[derive(Serialize)]
pub struct Change {
    #[serde(flatten)]
    pub case: Case,
    pub before: f64,
    pub after: f64,
    pub difference: f64,
    /// The first move, from 1, that the two games do not share.
    pub parting_move: Option<usize>,
    /// Why the run's bot forfeited, if it did.
    pub forfeit: Option<Cause>,
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub case: Case,
    pub before: &'a Outcome,
    pub after: &'a Outcome,
}

impl<'a> Comparison<'a> {
    /// It lists the `worst` regressions. Runs with no case in common have none.
    pub fn new(baseline: &'a Run, run: &'a Run, worst: usize) -> Option<Self> {
        let pair = |after: &'a Outcome| {
            let case = after.result.case;
            let outcomes = &baseline.outcomes;
            let before = &outcomes[outcomes
                .binary_search_by_key(&case, |it| it.result.case)
                .ok()?];
            Some(Pair {
                case,
                before,
                after,
            })
        };
        let pairs: Vec<_> = run.outcomes.iter().filter_map(pair).collect();
        if pairs.is_empty() {
            return None;
        }
        let (won, lost) = (with_sign(&pairs, 1.0), with_sign(&pairs, -1.0));
        let seeds = |pairs: &[Pair]| pairs.iter().map(|pair| pair.case.seed).collect();
        let overall = Figures::new(&pairs);
        let sizes = breakdown(&pairs, |case| case.size);
        let starters = breakdown(&pairs, |case| case.starter);
        Some(Self {
            baseline: baseline.label,
            run: run.label,
            verdict: overall.verdict(),
            warnings: warnings(baseline, run, pairs.len(), Player::clone),
            overall,
            sizes: sizes
                .map(|(size, figures)| OfSize { size, figures })
                .collect(),
            starters: starters
                .map(|(starter, figures)| OfStarter { starter, figures })
                .collect(),
            seeds_won: seeds(&won),
            seeds_lost: seeds(&lost),
            regressions: lowest(lost, worst, Pair::difference)
                .iter()
                .map(Pair::change)
                .collect(),
            pairs,
        })
    }

    /// The figures by size, by who started and of all seeds, each with its name.
    pub fn rows(&self) -> impl Iterator<Item = (String, &Figures)> {
        let sizes = self
            .sizes
            .iter()
            .map(|of| (format!("size {}", of.size), &of.figures));
        let starters = self
            .starters
            .iter()
            .map(|of| (format!("{} starts", of.starter), &of.figures));
        sizes.chain(starters).chain([("all".into(), &self.overall)])
    }

    /// The verdict in words.
    pub fn sentence(&self) -> String {
        let (run, baseline) = (self.run, self.baseline);
        let is_replayed = |pair: &Pair| pair.before.result.course == pair.after.result.course;
        match self.verdict {
            Verdict::Same if self.pairs.iter().all(is_replayed) => {
                format!(
                    "{run} and {baseline} score the same on every seed: they played the same games."
                )
            }
            Verdict::Better => format!("{run} is better than {baseline}, at 95% confidence."),
            Verdict::Worse => format!("{run} is worse than {baseline}, at 95% confidence."),
            Verdict::Same => format!("{run} and {baseline} score the same on every seed."),
            Verdict::Undecided => format!("These seeds do not tell {run} from {baseline}."),
        }
    }
}

impl Pair<'_> {
    pub fn difference(&self) -> f64 {
        self.after.result.score - self.before.result.score
    }

    fn sample(&self) -> SeedSample {
        let [before, after] = [self.before, self.after].map(|it| it.result.course);
        SeedSample {
            case: self.case,
            course: before.wrapping_mul(31).wrapping_add(after),
            value: self.difference(),
        }
    }

    /// Why the baseline's bot forfeited, and why the run's did.
    pub fn forfeits(&self) -> [Option<Cause>; 2] {
        let bot = Colour::after(usize::from(self.case.starter == Starter::Opponent));
        [self.before, self.after].map(|outcome| {
            let (forfeit, _) = outcome.game.forfeit.as_deref()?;
            (forfeit.colour == bot).then_some(forfeit.cause)
        })
    }

    pub fn change(&self) -> Change {
        let (old, new) = (&self.before.game.moves, &self.after.game.moves);
        let shared = old.iter().zip(new).take_while(|(old, new)| old == new);
        Change {
            case: self.case,
            before: self.before.result.score,
            after: self.after.result.score,
            difference: self.difference(),
            parting_move: (old != new).then(|| shared.count() + 1),
            forfeit: self.forfeits()[1],
        }
    }
}

impl Figures {
    fn new(pairs: &[Pair]) -> Self {
        let seeds = pairs.len();
        let mean = |value: fn(&Pair) -> f64| pairs.iter().map(value).sum::<f64>() / seeds as f64;
        let estimate: SeedMean = pairs.iter().map(Pair::sample).collect();
        let [won, lost] = [1.0, -1.0].map(|sign| with_sign(pairs, sign).len());
        Self {
            seeds,
            repeats: estimate.repeats,
            before: mean(|pair| pair.before.result.score),
            after: mean(|pair| pair.after.result.score),
            difference: estimate.mean.unwrap_or_default(),
            error95: estimate.error95,
            won,
            tied: seeds - won - lost,
            lost,
        }
    }

    fn verdict(&self) -> Verdict {
        let error = self
            .error95
            .filter(|_| self.seeds - self.repeats >= SAMPLES_FOR_A_VERDICT);
        match error {
            _ if self.tied == self.seeds => Verdict::Same,
            Some(error) if self.difference > error => Verdict::Better,
            Some(error) if self.difference < -error => Verdict::Worse,
            _ => Verdict::Undecided,
        }
    }
}

fn with_sign<'a>(pairs: &[Pair<'a>], sign: f64) -> Vec<Pair<'a>> {
    let chosen = pairs.iter().filter(|pair| sign * pair.difference() > 0.0);
    chosen.copied().collect()
}

fn breakdown<K: Ord>(pairs: &[Pair], key: fn(Case) -> K) -> impl Iterator<Item = (K, Figures)> {
    let mut groups = BTreeMap::<K, Vec<Pair>>::new();
    for &pair in pairs {
        groups.entry(key(pair.case)).or_default().push(pair);
    }
    groups
        .into_iter()
        .map(|(key, pairs)| (key, Figures::new(&pairs)))
}

/// The `count` pairs of the lowest value, in order. The rest are never sorted.
pub fn lowest<'a>(
    mut pairs: Vec<Pair<'a>>,
    count: usize,
    value: fn(&Pair<'a>) -> f64,
) -> Vec<Pair<'a>> {
    let order =
        |a: &Pair<'a>, b: &Pair<'a>| value(a).total_cmp(&value(b)).then(a.case.cmp(&b.case));
    if count < pairs.len() {
        pairs.select_nth_unstable_by(count, order);
        pairs.truncate(count);
    }
    pairs.sort_by(order);
    pairs
}

/// What differs between two runs, besides their bots. An opponent is named as it is `shown`.
pub fn warnings(
    baseline: &Run,
    run: &Run,
    paired: usize,
    shown: fn(&Player) -> Player,
) -> Vec<String> {
    let terms = |run: &Run, shown: fn(&Player) -> Player| {
        let limit = |limit: Option<u64>, unit| {
            limit.map_or("none".into(), |limit| format!("{limit} {unit}"))
        };
        [
            Opponent::of(&shown(&run.opponent)).to_string(),
            limit(run.bot.limit_ms, "ms"),
            limit(run.opponent.deciding_limit(), "ms"),
            limit(run.bot.memory_mb, "MB"),
            if run.plain { "--plain" } else { "no --plain" }.into(),
        ]
    };
    let (a, b) = (baseline.label, run.label);
    let [real, named] =
        [Player::clone, shown].map(|shown| [baseline, run].map(|run| terms(run, shown)));
    let titles = [
        "opponent",
        "time limit",
        "opponent's time limit",
        "memory limit",
        "protocol",
    ]
    .into_iter()
    .enumerate();
    let changed = titles.filter(|&(term, _)| real[0][term] != real[1][term]);
    let mut warnings = Vec::from_iter(changed.map(|(term, title)| {
        let (old, new) = (&named[0][term], &named[1][term]);
        format!("the {title} differs: {a} had {old}, and {b} {new}")
    }));
    let unpaired = [baseline, run].map(|run| run.outcomes.len() - paired);
    if unpaired != [0, 0] {
        warnings.push(format!(
            "the seeds differ, or their sizes: {} of {a} and {} of {b} are left out",
            counted(unpaired[0], "seed"),
            unpaired[1]
        ));
    }
    warnings
}
