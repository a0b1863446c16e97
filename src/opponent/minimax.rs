//! Minimax of one to four plies. It finds the first of the best moves, or all of them.

use std::cmp::Reverse;

use super::outlook::{Breadth, Outlook};
use super::ranked::{cell_of, rank};
use super::survey::Survey;
use crate::description::Value;
use crate::game::{Bitboard, Cell, Side};
use crate::ranking::keep_first;

/// Beyond any value, with room to add gains to it.
const UNBOUNDED: Value = Value::MAX / 4;

/// The best of `moves`, which holds all the empty cells: at least `plies` of them.
pub fn best_moves(
    survey: &mut Survey,
    plies: usize,
    is_narrow: bool,
    moves: &[Cell],
    wanted: Wanted,
) -> Bitboard {
    let breadth = if is_narrow {
        Breadth::Narrow
    } else {
        Breadth::Full
    };
    let mut leaders = Leaders::new(wanted);
    match plies {
        0 | 1 => one_ply(survey, moves, &mut leaders),
        2 => two_plies(survey, moves, &mut leaders),
        3 => ThreePlies::new(survey, Side::Mover, breadth).search(
            survey,
            moves,
            UNBOUNDED,
            &mut leaders,
        ),
        _ => four_plies(survey, breadth, moves, &mut leaders),
    }
    leaders.cells
}

/// Which of several equally good moves are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    First,
    All,
}

/// A move and its value, or a bound on that. The greater is the one to play.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rated {
    value: Value,
    place: Reverse<usize>,
    cell: Cell,
}

impl Rated {
    const WORST: Self = Self {
        value: -UNBOUNDED,
        place: Reverse(0),
        cell: Cell::from_index(0),
    };

    fn unrated(moves: &[Cell]) -> impl Iterator<Item = Self> + '_ {
        moves.iter().enumerate().map(|(place, &cell)| Self {
            value: UNBOUNDED,
            place: Reverse(place),
            cell,
        })
    }
}

/// The best moves so far.
struct Leaders {
    wanted: Wanted,
    best: Rated,
    cells: Bitboard,
}

impl Leaders {
    fn new(wanted: Wanted) -> Self {
        Self {
            wanted,
            best: Rated::WORST,
            cells: Bitboard::EMPTY,
        }
    }

    /// The value that a move must exceed to be taken in.
    fn bar(&self, rated: Rated) -> Value {
        self.best.value - Value::from(self.wanted == Wanted::All || rated.place > self.best.place)
    }

    /// Drops the moves whose bounds are too low to be taken in, and finds the most promising of the rest.
    fn sift(&self, open: &mut Vec<Rated>) -> Option<usize> {
        let (mut kept, mut best, mut found) = (0, Rated::WORST, None);
        for index in 0..open.len() {
            let rated = open[index];
            if rated.value > self.bar(rated) {
                if rated.value >= best.value && rated > best {
                    (best, found) = (rated, Some(kept));
                }
                open[kept] = rated;
                kept += 1;
            }
        }
        open.truncate(kept);
        found
    }

    fn offer(&mut self, rated: Rated, value: Value) {
        if value > self.bar(rated) {
            if value > self.best.value || self.wanted == Wanted::First {
                self.cells = Bitboard::EMPTY;
            }
            (self.best, self.cells) = (
                Rated { value, ..rated },
                self.cells | Bitboard::of(rated.cell),
            );
        }
    }
}

fn one_ply(survey: &Survey, moves: &[Cell], leaders: &mut Leaders) {
    for rated in Rated::unrated(moves) {
        leaders.offer(rated, survey.gain(rated.cell, Side::Mover));
    }
}

fn two_plies(survey: &mut Survey, moves: &[Cell], leaders: &mut Leaders) {
    let replies = Outlook::new(survey, Side::Waiter, Breadth::Full);
    for rated in Rated::unrated(moves) {
        let loss = replies.exchange(survey, rated.cell, -leaders.bar(rated));
        leaders.offer(rated, -loss);
    }
}

fn four_plies(survey: &mut Survey, breadth: Breadth, moves: &[Cell], leaders: &mut Leaders) {
    let mut moves: Vec<_> = Rated::unrated(moves).collect();
    for rated in &mut moves {
        rated.value = survey.gain(rated.cell, Side::Mover) + survey.gain(rated.cell, Side::Waiter);
    }
    keep_first(&mut moves, breadth.width(), |a, b| b.cmp(a));
    for rated in moves {
        let (gain, mut reply) = (
            survey.gain(rated.cell, Side::Mover),
            Leaders::new(Wanted::First),
        );
        survey.with_stone(rated.cell, Side::Mover, |survey| {
            let search = ThreePlies::new(survey, Side::Waiter, breadth);
            let replies: Vec<_> = search
                .urgent
                .iter()
                .copied()
                .take(breadth.width())
                .collect();
            search.search(survey, &replies, gain - leaders.bar(rated), &mut reply);
        });
        leaders.offer(rated, gain - reply.best.value);
    }
}

/// Takes turns at finding the best reply to the most promising move, and at trying that reply
/// against all the other moves. A few replies usually refute them all.
struct ThreePlies {
    side: Side,
    outlook: Outlook,
    /// The other side's gains, by cell.
    losses: [Value; Cell::COUNT],
    /// The empty cells, by the sum of both sides' gains there, and last those that `outlook` does not list.
    urgent: Vec<Cell>,
    /// It says how many of those are tried as replies, besides the likely ones.
    breadth: Breadth,
}

impl ThreePlies {
    fn new(survey: &Survey, side: Side, breadth: Breadth) -> Self {
        let outlook = Outlook::new(survey, side, breadth);
        let losses = survey.gains(side.other());
        let urgent = rank(survey.empty() - outlook.unlisted, |cell| {
            outlook.gain(cell) + losses[cell.index()]
        });
        let urgent = urgent.into_iter().map(cell_of);
        Self {
            side,
            urgent: urgent.chain(outlook.unlisted).collect(),
            outlook,
            losses,
            breadth,
        }
    }

    /// Finds the best of `moves`, or any whose value is `enough`.
    fn search(mut self, survey: &mut Survey, moves: &[Cell], enough: Value, leaders: &mut Leaders) {
        let mut open: Vec<_> = Rated::unrated(moves).collect();
        let mut tried = Bitboard::EMPTY;
        let mut next = moves.iter().position(|&cell| cell == self.urgent[0]);
        while let Some(index) = next {
            let rated = open.swap_remove(index);
            let (value, reply) = self.answer(survey, rated.cell, leaders.bar(rated));
            leaders.offer(rated, value);
            if leaders.best.value >= enough {
                break;
            }
            next = leaders.sift(&mut open);
            if !open.is_empty() && !tried.contains(reply) {
                tried = tried | Bitboard::of(reply);
                self.bound(survey, reply, &mut open, leaders);
                next = leaders.sift(&mut open);
            }
        }
    }

    /// A move's value and the best reply, or any reply that holds the value to `floor`.
    fn answer(&mut self, survey: &mut Survey, cell: Cell, floor: Value) -> (Value, Cell) {
        let (first, contested) = (self.outlook.gain(cell), survey.contested(cell));
        let (mut worst, mut found) = (UNBOUNDED, 0);
        self.outlook
            .with_stone(survey, (cell, self.side), |survey, outlook| {
                let likely = outlook.likely(cell);
                let (next, gain) = outlook.best_first().next().expect("two cells are left");
                // Any other reply gains what it did, and leaves the best next move as it is.
                let contested = contested | survey.contested(next) | Bitboard::of(next);
                let replies = self.urgent.iter().enumerate().filter(|&(index, &reply)| {
                    reply != cell && (index < self.breadth.width() || likely.contains(reply))
                });
                for (index, &reply) in replies {
                    if first + gain - self.losses[reply.index()] >= worst
                        && !contested.contains(reply)
                    {
                        continue;
                    }
                    let value = first + outlook.exchange(survey, reply, worst - first);
                    if value < worst {
                        (worst, found) = (value, index);
                    }
                    if worst <= floor {
                        break;
                    }
                }
            });
        self.urgent[..=found].rotate_right(1);
        (worst, self.urgent[0])
    }

    /// Lowers the bounds of `moves` to their values against `reply`. The order in which stones are
    /// placed does not change a position, so the reply is placed first, once for all.
    fn bound(&self, survey: &mut Survey, reply: Cell, moves: &mut [Rated], leaders: &Leaders) {
        let (other, loss) = (self.side.other(), self.losses[reply.index()]);
        self.outlook
            .with_stone(survey, (reply, other), |survey, outlook| {
                // A refuted move has been tried with every other, so no later one need try it.
                // Those beside groups go first, which spares most of the rest their stone.
                let mut refuted = Bitboard::EMPTY;
                let mut claimed = 0;
                for place in 0..moves.len() {
                    if outlook.claimed.contains(moves[place].cell) {
                        moves.swap(claimed, place);
                        claimed += 1;
                    }
                }
                let (remote, most) = (survey.remote(), outlook.most_after_remote(survey));
                for rated in moves.iter_mut().filter(|rated| rated.cell != reply) {
                    let bounds = [leaders.best.value - 1 + loss, rated.value + loss];
                    let mut gain = outlook.gain(rated.cell) + most;
                    if gain > bounds[0] || !remote.contains(rated.cell) {
                        gain = outlook.pair(survey, rated.cell, refuted, bounds);
                    }
                    rated.value = rated.value.min(gain - loss);
                    if gain <= bounds[0] && self.breadth == Breadth::Full {
                        refuted = refuted | Bitboard::of(rated.cell);
                    }
                }
            });
    }
}
