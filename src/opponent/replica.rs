//! Fixed-depth minimax players, like the contest's server. A position is worth the sum of the
//! [`Worth`] of the mover's groups, less that of the other side's.

use std::sync::LazyLock;

use super::minimax::{self, Wanted};
use super::outlook::Breadth;
use super::survey::Survey;
use super::worth::Perimeter;
use super::{family, Worth};
use crate::eval::Style;
use crate::game::{Bitboard, Cell, Position};
use crate::options::{Server, Ties};
use crate::simd::Instructions;

/// What a group scores at the end of the game.
pub(super) static POINTS: LazyLock<Worth> = LazyLock::new(|| Worth::blind(|area| area * area));

/// A search depth and an evaluation.
#[derive(Clone)]
pub struct Replica {
    pub(super) plies: usize,
    pub(super) breadth: Breadth,
    pub(super) worth: Worth,
    /// Which reconstruction of the server it is, if any.
    pub(super) server: Option<Server>,
}

impl Replica {
    /// Exact minimax of three plies.
    pub fn three_plies(worth: Worth) -> Self {
        Self {
            plies: 3,
            breadth: Breadth::Full,
            worth,
            server: None,
        }
    }

    /// A reconstruction of the contest's server.
    pub fn of_server(server: Server) -> Self {
        let product = || Worth::product(|area| area * area, |perimeter| perimeter);
        let worth = match server {
            Server::Liberties => product(),
            Server::Contacts => product().reading(Perimeter::Contacts),
            Server::Boundary => product().reading(Perimeter::Boundary),
            Server::Squares => POINTS.clone(),
        };
        Self {
            server: Some(server),
            ..Self::three_plies(worth)
        }
    }

    /// The member of the family that these random words draw.
    pub fn of_family(mut word: impl FnMut() -> u32) -> Self {
        let mut random = family::Random(&mut word);
        Self {
            plies: family::draw_plies(&mut random),
            breadth: Breadth::Narrow,
            worth: family::draw_worth(&mut random),
            server: None,
        }
    }

    /// How far it looks ahead: 2, 3 or 4.
    pub fn plies(&self) -> usize {
        self.plies
    }

    /// How much liberties matter to it: 0 for not at all, 1 for a little, 2 for much.
    pub fn style(&self) -> usize {
        if self.worth.is_blind() {
            0
        } else if self.worth.care_for_liberties() < 0.3 {
            1
        } else {
            2
        }
    }

    /// The style of the network's that is nearest to it.
    pub(crate) fn network_style(&self) -> Style {
        match self.server {
            Some(Server::Liberties) => Style::Server(0),
            Some(Server::Contacts) => Style::Server(1),
            Some(Server::Boundary) => Style::Server(2),
            Some(Server::Squares) | None => self.family_style(),
        }
    }

    /// The nearest of the family's styles.
    pub(super) fn family_style(&self) -> Style {
        Style::Shallow(match self.worth.perimeter {
            Perimeter::Boundary => 0,
            _ => self.style() as u8,
        })
    }

    /// Its move in a position that has an empty cell. `below` draws a number below a bound, for
    /// its opening and for random ties.
    pub fn play(
        &self,
        position: &Position,
        ties: Ties,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Cell {
        let (mut moves, side) = (
            Vec::from_iter(position.empty_cells()),
            position.size().side(),
        );
        if moves.len() == side * side {
            let [row, col] = [(); 2].map(|()| (side - 1) / 2 + below(2 - side % 2));
            return moves[row * side + col];
        }
        match ties {
            Ties::First => {}
            Ties::Last => moves.reverse(),
            Ties::Random => {
                let count = moves.len();
                (0..count).for_each(|first| moves.swap(first, first + below(count - first)));
            }
        }
        let mover = position.to_move();
        self.choose(position.stones(mover), position.stones(!mover), &moves)
    }

    /// The first of its best moves in `order`, which lists all the empty cells, and one at least.
    pub(super) fn choose(&self, mover: Bitboard, waiter: Bitboard, order: &[Cell]) -> Cell {
        self.search([mover, waiter], order, Wanted::First, Instructions::Native)
            .first()
    }

    /// All its best moves in a position that has an empty cell.
    pub(crate) fn best_moves(&self, position: &Position, instructions: Instructions) -> Bitboard {
        let mover = position.to_move();
        let mut moves = Vec::with_capacity(position.empty_count());
        moves.extend(position.empty_cells());
        self.search(
            [position.stones(mover), position.stones(!mover)],
            &moves,
            Wanted::All,
            instructions,
        )
    }

    fn search(
        &self,
        [mover, waiter]: [Bitboard; 2],
        moves: &[Cell],
        wanted: Wanted,
        instructions: Instructions,
    ) -> Bitboard {
        let (plies, worth) = if moves.len() <= self.plies {
            (moves.len(), &*POINTS)
        } else {
            (self.plies, &self.worth)
        };
        let mut survey = Survey::new(worth, moves.iter().copied().collect(), instructions);
        survey.add_stones(mover, waiter);
        minimax::best_moves(&mut survey, plies, self.breadth, moves, wanted)
    }
}
