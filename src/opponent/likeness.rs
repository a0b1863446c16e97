//! What a server is like: whether it is another one in other words, and its style to the network.

use std::sync::LazyLock;

use super::survey::count;
use crate::description::{Group, Measure, Measures, Reach, Server};
use crate::eval::Style;
use crate::game::{Bitboard, Bits, BoardSize, Cell};
use crate::random::SplitMix;
use crate::simd::Instructions;

/// Boards to draw groups from, by the sixteenths of their cells that each side has.
const SAMPLE_BOARDS: [(usize, usize); 5] = [(8, 1), (7, 4), (8, 7), (9, 6), (7, 0)];
/// Of each board's groups, one for each area up to this is kept, and all larger ones.
const SMALL_AREA: u16 = 12;
/// A server cares little for its perimeter if that matters less than this, against its area.
const LITTLE_CARE: f64 = 0.3;

/// The measures of groups of every kind: small and large, free and shut in.
static SAMPLES: LazyLock<Vec<Measures>> = LazyLock::new(|| {
    let (mut samples, mut random) = (Vec::new(), SplitMix::new(1));
    let board = Bitboard::board(BoardSize::LARGEST);
    for (own, other) in SAMPLE_BOARDS {
        let lots = [(); Cell::COUNT].map(|()| random.below(16));
        let below = |bound| {
            board
                .into_iter()
                .filter(|cell| lots[cell.index()] < bound)
                .collect()
        };
        let (ours, taken): (Bitboard, Bitboard) = (below(own), below(own + other));
        let mut areas = 0u32;
        for stones in ours.groups() {
            let (empty, enemy) = (board - taken, taken - ours);
            let group = Group {
                stones,
                empty,
                enemy,
                board,
            };
            let area = stones.count() as u16;
            if area > SMALL_AREA || areas >> area & 1 == 0 {
                areas |= 1 << area.min(SMALL_AREA + 1);
                samples.push(group.measures());
            }
        }
    }
    // Those boards may have no group that is shut in.
    let stones = Bitboard::of(board.first());
    let (empty, enemy) = (Bitboard::EMPTY, board - stones);
    samples.push(
        Group {
            stones,
            empty,
            enemy,
            board,
        }
        .measures(),
    );
    samples
});

impl Group {
    fn measures(&self) -> Measures {
        Measure::ALL.map(|measure| count(measure, self, Instructions::Portable.checked()))
    }
}

impl Server {
    /// Whether every group is worth nothing to it, so that it would fit any move.
    pub(super) fn is_worthless(&self) -> bool {
        SAMPLES.iter().all(|sample| self.worth.at(sample) == 0.0)
    }

    /// The same for servers whose worths differ by a factor at most, and that search alike.
    pub(super) fn fingerprint(&self) -> u64 {
        let worths = SAMPLES.iter().map(|sample| self.worth.at(sample));
        let unit = worths
            .clone()
            .map(f64::abs)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE);
        let words = worths.map(|worth| u64::from(((worth / unit) as f32).to_bits()));
        let search = [self.other.to_bits(), self.plies as u64];
        (words.chain(search)).fold(0, |hash, word| SplitMix::new(hash ^ word).draw())
    }

    /// The style of the network's that is nearest to it. Those of `liberties` and `contacts` also
    /// suit other servers that care much for room, better than the family's does, and that of
    /// `boundary` suits any perimeter that the other side cannot change.
    pub(crate) fn network_style(&self) -> Style {
        match self.family_style() {
            style if self.is_narrow => style,
            Style::Shallow(2) => Style::Server(self.worth.squeezed.is_none().into()),
            Style::Shallow(0) if !self.worth.perimeters.is_empty() => Style::Server(2),
            style => style,
        }
    }

    /// The nearest of the family's styles.
    pub(super) fn family_style(&self) -> Style {
        Style::Shallow(self.care())
    }

    /// How much it cares for the room around a group: 0 for not at all, 1 for a little, 2 for much.
    pub(super) fn care(&self) -> u8 {
        match self.worth.reach {
            Reach::Nowhere => 0,
            _ if self.care_for_room() < LITTLE_CARE => 1,
            _ => 2,
        }
    }

    /// The elasticity of worth in the measures that the other side can take away, over that in
    /// area, for a typical group.
    fn care_for_room(&self) -> f64 {
        const AREA: u16 = 12;
        const ROOM: u16 = 10;
        let at = |area, room| {
            self.worth.at(&Measure::ALL.map(|measure| match measure {
                Measure::Area => area,
                Measure::Enemies | Measure::Hostile | Measure::Foes => 2 * ROOM - room,
                _ if measure.reach() == Reach::Nowhere => ROOM,
                _ => room,
            }))
        };
        let log_ratio = |middle: u16| (f64::from(middle + 1) / f64::from(middle - 1)).ln();
        let in_room = (at(AREA, ROOM + 1) / at(AREA, ROOM - 1)).ln() / log_ratio(ROOM);
        let in_area = (at(AREA + 1, ROOM) / at(AREA - 1, ROOM)).ln() / log_ratio(AREA);
        in_room / in_area
    }
}
