//! The tree's arithmetic: what to look at next, and what the findings add up to.

use super::graph::{Choice, Graph, State};
use crate::eval::{exp2, log2, Favourite};
use crate::game::Cell;
use crate::tunables::Tunables;

/// How many stones worse than its position an untried move seems, once the policy is used up.
const UNTRIED_REGRET: f32 = 0.2;
/// The estimate before the answer counts as much as those after this many answers.
const ESTIMATE_WEIGHT: f32 = 2.0;

/// Where a visit to a state goes on.
#[derive(Clone, Copy)]
pub enum Pick {
    Tried(u32),
    Untried(Cell, f32),
}

/// The tunables, with margins in points.
pub struct Rules {
    exploration: f32,
    /// Halvings of a prior for each step of surprisal.
    sharpness: f32,
    untried_regret: f32,
    drift: f32,
    softness: f32,
    caution: f32,
    narrowing: f32,
    trust: f32,
}

impl Rules {
    pub fn new(tunables: &Tunables, stone: f32) -> Self {
        let hundredths = |value: i32| value as f32 / 100.0;
        Self {
            exploration: stone * hundredths(tunables.plan_exploration),
            sharpness: 1.0 / hundredths(tunables.plan_temperature) / f32::from(Favourite::HALVING),
            untried_regret: stone * UNTRIED_REGRET,
            drift: stone * hundredths(tunables.plan_drift),
            softness: stone * hundredths(tunables.plan_softness),
            caution: stone * tunables.plan_caution as f32 / 1000.0,
            narrowing: hundredths(tunables.plan_narrowing),
            trust: hundredths(tunables.plan_trust),
        }
    }

    /// What a move's prior is in proportion to.
    fn liking(&self, favourite: Favourite) -> f32 {
        exp2(-self.sharpness * f32::from(favourite.surprisal))
    }

    pub fn total_liking(&self, moves: &[Favourite]) -> f32 {
        let moves = moves.iter().filter(|&&at| at != Favourite::NONE);
        moves.map(|&at| self.liking(at)).sum()
    }

    /// Values rise with planning, so the move that was tried first would keep all the visits.
    fn without_drift(&self, value: f32, visits: u32) -> f32 {
        value - self.drift * log2(visits as f32)
    }

    /// PUCT among the moves that are not solved.
    pub fn pick_move(&self, graph: &Graph, state: &State) -> Option<Pick> {
        let urge = self.exploration * (state.visits as f32).sqrt();
        let choices = graph.choices_of(state);
        let untried = state.untried().map(|next| {
            let covered: f32 = choices.clone().map(|(_, choice)| choice.prior).sum();
            let prior = self.liking(next) / state.total_liking;
            let value = self.without_drift(state.value, state.visits)
                - self.untried_regret * covered.sqrt();
            (Pick::Untried(next.cell, prior), value + urge * prior)
        });
        let open = choices.filter(|(_, choice)| !choice.is_solved);
        let tried = open.map(|(number, choice)| {
            let bonus = urge * choice.prior / (1 + choice.visits) as f32;
            let value = self.without_drift(choice.value, choice.visits);
            (Pick::Tried(number), value + bonus)
        });
        greatest(untried.into_iter().chain(tried))
    }

    /// The place of the answer to visit: each in proportion to its probability, but new ones ever
    /// more slowly, so that a move with many equal answers is still followed to some depth.
    pub fn pick_answer(&self, graph: &Graph, choice: &Choice) -> Option<usize> {
        let (opened, unopened) = graph.outcomes_of(choice);
        let delay = 0.5 + self.narrowing * opened.len() as f32;
        let new = (unopened.first()).map(|next| (opened.len(), next.probability / delay));
        let old = opened.iter().enumerate().rev();
        let old = old.filter(|(_, outcome)| !graph.state(outcome.state).is_solved);
        let old = old.map(|(place, outcome)| (place, outcome.probability / outcome.visits as f32));
        greatest(new.into_iter().chain(old))
    }

    /// The expectation over the answers, and whether it is final. Planning gains on the network's
    /// estimates, so an answer that was not followed up is credited with what its siblings gained.
    pub fn value_of_choice(&self, graph: &Graph, choice: &Choice) -> (f32, bool) {
        let (opened, unopened) = graph.outcomes_of(choice);
        let (mut covered, mut value, mut expected) = (0.0, 0.0, 0.0);
        let mut is_solved =
            unopened.is_empty() && (choice.miss == 0.0 || choice.estimate.is_some());
        for outcome in opened {
            let state = graph.state(outcome.state);
            covered += outcome.probability;
            value += outcome.probability * state.value;
            expected += outcome.probability * state.appraisal.margin;
            is_solved &= state.is_solved;
        }
        let value = match choice.estimate {
            None => value / covered,
            Some(estimate) if opened.is_empty() => estimate,
            Some(estimate) => {
                let (gain, count) = ((value - expected) / covered, opened.len() as f32);
                let typical = (ESTIMATE_WEIGHT * estimate + count * expected / covered)
                    / (ESTIMATE_WEIGHT + count);
                let rest = (1.0 - covered - choice.miss).max(0.0);
                value + rest * (typical + gain) + choice.miss * (estimate + self.trust * gain)
            }
        };
        (value, is_solved)
    }

    /// A mean that leans to the best choices, and whether it is final. The plain maximum would
    /// follow the network's errors.
    pub fn value_of_state(&self, graph: &Graph, state: &State) -> (f32, bool) {
        let choices = graph.choices_of(state).map(|(_, choice)| choice);
        let top = (choices.clone()).fold(f32::MIN, |top, choice| top.max(choice.value));
        let (mut weights, mut sum, mut assured) = (1.0, state.appraisal.margin, f32::MIN);
        let mut is_solved = state.untried().is_none();
        for choice in choices {
            let weight = choice.visits as f32 * exp2((choice.value - top) / self.softness);
            weights += weight;
            sum += weight * choice.value;
            is_solved &= choice.is_solved;
            if choice.is_solved {
                assured = assured.max(choice.value);
            }
        }
        let value = if is_solved {
            top
        } else {
            assured.max(sum / weights)
        };
        (value, is_solved)
    }

    /// The choice to play. One that has had few visits must look better by some way.
    pub fn best<'a>(&self, graph: &'a Graph, state: &State) -> Option<&'a Choice> {
        greatest(graph.choices_of(state).map(|(_, choice)| {
            let visits = if choice.is_solved {
                state.visits
            } else {
                choice.visits
            };
            (choice, choice.value + self.caution * log2(visits as f32))
        }))
    }
}

/// The item with the greatest merit, and the last of equals.
fn greatest<T>(items: impl Iterator<Item = (T, f32)>) -> Option<T> {
    let best = items.max_by(|a, b| a.1.total_cmp(&b.1));
    best.map(|(item, _)| item)
}
