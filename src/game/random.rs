//! Repeatable pseudo-random numbers, the same on every machine.

/// The SplitMix64 generator of Steele, Lea and Flood.
pub struct SplitMix(u64);

impl SplitMix {
    /// The sequence that `seed` stands for.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The next 64 bits.
    pub const fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// A number below `bound`, which is small enough for the bias not to matter.
    #[cfg(test)]
    pub fn below(&mut self, bound: usize) -> usize {
        (self.draw() % bound as u64) as usize
    }

    /// Puts `items` in random order.
    #[cfg(test)]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A board of the given side, filled at random until `empty` cells are left.
    #[cfg(test)]
    pub fn position(&mut self, side: usize, empty: usize) -> super::Position {
        let size = super::BoardSize::new(side).unwrap();
        let mut cells: Vec<_> = size.cells().collect();
        self.shuffle(&mut cells);
        cells
            .into_iter()
            .skip(empty)
            .fold(super::Position::new(size), super::Position::after)
    }
}
