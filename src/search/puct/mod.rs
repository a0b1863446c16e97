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
use crate::eval::{Evaluation, Score, Style};
use crate::game::{Cell, Position, Symmetry};
use crate::options::Options;
use crate::tunables::Tunables;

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
    seed: u64,
}

impl Puct {
    pub fn new(options: &Options, bytes: usize) -> Self {
        Self {
            tallies: Tallies::new(bytes),
            corrections: Corrections::new(&options.tunables),
            tunables: options.tunables.clone(),
            seed: options.seed,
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
            spot.tally.add(place, -after.margin() as f32, u32::MAX);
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
        let key = position.key(self.puct.seed);
        // Keys can collide, so the cache's moves may be illegal.
        let is_legal = |known: &Evaluation| {
            (known.favourites().iter()).all(|favourite| position.empty().contains(favourite.cell))
        };
        let known = self.cache.get(key).filter(is_legal);
        let evaluation = known.unwrap_or_else(|| self.evaluate_turned(&position, key));
        Spot {
            position,
            key,
            evaluation,
            standing: evaluation.score.estimate(),
            tally: self.puct.tallies.get(key),
        }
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

    fn verdict(&mut self, mut spot: Spot) -> Verdict {
        let value = spot.tally.values[spot.best(&self.puct.tunables)];
        let mut line = Vec::new();
        while spot.visits() > 1 {
            let cell = spot.cell(spot.best(&self.puct.tunables));
            line.push(cell);
            if spot.position.empty_count() == 1 {
                break;
            }
            spot = self.reach(spot.position.after(cell));
        }
        Verdict {
            line,
            score: Score::from_estimate(value),
            nodes: self.nodes,
        }
    }
}
