//! The memoised search behind both games.
//!
//! Only lost positions are remembered. They are few, so their table stays in the processor's
//! cache for longer, and a won position is known again by its lost child.

use crate::Number;
use crate::claims::Claims;
use crate::mask::Mask;
use crate::table::{Full, Table};

/// With fewer open numbers than this, a search is over too soon to be worth a claim.
const CLAIMED_OPEN: u32 = 24;

/// Why a search ended without an answer.
pub enum Halt {
    OutOfMemory,
    Stopped,
}

/// Two moves that refute each other: in either order they lead to `lost`.
///
/// Neither is a sum of other numbers closed in `lost`. So after any third move that `lost` also
/// closes, both stay open and still lead there: the pair holds further down the tree.
#[derive(Clone, Copy)]
struct Pair<const WORDS: usize> {
    moves: Mask<WORDS>,
    lost: Mask<WORDS>,
}

/// A position whose moves are being refuted.
struct Node<const WORDS: usize> {
    position: Mask<WORDS>,
    /// The closed numbers, and the moves that need no more search.
    ruled_out: Mask<WORDS>,
    pairs: Vec<Pair<WORDS>>,
}

impl<const WORDS: usize> Node<WORDS> {
    fn new(position: Mask<WORDS>) -> Self {
        Self {
            position,
            ruled_out: position,
            pairs: Vec::new(),
        }
    }

    /// The moves that are still paired after `named`. Masks take the place of branches, here and
    /// in [`Self::child`], as no predictor could learn which pairs hold.
    #[inline(always)]
    fn paired_after(&self, named: Number) -> Mask<WORDS> {
        self.pairs.iter().fold(Mask::start(), |paired, pair| {
            paired.union(pair.moves.only_if(pair.lost.has(named)))
        })
    }

    /// The node of `position`, which `named` leads to, in `N` words.
    fn child<const N: usize>(
        &self,
        named: Number,
        position: Mask<WORDS>,
        ruled_out: Mask<WORDS>,
    ) -> Node<N> {
        let mut pairs = Vec::with_capacity(self.pairs.len() + 32);
        pairs.extend(self.pairs.iter().map(|pair| Pair {
            moves: pair.moves.resize(),
            lost: pair.lost.resize(),
        }));
        let mut count = 0;
        for (index, pair) in self.pairs.iter().enumerate() {
            pairs[count] = pairs[index];
            count += usize::from(pair.lost.has(named));
        }
        pairs.truncate(count);
        Node {
            position: position.resize(),
            ruled_out: ruled_out.resize(),
            pairs,
        }
    }
}

/// What came of trying a move.
enum Trial {
    Wins,
    LosesTo(Number),
    /// Another thread is searching it.
    Claimed,
}

/// One thread's search.
pub struct Solver<'a, const WORDS: usize> {
    pub lost: &'a mut Table<WORDS>,
    /// Absent if no other thread shares the table.
    pub claims: Option<&'a Claims>,
    /// Asked after each lost position.
    pub keep_going: &'a mut dyn FnMut() -> bool,
}

impl<const WORDS: usize> Solver<'_, WORDS> {
    /// A winning reply to `named` in `position`, unless `named` wins.
    pub fn refute(&mut self, position: Mask<WORDS>, named: Number) -> Result<Option<Number>, Halt> {
        Ok(match self.try_move(&Node::new(position), named, true)? {
            Trial::LosesTo(reply) => Some(reply),
            _ => None,
        })
    }

    /// Looks for a reply to `named`, in the table and then by search. With `insist`, it joins any
    /// thread that is doing so.
    #[inline(always)]
    fn try_move<const N: usize>(
        &mut self,
        node: &Node<N>,
        named: Number,
        insist: bool,
    ) -> Result<Trial, Halt> {
        let child = node.position.after(named);
        if insist && self.lost.contains(child) {
            return Ok(Trial::Wins);
        }
        let ruled_out = child.union(node.paired_after(named));
        // A reply that has no partner yet is the likelier, and saves a search of its own.
        for skipped in [node.ruled_out, node.ruled_out.complement()] {
            if let Some(reply) = self.lost.find_move(child, ruled_out.union(skipped)) {
                return Ok(Trial::LosesTo(reply));
            }
        }
        let claims = self.claims.filter(|_| child.open_count() >= CLAIMED_OPEN);
        if !insist && claims.is_some_and(|claims| claims.is_claimed(child.hash())) {
            return Ok(Trial::Claimed);
        }
        let _claim = claims.map(|claims| claims.claim(child.hash()));
        // Fewer words are much faster, and most of the tree needs one or two.
        let reply = if child.fits(1) {
            self.search(node.child::<1>(named, child, ruled_out))
        } else if N > 2 && child.fits(2) {
            self.search(node.child::<2>(named, child, ruled_out))
        } else {
            self.search(node.child::<N>(named, child, ruled_out))
        };
        Ok(reply?.map_or(Trial::Wins, Trial::LosesTo))
    }

    /// A winning move. Moves are tried in ascending order, but those that are claimed come last.
    #[inline(never)]
    fn search<const N: usize>(&mut self, mut node: Node<N>) -> Result<Option<Number>, Halt> {
        let mut put_off = Mask::start();
        loop {
            let (named, insist) = match node.ruled_out.union(put_off).first_move() {
                Some(named) => (named, false),
                None => match node.ruled_out.first_move() {
                    Some(named) => (named, true),
                    None => break,
                },
            };
            match self.try_move(&node, named, insist)? {
                Trial::Wins => return Ok(Some(named)),
                Trial::Claimed => put_off.close(named),
                Trial::LosesTo(reply) => {
                    let lost = node.position.after(reply);
                    // A reply that closes the move it answers makes no pair: it wins by itself.
                    if lost.has(named) {
                        return Ok(Some(reply));
                    }
                    let mut moves = Mask::start();
                    moves.close(named);
                    moves.close(reply);
                    node.ruled_out = node.ruled_out.union(moves);
                    node.pairs.push(Pair {
                        moves,
                        lost: lost.after(named),
                    });
                }
            }
        }
        self.lost
            .insert(node.position)
            .map_err(|Full| Halt::OutOfMemory)?;
        (self.keep_going)().then_some(None).ok_or(Halt::Stopped)
    }
}
