//! The figures of an event, as they are printed and serialised.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use serde::Serialize;

use super::evidence::{Evidence, Sample};
use super::seeds::seed_results;
use super::{Elo, Estimate, Event, Game, Round, SeedMean, SeedResult, SprtResult};
use crate::board::Size;
use crate::record::{Cause, Mode, Openings, Player, Run, Settings};

/// Everything that is reported about an event.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Run>,
    pub settings: Settings,
    pub players: Vec<Player>,
    #[serde(flatten)]
    pub headline: Headline,
    /// Every two players that have met.
    pub pairings: Vec<Pairing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtResult>,
}

/// The answer to the question that an event asks.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Headline {
    /// The first of two players against the second.
    Duel(Box<Breakdown<Figures>>),
    /// The first player's margin less the second's, over all opponents and against each.
    Versus {
        #[serde(flatten)]
        difference: Breakdown<Estimate>,
        opponents: Vec<Standing>,
    },
    /// Each player's margin over all the others, best first.
    RoundRobin { standings: Vec<Standing> },
}

/// An estimate that concerns one player, given by its index.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Standing {
    pub player: usize,
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// The results of the `first` player against the `second`, both given by their indices.
#[derive(Clone, Debug, Serialize)]
pub struct Pairing {
    pub first: usize,
    pub second: usize,
    #[serde(flatten)]
    pub results: Breakdown<Figures>,
}

/// Figures over all sizes and for each.
#[derive(Clone, Debug, Serialize)]
pub struct Breakdown<T> {
    pub overall: T,
    pub sizes: Vec<OfSize<T>>,
}

/// The figures of one size.
#[derive(Clone, Debug, Serialize)]
pub struct OfSize<T> {
    #[serde(with = "crate::record::stored::size")]
    pub size: Size,
    #[serde(flatten)]
    pub figures: T,
}

/// One player's results against another. Arrays of two have that player first.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    #[serde(flatten)]
    pub estimate: Estimate,
    #[serde(flatten)]
    pub contest: Option<ContestScore>,
    /// All games, including any whose pair is not whole or is a repeat.
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    /// The numbers of pairs that scored 0, ½, 1, 1½ and 2.
    pub pair_scores: [usize; 5],
    #[serde(flatten)]
    pub elo: Elo,
    pub forfeits: [BTreeMap<Cause, usize>; 2],
    /// The most time used in one game.
    pub most_ms: [f64; 2],
    #[serde(skip_serializing_if = "is_unknown")]
    pub most_cpu_ms: [Option<f64>; 2],
    /// The highest peak of memory, in MiB.
    #[serde(skip_serializing_if = "is_unknown")]
    pub most_mb: [Option<f64>; 2],
}

/// The mean score of games that are played singly.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ContestScore {
    pub seeds: usize,
    pub score: Option<f64>,
    pub score_error95: Option<f64>,
}

fn is_unknown(figures: &[Option<f64>; 2]) -> bool {
    *figures == [None; 2]
}

impl Event {
    pub fn summary(&mut self) -> Summary {
        let (settings, count) = (self.settings.clone(), self.players.len());
        let games = self.games();
        let mut meetings = BTreeMap::<[u8; 2], Vec<&Game>>::new();
        for game in games {
            meetings.entry(game.players).or_default().push(game);
        }
        let pairing = |(&[first, second], games): (&[u8; 2], &Vec<&Game>)| Pairing {
            first: first.into(),
            second: second.into(),
            results: Breakdown::new(
                games,
                |game| game.size,
                |games| Figures::new(games, &settings),
            ),
        };
        let pairings: Vec<Pairing> = meetings.iter().map(pairing).collect();
        let headline = if settings.mode == Mode::Versus {
            versus(games, count, &settings.openings)
        } else if count > 2 {
            round_robin(games, count, &settings.openings)
        } else {
            let unplayed = || Breakdown {
                overall: Figures::new(&[], &settings),
                sizes: Vec::new(),
            };
            let results = pairings.first().map(|pairing| pairing.results.clone());
            Headline::Duel(Box::new(results.unwrap_or_else(unplayed)))
        };
        Summary {
            run: self.run.clone(),
            settings,
            players: self.players.clone(),
            headline,
            pairings,
            sprt: None,
        }
    }

    /// The first of two players' results on all sizes.
    pub fn overall(&mut self) -> Figures {
        let settings = self.settings.clone();
        Figures::new(&Vec::from_iter(self.games()), &settings)
    }

    /// The series behind a sequential test, from the whole rounds before `end`: the first player's
    /// margin over the second, or the difference of their margins over common opponents.
    pub fn evidence(&mut self, end: Option<Round>) -> Evidence {
        let (Settings { mode, openings, .. }, count) = (self.settings.clone(), self.players.len());
        let games = self.games();
        let games =
            &games[..games.partition_point(|game| end.is_none_or(|end| game.round() < end))];
        let samples = if mode == Mode::Versus {
            differences(games.iter(), count - 2)
        } else {
            let whole = rounds(games).filter(|games| games.len() == count * (count - 1));
            let mean = |games: &[Game]| {
                games.iter().map(Game::normalised_margin).sum::<f64>() / games.len() as f64
            };
            whole.map(|games| sample(games, mean(games))).collect()
        };
        let mut evidence = Evidence::new(samples, &openings);
        evidence.has_differences = mode == Mode::Versus;
        evidence
    }
}

impl<T> Breakdown<T> {
    fn new<I: Copy>(items: &[I], size_of: impl Fn(I) -> Size, figures: impl Fn(&[I]) -> T) -> Self {
        let of_size = |size| {
            let chosen: Vec<I> = items
                .iter()
                .copied()
                .filter(|&item| size_of(item) == size)
                .collect();
            OfSize {
                size,
                figures: figures(&chosen),
            }
        };
        let sizes: BTreeSet<Size> = items.iter().map(|&item| size_of(item)).collect();
        Self {
            overall: figures(items),
            sizes: sizes.into_iter().map(of_size).collect(),
        }
    }
}

impl Figures {
    fn new(games: &[&Game], settings: &Settings) -> Self {
        let is_single = matches!(settings.mode, Mode::Contest | Mode::Play);
        let seeds: Option<SeedMean> =
            is_single.then(|| seed_results(games).iter().map(SeedResult::sample).collect());
        let pairs = pairs(games.iter().copied()).filter(|_| !is_single);
        let samples = pairs.map(|pair| sample(pair, pair_margin(pair)));
        let evidence = Evidence::new(samples, &settings.openings);
        let was_any_played_out = games.iter().any(|game| game.forfeits == [None; 2]);
        let most = |figures: fn(&Game) -> [Option<NonZeroU32>; 2], unit: f64| {
            [0, 1].map(|side| {
                let most = games.iter().filter_map(|game| figures(game)[side]).max();
                most.map(|most| f64::from(most.get()) / unit)
            })
        };
        let count = |sign| {
            games
                .iter()
                .filter(|game| game.margin.signum() == sign)
                .count()
        };
        let forfeits = |side: usize| {
            let mut counts = BTreeMap::new();
            for cause in games.iter().filter_map(|game| game.forfeits[side]) {
                *counts.entry(cause).or_default() += 1;
            }
            counts
        };
        let most_ms = |side: usize| {
            games
                .iter()
                .map(|game| game.used[side])
                .max()
                .unwrap_or_default()
                .as_ms()
        };
        Self {
            estimate: seeds.map_or_else(|| evidence.estimate(), |seeds| seeds.as_margin()),
            contest: seeds.map(|seeds| ContestScore {
                seeds: seeds.seeds,
                score: seeds.mean,
                score_error95: seeds.error95,
            }),
            games: games.len(),
            wins: count(1),
            draws: count(0),
            losses: count(-1),
            pair_scores: evidence.pair_scores(),
            elo: if was_any_played_out {
                evidence.elo()
            } else {
                Elo::default()
            },
            forfeits: [0, 1].map(forfeits),
            most_ms: [0, 1].map(most_ms),
            most_cpu_ms: most(|game| game.cpu_ms, 1.0),
            most_mb: most(|game| game.peak_kb, 1024.0),
        }
    }
}

/// Games of one round, whose result is `margin`.
fn sample<'a>(games: impl IntoIterator<Item = &'a Game>, margin: f64) -> Sample {
    let mut games = games.into_iter().peekable();
    let first = games.peek().expect("a sample has games");
    let mut sample = Sample {
        start: (first.size, first.opening_hash),
        course: 0,
        margin,
        forfeits: [false; 2],
        lead: 0,
    };
    for game in games {
        sample.course = sample.course.wrapping_mul(31).wrapping_add(game.moves_hash);
        sample.lead += game.margin.signum();
        if let Some(culprit) = game.forfeits.iter().position(Option::is_some) {
            // In a difference, the second player's games count with the other sign.
            sample.forfeits[culprit ^ usize::from(game.players[0] != 0)] = true;
        }
    }
    sample
}

fn rounds(games: &[Game]) -> impl Iterator<Item = &[Game]> {
    games.chunk_by(|one, other| one.round() == other.round())
}

/// The whole pairs among sorted games.
fn pairs<'a>(games: impl IntoIterator<Item = &'a Game>) -> impl Iterator<Item = [&'a Game; 2]> {
    let mut previous: Option<&Game> = None;
    games.into_iter().filter_map(move |game| {
        let partner = previous
            .replace(game)
            .filter(|partner| partner.pair() == game.pair())?;
        Some([partner, game])
    })
}

fn pair_margin([one, other]: [&Game; 2]) -> f64 {
    (one.normalised_margin() + other.normalised_margin()) / 2.0
}

/// The first player's mean margin less the second's, in each round where both met all `opponents`.
fn differences<'a>(games: impl Iterator<Item = &'a Game>, opponents: usize) -> Vec<Sample> {
    let signed = |game: &&Game| {
        if game.players[0] == 0 {
            game.margin
        } else {
            -game.margin
        }
    };
    let games: Vec<&Game> = games.collect();
    let rounds = games.chunk_by(|one, other| one.round() == other.round());
    let difference = |games: &[&Game]| {
        let points: i32 = games.iter().map(signed).sum();
        let margin = f64::from(points) / f64::from(games[0].size.most_points());
        sample(games.iter().copied(), margin / (2 * opponents) as f64)
    };
    rounds
        .filter(|games| games.len() == 4 * opponents)
        .map(difference)
        .collect()
}

fn versus(games: &[Game], players: usize, openings: &Openings) -> Headline {
    let estimate = |samples: &[Sample]| Evidence::new(samples.iter().copied(), openings).estimate();
    let against = |player: usize| {
        let games = games
            .iter()
            .filter(|game| usize::from(game.players[1]) == player);
        Standing {
            player,
            estimate: estimate(&differences(games, 1)),
        }
    };
    Headline::Versus {
        difference: Breakdown::new(
            &differences(games.iter(), players - 2),
            |sample| sample.start.0,
            estimate,
        ),
        opponents: (2..players).map(against).collect(),
    }
}

/// A player's pairs in one round share their opening, so together they make one sample.
fn round_robin(games: &[Game], players: usize, openings: &Openings) -> Headline {
    let standing = |player: usize| {
        let own = |game: &&Game| game.players.contains(&(player as u8));
        let sign = |game: &Game| {
            if usize::from(game.players[0]) == player {
                1.0
            } else {
                -1.0
            }
        };
        let mean = |round: &[Game]| {
            let margins: Vec<f64> = pairs(round.iter().filter(own))
                .map(|pair| sign(pair[0]) * pair_margin(pair))
                .collect();
            let mean = margins.iter().sum::<f64>() / margins.len() as f64;
            (margins.len() == players - 1).then(|| sample(round.iter().filter(own), mean))
        };
        let estimate = Evidence::new(rounds(games).filter_map(mean), openings).estimate();
        Standing {
            player,
            estimate: Estimate {
                pairs: estimate.pairs * (players - 1),
                repeats: estimate.repeats * (players - 1),
                ..estimate
            },
        }
    };
    let mut standings: Vec<Standing> = (0..players).map(standing).collect();
    let margin = |standing: &Standing| standing.estimate.margin.unwrap_or(f64::MIN);
    standings.sort_by(|one, other| margin(other).total_cmp(&margin(one)));
    Headline::RoundRobin { standings }
}
