//! Principal variation search.

use super::line::MainLine;
use super::node::Node;
use super::ordering::{Candidate, Queue};
use super::table::{Bound, Entry};
use super::{Depth, Monitor, Search};
use crate::eval::Score;
use crate::game::{Bitboard, Bits, Cell};

/// The monitor is asked once in this many nodes: about every twentieth of a millisecond.
const POLL_INTERVAL: u64 = 32;

/// The monitor ended the search.
pub struct Stopped;

impl Search {
    /// The value of the position on the board, or a bound if that is outside the window.
    #[inline(always)]
    fn pvs<B: Bits>(&mut self, node: Node, monitor: &mut dyn Monitor) -> Result<Score, Stopped> {
        // The recursion cannot be inlined, so each level has to switch the instructions on again.
        B::enter(
            #[inline(always)]
            || self.visit::<B>(node, monitor),
        )
    }

    #[inline(always)]
    fn visit<B: Bits>(&mut self, node: Node, monitor: &mut dyn Monitor) -> Result<Score, Stopped> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL_INTERVAL) && !monitor.keep_going(self.nodes) {
            return Err(Stopped);
        }
        self.lines[node.ply].clear();
        if self.board.empty_count() == 0 {
            return Ok(Score::from_points(self.board.margin()));
        }

        let known = self.recall_or_evaluate::<B>();
        let standing = known.standing;
        if !node.is_principal() && known.settles(node.depth, node.alpha, node.beta) {
            return Ok(known.score);
        }
        if node.depth == Depth::ZERO {
            return Ok(standing);
        }
        if !node.is_principal() {
            if self.pruning.is_decided(node, standing) {
                return Ok(standing);
            }
            if self.holds_after_pass::<B>(node, standing, monitor)? {
                return Ok(node.beta);
            }
        }

        // Keys can collide, so the table's move may be illegal.
        let hint = known.best.filter(|&cell| self.board.empty().contains(cell));
        let (score, best) = self.try_moves::<B>(node, hint, monitor)?;
        let bound = match best {
            None => Bound::Upper,
            Some(_) if score >= node.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        self.remember(Entry {
            score,
            bound,
            depth: node.depth,
            best: best.or(hint),
            standing,
        });
        Ok(score)
    }

    /// Null move: whether the side to move reaches beta even if it passes.
    #[inline(always)]
    fn holds_after_pass<B: Bits>(
        &mut self,
        node: Node,
        standing: Score,
        monitor: &mut dyn Monitor,
    ) -> Result<bool, Stopped> {
        let Some(depth) = self.pruning.null_move_depth(node, standing) else {
            return Ok(false);
        };
        let before = self.board.pass();
        let score = -self.pvs::<B>(node.child(None, depth), monitor)?;
        self.board.take_back(before);
        Ok(score >= node.beta)
    }

    /// The best score, and its move if that beat alpha. The hint goes first, as it often spares
    /// the work of ordering the rest.
    #[inline(always)]
    fn try_moves<B: Bits>(
        &mut self,
        mut node: Node,
        hint: Option<Cell>,
        monitor: &mut dyn Monitor,
    ) -> Result<(Score, Option<Cell>), Stopped> {
        let (mut best_score, mut best) = (-Score::INFINITY, None);
        let mut tried = Bitboard::EMPTY;
        let mut queue = None;
        for place in 0.. {
            let candidate = match (hint, &mut queue) {
                (Some(cell), _) if place == 0 => Some(Candidate::ranked(cell, place)),
                (_, None) => queue.insert(self.queue::<B>(node, hint)).pop(place),
                (_, Some(queue)) => queue.pop(place),
            };
            let Some(candidate) =
                candidate.filter(|&next| !self.pruning.is_beyond_width(node.depth, next))
            else {
                break;
            };
            let score = self.try_move::<B>(node, candidate, monitor)?;
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best) = (score, Some(candidate.cell));
                self.lines[node.ply] = MainLine::join(candidate.cell, &self.lines[node.ply + 1]);
            }
            if score >= node.beta {
                self.experience
                    .reward(node.ply, node.depth, candidate.cell, tried);
                break;
            }
            tried = tried | Bitboard::of(candidate.cell);
        }
        Ok((best_score, best))
    }

    /// The first move gets the whole window. Any other must first beat alpha in a scout search,
    /// reduced and then at full depth.
    #[inline(always)]
    pub(super) fn try_move<B: Bits>(
        &mut self,
        node: Node,
        candidate: Candidate,
        monitor: &mut dyn Monitor,
    ) -> Result<Score, Stopped> {
        let (cell, depth) = (Some(candidate.cell), node.depth - Depth::ONE);
        let before = self.board.play::<B>(candidate.cell);
        let mut score = Score::INFINITY;
        if candidate.place > 0 {
            let reduced = self.pruning.reduced(depth, candidate);
            score = -self.pvs::<B>(node.scout().child(cell, reduced), monitor)?;
            if score > node.alpha && reduced < depth {
                score = -self.pvs::<B>(node.scout().child(cell, depth), monitor)?;
            }
        }
        if candidate.place == 0 || (node.alpha < score && score < node.beta) {
            score = -self.pvs::<B>(node.child(cell, depth), monitor)?;
        }
        self.board.take_back(before);
        Ok(score)
    }

    /// All moves but `tried`, by priority.
    #[inline(always)]
    fn queue<B: Bits>(&mut self, node: Node, tried: Option<Cell>) -> Queue {
        let mut priorities = self.evaluator.heat::<B>(&self.board, node.recent);
        self.experience.adjust(node.ply, &mut priorities);
        let mut queue = Queue::new(&priorities);
        if let Some(cell) = tried {
            queue.remove(cell);
        }
        queue
    }

    /// What the table has on the position, or else its evaluation.
    #[inline(always)]
    fn recall_or_evaluate<B: Bits>(&mut self) -> Entry {
        let key = self.board.key();
        if let Some(entry) = self.table.as_ref().and_then(|table| table.get(key)) {
            return entry;
        }
        let entry = Entry::leaf(self.evaluator.evaluate::<B>(&self.board));
        self.remember(entry);
        entry
    }

    #[inline(always)]
    fn remember(&mut self, entry: Entry) {
        if let Some(table) = &mut self.table {
            table.put(self.board.key(), entry);
        }
    }
}
