//! A best-first search between strong players, in which a position is worth the mean of all that
//! was found below it. While the board is open, the network errs by more than its best moves differ.
//! Minimax then follows the largest error, where a mean cancels it.

mod corrections;
mod spot;
mod tally;
#[cfg(test)]
mod tests;

use corrections::Corrections;
use spot::Spot;
use tally::Tallies;

use super::{Search, POSITIONS_PER_NODE};
use crate::eval::{Evaluation, Favourite, Score, Style};
use crate::game::{Cell, Position, Symmetry};
use crate::options::Options;
use crate::random::SplitMix;
use crate::tunables::Tunables;

/// A final margin is as sure as if it rested on any number of visits.
const CERTAIN: u32 = u32::MAX;

/// What a search has come to.
pub struct Verdict {
    /// The best move, and then the best answers as far as any were tried.
    pub line: Vec<Cell>,
    pub score: Score,
    pub nodes: u64,
}

/// What outlasts one move's search.
pub struct Puct {
    tallies: Tallies,
    corrections: Corrections,
    tunables: Tunables,
    /// It goes into every key, and so draws the symmetries.
    salt: u64,
}

impl Puct {
    pub fn new(options: &Options, bytes: usize) -> Self {
        Self {
            tallies: Tallies::new(bytes),
            corrections: Corrections::new(&options.tunables),
            tunables: options.tunables.clone(),
            salt: SplitMix::new(options.seed).draw(),
        }
    }
}

impl Search {
    /// The best move of a position that has an empty cell. After each walk, `go_on` is told the
    /// nodes so far and the [doubt](Spot::doubt).
    pub fn puct(&mut self, position: Position, go_on: &dyn Fn(u64, f32) -> bool) -> Verdict {
        (self.nodes, self.visits) = (0, 0);
        self.puct.tallies.most_empty = position.empty_count();
        self.puct.corrections.start_search();
        let mut root = self.reach(position);
        loop {
            self.walk(&mut root);
            if !go_on(self.nodes, root.doubt()) {
                return self.verdict(root);
            }
        }
    }

    /// Goes down to a move that is new, and corrects the means on the way back.
    fn walk(&mut self, spot: &mut Spot) {
        self.visits += 1;
        self.nodes += u64::from(self.visits.is_multiple_of(POSITIONS_PER_NODE));
        let place = spot.pick(&self.puct.tunables);
        let (cell, is_new) = (spot.cell(place), spot.tally.visits[place] == 0);
        let after = spot.position.after(cell);
        if after.empty_count() == 0 {
            spot.tally.add(place, -after.margin() as f32, CERTAIN);
        } else {
            let child = self.visit(after, cell, is_new);
            spot.tally.add(place, -child.value(), child.visits());
        }
        (self.puct.tallies).put(spot.key, spot.position.empty_count(), &spot.tally);
    }

    /// The position that `last` led to, after a walk from it unless that move is new.
    fn visit(&mut self, position: Position, last: Cell, is_new: bool) -> Spot {
        let (mut spot, mover) = (self.reach(position), position.to_move());
        let estimate = spot.standing;
        spot.standing += self.puct.corrections.get(mover, last);
        if !is_new {
            self.walk(&mut spot);
            let found = spot.tally.total_value() / spot.tally.total_visits() as f32;
            self.puct.corrections.add(mover, last, found - estimate);
        }
        spot
    }

    fn reach(&mut self, position: Position) -> Spot {
        let key = position.key(self.puct.salt);
        let known = self.recall(&position, key);
        let evaluation = known.unwrap_or_else(|| self.evaluate_turned(&position, key));
        Spot::new(position, key, evaluation, self.puct.tallies.get(key))
    }

    /// The cache's evaluation, unless its illegal moves show that keys have collided.
    fn recall(&self, position: &Position, key: u64) -> Option<Evaluation> {
        let is_legal = |at: &Favourite| position.empty().contains(at.cell);
        (self.cache.get(key)).filter(|known| known.favourites().iter().all(is_legal))
    }

    /// The network's errors depend on which way up the board is. Each key draws a symmetry, so
    /// that the means cancel those too.
    fn evaluate_turned(&mut self, position: &Position, key: u64) -> Evaluation {
        self.nodes += 1;
        let symmetry = Symmetry::new(position.size(), key);
        (self.board).set_with(&symmetry.of_position(position), self.instructions);
        let mut evaluation = self.evaluator.evaluate(&self.board, [Style::Strong; 2]);
        let count = evaluation.favourites().len();
        for favourite in &mut evaluation.places[..count] {
            favourite.cell = symmetry.inverse().of_cell(favourite.cell);
        }
        self.cache.put(key, &evaluation);
        evaluation
    }

    /// It evaluates nothing, so its line ends where the tables do.
    fn verdict(&self, mut spot: Spot) -> Verdict {
        let value = spot.tally.values[spot.best(&self.puct.tunables)];
        let mut line = Vec::with_capacity(spot.position.empty_count());
        while spot.visits() > 1 {
            let cell = spot.cell(spot.best(&self.puct.tunables));
            line.push(cell);
            let after = spot.position.after(cell);
            let key = after.key(self.puct.salt);
            let Some(evaluation) = self.recall(&after, key) else {
                break;
            };
            spot = Spot::new(after, key, evaluation, self.puct.tallies.get(key));
        }
        Verdict {
            line,
            score: Score::from_estimate(value),
            nodes: self.nodes,
        }
    }
}
