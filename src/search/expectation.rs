//! A shallow opponent's turn. It will not find its best move, so the search takes the mean over
//! the moves that it is likely to make, and not the worst for the bot.

use super::line::MainLine;
use super::node::Node;
use super::pvs::Stopped;
use super::{Monitor, Search};
use crate::eval::{Evaluation, Score};
use crate::game::Bitboard;

impl Search {
    /// The expected value of the position on the board. Moves that are not tried leave its
    /// evaluation as it stands.
    pub(super) fn expect(
        &mut self,
        node: Node,
        evaluation: &Evaluation,
        monitor: &mut dyn Monitor,
    ) -> Result<Score, Stopped> {
        let standing = evaluation.score;
        let mut expected = standing;
        for (place, favourite) in evaluation.favourites().iter().enumerate() {
            let Some(depth) = self.pruning.reply_depth(node.depth, *favourite) else {
                break;
            };
            // Keys can collide, so the cache's move may be illegal.
            if !self.board.empty().contains(favourite.cell) {
                continue;
            }
            let before = self.board.play::<Bitboard>(favourite.cell);
            let score = -self.pvs(node.opened().child(depth), monitor)?;
            self.board.take_back(before);
            expected = expected + (score - standing).times(favourite.probability());
            if place == 0 {
                self.lines[node.ply] = MainLine::join(favourite.cell, &self.lines[node.ply + 1]);
            }
        }
        Ok(expected)
    }
}
