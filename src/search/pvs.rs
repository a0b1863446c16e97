//! Principal variation search.

use super::line::MainLine;
use super::node::Node;
use super::ordering::{Candidate, Queue};
use super::table::{Bound, Entry};
use super::{Depth, Monitor, Search, POSITIONS_PER_NODE};
use crate::eval::{Evaluation, Score};
use crate::game::{Bitboard, Cell};

/// The monitor ended the search.
pub struct Stopped;

impl Search {
    /// The value of the position on the board, or a bound if that is outside the window.
    pub(super) fn pvs(&mut self, node: Node, monitor: &mut dyn Monitor) -> Result<Score, Stopped> {
        self.visits += 1;
        if self.visits.is_multiple_of(POSITIONS_PER_NODE) {
            self.count_node(monitor)?;
        }
        self.lines[node.ply].clear();
        if self.board.empty_count() == 0 {
            return Ok(Score::from_points(self.board.margin()));
        }

        let key = self.key(node.ply);
        let known = self.table.as_ref().and_then(|table| table.get(key));
        if let Some(known) = known {
            if !node.is_principal() && known.settles(node.depth, node.alpha, node.beta) {
                return Ok(known.score);
            }
        }
        let evaluation = match self.cache.get(key) {
            Some(evaluation) => evaluation,
            None => {
                self.count_node(monitor)?;
                self.evaluate(node.ply)
            }
        };
        let standing = evaluation.score;
        if node.depth == Depth::ZERO {
            return Ok(standing);
        }
        if !node.is_principal() && self.pruning.is_decided(node, standing) {
            return Ok(standing);
        }
        if self.pruning.takes_mean(self.turns[node.ply % 2].styles[0]) {
            return self.expect(node, &evaluation, monitor);
        }

        let hint = known.and_then(|known| known.best);
        let (score, best) = self.try_moves(node, hint, &evaluation, monitor)?;
        let bound = match best {
            None => Bound::Upper,
            Some(_) if score >= node.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        if let Some(table) = &mut self.table {
            let (depth, best) = (node.depth, best.or(hint));
            table.put(
                key,
                Entry {
                    score,
                    bound,
                    depth,
                    best,
                },
            );
        }
        Ok(score)
    }

    /// The best score, and its move if that beat alpha.
    fn try_moves(
        &mut self,
        mut node: Node,
        hint: Option<Cell>,
        evaluation: &Evaluation,
        monitor: &mut dyn Monitor,
    ) -> Result<(Score, Option<Cell>), Stopped> {
        let (mut best_score, mut best) = (-Score::INFINITY, None);
        let mut tried = Bitboard::EMPTY;
        let empty = *self.board.empty();
        for candidate in Queue::new(empty, hint, evaluation, &self.history, node.ply) {
            if self.pruning.is_beyond_width(node.depth, candidate) {
                break;
            }
            let score = self.try_move(node, candidate, monitor)?;
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best) = (score, Some(candidate.cell));
                self.lines[node.ply] = MainLine::join(candidate.cell, &self.lines[node.ply + 1]);
            }
            if score >= node.beta {
                self.history
                    .reward(node.ply, node.depth, candidate.cell, tried);
                break;
            }
            tried = tried | Bitboard::of(candidate.cell);
        }
        Ok((best_score, best))
    }

    /// The first move gets the whole window. Any other must first beat alpha in a scout search,
    /// reduced and then at full depth.
    pub(super) fn try_move(
        &mut self,
        node: Node,
        candidate: Candidate,
        monitor: &mut dyn Monitor,
    ) -> Result<Score, Stopped> {
        let depth = node.depth - Depth::ONE;
        let before = self.board.play::<Bitboard>(candidate.cell);
        let mut score = Score::INFINITY;
        if candidate.place > 0 {
            let reduced = self.pruning.reduced(depth, candidate);
            score = -self.pvs(node.scout().child(reduced), monitor)?;
            if score > node.alpha && reduced < depth {
                score = -self.pvs(node.scout().child(depth), monitor)?;
            }
        }
        if candidate.place == 0 || (node.alpha < score && score < node.beta) {
            score = -self.pvs(node.child(depth), monitor)?;
        }
        self.board.take_back(before);
        Ok(score)
    }

    /// Counts a node, if the monitor allows another.
    fn count_node(&mut self, monitor: &mut dyn Monitor) -> Result<(), Stopped> {
        if !monitor.keep_going(self.nodes) {
            return Err(Stopped);
        }
        self.nodes += 1;
        Ok(())
    }

    /// A hash of the position and of the styles in which it is played on.
    pub(super) fn key(&self, ply: usize) -> u64 {
        self.board.key() ^ self.turns[ply % 2].key
    }

    /// Asks the network, and keeps the answer.
    pub(super) fn evaluate(&mut self, ply: usize) -> Evaluation {
        let evaluation = self
            .evaluator
            .evaluate(&self.board, self.turns[ply % 2].styles);
        self.cache.put(self.key(ply), &evaluation);
        evaluation
    }
}
