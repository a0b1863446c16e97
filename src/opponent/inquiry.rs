//! The search for the server that explains a player's moves.
//!
//! Asking a server for its moves is dear. So the hypothesis with the greatest weight is tested
//! first, on the move that has refuted the most, and what it has not been tested on counts in its
//! favour. Wrong ones soon sink and are left waiting. Those that stay up propose their neighbours.

use std::collections::{BinaryHeap, HashSet};
use std::sync::Arc;

use super::guess::Guess;
use super::hypothesis::{Hypothesis, Observation, DOUBT};
use crate::description::{Server, Ties};
use crate::game::{Cell, Position};
use crate::ranking::keep_first;
use crate::simd::Instructions;

/// The most moves of one side in a game.
pub const MOST_OBSERVATIONS: usize = u128::BITS as usize;
/// The probability that the right server is hoped to give a move that the leaders have missed.
const HOPED_CHANCE: f64 = 0.6;
/// These keep the weights within what a number can hold: the least hope for a move, and the weight
/// below which no more is hoped than has been achieved.
const LEAST_HOPE: f64 = 0.01;
const LEAST_WEIGHT: f64 = 1e-30;
/// A hypothesis with less than this part of the total weight is left waiting.
const NEGLIGIBLE: f64 = 3e-4;
/// [`NEGLIGIBLE`] has doubled once the leader has foreseen this many moves in a row, and goes on
/// growing, as a rival would most likely only agree with it.
const STREAK: f64 = 5.0;
/// The most that it grows to.
const MOST_NEGLIGIBLE: f64 = 0.1;
/// A hypothesis is pursued down to this part of the next one's weight, as to come back to it is dear.
const LEEWAY: f64 = 0.02;
/// No neighbour has much more than this part of a guess's prior, unless it is a plainer one.
const NEIGHBOUR_PRIOR: f64 = 0.05;
/// How far one test moves an observation's severity.
const SEVERITY_STEP: f32 = 0.06;

/// What the right server would keep of a `weight` that has failed to foresee a move.
pub fn hoped(weight: f64) -> f64 {
    if weight > LEAST_WEIGHT {
        HOPED_CHANCE * weight
    } else {
        0.0
    }
}

/// How far an inquiry goes.
#[derive(Clone, Copy)]
pub struct Scope {
    pub most_hypotheses: usize,
    /// Whether a guess of four plies is exact, which on a large board takes milliseconds a move.
    pub is_patient: bool,
    pub instructions: Instructions,
}

pub struct Inquiry {
    pub hypotheses: Vec<Hypothesis>,
    observations: Vec<Observation>,
    /// The hypotheses that have been tested on every observation.
    current: Vec<usize>,
    /// The others, by the bits of their weights, which sort as the weights do.
    waiting: BinaryHeap<(u64, usize)>,
    proposed: HashSet<Guess>,
    /// The fingerprints of the servers, so that each counts once however it is spelled.
    known: HashSet<u64>,
    /// The prior probability of all guesses together.
    share: f64,
    /// How many moves in a row the leader has foreseen.
    streak: u32,
    /// The rule for ties that the user has named for any server.
    ties: Option<Ties>,
    scope: Scope,
}

impl Inquiry {
    /// Starts from the plain guesses and their neighbours.
    pub fn new(share: f64, ties: Option<Ties>, scope: Scope) -> Self {
        let mut inquiry = Self {
            hypotheses: Vec::new(),
            observations: Vec::new(),
            current: Vec::new(),
            waiting: BinaryHeap::new(),
            proposed: HashSet::new(),
            known: HashSet::new(),
            share,
            streak: 0,
            ties,
            scope,
        };
        if share > 0.0 {
            inquiry.propose_neighbours(Guess::default());
            inquiry
                .current
                .extend(inquiry.waiting.drain().map(|entry| entry.1));
        }
        inquiry
    }

    /// Adds a server that the user has named, before any observation.
    pub fn name(&mut self, server: &Server) {
        self.known.insert(server.fingerprint());
        self.current.push(self.hypotheses.len());
        let mut named = Hypothesis::new(None, 1.0 - DOUBT, server.ties());
        named.server = Some(Arc::new(server.clone()));
        self.hypotheses.push(named);
    }

    /// Multiplies every prior, before any observation.
    pub fn scale(&mut self, factor: f64) {
        self.share *= factor;
        for hypothesis in &mut self.hypotheses {
            hypothesis.prior *= factor;
            hypothesis.scale(factor);
        }
    }

    pub fn observations(&self) -> usize {
        self.observations.len()
    }

    /// The weight of the hypotheses that are up to date.
    pub fn total(&self) -> f64 {
        self.current
            .iter()
            .map(|&at| self.hypotheses[at].weight)
            .sum()
    }

    /// The numbers of the likeliest hypotheses that are up to date, best first. Each has its server.
    pub fn leaders(&mut self, count: usize) -> Vec<usize> {
        let (mut leaders, hypotheses) = (self.current.clone(), &self.hypotheses);
        keep_first(&mut leaders, count, |&a, &b| {
            hypotheses[b].weight.total_cmp(&hypotheses[a].weight)
        });
        leaders.retain(|&at| self.server(at).is_some());
        leaders
    }

    /// Adds a move, tests `standing` on it, the leader first, and returns its hope, by which the
    /// weight of a `rival` must be divided too. That is given before the move, and as it is hoped to be after it.
    pub fn observe(
        &mut self,
        (position, cell): (Position, Cell),
        chance_if_missed: f64,
        standing: &mut dyn Iterator<Item = usize>,
        rival: (f64, f64),
    ) -> f64 {
        let (last, mut tested) = (self.observations.len(), Vec::new());
        debug_assert!(last < MOST_OBSERVATIONS);
        self.observations.push(Observation {
            position,
            cell,
            chance_if_missed,
            hope: 1.0,
            severity: 0.5,
        });
        let (mut before, mut after) = rival;
        for at in standing {
            let old = self.hypotheses[at].weight;
            let is_hit = self.test(at, last);
            if tested.is_empty() {
                self.streak = (self.streak + 1) * u32::from(is_hit);
            }
            let least = if is_hit { 0.0 } else { hoped(old) };
            before += old;
            after += self.hypotheses[at].weight.max(least);
            tested.push(at);
        }
        let hope = (after / before).clamp(LEAST_HOPE, 1.0);
        self.observations[last].hope = hope;
        for at in std::mem::replace(&mut self.current, tested) {
            if self.current.contains(&at) {
                self.hypotheses[at].scale(1.0 / hope);
            } else {
                self.wait(at);
            }
        }
        hope
    }

    /// Tests and proposes hypotheses until none could matter beside the others and a `rival` weight,
    /// or `keep_going`, which is asked before each node, says no. Returns whether it has finished.
    pub fn search(&mut self, rival: f64, keep_going: &mut dyn FnMut() -> bool) -> bool {
        let mut total = rival + self.total();
        self.expand_leader();
        let contentment = 1.0 + (f64::from(self.streak) / STREAK).powi(3);
        loop {
            let bar = (NEGLIGIBLE * contentment).min(MOST_NEGLIGIBLE) * total;
            let top = self
                .waiting
                .peek()
                .filter(|top| f64::from_bits(top.0) > bar);
            if let Some(&(_, at)) = top {
                self.waiting.pop();
                let runner_up = self
                    .waiting
                    .peek()
                    .map_or(0.0, |next| f64::from_bits(next.0));
                let Some(is_current) = self.pursue(at, bar.max(runner_up * LEEWAY), keep_going)
                else {
                    return false;
                };
                if is_current {
                    total += self.hypotheses[at].weight;
                    self.expand_leader();
                }
            } else if let Some(at) = self.best_unexpanded(bar) {
                if !keep_going() {
                    return false;
                }
                self.expand(at);
            } else {
                return true;
            }
        }
    }

    /// Tests a hypothesis for as long as its weight is above `bar`. Returns whether that has
    /// brought it up to date, unless `keep_going` has said no.
    fn pursue(
        &mut self,
        at: usize,
        bar: f64,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Option<bool> {
        let mut is_allowed = keep_going();
        if is_allowed && self.server(at).is_none() {
            return Some(false);
        }
        while let Some(next) = self.severest(at).filter(|_| is_allowed) {
            self.test(at, next);
            if self.hypotheses[at].tested.count_ones() as usize == self.observations.len() {
                self.current.push(at);
                return Some(true);
            } else if self.hypotheses[at].weight <= bar {
                break;
            }
            is_allowed = keep_going();
        }
        self.wait(at);
        is_allowed.then_some(false)
    }

    /// The observation that is likeliest to refute a hypothesis, of those that it has yet to meet.
    fn severest(&self, at: usize) -> Option<usize> {
        let tested = self.hypotheses[at].tested;
        let untested = (0..self.observations.len()).filter(|number| tested >> number & 1 == 0);
        let severity = |&number: &usize| self.observations[number].severity;
        untested.max_by(|a, b| severity(a).total_cmp(&severity(b)))
    }

    /// Weighs an observation, and returns whether the move is among the server's best.
    fn test(&mut self, at: usize, number: usize) -> bool {
        let (hypothesis, observation) = (&mut self.hypotheses[at], &mut self.observations[number]);
        let server = hypothesis.server.as_ref().expect("it has been built");
        let best = server.best_moves(&observation.position, self.scope.instructions);
        hypothesis.weigh(observation, best);
        hypothesis.tested |= 1 << number;
        let is_hit = best.contains(observation.cell);
        observation.severity += SEVERITY_STEP * (f32::from(!is_hit) - observation.severity);
        is_hit
    }

    fn wait(&mut self, at: usize) {
        let hypothesis = &mut self.hypotheses[at];
        hypothesis.server.take_if(|_| hypothesis.guess.is_some());
        self.waiting.push((hypothesis.weight.to_bits(), at));
    }

    /// Builds a hypothesis's server. It has none if its guess is no description, values nothing, or
    /// repeats another.
    fn server(&mut self, at: usize) -> Option<&Server> {
        let hypothesis = &mut self.hypotheses[at];
        if let (None, Some(guess)) = (&hypothesis.server, hypothesis.guess) {
            let mut server = guess.description().parse::<Server>().ok();
            if !std::mem::replace(&mut hypothesis.is_vetted, true) {
                server =
                    server.filter(|at| !at.is_worthless() && self.known.insert(at.fingerprint()));
            }
            let Some(mut server) = server else {
                (hypothesis.guess, hypothesis.weight) = (None, 0.0);
                return None;
            };
            server.is_narrow = server.plies == 4 && !self.scope.is_patient;
            hypothesis.server = Some(Arc::new(server));
        }
        hypothesis.server.as_deref()
    }

    /// The guess that has come furthest, of those whose neighbours could reach `bar`.
    fn best_unexpanded(&self, bar: f64) -> Option<usize> {
        let has_room = self.hypotheses.len() < self.scope.most_hypotheses;
        let open = self
            .hypotheses
            .iter()
            .enumerate()
            .filter(|(_, hypothesis)| {
                let is_open = hypothesis.guess.is_some() && !hypothesis.is_expanded;
                has_room
                    && is_open
                    && hypothesis.tested != 0
                    && NEIGHBOUR_PRIOR * hypothesis.prior > bar
            });
        let merit = |at: &Hypothesis| (at.tested.count_ones(), at.weight.to_bits());
        open.max_by_key(|(_, hypothesis)| merit(hypothesis))
            .map(|(at, _)| at)
    }

    fn expand_leader(&mut self) {
        let weight = |&at: &usize| self.hypotheses[at].weight.to_bits();
        if let Some(leader) = self.current.iter().copied().max_by_key(weight) {
            self.expand(leader);
        }
    }

    fn expand(&mut self, at: usize) {
        let hypothesis = &mut self.hypotheses[at];
        let is_new = !std::mem::replace(&mut hypothesis.is_expanded, true);
        if let Some(guess) = hypothesis.guess.filter(|_| is_new) {
            self.propose_neighbours(guess);
        }
    }

    fn propose_neighbours(&mut self, of: Guess) {
        for guess in of.neighbours() {
            if self.hypotheses.len() < self.scope.most_hypotheses && self.proposed.insert(guess) {
                let prior = self.share * guess.prior();
                self.hypotheses
                    .push(Hypothesis::new(Some(guess), prior, self.ties));
                self.wait(self.hypotheses.len() - 1);
            }
        }
    }
}
