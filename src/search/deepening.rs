//! Iterative deepening, and the search of the root.

use super::line::MainLine;
use super::node::Node;
use super::pvs::Stopped;
use super::{Depth, Monitor, Report, Request, RootMove, Search};
use crate::eval::{Evaluation, Score};
use crate::game::{Bitboard, Bits, Side};
use crate::ranking::sort_long;

impl Search {
    /// Gives the last depth that was completed.
    pub(super) fn deepen(&mut self, request: &Request, monitor: &mut dyn Monitor) -> Depth {
        let root = Node {
            ply: 0,
            depth: Depth::ZERO,
            alpha: -Score::INFINITY,
            beta: Score::INFINITY,
        };
        self.list_root_moves(request);
        let lines = request.lines.min(self.root_moves.len());
        let last = request.depth.plies().min(self.board.empty_count() as i32) as u8;
        for depth in (1..=last).map(Depth) {
            let outcome = if depth == Depth::ONE {
                self.score_first_moves(Node { depth, ..root }, lines, monitor)
            } else {
                self.find_lines(Node { depth, ..root }, lines, monitor)
            };
            if outcome.is_err() {
                // Some lines have scores from this depth, and the rest from the last.
                (1..self.searched_lines(lines)).for_each(|index| self.sort_in(index));
                return depth - Depth::ONE;
            }
            if !monitor.go_deeper(&Report {
                depth,
                nodes: self.nodes,
                moves: &self.root_moves[..lines],
            }) {
                return depth;
            }
        }
        Depth(last)
    }

    /// How many of the `wanted` lines there are to report. Searched moves come first.
    pub(super) fn searched_lines(&self, wanted: usize) -> usize {
        let moves = self.root_moves.iter().take(wanted).enumerate();
        moves
            .take_while(|(place, at)| at.is_searched || *place == 0)
            .count()
    }

    /// Lists the moves by the policy, so that the first is a fair answer however soon the search stops.
    fn list_root_moves(&mut self, request: &Request) {
        let evaluation = self.evaluate_root(request.depth);
        let score = evaluation.map_or(Score::from_points(self.board.margin()), |found| found.score);
        let growing = self.liberties_of_largest_group();
        self.root_moves.clear();
        self.root_moves
            .extend(request.moves.into_iter().map(|cell| RootMove {
                cell,
                score,
                line: MainLine::join(cell, &MainLine::EMPTY),
                is_searched: false,
                policy_gap: evaluation.map_or(0, |found| found.policy_gap(cell)),
                tie_break: self.random.draw() as u16,
            }));
        sort_long(&mut self.root_moves, |at| {
            at.policy_gap << 17
                | i32::from(!growing.contains(at.cell)) << 16
                | i32::from(at.tie_break)
        });
        // The likeliest move may be none of those on offer.
        let least = self.root_moves.first().map_or(0, |first| first.policy_gap);
        for root_move in &mut self.root_moves {
            root_move.policy_gap -= least;
        }
    }

    /// The monitor is not asked: a moment's delay must not cost the policy's advice.
    fn evaluate_root(&mut self, depth: Depth) -> Option<Evaluation> {
        let known = self.cache.get(self.key(0));
        if known.is_some() || depth == Depth::ZERO {
            return known;
        }
        self.nodes += 1;
        Some(self.evaluate(0))
    }

    /// The moves to prefer where the policy has nothing to say.
    fn liberties_of_largest_group(&self) -> Bitboard {
        let empty = *self.board.empty();
        let mut groups = self.board.groups(Side::Mover).iter();
        groups
            .find(|group| group.halo.meets(empty))
            .map_or(empty, |group| group.halo & empty)
    }

    /// Depth one gives the policy's best moves exact scores, which order the deeper searches.
    fn score_first_moves(
        &mut self,
        root: Node,
        lines: usize,
        monitor: &mut dyn Monitor,
    ) -> Result<(), Stopped> {
        for index in 0..self.pruning.first_width(lines).min(self.root_moves.len()) {
            let candidate = self.root_moves[index].as_candidate(0);
            let score = self.try_move(root, candidate, monitor)?;
            self.root_moves[index].score = score;
            self.root_moves[index].is_searched = true;
            self.sort_in(index);
        }
        Ok(())
    }

    /// Brings the best `lines` moves to the front, each searched in a window around its last score.
    fn find_lines(
        &mut self,
        root: Node,
        lines: usize,
        monitor: &mut dyn Monitor,
    ) -> Result<(), Stopped> {
        for first in 0..lines {
            let (expected, mut reach) = (self.root_moves[first].score, self.pruning.aspiration());
            let mut node = Node {
                alpha: expected - reach,
                beta: expected + reach,
                ..root
            };
            loop {
                let score = self.promote_best(node, first, monitor)?;
                reach = reach + reach;
                if score <= node.alpha {
                    node.alpha = score - reach;
                } else if score >= node.beta {
                    node.beta = score + reach;
                } else {
                    break;
                }
            }
            self.sort_in(first);
        }
        Ok(())
    }

    /// Moves the root move at `index` ahead of those before it that score less.
    fn sort_in(&mut self, index: usize) {
        let score = self.root_moves[index].score;
        let place = self.root_moves[..index].partition_point(|other| other.score >= score);
        self.root_moves[place..=index].rotate_right(1);
    }

    /// Searches the moves from `first` on. Each that raises alpha moves up to `first` at once,
    /// so that an unfinished iteration still counts.
    fn promote_best(
        &mut self,
        mut node: Node,
        first: usize,
        monitor: &mut dyn Monitor,
    ) -> Result<Score, Stopped> {
        let mut best_score = -Score::INFINITY;
        for index in first..self.root_moves.len() {
            let candidate = self.root_moves[index].as_candidate(index - first);
            if best_score >= node.beta {
                break;
            }
            if self.pruning.is_beyond_root_width(node.depth, candidate) {
                continue;
            }
            let score = self.try_move(node, candidate, monitor)?;
            best_score = best_score.max(score);
            if score > node.alpha {
                node.alpha = score;
                self.root_moves[index].score = score;
                self.root_moves[index].is_searched = true;
                self.root_moves[index].line = MainLine::join(candidate.cell, &self.lines[1]);
                self.root_moves[first..=index].rotate_right(1);
            }
        }
        Ok(best_score)
    }
}
