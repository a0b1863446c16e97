//! The memoised search behind both games.
//!
//! Only lost positions are remembered. They are few, so their table stays in the processor's
//! cache for longer, and a won position is known again by its lost child.

use crate::mask::Mask;
use crate::table::{Full, Table};
use crate::{LEAST_MOVE, Number};

/// Lost positions found between two reports of progress.
const REPORT_INTERVAL: usize = 1 << 12;

/// How far a long search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The move being tried; all smaller ones are settled.
    pub candidate: Number,
    /// Lost positions found so far.
    pub lost_positions: usize,
}

/// The table of lost positions could not grow, within its limit or within the machine.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("out of memory while trying {}, after {} lost positions", .0.candidate, .0.lost_positions)]
pub struct OutOfMemory(Progress);

/// Two moves that refute each other: in either order they lead to `lost`.
///
/// Neither is a sum of other numbers closed in `lost`. So after any third move that `lost` also
/// closes, both stay open and still lead there: the pair holds further down the tree.
#[derive(Clone, Copy)]
struct Pair<const WORDS: usize> {
    moves: Mask<WORDS>,
    lost: Mask<WORDS>,
}

impl<const WORDS: usize> Pair<WORDS> {
    fn new(numbers: [Number; 2], lost: Mask<WORDS>) -> Self {
        let mut moves = Mask::start();
        numbers.into_iter().for_each(|number| moves.close(number));
        Self { moves, lost }
    }

    fn resize<const N: usize>(&self) -> Pair<N> {
        Pair {
            moves: self.moves.resize(),
            lost: self.lost.resize(),
        }
    }
}

pub struct Solver<const WORDS: usize, Report> {
    lost: Table<WORDS>,
    candidate: Number,
    report: Report,
}

impl<const WORDS: usize, Report: FnMut(Progress)> Solver<WORDS, Report> {
    pub fn new(memory_limit: usize, report: Report) -> Self {
        Self {
            lost: Table::new(memory_limit),
            candidate: LEAST_MOVE,
            report,
        }
    }

    /// The winning moves of `position`, ascending and lazily, up to the first error.
    pub fn winning_moves(
        mut self,
        position: Mask<WORDS>,
    ) -> impl Iterator<Item = Result<Number, OutOfMemory>> {
        let mut failed = false;
        let verdicts = position.moves().map_while(move |candidate| {
            let wins = (!failed).then(|| self.wins(position, candidate))?;
            failed = wins.is_err();
            Some(wins.map(|wins| wins.then_some(candidate)))
        });
        verdicts.filter_map(Result::transpose)
    }

    /// Whether naming `candidate` wins from `position`.
    pub fn wins(&mut self, position: Mask<WORDS>, candidate: Number) -> Result<bool, OutOfMemory> {
        self.candidate = candidate;
        let child = position.after(candidate);
        Ok(self.lost.contains(child) || self.reply(child, candidate, &[])?.is_none())
    }

    /// A winning move in `position`, which `named` made from a parent with `parent_pairs`.
    fn reply<const N: usize>(
        &mut self,
        position: Mask<N>,
        named: Number,
        parent_pairs: &[Pair<N>],
    ) -> Result<Option<Number>, OutOfMemory> {
        let inherited = || {
            parent_pairs
                .iter()
                .filter(|pair| pair.lost.is_closed(named))
        };
        let ruled_out = inherited().fold(position, |mask, pair| mask.union(pair.moves));
        for reply in ruled_out.moves() {
            if self.lost.contains(position.after(reply)) {
                return Ok(Some(reply));
            }
        }
        // One word is much the fastest, and most of the tree needs no more.
        if position.is_narrow() {
            let pairs = inherited().map(Pair::resize::<1>).collect();
            self.search(position.resize(), ruled_out.resize(), pairs)
        } else {
            self.search(position, ruled_out, inherited().copied().collect())
        }
    }

    /// Tries each move that is not ruled out, pairing it with its refutation, until one has none.
    ///
    /// The order must be ascending. A refutation that closed the move it answers would be a
    /// smaller winning move here, found earlier, so every refutation makes a true [`Pair`].
    fn search<const N: usize>(
        &mut self,
        position: Mask<N>,
        mut ruled_out: Mask<N>,
        mut pairs: Vec<Pair<N>>,
    ) -> Result<Option<Number>, OutOfMemory> {
        while let Some(named) = ruled_out.moves().next() {
            let child = position.after(named);
            let Some(reply) = self.reply(child, named, &pairs)? else {
                return Ok(Some(named));
            };
            let pair = Pair::new([named, reply], child.after(reply));
            ruled_out = ruled_out.union(pair.moves);
            pairs.push(pair);
        }
        self.remember_lost(position)?;
        Ok(None)
    }

    fn remember_lost<const N: usize>(&mut self, position: Mask<N>) -> Result<(), OutOfMemory> {
        self.lost
            .insert(position)
            .map_err(|Full| OutOfMemory(self.progress()))?;
        if self.lost.len().is_multiple_of(REPORT_INTERVAL) {
            let progress = self.progress();
            (self.report)(progress);
        }
        Ok(())
    }

    fn progress(&self) -> Progress {
        Progress {
            candidate: self.candidate,
            lost_positions: self.lost.len(),
        }
    }
}
