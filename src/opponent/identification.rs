//! Finds the description of a server from as many of its moves as there are.
//!
//! The search itself sees only a few of them. Its leader is checked against all, and the moves that
//! refute it join those few.

use super::inquiry::{Inquiry, Scope, MOST_OBSERVATIONS};
use crate::description::{Server, Ties};
use crate::game::{Bitboard, Bits, Cell, Position};
use crate::simd::Instructions;

/// They take about 90 MiB at most.
const MOST_HYPOTHESES: usize = 200_000;
/// How many leaders are followed.
const LEADERS: usize = 8;
/// With no more empty cells than this, a move may tell how a full board is valued, and nothing else.
const LAST_CELLS: usize = 4;
/// The moves that the search starts from, and the most that one refuted leader adds.
const FIRST_MOVES: usize = 20;
const REFUTATIONS: usize = 4;
/// The nodes of the search between two checks of its leader.
const ROUND_NODES: usize = 2000;
/// A fixed rule for ties may fail on this part of the ties, as rounding can split what is equal.
const SPLIT_TIES: f64 = 0.02;

/// A cell that the server chose, and where.
pub type Move = (Position, Cell);

/// The moves of one server, and what has been made of them.
pub struct Identification {
    /// Those of the smallest boards first, as they are the quickest to test.
    moves: Vec<Move>,
    /// Those that the search sees.
    shown: Vec<Move>,
    inquiry: Inquiry,
}

impl Default for Identification {
    fn default() -> Self {
        let scope = Scope {
            most_hypotheses: MOST_HYPOTHESES,
            is_patient: true,
            instructions: Instructions::Native,
        };
        Self {
            moves: Vec::new(),
            shown: Vec::new(),
            inquiry: Inquiry::new(1.0, None, scope),
        }
    }
}

impl Identification {
    /// Takes in more moves. One on an empty board is a rule of its own, and is left out.
    pub fn add(&mut self, moves: &[Move]) {
        let is_searched = |(position, _): &&Move| position.empty_count() < position.size().area();
        self.moves.extend(moves.iter().filter(is_searched));
        self.moves.sort_by_key(|(position, _)| position.size());
    }

    /// The best description that it can find before `keep_going`, which is asked before each node,
    /// says no. It returns sooner with one whose best moves hold every move.
    pub fn fit(&mut self, keep_going: &mut dyn FnMut() -> bool) -> Server {
        if self.shown.is_empty() {
            let telling = Vec::from_iter(self.telling().take(10 * FIRST_MOVES));
            let step = telling.len().div_ceil(FIRST_MOVES).max(1);
            telling
                .into_iter()
                .step_by(step)
                .for_each(|at| self.show(at));
        }
        let mut checked = None;
        loop {
            let mut nodes = 0..ROUND_NODES;
            let is_finished = self
                .inquiry
                .search(0.0, &mut || nodes.next().is_some() && keep_going());
            let leader = self.leaders().swap_remove(0);
            let mut refutations = Vec::new();
            if checked.replace(leader.clone()).as_ref() != Some(&leader) || is_finished {
                let misses = |&(position, cell): &Move| !best(&leader, &position).contains(cell);
                let unseen = self.telling().filter(|at| !self.shown.contains(at));
                refutations.extend(unseen.filter(misses).take(REFUTATIONS));
                if refutations.is_empty() && !self.shown.iter().any(misses) {
                    return self.completed(leader);
                }
            }
            refutations.truncate(MOST_OBSERVATIONS - self.shown.len());
            if is_finished && refutations.is_empty() || !keep_going() {
                return self.completed(leader);
            }
            refutations.into_iter().for_each(|at| self.show(at));
        }
    }

    /// The likeliest servers, of which there is one at least, best first.
    pub fn leaders(&mut self) -> Vec<Server> {
        let leaders = self.inquiry.leaders(LEADERS).into_iter();
        let servers = leaders.filter_map(|at| self.inquiry.hypotheses[at].server.as_deref());
        servers.cloned().collect()
    }

    /// The leaders but the first that fit every move too.
    pub fn rivals(&mut self) -> Vec<Server> {
        let mut rivals = self.leaders().split_off(1);
        rivals.retain(|rival| {
            self.telling()
                .all(|(position, cell)| best(rival, &position).contains(cell))
        });
        rivals
    }

    fn telling(&self) -> impl Iterator<Item = Move> + '_ {
        let moves = self.moves.iter().copied();
        moves.filter(|(position, _)| position.empty_count() > LAST_CELLS)
    }

    fn show(&mut self, (position, cell): Move) {
        let standing = &mut self.inquiry.leaders(LEADERS).into_iter();
        let by_chance = 1.0 / position.empty_count() as f64;
        self.inquiry
            .observe((position, cell), by_chance, standing, (0.0, 0.0));
        self.shown.push((position, cell));
    }

    /// Adds what the search leaves open: the worth of a full board, and the rule for ties.
    fn completed(&self, counting: Server) -> Server {
        let last = self
            .moves
            .iter()
            .filter(|(position, _)| position.empty_count() <= LAST_CELLS);
        let hits = |server: &Server| {
            last.clone()
                .filter(|(position, cell)| best(server, position).contains(*cell))
                .count()
        };
        let mut valuing = counting.clone();
        valuing.counts_points = false;
        let server = if hits(&valuing) > hits(&counting) {
            valuing
        } else {
            counting
        };

        let tied = self
            .moves
            .iter()
            .map(|&(position, cell)| (position.size(), cell, best(&server, &position)));
        let tied =
            Vec::from_iter(tied.filter(|(_, cell, best)| best.contains(*cell) && best.count() > 1));
        let by_chance: f64 = tied.iter().map(|at| -f64::from(at.2.count()).ln()).sum();
        let evidence = |ties: Ties| {
            let failures = tied
                .iter()
                .filter(|&&(size, cell, best)| !ties.narrow(best, size).contains(cell));
            let failures = failures.count() as f64;
            ties.prior().ln()
                + match ties {
                    Ties::Random => by_chance,
                    _ if failures > SPLIT_TIES * tied.len() as f64 => f64::MIN,
                    _ => failures * SPLIT_TIES.ln(),
                }
        };
        let ties = Ties::all()
            .into_iter()
            .max_by(|&a, &b| evidence(a).total_cmp(&evidence(b)));
        server.with_ties(ties.unwrap_or(Ties::Random))
    }
}

fn best(server: &Server, position: &Position) -> Bitboard {
    server.best_moves(position, Instructions::Native)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::SplitMix;

    #[test]
    fn a_description_is_found_from_moves_in_random_positions() {
        for description in [
            "liberties:snake",
            "area^2*(1+min(liberties,5)):random",
            "area^1.5*neighbours:last:plies=2:other=0.5",
            "area^3*rim:first:full=worth",
        ] {
            let (server, mut random): (Server, _) =
                (description.parse().unwrap(), SplitMix::new(1));
            let moves = Vec::from_iter((0..400).map(|number| {
                let position = random.position(7, 2 + number % 40);
                (
                    position,
                    server
                        .choose(&position, |bound| random.below(bound))
                        .unwrap(),
                )
            }));
            let (mut identification, mut nodes) = (Identification::default(), 0..100_000);
            identification.add(&moves);
            assert_eq!(identification.fit(&mut || nodes.next().is_some()), server);
        }
    }
}
