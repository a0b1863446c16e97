//! One plan in the making: the questions that both methods ask, and what the answers have cost.

use super::oracle::Oracle;
use super::{Brief, Spent};
use crate::eval::{Favourite, Style, FAVOURITES};
use crate::game::{Bitboard, Position};
use crate::opponent::{Answers, Odds};

/// What the network makes of a position with the bot to move, or the result on a full board.
#[derive(Clone, Copy)]
pub struct Appraisal {
    pub margin: f32,
    /// The moves to try, best first.
    pub moves: [Favourite; FAVOURITES],
}

pub struct Draft<'a> {
    pub brief: Brief<'a>,
    pub oracle: &'a mut Oracle,
    spent: Spent<'a>,
    first_node: u64,
}

impl<'a> Draft<'a> {
    pub fn new(brief: Brief<'a>, oracle: &'a mut Oracle, spent: Spent<'a>) -> Self {
        Self {
            brief,
            first_node: oracle.nodes(),
            oracle,
            spent,
        }
    }

    pub fn nodes(&self) -> u64 {
        self.oracle.nodes() - self.first_node
    }

    /// The part of the budget that is gone.
    pub fn spent(&self) -> f32 {
        (self.spent)(self.nodes())
    }

    /// The unit of margins: what one stone adds to a group that has them all.
    pub fn stone(&self) -> f32 {
        2.0 * self.brief.position.size().most_stones() as f32
    }

    pub fn appraise(&mut self, position: &Position) -> Appraisal {
        if position.empty_count() == 0 {
            let bot = self.brief.position.to_move();
            return Appraisal {
                margin: (position.points(bot) - position.points(!bot)) as f32,
                moves: [Favourite::NONE; FAVOURITES],
            };
        }
        let styles = [Style::Strong, self.brief.forecast.style()];
        let evaluation = self.oracle.evaluate(position, styles);
        Appraisal {
            margin: evaluation.score.estimate(),
            moves: evaluation.places,
        }
    }

    /// The brief's position, with only the moves that it allows.
    pub fn appraise_start(&mut self) -> Appraisal {
        let Brief {
            position, moves, ..
        } = self.brief;
        let mut start = self.appraise(&position);
        let is_allowed = |at: &Favourite| *at != Favourite::NONE && moves.contains(at.cell);
        let liked = start.moves.into_iter().filter(is_allowed);
        let others = moves - liked.clone().map(|at| at.cell).collect::<Bitboard>();
        let mut allowed = liked.chain(others.into_iter().map(|cell| Favourite {
            cell,
            surprisal: u8::MAX - 1,
        }));
        start.moves = [(); FAVOURITES].map(|()| allowed.next().unwrap_or(Favourite::NONE));
        start
    }

    /// The bot's margin in a position with the opponent to move, by the network alone.
    pub fn margin_before_answer(&mut self, position: &Position) -> f32 {
        let styles = [self.brief.forecast.style(), Style::Strong];
        -self.oracle.evaluate(position, styles).score.estimate()
    }

    pub fn answers(&mut self, position: &Position, odds: Odds) -> Answers {
        let best_moves = |suspect: &_| self.oracle.best_moves(position, suspect);
        (self.brief.forecast).answers(odds, position.size(), best_moves)
    }
}
