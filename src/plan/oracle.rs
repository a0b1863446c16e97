//! The two dear questions of a plan, what a position is worth and what a replica answers, with the
//! caches that carry the work from one move to the next.

use crate::eval::{Cache, Evaluation, Evaluator, Style};
use crate::game::{Bitboard, Board, Position};
use crate::memory;
use crate::opponent::Suspect;
use crate::options::Options;
use crate::simd::Instructions;

/// A key and a set of moves, in plain integers so that the pages are zeroed as they are first used.
type Slot = (u64, [u64; 4]);

/// A node's worth of answers from the caches.
const HITS_PER_NODE: u64 = 32;

pub struct Oracle {
    board: Board,
    evaluator: Evaluator,
    instructions: Instructions,
    evaluations: Cache,
    answers: Vec<Slot>,
    /// The work done, in answers from the caches or their equal in time.
    work: u64,
}

impl Oracle {
    pub fn new(options: &Options, bytes: usize) -> Self {
        Self {
            board: Board::new(),
            evaluator: Evaluator::new(options),
            instructions: Instructions::allowed(&options.tunables),
            evaluations: Cache::new(bytes / 2),
            answers: vec![(0, [0; 4]); (bytes / 2 / size_of::<Slot>()).max(1)],
            work: 0,
        }
    }

    /// All the work so far. A replica's move counts as a node, like an evaluation.
    pub fn nodes(&self) -> u64 {
        self.work / HITS_PER_NODE
    }

    /// Counts a walk through what is already known, so that a budget of nodes always runs out.
    pub fn count_walk(&mut self) {
        self.work += 1;
    }

    /// Evaluates a position that has an empty cell.
    pub fn evaluate(&mut self, position: &Position, styles: [Style; 2]) -> Evaluation {
        let key = position.key(u64::from(styles[0].code()) << 8 | u64::from(styles[1].code()));
        self.work += 1;
        self.evaluations.get(key).unwrap_or_else(|| {
            self.work += HITS_PER_NODE;
            self.board.set_with(position, self.instructions);
            let evaluation = self.evaluator.evaluate(&self.board, styles);
            self.evaluations.put(key, &evaluation);
            evaluation
        })
    }

    /// All the best moves of the suspect's replica.
    pub fn best_moves(&mut self, position: &Position, suspect: &Suspect) -> Bitboard {
        let key = position.key(suspect.number as u64);
        let index = memory::place(key, self.answers.len());
        self.work += 1;
        if self.answers[index].0 != key {
            self.work += HITS_PER_NODE;
            self.answers[index] = (
                key,
                suspect.replica.best_moves(position, self.instructions).0,
            );
        }
        Bitboard(self.answers[index].1)
    }
}
