//! One move of the bot's in a training game, and the policy that it teaches.
//!
//! Candidates are drawn from the policy. All are looked at, and the better half is looked at one ply
//! deeper, again and again: sequential halving, as in Gumbel AlphaZero (Danihelka and others, 2022).

use pseudotonga::internal::SplitMix;
use pseudotonga::training::{Thinker, most_stones};
use pseudotonga::{Cell, Position};

/// Candidates are drawn from the policy raised to this power, which widens it.
const DRAW_POWER: f32 = 0.8;
/// How often the last candidate is any empty cell, so that no move is ruled out for good.
const WILD_CANDIDATE: f32 = 0.2;
/// A quick move draws no more candidates once they have this much of the policy.
const QUICK_COVER: f32 = 0.9;
/// The new policy is the old to this power, tilted by the margins of the candidates.
const PRIOR_POWER: f32 = 0.6;
/// A candidate's log-probability counts as at least this, so that a surprise can win.
const PRIOR_FLOOR: f32 = -2.5;
/// The difference in margin that makes a move e times as likely is this part of the lead of the
/// best candidate over the third, plus this part of what a stone adds to a typical group.
const TEMPERATURE_OF_LEAD: f32 = 0.5;
const TEMPERATURE_OF_STONE: f32 = 0.04;

/// How hard a move is thought about.
#[derive(Clone, Copy)]
pub struct Effort {
    pub candidates: usize,
    pub plies: u8,
    /// Whether the move teaches the policy, and so has to try unlikely candidates too.
    pub is_lesson: bool,
}

/// A candidate, compared with the best at the last depth that it reached.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub cell: Cell,
    prior: f32,
    /// How many points worse it is.
    pub regret: f32,
    /// The logarithm of its odds in the new policy.
    logit: f32,
}

pub struct Choice {
    /// The best comes first.
    pub candidates: Vec<Candidate>,
    /// The mover's margin after the best, in points.
    pub margin: f32,
}

impl Choice {
    /// Weighs some moves of `position`.
    pub fn weigh(
        thinker: &mut Thinker,
        position: &Position,
        effort: Effort,
        random: &mut SplitMix,
    ) -> Self {
        let favourites = thinker.favourites(position);
        let mut cells = draw(favourites.clone(), effort, random);
        if effort.is_lesson && random.unit() < WILD_CANDIDATE {
            let any = (position.empty_cells()).nth(random.below(position.empty_count()));
            if let Some(any) = any.filter(|any| !cells.contains(any)) {
                cells.pop();
                cells.push(any);
            }
        }
        let candidate = |cell| {
            let found = favourites.iter().find(|favourite| favourite.0 == cell);
            Candidate {
                cell,
                prior: found.map_or(PRIOR_FLOOR, |found| found.1.max(PRIOR_FLOOR)),
                regret: 0.0,
                logit: 0.0,
            }
        };
        let mut candidates: Vec<_> = cells.into_iter().map(candidate).collect();

        let (mut left, mut margin, mut temperature) = (candidates.len(), 0.0, None);
        for further in 0..effort.plies {
            let contenders = &mut candidates[..left];
            for candidate in contenders.iter_mut() {
                candidate.regret = -thinker.margin_after(position, candidate.cell, further);
            }
            // The first look sets it, as only that sees the poor moves too.
            let temperature =
                *temperature.get_or_insert_with(|| temperature_of(contenders, position));
            margin = rank(contenders, temperature);
            left = left / 2 + 1;
        }
        Self { candidates, margin }
    }

    /// The candidates with their new probabilities.
    pub fn policy(&self) -> Vec<(Cell, f32)> {
        let odds = self.candidates.iter().map(|at| (at.cell, at.logit.exp()));
        let total: f32 = odds.clone().map(|(_, odds)| odds).sum();
        odds.map(|(cell, odds)| (cell, odds / total)).collect()
    }
}

/// Draws from the `favourites`, none twice.
fn draw(mut favourites: Vec<(Cell, f32)>, effort: Effort, random: &mut SplitMix) -> Vec<Cell> {
    let (mut cells, mut covered) = (Vec::new(), 0.0);
    while cells.len() < effort.candidates
        && !favourites.is_empty()
        && (effort.is_lesson || covered < QUICK_COVER)
    {
        let weights = favourites.iter().map(|at| (DRAW_POWER * at.1).exp());
        let mut left = random.unit() * weights.clone().sum::<f32>();
        let index = weights.into_iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        let (cell, logarithm) = favourites.swap_remove(index.unwrap_or(0));
        cells.push(cell);
        covered += logarithm.exp();
    }
    cells
}

fn temperature_of(candidates: &[Candidate], position: &Position) -> f32 {
    let mut regrets: Vec<_> = candidates.iter().map(|at| at.regret).collect();
    regrets.sort_by(f32::total_cmp);
    let lead = regrets[2.min(regrets.len() - 1)] - regrets[0];
    TEMPERATURE_OF_LEAD * lead + TEMPERATURE_OF_STONE * most_stones(position.size()) as f32
}

/// Sorts candidates whose regrets are their negated margins, makes them relative to the best, and
/// returns its margin.
fn rank(candidates: &mut [Candidate], temperature: f32) -> f32 {
    for candidate in candidates.iter_mut() {
        candidate.logit = PRIOR_POWER * candidate.prior - candidate.regret / temperature;
    }
    candidates.sort_by(|a, b| b.logit.total_cmp(&a.logit));
    let best = candidates[0];
    for candidate in candidates {
        candidate.regret -= best.regret;
        candidate.logit -= best.logit;
    }
    -best.regret
}
