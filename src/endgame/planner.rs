//! Looks for a [`Pairing`] that holds the attacker to a given margin.
//!
//! The search is simulated annealing, and judges a pairing by a guess at the attacker's best ending.
//! A guess proves nothing: only [`Planner::verify`], which scores every ending, yields a bound.

use std::cmp::Reverse;

use crate::game::SplitMix;

use super::layout::Set;
use super::meter::{Meter, Stopped};
use super::pairing::Pairing;
use super::scorer::View;
use super::MAX_EMPTY;

/// A change that costs this many more sixteenths of a point is accepted half as often.
const TEMPERATURE: u32 = 20;
/// The endings that [`Planner::verify`] scores between two reports of its work.
const BATCH: u64 = 1 << 10;

/// What came of an attempt.
pub enum Verdict {
    /// The pairing holds the attacker to this margin, which is within the limit.
    Holds(i32),
    /// The attacker gets at least this margin, which is beyond the limit.
    Fails(i32),
}

/// One way for the game to end: the attacker's cells, and the attacker's margin.
#[derive(Clone, Copy)]
struct Ending {
    taken: Set,
    margin: i32,
}

/// Improves pairings for one defender in one position.
pub struct Planner<'a, 'b> {
    pub attacker: View<'a>,
    pub random: &'a mut SplitMix,
    pub meter: &'a mut Meter<'b>,
}

impl Planner<'_, '_> {
    /// Tries up to `changes` changes to `pairing`, to hold the attacker to a margin of `limit`.
    #[inline(never)]
    pub fn improve(
        &mut self,
        pairing: &mut Pairing,
        limit: i32,
        changes: u32,
    ) -> Result<Verdict, Stopped> {
        let mut worst = self.climb(pairing, self.ending(pairing.taken), i32::MAX)?;
        for _ in 0..changes {
            if worst.margin <= limit {
                pairing.taken = worst.taken;
                worst = self.scan(pairing, limit)?;
                if worst.margin <= limit {
                    return Ok(Verdict::Holds(worst.margin));
                }
                worst = self.climb(pairing, worst, i32::MAX)?;
            }
            worst = self.change(pairing, worst)?;
        }
        pairing.taken = worst.taken;
        Ok(Verdict::Fails(worst.margin))
    }

    /// The attacker's best margin against `pairing`.
    pub fn verify(&mut self, pairing: &Pairing) -> Result<i32, Stopped> {
        Ok(self.scan(pairing, i32::MAX)?.margin)
    }

    #[inline(always)]
    fn ending(&self, taken: Set) -> Ending {
        let margin = self.attacker.margin(taken);
        Ending { taken, margin }
    }

    /// Tries to rule out `worst` by pairing two of the attacker's cells in it with each other, and
    /// their partners likewise. Returns the worst ending afterwards.
    #[inline(always)]
    fn change(&mut self, pairing: &mut Pairing, worst: Ending) -> Result<Ending, Stopped> {
        self.meter.spend(4)?;
        let bits = self.random.draw();
        let parts = pairing.parts();
        let pick = |bits: u64, count: usize| (usize::from(bits as u16) * count) >> 16;
        let (i, j) = (pick(bits, parts.len()), pick(bits >> 16, parts.len() - 1));
        let j = j + usize::from(j >= i);
        // Each swap trades the attacker's cell of one part for the defender's of the other. A lone
        // cell belongs to one side, so it allows one of the two swaps.
        let (a, b) = (parts[i] & worst.taken, parts[i] & !worst.taken);
        let (c, d) = (parts[j] & worst.taken, parts[j] & !worst.taken);
        let swap = if a != 0 && d != 0 { a | d } else { c | b };
        let other_swap = if c != 0 && b != 0 { c | b } else { a | d };
        let (one, other) = (
            self.ending(worst.taken ^ swap),
            self.ending(worst.taken ^ other_swap),
        );
        let luck = ((bits >> 32) as u16).leading_zeros() * TEMPERATURE + (bits >> 60) as u32;
        let tolerated = worst.margin + (luck / 16) as i32;
        // A change that starts out poorly is seldom worth the climb, hence the stricter test here.
        if one.margin.max(other.margin) >= tolerated {
            return Ok(worst);
        }
        pairing.exchange([i, j], swap);
        let start = if one.margin >= other.margin {
            one
        } else {
            other
        };
        let found = self.climb(pairing, start, tolerated + 1)?;
        if found.margin <= tolerated + 1 {
            return Ok(found);
        }
        pairing.exchange([i, j], swap);
        Ok(worst)
    }

    /// Lets the attacker change sides in one pair at a time while that pays, or until the margin
    /// passes `enough`.
    #[inline(always)]
    fn climb(
        &mut self,
        pairing: &Pairing,
        mut ending: Ending,
        enough: i32,
    ) -> Result<Ending, Stopped> {
        const PAIRS: i32 = MAX_EMPTY as i32 / 2;
        let pairs = pairing.pairs();
        while ending.margin <= enough {
            self.meter.spend(pairs.len() as u64)?;
            // A margin and an index in one number, for a maximum without branches.
            let flips = pairs.iter().zip(0..);
            let ranked = flips
                .map(|(pair, index)| self.attacker.margin(ending.taken ^ pair) * PAIRS + index);
            let best = ranked.fold(i32::MIN, i32::max);
            if best.div_euclid(PAIRS) <= ending.margin {
                break;
            }
            ending.margin = best.div_euclid(PAIRS);
            ending.taken ^= pairs[best.rem_euclid(PAIRS) as usize];
        }
        Ok(ending)
    }

    /// The attacker's best ending of all, or the first found that passes `limit`.
    #[inline(never)]
    fn scan(&mut self, pairing: &Pairing, limit: i32) -> Result<Ending, Stopped> {
        let mut worst = self.ending(pairing.taken);
        // The pairs where the choice matters least vary fastest, to meet a refutation early.
        let mut pairs = [(Reverse(0), 0); MAX_EMPTY / 2];
        let pairs = &mut pairs[..pairing.pairs().len()];
        for (slot, &pair) in pairs.iter_mut().zip(pairing.pairs()) {
            *slot = (Reverse(self.attacker.margin(worst.taken ^ pair)), pair);
        }
        pairs.sort_unstable();
        let (mut taken, mut step) = (worst.taken, 1_u64);
        while step >> pairs.len() == 0 && worst.margin <= limit {
            // A Gray code: each ending differs from the last in one pair.
            taken ^= pairs[step.trailing_zeros() as usize].1;
            let ending = self.ending(taken);
            if ending.margin > worst.margin {
                worst = ending;
            }
            if step % BATCH == 0 {
                self.meter.spend(BATCH)?;
            }
            step += 1;
        }
        self.meter.spend(step % BATCH + 4 * pairs.len() as u64)?;
        Ok(worst)
    }
}
