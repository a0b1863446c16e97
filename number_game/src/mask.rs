//! Sets of closed numbers as bit masks.

use std::hash::{Hash, Hasher};
use std::num::NonZero;
use std::{array, iter};

use crate::Number;

pub const WORD_BITS: usize = u64::BITS as usize;

/// The closed numbers of a position. Every number too large to have a bit counts as closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    pub const BITS: usize = WORDS * WORD_BITS;

    /// Nothing is named yet: only 0, the empty sum, is closed.
    pub fn start() -> Self {
        Self(array::from_fn(|index| u64::from(index == 0)))
    }

    /// No move is left: only 1 is open.
    pub fn end() -> Self {
        let mut end = Self([u64::MAX; WORDS]);
        end.open(1);
        end
    }

    /// The same position in `N` words, which must hold its open numbers.
    pub fn resize<const N: usize>(&self) -> Mask<N> {
        Mask(array::from_fn(|index| {
            self.0.get(index).copied().unwrap_or(u64::MAX)
        }))
    }

    /// Whether one word holds every open number.
    pub fn is_narrow(&self) -> bool {
        self.0[1..].iter().all(|&word| word == u64::MAX)
    }

    pub fn is_closed(&self, number: Number) -> bool {
        let word = self.0.get(number / WORD_BITS);
        word.is_none_or(|word| word >> (number % WORD_BITS) & 1 == 1)
    }

    /// Closes `number` alone, without the sums that naming it would close.
    pub fn close(&mut self, number: Number) {
        self.0[number / WORD_BITS] |= 1 << (number % WORD_BITS);
    }

    pub fn open(&mut self, number: Number) {
        self.0[number / WORD_BITS] &= !(1 << (number % WORD_BITS));
    }

    pub fn union(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] | other.0[index]))
    }

    /// The position once `named` has been named.
    #[inline]
    pub fn after(&self, named: Number) -> Self {
        // Every multiple is a sum of distinct doublings, and one already closed adds nothing.
        let (mut closed, mut step) = (*self, named);
        while !self.is_closed(step) {
            closed = closed.union(closed.shifted(step));
            step *= 2;
        }
        closed
    }

    /// Each closed number plus `step`. No index varies, so the words can stay in registers.
    fn shifted(self, step: Number) -> Self {
        let below =
            |words: [u64; WORDS], index: usize| index.checked_sub(1).map_or(0, |i| words[i]);
        let mut words = self.0;
        for _ in 0..step / WORD_BITS {
            words = array::from_fn(|index| below(words, index));
        }
        Self(array::from_fn(|index| {
            let both = u128::from(words[index]) << WORD_BITS | u128::from(below(words, index));
            (both << (step % WORD_BITS) >> WORD_BITS) as u64
        }))
    }

    /// The legal moves, ascending.
    pub fn moves(mut self) -> impl Iterator<Item = Number> {
        self.close(1);
        (0..WORDS).flat_map(move |index| {
            let mut open = !self.0[index];
            iter::from_fn(move || {
                let bit = NonZero::new(open)?.trailing_zeros();
                open &= open - 1;
                Some(index * WORD_BITS + bit as usize)
            })
        })
    }
}

// The derived hash would take the words as a slice of bytes, which is slower.
impl<const WORDS: usize> Hash for Mask<WORDS> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&word| state.write_u64(word));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn naming_closes_the_sums_of_multiples_across_words() {
        for (a, b) in [(2, 255), (7, 64), (63, 65), (100, 128), (191, 300)] {
            let is_sum = |n: Number| (0..=n).step_by(a).any(|part| (n - part).is_multiple_of(b));
            let open: Vec<_> = (2..256).filter(|&n| !is_sum(n)).collect();
            let mask = Mask::<4>::start().after(a).after(b);
            assert_eq!(mask.moves().collect::<Vec<_>>(), open, "{a} {b}");
        }
    }
}
