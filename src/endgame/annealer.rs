//! Looks for a [`Pairing`] that holds the attacker to a given margin.
//!
//! The search is simulated annealing, and judges a pairing by a guess at the attacker's best ending.
//! A guess proves nothing: only [`Annealer::scan`], which scores every ending, yields a bound.

use crate::random::SplitMix;

use super::affinity::{ends, Affinity};
use super::changes::Changes;
use super::layout::Set;
use super::meter::{Meter, Stopped};
use super::pairing::{Pairing, MAX_PARTS};
use super::scorer::View;
use super::MAX_EMPTY;

/// A change that costs this many more sixteenths of a point is accepted half as often.
const TEMPERATURE: i32 = 16;
/// A change must gain this many sixteenths of the distance to the limit, up to `MAX_DISTANCE`.
const PULL: i32 = 7;
const MAX_DISTANCE: i32 = 40;
/// With this many pairs, one climb so often misses the best ending that a second repays its time.
const RIVAL_PAIRS: usize = 8;
/// The endings that [`Annealer::scan`] scores between two reports of its work. They wait on no
/// other, and so count half.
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

/// An ending at the end of a climb.
#[derive(Clone, Copy)]
struct Peak {
    ending: Ending,
    /// The attacker's margin after changing sides in each pair. None is higher than the ending's,
    /// unless the climb was cut short.
    flips: [i16; MAX_PARTS - 1],
}

/// What is known of the attacker's chances against a pairing.
struct Threats {
    /// The best ending found.
    worst: Peak,
    /// Another good ending, which may become the best when the pairing changes.
    rival: Set,
}

/// Improves pairings for one defender in one position.
pub struct Annealer<'a, 'b> {
    pub attacker: View<'a>,
    pub affinity: &'a Affinity,
    /// The move that led to the position.
    pub last: usize,
    pub changes: &'a mut Changes,
    pub random: &'a mut SplitMix,
    pub meter: &'a mut Meter<'b>,
}

impl Annealer<'_, '_> {
    /// Tries up to `changes` changes to `pairing`, to hold the attacker to a margin of `limit`.
    /// It starts from the `other` pairing, fitted to the given cells with the defender to move, if
    /// that looks better.
    #[inline(never)]
    pub fn improve(
        &mut self,
        pairing: &mut Pairing,
        other: Option<(&Pairing, Set)>,
        limit: i32,
        mut changes: u32,
    ) -> Result<Verdict, Stopped> {
        let mut worst = self.climb(pairing, self.ending(pairing.taken), i32::MAX)?;
        if let Some((other, empty)) = other.filter(|_| worst.ending.margin > limit) {
            let mut other = other.clone();
            other.fit(empty, true);
            self.meter.spend(16)?;
            let peak = self.climb(&other, self.ending(other.taken), worst.ending.margin - 1)?;
            if peak.ending.margin < worst.ending.margin {
                (*pairing, worst) = (other, peak);
            }
        }
        let rival = worst.ending.taken;
        let (mut threats, mut is_ranked) = (Threats { worst, rival }, false);
        self.changes.forget_partners();
        loop {
            let worst = threats.worst.ending;
            pairing.taken = worst.taken;
            if worst.margin <= limit {
                let found = self.worst_ending(pairing, &threats.worst, limit)?;
                if found.margin <= limit {
                    return Ok(Verdict::Holds(found.margin));
                }
                threats.rival = worst.taken;
                threats.worst = self.climb(pairing, found, i32::MAX)?;
                continue;
            }
            if changes == 0 {
                return Ok(Verdict::Fails(worst.margin));
            }
            changes -= 1;
            if !is_ranked {
                self.rank(pairing, &threats.worst)?;
            }
            let Some(parts) = self.changes.take_best() else {
                return Ok(Verdict::Fails(worst.margin));
            };
            is_ranked = !self.change(pairing, parts, &mut threats, limit)?;
        }
    }

    /// The margin that `pairing` concedes as it stands.
    pub fn concession(&mut self, pairing: &Pairing) -> Result<i32, Stopped> {
        let peak = self.climb(pairing, self.ending(pairing.taken), i32::MAX)?;
        Ok(self.worst_ending(pairing, &peak, i32::MAX)?.margin)
    }

    /// Those of the attacker's `moves` that fail as the last move did, which `pairing` refuted.
    ///
    /// With the last move taken back and paired with its answer, the defender has a pairing whose
    /// endings are within `limit` if the attacker takes that move. This scores the other half, and
    /// returns the most within the limit. A move that is in no ending beyond it is harmless.
    #[inline(never)]
    pub fn harmless(
        &mut self,
        pairing: &Pairing,
        mut moves: Set,
        limit: i32,
    ) -> Result<(Set, i32), Stopped> {
        let answer = pairing.first_move().map_or(0, |cell| 1 << cell);
        let peak = self.climb(pairing, self.ending(pairing.taken | answer), i32::MAX)?;
        let mut most = i32::MIN;
        self.scan(pairing, &peak, |ending| {
            if ending.margin <= limit {
                most = most.max(ending.margin);
                return true;
            }
            moves &= !ending.taken;
            moves != 0
        })?;
        Ok((moves, most))
    }

    #[inline(always)]
    fn ending(&self, taken: Set) -> Ending {
        let margin = self.attacker.margin(taken);
        Ending { taken, margin }
    }

    /// Ranks the changes against the `worst` ending. A pair's stake is what the attacker would
    /// lose by its other cell, and a lone cell has the mean of those.
    #[inline(always)]
    fn rank(&mut self, pairing: &Pairing, worst: &Peak) -> Result<(), Stopped> {
        let (pairs, parts) = (pairing.pairs().len(), pairing.parts().len());
        let mut stakes = [0.0; MAX_PARTS];
        let mut total = 0;
        for (stake, &flip) in stakes.iter_mut().zip(&worst.flips[..pairs]) {
            let loss = worst.ending.margin - i32::from(flip) + 1;
            (*stake, total) = (loss as f32, total + loss);
        }
        stakes[pairs..parts].fill(total as f32 / pairs.max(1) as f32);
        let (lore, noise) = ((self.affinity, self.last), self.random.draw());
        self.changes.rank(pairing, &stakes, lore, noise);
        self.meter.spend((parts + self.changes.count / 2) as u64)
    }

    /// Tries the change of these `parts`, and says whether it was kept.
    #[inline(always)]
    fn change(
        &mut self,
        pairing: &mut Pairing,
        parts: [usize; 2],
        threats: &mut Threats,
        limit: i32,
    ) -> Result<bool, Stopped> {
        self.meter.spend(6)?;
        let (cells, worst) = (parts.map(|at| pairing.parts()[at]), threats.worst.ending);
        let swaps = swaps(cells, worst.taken);
        let (one, other) = (
            self.ending(worst.taken ^ swaps[0]),
            self.ending(worst.taken ^ swaps[1]),
        );
        let mut tolerated = tolerance(worst.margin, limit, self.random.draw() as u32);
        if self.changes.are_running_out() {
            tolerated = tolerated.max(worst.margin + 2);
        }
        // A change that starts out poorly is seldom worth the climb, hence a stricter test here.
        if one.margin.max(other.margin) >= tolerated - 1 {
            return Ok(false);
        }
        pairing.exchange(parts, swaps[0]);
        let start = if one.margin >= other.margin {
            one
        } else {
            other
        };
        let Some(found) = self.reassess(pairing, parts, start, threats.rival, tolerated)? else {
            pairing.exchange(parts, swaps[0]);
            return Ok(false);
        };
        for part in cells {
            self.changes.separate(ends(part, worst.taken, self.last));
        }
        *threats = found;
        Ok(true)
    }

    /// The threats now that two parts have `changed`, unless one is more than is `tolerated`.
    #[inline(always)]
    fn reassess(
        &mut self,
        pairing: &Pairing,
        changed: [usize; 2],
        start: Ending,
        mut rival: Set,
        tolerated: i32,
    ) -> Result<Option<Threats>, Stopped> {
        let worst = self.climb(pairing, start, tolerated)?;
        let (pairs, first) = (pairing.pairs(), worst.ending);
        if first.margin > tolerated || pairs.len() < RIVAL_PAIRS {
            return Ok((first.margin <= tolerated).then_some(Threats { worst, rival }));
        }
        let splits = |part: usize| pairs.get(part).is_some_and(|pair| pair & rival != 0);
        if !(splits(changed[0]) && splits(changed[1])) {
            let cells = pairing.parts()[changed[0]] | pairing.parts()[changed[1]];
            rival = (rival & !cells) | (first.taken & cells);
        }
        if rival == first.taken {
            let bits = self.random.draw();
            for (index, pair) in pairs.iter().enumerate() {
                rival ^= pair * (bits >> index & 1);
            }
        }
        let second = self.climb(pairing, self.ending(rival), tolerated)?;
        let (worst, rival) = if second.ending.margin > first.margin {
            (second, first.taken)
        } else {
            (worst, second.ending.taken)
        };
        Ok((worst.ending.margin <= tolerated).then_some(Threats { worst, rival }))
    }

    /// Lets the attacker change sides in one pair at a time while that pays, or until the margin
    /// passes `enough`.
    #[inline(never)]
    fn climb(&mut self, pairing: &Pairing, ending: Ending, enough: i32) -> Result<Peak, Stopped> {
        const PAIRS: i32 = MAX_EMPTY as i32 / 2;
        let (pairs, attacker) = (pairing.pairs(), self.attacker);
        let mut peak = Peak {
            ending,
            flips: [0; MAX_PARTS - 1],
        };
        let ending = &mut peak.ending;
        while ending.margin <= enough {
            self.meter.spend(pairs.len() as u64)?;
            // A margin and an index in one number, for a maximum without branches.
            let mut best = i32::MIN;
            for (index, (pair, flip)) in pairs.iter().zip(&mut peak.flips).enumerate() {
                let margin = attacker.margin(ending.taken ^ pair);
                (*flip, best) = (margin as i16, best.max(margin * PAIRS + index as i32));
            }
            if best.div_euclid(PAIRS) <= ending.margin {
                break;
            }
            ending.margin = best.div_euclid(PAIRS);
            ending.taken ^= pairs[best.rem_euclid(PAIRS) as usize];
        }
        Ok(peak)
    }

    /// The attacker's best ending of all, or the first found that passes `limit`.
    #[inline(never)]
    fn worst_ending(
        &mut self,
        pairing: &Pairing,
        start: &Peak,
        limit: i32,
    ) -> Result<Ending, Stopped> {
        let mut worst = start.ending;
        self.scan(pairing, start, |ending| {
            if ending.margin > worst.margin {
                worst = ending;
            }
            worst.margin <= limit
        })?;
        Ok(worst)
    }

    /// Shows each ending to `go_on` until that says no.
    #[inline(always)]
    fn scan(
        &mut self,
        pairing: &Pairing,
        start: &Peak,
        mut go_on: impl FnMut(Ending) -> bool,
    ) -> Result<(), Stopped> {
        debug_assert!(pairing.is_ending(start.ending.taken));
        // The pairs where the choice matters least vary fastest, to meet a refutation early.
        let (count, attacker) = (pairing.pairs().len(), self.attacker);
        let keys: [i32; MAX_PARTS - 1] = std::array::from_fn(|index| {
            i32::from(start.flips[index]) * MAX_PARTS as i32 + index as i32
        });
        let mut pairs = [0; u64::BITS as usize];
        for (key, &pair) in keys.iter().zip(pairing.pairs()) {
            pairs[keys[..count].iter().filter(|&other| other > key).count()] = pair;
        }
        let (mut ending, mut step) = (start.ending, 1_u64);
        while go_on(ending) && step >> count == 0 {
            // A Gray code: each ending differs from the last in one pair.
            ending.taken ^= pairs[step.trailing_zeros() as usize % pairs.len()];
            ending.margin = attacker.margin(ending.taken);
            if step & (BATCH - 1) == 0 {
                self.meter.spend(BATCH / 2)?;
            }
            step += 1;
        }
        self.meter.spend(step % BATCH / 2 + 2 * count as u64)
    }
}

/// The two ways to trade the attacker's cell of one part for the defender's of the other. A lone
/// cell belongs to one side, so it allows one way, which is then given twice.
#[inline(always)]
fn swaps(parts: [Set; 2], taken: Set) -> [Set; 2] {
    let (a, b) = (parts[0] & taken, parts[0] & !taken);
    let (c, d) = (parts[1] & taken, parts[1] & !taken);
    [
        if a != 0 && d != 0 { a | d } else { c | b },
        if c != 0 && b != 0 { c | b } else { a | d },
    ]
}

/// The most that a changed pairing may concede if the present one concedes `margin`.
#[inline(always)]
fn tolerance(margin: i32, limit: i32, random_bits: u32) -> i32 {
    let luck =
        (random_bits as u16).leading_zeros() as i32 * TEMPERATURE + (random_bits >> 28) as i32;
    let pull = (margin - limit).min(MAX_DISTANCE) * PULL;
    margin + 1 + (luck - pull).div_euclid(16)
}
