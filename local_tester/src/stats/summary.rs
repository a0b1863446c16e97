//! The figures of an event, as they are printed and serialised.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::tally::Game;
use super::{Elo, Estimate, Event, Round, SprtResult};
use crate::board::Size;
use crate::record::{Cause, Mode, Player, Settings};

/// Everything that is reported about an event.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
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
    Duel(Breakdown<Figures>),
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
    pub size: Size,
    #[serde(flatten)]
    pub figures: T,
}

/// One player's results against another. Arrays of two have that player first.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    #[serde(flatten)]
    pub estimate: Estimate,
    /// All games, including any whose pair is not whole.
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
}

impl Event {
    pub fn summary(&mut self) -> Summary {
        let (mode, count) = (self.settings.mode, self.players.len());
        let games = self.games();
        let mut meetings = BTreeMap::<[u8; 2], Vec<&Game>>::new();
        for game in games {
            meetings.entry(game.players).or_default().push(game);
        }
        let pairing = |(&[first, second], games): (&[u8; 2], &Vec<&Game>)| Pairing {
            first: first.into(),
            second: second.into(),
            results: Breakdown::new(games, |game| game.size, |games| Figures::new(games, mode)),
        };
        let pairings: Vec<Pairing> = meetings.iter().map(pairing).collect();
        let headline = if mode == Mode::Versus {
            versus(games, count)
        } else if count > 2 {
            round_robin(games, count)
        } else {
            let unplayed = || Breakdown {
                overall: Figures::new(&[], mode),
                sizes: Vec::new(),
            };
            Headline::Duel(
                pairings
                    .first()
                    .map_or_else(unplayed, |pairing| pairing.results.clone()),
            )
        };
        Summary {
            settings: self.settings.clone(),
            players: self.players.clone(),
            headline,
            pairings,
            sprt: None,
        }
    }

    /// The series behind a sequential test, from the whole rounds before `end`: the first player's
    /// margin over the second, or the difference of their margins over common opponents.
    pub fn samples(&mut self, end: Option<Round>) -> Vec<f64> {
        let (mode, count) = (self.settings.mode, self.players.len());
        let games = self
            .games()
            .iter()
            .take_while(|game| end.is_none_or(|end| game.round() < end));
        if mode == Mode::Versus {
            differences(games, count - 2)
                .into_iter()
                .map(|(_, difference)| difference)
                .collect()
        } else {
            pairs(games).map(pair_margin).collect()
        }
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
    fn new(games: &[&Game], mode: Mode) -> Self {
        let mut pair_scores = [0; 5];
        let estimate = if matches!(mode, Mode::Contest | Mode::Play) {
            Estimate {
                pairs: 0,
                ..games.iter().map(|game| game.normalised_margin()).collect()
            }
        } else {
            for [one, other] in pairs(games.iter().copied()) {
                pair_scores[(2 + one.margin.signum() + other.margin.signum()) as usize] += 1;
            }
            pairs(games.iter().copied()).map(pair_margin).collect()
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
            estimate,
            games: games.len(),
            wins: count(1),
            draws: count(0),
            losses: count(-1),
            pair_scores,
            elo: Elo::new(pair_scores),
            forfeits: [0, 1].map(forfeits),
            most_ms: [0, 1].map(most_ms),
        }
    }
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
fn differences<'a>(games: impl Iterator<Item = &'a Game>, opponents: usize) -> Vec<(Round, f64)> {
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
        let round = games[0].round();
        let points: i32 = games.iter().map(signed).sum();
        (
            round,
            f64::from(points) / f64::from(round.size.most_points()) / (2 * opponents) as f64,
        )
    };
    rounds
        .filter(|games| games.len() == 4 * opponents)
        .map(difference)
        .collect()
}

fn versus(games: &[Game], players: usize) -> Headline {
    let estimate = |samples: &[(Round, f64)]| {
        samples
            .iter()
            .map(|&(_, value)| value)
            .collect::<Estimate>()
    };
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
            |(round, _)| round.size,
            estimate,
        ),
        opponents: (2..players).map(against).collect(),
    }
}

/// A player's pairs in one round share their opening, so together they make one sample.
fn round_robin(games: &[Game], players: usize) -> Headline {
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
            (margins.len() == players - 1)
                .then(|| margins.iter().sum::<f64>() / margins.len() as f64)
        };
        let estimate: Estimate = games
            .chunk_by(|one, other| one.round() == other.round())
            .filter_map(mean)
            .collect();
        Standing {
            player,
            estimate: Estimate {
                pairs: estimate.pairs * (players - 1),
                ..estimate
            },
        }
    };
    let mut standings: Vec<Standing> = (0..players).map(standing).collect();
    let margin = |standing: &Standing| standing.estimate.margin.unwrap_or(f64::MIN);
    standings.sort_by(|one, other| margin(other).total_cmp(&margin(one)));
    Headline::RoundRobin { standings }
}
