//! Streams of random numbers, one for each game or sample, so that threads change nothing.

use pseudotonga::training::SplitMix;

pub struct Random(SplitMix);

impl Random {
    /// The stream with this number, among those of `seed`.
    pub fn new(seed: u64, number: u64) -> Self {
        let mixed = SplitMix::new(seed).draw() ^ number;
        Self(SplitMix::new(SplitMix::new(mixed).draw()))
    }

    pub fn seed(&mut self) -> u64 {
        self.0.draw()
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.draw() % bound as u64) as usize
    }

    /// From 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        (self.0.draw() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// An index, with a probability in proportion to its weight.
    pub fn weighted(&mut self, weights: &[f32]) -> usize {
        let mut left = self.unit() * weights.iter().sum::<f32>();
        let found = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        found.unwrap_or(weights.len() - 1)
    }
}
