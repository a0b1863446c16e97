//! A beam search over the bot's moves, for an opponent whose every answer is known.

mod layer;

use std::mem;

use layer::{Candidates, Layer, Tip};

use super::draft::Draft;
use super::Plan;
use crate::game::Cell;
use crate::tunables::Tunables;

/// The layers aim at this part of the budget, so that the last is not cut off by a small delay.
const AIM: f32 = 0.95;
/// What a line's first step comes after.
const START: u32 = u32::MAX;

/// A move of the bot's, and the answer unless that move filled the board.
struct Step {
    previous: u32,
    cell: Cell,
    answer: Option<Cell>,
}

pub struct Beam {
    current: Layer,
    next: Layer,
    steps: Vec<Step>,
    /// The most tips in a layer.
    width: usize,
    tunables: Tunables,
}

impl Beam {
    pub fn new(tunables: &Tunables, bytes: usize) -> Self {
        let width = bytes / 8 * 3 / Layer::BYTES_PER_TIP;
        Self {
            current: Layer::with_capacity(width),
            next: Layer::with_capacity(width),
            steps: Vec::with_capacity(bytes / 4 / size_of::<Step>()),
            width,
            tunables: tunables.clone(),
        }
    }

    /// Shares the budget evenly among the layers. Should it run out before them, the plan is shorter.
    pub fn plan(&mut self, draft: &mut Draft) -> Plan {
        let position = draft.brief.position;
        self.steps.clear();
        self.current.clear();
        self.current.tips.push(Tip {
            step: START,
            position,
            appraisal: draft.appraise_start(),
        });
        let (mut layers_left, mut is_exhaustive) = (position.empty_count().div_ceil(2), true);
        while layers_left > 0 && (self.steps.is_empty() || draft.spent() < 1.0) {
            is_exhaustive &= self.extend(draft, layers_left);
            mem::swap(&mut self.current, &mut self.next);
            layers_left -= 1;
        }
        let tips = self.current.tips.iter().rev();
        let best = tips.max_by(|a, b| a.appraisal.margin.total_cmp(&b.appraisal.margin));
        let best = best.expect("a layer has one tip at least");
        Plan {
            moves: self.line_to(best.step),
            margin: best.appraisal.margin,
            is_complete: layers_left == 0,
            is_exhaustive: is_exhaustive && layers_left == 0,
            nodes: draft.nodes(),
        }
    }

    /// Tries the best moves of the current layer for one share in `shares` of what is left, and one
    /// move at least. Returns whether those were all.
    fn extend(&mut self, draft: &mut Draft, shares: usize) -> bool {
        let most_spent = draft.spent() + (AIM - draft.spent()) / shares as f32;
        let room = (self.steps.capacity() - self.steps.len()) / shares;
        let odds = draft.brief.forecast.odds;
        self.next.clear();
        let mut candidates = Candidates::new(&self.current.tips, draft.stone(), &self.tunables);
        for (tip, cell) in &mut candidates {
            let after = tip.position.after(cell);
            let answer = (after.empty_count() > 0)
                .then(|| draft.answers(&after, odds).cells().into_iter().next())
                .flatten();
            let position = answer.map_or(after, |answer| after.after(answer));
            if self.next.keys.insert(position.key(0)) {
                self.next.tips.push(Tip {
                    step: self.steps.len() as u32,
                    position,
                    appraisal: draft.appraise(&position),
                });
                self.steps.push(Step {
                    previous: tip.step,
                    cell,
                    answer,
                });
            }
            if draft.spent() >= most_spent || self.next.tips.len() >= room.min(self.width) {
                break;
            }
        }
        candidates.next().is_none()
    }

    fn line_to(&self, mut last: u32) -> Vec<Cell> {
        let mut line = Vec::new();
        while last != START {
            let step = &self.steps[last as usize];
            line.extend(step.answer.into_iter().chain([step.cell]));
            last = step.previous;
        }
        line.reverse();
        line
    }
}
