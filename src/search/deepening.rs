//! Iterative deepening, and the search of the root.

use std::cmp::Reverse;

use super::line::MainLine;
use super::node::Node;
use super::ordering::Candidate;
use super::pvs::Stopped;
use super::{Depth, Monitor, Report, Request, RootMove, Search};
use crate::eval::Score;
use crate::game::{Bits, Job};

/// A whole search, waiting for the choice of instructions.
pub struct Deepening<'a> {
    pub search: &'a mut Search,
    pub request: &'a Request,
    pub monitor: &'a mut dyn Monitor,
}

impl Job for Deepening<'_> {
    /// The last depth that was completed.
    type Output = Depth;

    fn run<B: Bits>(self) -> Depth {
        B::enter(
            #[inline(always)]
            || self.search.deepen::<B>(self.request, self.monitor),
        )
    }
}

impl Search {
    #[inline(always)]
    fn deepen<B: Bits>(&mut self, request: &Request, monitor: &mut dyn Monitor) -> Depth {
        let root = Node {
            ply: 0,
            depth: Depth::ZERO,
            alpha: -Score::INFINITY,
            beta: Score::INFINITY,
            recent: request.recent,
        };
        self.list_root_moves::<B>(request);
        let lines = request.lines.min(self.root_moves.len());
        let last = request.depth.plies().min(self.board.empty_count() as i32) as u8;
        for depth in (1..=last).map(Depth) {
            let outcome = if depth == Depth::ONE {
                self.score_every_move::<B>(Node { depth, ..root }, monitor)
            } else {
                self.find_lines::<B>(Node { depth, ..root }, lines, monitor)
            };
            if outcome.is_err() {
                // Some lines have scores from this depth, and the rest from the last.
                (1..lines).for_each(|index| self.sort_in(index));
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

    /// Lists the moves by heat, so that the first is a fair answer however soon the search stops.
    #[inline(always)]
    fn list_root_moves<B: Bits>(&mut self, request: &Request) {
        let score = self.evaluator.evaluate::<B>(&self.board);
        self.pruning.tempo = self.evaluator.tempo();
        let heat = self.evaluator.heat::<B>(&self.board, request.recent);
        self.root_moves.clear();
        self.root_moves
            .extend(request.position.empty_cells().map(|cell| RootMove {
                cell,
                score,
                line: MainLine::join(cell, &MainLine::EMPTY),
                heat: heat[cell.index()].to_bits(),
                lot: self.random.draw() as u32,
            }));
        self.root_moves.sort_unstable_by_key(|root_move| {
            (Reverse(root_move.heat), root_move.lot, root_move.cell)
        });
    }

    /// Depth one gives every move an exact score, which orders the deeper searches.
    #[inline(always)]
    fn score_every_move<B: Bits>(
        &mut self,
        root: Node,
        monitor: &mut dyn Monitor,
    ) -> Result<(), Stopped> {
        for index in 0..self.root_moves.len() {
            let candidate = Candidate::ranked(self.root_moves[index].cell, 0);
            let score = self.try_move::<B>(root, candidate, monitor)?;
            self.root_moves[index].score = score;
            self.sort_in(index);
        }
        Ok(())
    }

    /// Brings the best `lines` moves to the front, each searched in a window around its last score.
    #[inline(always)]
    fn find_lines<B: Bits>(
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
                let score = self.promote_best::<B>(node, first, monitor)?;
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
    #[inline(always)]
    fn promote_best<B: Bits>(
        &mut self,
        mut node: Node,
        first: usize,
        monitor: &mut dyn Monitor,
    ) -> Result<Score, Stopped> {
        let mut best_score = -Score::INFINITY;
        for index in first..self.root_moves.len() {
            let candidate = Candidate::ranked(self.root_moves[index].cell, (index - first) as i32);
            if best_score >= node.beta || self.pruning.is_beyond_root_width(node.depth, candidate) {
                break;
            }
            let score = self.try_move::<B>(node, candidate, monitor)?;
            best_score = best_score.max(score);
            if score > node.alpha {
                node.alpha = score;
                self.root_moves[index].score = score;
                self.root_moves[index].line = MainLine::join(candidate.cell, &self.lines[1]);
                self.root_moves[first..=index].rotate_right(1);
            }
        }
        Ok(best_score)
    }
}
