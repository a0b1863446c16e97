//! One position of PUCT's, and its arithmetic: what it is worth, what to try next, and what to play.

use super::tally::{Tally, WIDTH};
use crate::eval::{log2, Evaluation, Favourite};
use crate::game::{Cell, Position};
use crate::search::tempo;
use crate::tunables::Tunables;

/// A position that has an empty cell, and all that is known of it.
pub struct Spot {
    pub position: Position,
    pub key: u64,
    pub evaluation: Evaluation,
    /// What the position itself is taken to be worth, which counts as one visit.
    pub standing: f32,
    pub tally: Tally,
}

impl Spot {
    pub fn new(position: Position, key: u64, evaluation: Evaluation, tally: Tally) -> Self {
        Self {
            position,
            key,
            evaluation,
            standing: evaluation.score.estimate(),
            tally,
        }
    }

    pub fn visits(&self) -> u32 {
        1 + self.tally.total_visits()
    }

    /// The mover's margin in points, as a mean over the visits.
    pub fn value(&self) -> f32 {
        (self.standing + self.tally.total_value()) / self.visits() as f32
    }

    /// The part of the visits that did not go to the most visited move.
    pub fn doubt(&self) -> f32 {
        let most = self.tally.visits.into_iter().fold(0, u32::max);
        1.0 - most as f32 / self.visits() as f32
    }

    pub fn cell(&self, place: usize) -> Cell {
        self.evaluation.places[place].cell
    }

    /// The place of the move to visit: the one whose value and unspent probability add up to the most.
    pub fn pick(&self, tunables: &Tunables) -> usize {
        let urge = self.points(tunables.puct_exploration) * (self.visits() as f32).sqrt();
        let (value, regret) = (self.value(), self.points(tunables.puct_regret));
        let mut covered = 0f32;
        self.greatest(|place, favourite| {
            let (prior, visits) = (favourite.probability(), self.tally.visits[place]);
            if visits == 0 {
                return value - regret * covered.sqrt() + urge * prior;
            }
            covered += prior;
            self.tally.values[place] + urge * prior / (1 + visits) as f32
        })
    }

    /// The place of the move to play. One that has had few visits must look better by some way.
    pub fn best(&self, tunables: &Tunables) -> usize {
        let caution = self.points(tunables.puct_caution);
        self.greatest(|place, _| match self.tally.visits[place] {
            0 => f32::MIN,
            visits => self.tally.values[place] + caution * log2(visits as f32),
        })
    }

    /// The place of the move with the greatest merit, and the first of equals.
    #[inline(always)]
    fn greatest(&self, mut merit: impl FnMut(usize, Favourite) -> f32) -> usize {
        let (mut best, mut most) = (0, f32::MIN);
        for (place, &favourite) in self.evaluation.favourites().iter().enumerate().take(WIDTH) {
            let merit = merit(place, favourite);
            if merit > most {
                (best, most) = (place, merit);
            }
        }
        best
    }

    fn points(&self, percent_of_a_tempo: i32) -> f32 {
        tempo(self.position.size()).estimate() * percent_of_a_tempo as f32 / 100.0
    }
}
