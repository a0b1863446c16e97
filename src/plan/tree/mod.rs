//! A best-first search with chance nodes, for an opponent whose answers are only likely.

mod graph;
mod rules;

use graph::{Choice, Graph, Outcome, State};
use rules::{Pick, Rules};

use super::draft::{Appraisal, Draft};
use super::Plan;
use crate::game::{Cell, Position};
use crate::opponent::Odds;
use crate::ranking::sort_long;
use crate::tunables::Tunables;

/// A chance of a miss below this is ignored.
const SLIGHT_CHANCE: f32 = 0.03;
/// The position before the answer is evaluated once this many misses are expected among the visits.
const TELLING_MISSES: f32 = 0.2;
/// An answer this likely stands for all of them at a move's first visit.
const TYPICAL_ANSWER: f32 = 0.45;

/// The bits that order answers of equal probability.
const DRAW_BITS: u32 = 0xFFFF;

pub struct Tree {
    graph: Graph,
    tunables: Tunables,
}

impl Tree {
    pub fn new(tunables: &Tunables, bytes: usize) -> Self {
        Self {
            graph: Graph::new(bytes),
            tunables: tunables.clone(),
        }
    }

    /// Grows a new tree until the budget or the memory is used up, or nothing is left to try.
    pub fn plan(&mut self, draft: &mut Draft) -> Plan {
        self.graph.clear();
        let growth = Growth {
            rules: Rules::new(&self.tunables, draft.stone()),
            graph: &mut self.graph,
            draft,
        };
        growth.run()
    }
}

struct Growth<'a, 'b> {
    graph: &'a mut Graph,
    draft: &'a mut Draft<'b>,
    rules: Rules,
}

impl Growth<'_, '_> {
    fn run(mut self) -> Plan {
        let (brief, appraisal) = (self.draft.brief, self.draft.appraise_start());
        self.add_state(&brief.position, appraisal, brief.forecast.odds);
        loop {
            self.visit_state(Graph::ROOT, brief.position);
            self.draft.oracle.count_walk();
            let root = self.graph.state(Graph::ROOT);
            if root.is_solved || !self.graph.has_room() || self.draft.spent() >= 1.0 {
                let best = self.rules.best(self.graph, root);
                return Plan {
                    moves: self.main_line(),
                    margin: best.map_or(root.value, |best| best.value),
                    is_complete: false,
                    is_exhaustive: root.is_solved,
                    nodes: self.draft.nodes(),
                };
            }
        }
    }

    /// Goes down to something new, evaluates it, and corrects the values on the way back.
    fn visit_state(&mut self, at: u32, position: Position) {
        let state = self.graph.state(at);
        let odds = state.odds;
        // Other lines may have solved every choice, which leaves only the value to correct.
        if let Some(pick) = self.rules.pick_move(self.graph, state) {
            let choice = match pick {
                Pick::Tried(choice) => choice,
                Pick::Untried(cell, prior) => self.add_choice(at, position, cell, prior),
            };
            self.visit_choice(choice as usize, position, odds);
        }
        let valued = self.rules.value_of_state(self.graph, self.graph.state(at));
        let state = &mut self.graph.states[at as usize];
        (state.value, state.is_solved) = valued;
        state.visits += 1;
    }

    fn visit_choice(&mut self, at: usize, position: Position, odds: Odds) {
        self.graph.choices[at].visits += 1;
        let choice = &self.graph.choices[at];
        let (after, first) = (position.after(choice.cell), choice.outcomes.start as usize);
        let is_vague =
            choice.visits == 1 && self.graph.outcomes[first].probability < TYPICAL_ANSWER;
        let may_miss = choice.visits as f32 * choice.miss > TELLING_MISSES;
        let needs_estimate = choice.estimate.is_none() && (is_vague || may_miss);
        let place = self.rules.pick_answer(self.graph, choice);
        if let Some(place) = place.filter(|_| !is_vague) {
            let is_new = place == usize::from(choice.opened);
            let outcome = self.graph.outcomes[first + place];
            let next = outcome.cell.map_or(after, |answer| after.after(answer));
            if is_new {
                let odds = outcome.cell.map_or(odds, |answer| {
                    let answers = self.draft.answers(&after, odds);
                    self.draft.brief.forecast.odds_after(&answers, answer)
                });
                self.graph.outcomes[first + place].state = self.reach(&next, odds);
                self.graph.choices[at].opened += 1;
            } else {
                self.visit_state(outcome.state, next);
            }
            self.graph.outcomes[first + place].visits += 1;
        }
        if needs_estimate {
            self.graph.choices[at].estimate = Some(self.draft.margin_before_answer(&after));
        }
        let valued = (self.rules).value_of_choice(self.graph, &self.graph.choices[at]);
        let choice = &mut self.graph.choices[at];
        (choice.value, choice.is_solved) = valued;
    }

    /// The state of a position, which is added if it is new.
    fn reach(&mut self, position: &Position, odds: Odds) -> u32 {
        let known = self.graph.index.get(&position.key(0)).copied();
        known.unwrap_or_else(|| {
            let appraisal = self.draft.appraise(position);
            self.add_state(position, appraisal, odds)
        })
    }

    fn add_state(&mut self, position: &Position, appraisal: Appraisal, odds: Odds) -> u32 {
        let number = self.graph.states.len() as u32;
        self.graph.index.insert(position.key(0), number);
        self.graph.states.push(State {
            appraisal,
            odds,
            value: appraisal.margin,
            visits: 1,
            is_solved: position.empty_count() == 0,
            total_liking: self.rules.total_liking(&appraisal.moves),
            tried: 0,
            last_choice: None,
        });
        number
    }

    fn add_choice(&mut self, from: u32, position: Position, cell: Cell, prior: f32) -> u32 {
        let (number, first) = (self.graph.choices.len(), self.graph.outcomes.len());
        let miss = self.add_outcomes(&position, cell, self.graph.state(from).odds);
        let state = &mut self.graph.states[from as usize];
        state.tried += 1;
        self.graph.choices.push(Choice {
            cell,
            prior,
            value: 0.0,
            visits: 0,
            is_solved: false,
            estimate: None,
            outcomes: first as u32..self.graph.outcomes.len() as u32,
            opened: 0,
            miss,
            sibling: state.last_choice.replace(number as u32),
        });
        number as u32
    }

    /// Lists the answers to `cell`, and returns the chance of any other.
    fn add_outcomes(&mut self, position: &Position, cell: Cell, odds: Odds) -> f32 {
        let outcome = |cell, probability| Outcome {
            cell,
            probability,
            state: 0,
            visits: 0,
        };
        let (after, outcomes) = (position.after(cell), &mut self.graph.outcomes);
        if after.empty_count() == 0 {
            outcomes.push(outcome(None, 1.0));
            return 0.0;
        }
        let (answers, first) = (self.draft.answers(&after, odds), outcomes.len());
        let cells = answers.cells().into_iter();
        outcomes.extend(cells.map(|answer| outcome(Some(answer), answers.probability(answer))));
        // Equal answers are drawn in one order for every move, so that luck cancels between them.
        sort_long(&mut outcomes[first..], |outcome| {
            let draw = outcome.cell.map_or(0, |at| position.key(at.index() as u64));
            // The bits of a probability sort as it does, and its last ones are noise.
            -((outcome.probability.to_bits() & !DRAW_BITS | draw as u32 & DRAW_BITS) as i32)
        });
        let listed: f32 = outcomes[first..].iter().map(|at| at.probability).sum();
        if listed <= 1.0 - SLIGHT_CHANCE {
            return 1.0 - listed;
        }
        for outcome in &mut outcomes[first..] {
            outcome.probability /= listed;
        }
        0.0
    }

    /// The best choices and the likeliest answers.
    fn main_line(&self) -> Vec<Cell> {
        let (mut line, mut state) = (Vec::new(), self.graph.state(Graph::ROOT));
        while let Some(best) = self.rules.best(self.graph, state) {
            line.push(best.cell);
            let Some(likeliest) = self.graph.outcomes_of(best).0.first() else {
                break;
            };
            line.extend(likeliest.cell);
            state = self.graph.state(likeliest.state);
        }
        line
    }
}
