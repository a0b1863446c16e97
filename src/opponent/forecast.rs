//! The belief in the small form that a plan carries along each line: a few suspects and their odds.

use std::sync::Arc;

use super::hypothesis::Hypothesis;
use crate::description::{Server, Ties};
use crate::eval::Style;
use crate::game::{Bitboard, Bits, BoardSize, Cell};
use crate::ranking::keep_first;

/// The most suspects.
const SUSPECTS: usize = 7;
/// A suspect with lower odds than this is not asked for its moves, unless it is the likeliest.
const LEAST_ODDS: f32 = 0.04;
/// A suspect this likely to make the next move is taken to make them all.
const CERTAINTY: f32 = 0.9;
/// The most misses that such a suspect may be expected to make, for each move.
const CERTAIN_MISSES: f32 = 0.02;
/// The most probability with which a player that misses is taken to play any one likely move.
const CHANCE_IF_MISSED: f32 = 0.15;
/// The replicas that are left out are taken to differ from the suspects on this part of their moves.
const DISSENT: f64 = 0.25;
/// The most of the suspects' weight that may differ in style from the leader, if it is to keep its own.
const OTHER_STYLES: f64 = 0.1;

/// A replica with a rule for ties.
#[derive(Clone)]
pub struct Suspect {
    /// Tells its replica from all others.
    pub number: usize,
    pub replica: Arc<Server>,
    pub ties: Ties,
    /// How often it is expected to play another move than its replica.
    miss: f32,
}

/// The probability of each suspect, and last that of none of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Odds([f32; SUSPECTS + 1]);

/// The moves that each suspect may make in one position.
pub struct Answers {
    odds: Odds,
    moves: [Bitboard; SUSPECTS],
    /// The probability that a suspect plays a given one of its moves.
    hits: [f32; SUSPECTS],
}

pub struct Forecast {
    suspects: Vec<Suspect>,
    pub odds: Odds,
    style: Style,
}

impl Forecast {
    /// The likeliest rules for ties of the `leaders`. All weights add up to `total`, and `unknown` is the
    /// probability of no replica.
    pub(super) fn new(
        hypotheses: &[Hypothesis],
        leaders: &[usize],
        total: f64,
        unknown: f64,
    ) -> Self {
        let mut found = Vec::new();
        for &number in leaders {
            let hypothesis = &hypotheses[number];
            let replica = hypothesis.server.as_ref().expect("a leader has its server");
            let mut rules = [(0.0, 0.0); Ties::COUNT];
            for (ties, weight, misses) in hypothesis.by_ties() {
                // Many unlikely rules together are much like chance.
                let is_minor = weight < 0.1 * hypothesis.weight || weight < 0.06 * total;
                let sum = &mut rules[if is_minor { Ties::Random } else { ties } as usize];
                *sum = (sum.0 + weight, sum.1 + misses);
            }
            for (ties, (weight, misses)) in Ties::all()
                .into_iter()
                .zip(rules)
                .filter(|entry| entry.1 .0 > 0.0)
            {
                let (replica, miss) = (Arc::clone(replica), (misses / weight) as f32);
                found.push((
                    weight / total,
                    Suspect {
                        number,
                        replica,
                        ties,
                        miss,
                    },
                ));
            }
        }
        keep_first(&mut found, SUSPECTS, |a, b| b.0.total_cmp(&a.0));
        let (lead, leader) = found[0].clone();
        if leader.ties != Ties::Random && lead as f32 > CERTAINTY && leader.miss < CERTAIN_MISSES {
            return Self::of_one(leader.number, leader.replica, leader.ties);
        }

        let listed: f64 = found.iter().map(|entry| entry.0).sum();
        let dissent = (DISSENT * (1.0 - unknown - listed)).max(0.0) / (1.0 - unknown);
        let mut odds = Odds::default();
        for (odds, (weight, suspect)) in odds.0.iter_mut().zip(&mut found) {
            *odds = (*weight / listed * (1.0 - unknown)) as f32;
            suspect.miss += (1.0 - suspect.miss) * dissent as f32;
        }
        odds.0[SUSPECTS] = unknown as f32;
        Self {
            style: common_style(&found, listed),
            suspects: found.into_iter().map(|entry| entry.1).collect(),
            odds,
        }
    }

    /// A player that is known beyond doubt.
    pub fn of_one(number: usize, replica: Arc<Server>, ties: Ties) -> Self {
        let mut odds = Odds::default();
        odds.0[0] = 1.0;
        Self {
            style: replica.network_style(),
            suspects: vec![Suspect {
                number,
                replica,
                ties,
                miss: 0.0,
            }],
            odds,
        }
    }

    /// The number and the ties of the opponent, if its every answer is known.
    pub fn certainty(&self) -> Option<(usize, Ties)> {
        let leader = &self.suspects[0];
        (leader.miss == 0.0 && leader.ties != Ties::Random).then_some((leader.number, leader.ties))
    }

    /// How the network is told that the opponent plays.
    pub fn style(&self) -> Style {
        self.style
    }

    /// Asks the suspects that matter at these `odds` for their best moves.
    pub fn answers(
        &self,
        mut odds: Odds,
        size: BoardSize,
        mut best_moves: impl FnMut(&Suspect) -> Bitboard,
    ) -> Answers {
        let (mut moves, mut hits) = ([Bitboard::EMPTY; SUSPECTS], [0.0; SUSPECTS]);
        let lead = odds.0[..SUSPECTS].iter().copied().fold(0.0, f32::max);
        for (index, suspect) in self.suspects.iter().enumerate() {
            if odds.0[index] < LEAST_ODDS.min(lead) {
                odds.0[index] = 0.0;
                continue;
            }
            moves[index] = suspect.ties.narrow(best_moves(suspect), size);
            hits[index] = (1.0 - suspect.miss) / moves[index].count() as f32;
        }
        Answers {
            odds: odds.normalised(),
            moves,
            hits,
        }
    }

    /// The odds once `cell` has been played.
    pub fn odds_after(&self, answers: &Answers, cell: Cell) -> Odds {
        let mut odds = answers.odds;
        // Or a move among many ties would count against the suspects that foresaw it.
        let if_missed = CHANCE_IF_MISSED.min(1.0 / answers.cells().count() as f32);
        for (index, suspect) in self.suspects.iter().enumerate() {
            odds.0[index] *= answers.hit(index, cell) + suspect.miss * if_missed;
        }
        odds.0[SUSPECTS] *= if_missed;
        odds.normalised()
    }
}

/// The leader's style if nearly all suspects have it, whose weights add up to `total`. Otherwise it
/// is that of their mean care for liberties.
fn common_style(suspects: &[(f64, Suspect)], total: f64) -> Style {
    let (leading, mut others, mut care) = (suspects[0].1.replica.network_style(), 0.0, 0.0);
    for (weight, Suspect { replica, .. }) in suspects {
        others += weight / total * f64::from(replica.network_style() != leading);
        care += weight / total * f64::from(replica.care());
    }
    if others <= OTHER_STYLES {
        leading
    } else {
        Style::Shallow((care + 0.5) as u8)
    }
}

impl Odds {
    fn normalised(self) -> Self {
        let total: f32 = self.0.iter().sum();
        Self(self.0.map(|odds| odds / total))
    }
}

impl Answers {
    /// The moves that some suspect would make.
    pub fn cells(&self) -> Bitboard {
        self.moves
            .into_iter()
            .fold(Bitboard::EMPTY, |all, moves| all | moves)
    }

    /// The probability that `cell` is played, and not as a miss.
    pub fn probability(&self, cell: Cell) -> f32 {
        (0..SUSPECTS)
            .map(|index| self.odds.0[index] * self.hit(index, cell))
            .sum()
    }

    fn hit(&self, index: usize, cell: Cell) -> f32 {
        self.hits[index] * f32::from(self.moves[index].contains(cell))
    }
}
