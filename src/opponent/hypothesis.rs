//! One server that the opponent may be, with a weight for each way that it may break ties and stray.

use std::sync::Arc;

use super::guess::Guess;
use crate::description::{Server, Ties};
use crate::game::{Bitboard, Bits, Cell, Position};

/// How often a player may leave a server's moves: if it is that server, is close, is of its kind, or
/// is only somewhat like it.
const MISS_RATES: [f64; 4] = [0.002, 0.06, 0.25, 0.55];
/// The prior probability of each of those, for one of the contest's likeliest servers and for any
/// other guess. That has many neighbours about as likely, and a plan that trusts it too soon fails.
const FAVOURED_FIDELITY: [f64; 4] = [0.88, 0.07, 0.03, 0.02];
const FIDELITY: [f64; 4] = [0.4, 0.35, 0.2, 0.05];
/// What is left for the alternatives to something that the user has named.
pub const DOUBT: f64 = 0.01;

/// A move that the opponent chose.
pub struct Observation {
    pub position: Position,
    pub cell: Cell,
    /// Its probability, if it was a miss.
    pub chance_if_missed: f64,
    /// The probability that the right server is hoped to give it. Weights are relative to this, so
    /// one that has not been put to the test yet stands for the best that can be expected of it.
    pub hope: f64,
    /// How often it has lately refuted a server.
    pub severity: f32,
}

/// By the rule for ties, then by the miss rate.
type Weights = [[f64; MISS_RATES.len()]; Ties::COUNT];

pub struct Hypothesis {
    /// A server that the user has named is no guess.
    pub guess: Option<Guess>,
    /// It is kept only while it is up to date, as most are refuted at once.
    pub server: Option<Arc<Server>>,
    pub prior: f64,
    /// The rule for ties that the user has named.
    ties: Option<Ties>,
    /// Absent while they are the prior's.
    weights: Option<Box<Weights>>,
    /// The sum of the weights.
    pub weight: f64,
    /// The observations that the weights have taken in, by their numbers.
    pub tested: u128,
    /// Whether its neighbours have been proposed.
    pub is_expanded: bool,
    /// Whether it has been shown to repeat no other.
    pub is_vetted: bool,
}

impl Hypothesis {
    pub fn new(guess: Option<Guess>, prior: f64, ties: Option<Ties>) -> Self {
        Self {
            guess,
            server: None,
            prior,
            ties,
            weights: None,
            weight: prior,
            tested: 0,
            is_expanded: false,
            is_vetted: false,
        }
    }

    fn weights(&self) -> Weights {
        let fidelity = match self.guess {
            Some(guess) if guess.favour().is_some() => FAVOURED_FIDELITY,
            Some(_) => FIDELITY,
            None => [1.0 - DOUBT, DOUBT / 2.0, DOUBT / 4.0, DOUBT / 4.0],
        };
        let share = |ties: Ties| match self.ties {
            Some(named) => DOUBT * ties.prior() + (1.0 - DOUBT) * f64::from(ties == named),
            None => ties.prior(),
        };
        match &self.weights {
            Some(weights) => **weights,
            None => Ties::all().map(|ties| fidelity.map(|part| self.weight * share(ties) * part)),
        }
    }

    pub fn scale(&mut self, factor: f64) {
        let weights = self
            .weights
            .iter_mut()
            .flat_map(|all| all.as_flattened_mut());
        weights.for_each(|weight| *weight *= factor);
        self.weight *= factor;
    }

    /// Applies Bayes' rule to an observation, in whose position its server's best moves are `best`.
    pub fn weigh(&mut self, observation: &Observation, best: Bitboard) {
        let &Observation {
            position,
            cell,
            chance_if_missed,
            hope,
            ..
        } = observation;
        let mut all = self.weights();
        for (ties, weights) in Ties::all().into_iter().zip(&mut all) {
            let mut chance = 0.0;
            if best.contains(cell) {
                let moves = ties.narrow(best, position.size());
                chance = f64::from(moves.contains(cell)) / f64::from(moves.count());
            }
            for (weight, miss) in weights.iter_mut().zip(MISS_RATES) {
                *weight *= ((1.0 - miss) * chance + miss * chance_if_missed) / hope;
            }
        }
        self.weight = all.as_flattened().iter().sum();
        **self.weights.get_or_insert_default() = all;
    }

    /// The weight of each rule for ties, and the part of that weight that is expected to miss.
    pub fn by_ties(&self) -> [(Ties, f64, f64); Ties::COUNT] {
        let all = self.weights();
        Ties::all().map(|ties| {
            let weights = all[ties as usize];
            let misses = weights
                .iter()
                .zip(MISS_RATES)
                .map(|(weight, miss)| weight * miss);
            (ties, weights.iter().sum(), misses.sum())
        })
    }

    /// Its server with its likeliest rule for ties, and the weight of that.
    pub fn likeliest(&self) -> Option<(Server, f64)> {
        let rules = self.by_ties().into_iter().rev();
        let (ties, weight, _) = rules.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((Server::clone(self.server.as_ref()?).with_ties(ties), weight))
    }
}
