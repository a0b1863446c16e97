//! The random family of servers, which `builtin:shallow` plays and the network trains against.

use std::ops::Range;

use crate::description::Server;

/// A source of random 32-bit words. What is made of them is the same in every release.
struct Draws<'a>(&'a mut dyn FnMut() -> u32);

/// The member of the family that these random words draw.
pub fn family_member(mut word: impl FnMut() -> u32) -> Server {
    let mut draws = Draws(&mut word);
    let plies = match draws.percentile() {
        0..76 => 3,
        76..92 => 2,
        _ => 4,
    };
    let worth = draws.worth();
    let other = match draws.percentile() {
        0..35 => draws.within(0.6..1.5),
        _ => 1.0,
    };
    let description = format!("{worth}:plies={plies}:other={other}:narrow");
    description.parse().expect("every member has a worth")
}

impl Draws<'_> {
    fn percentile(&mut self) -> u64 {
        (u64::from(self.0()) * 100) >> 32
    }

    fn within(&mut self, Range { start, end }: Range<f64>) -> f64 {
        start + (end - start) * f64::from(self.0()) / f64::from(u32::MAX)
    }

    fn worth(&mut self) -> String {
        let power = self.within(1.4..2.6);
        match self.percentile() {
            0..25 => format!("area^{power}"),
            25..75 => {
                let liberty_power = self.within(0.2..1.3);
                let offset = match self.percentile() {
                    0..50 => 0.0,
                    _ => self.within(0.0..3.0),
                };
                format!("area^{power}*(liberties+{offset})^{liberty_power}")
            }
            75..88 => {
                // A power of the base, interpolated between whole numbers.
                let base = format!("(area+{}*liberties)", self.within(0.1..1.2));
                let (whole, below) = (format!("floor{base}"), format!("floor{base}^{power}"));
                format!("{below}+(({whole}+1)^{power}-{below})*({base}-{whole})")
            }
            88..94 => format!("area^{power}+{}*area*liberties", self.within(0.1..2.0)),
            _ => format!("area^{power}+{}*liberties", self.within(0.3..4.0)),
        }
    }
}
