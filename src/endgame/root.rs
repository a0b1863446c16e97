//! Turns null-window tests of the first position into its value and its best moves.

use crate::game::Cell;
use crate::random::SplitMix;

use super::affinity::NOBODY;
use super::annealer::Verdict;
use super::graph::Graph;
use super::meter::{Meter, Stopped};
use super::order::Moves;
use super::pairing::Pairing;
use super::search::{Advice, Bound, Ground, Node, Search, CHANGES, PAIRING_CELLS};
use super::team::Team;
use super::worker::Worker;

/// The first pairings get this many times the usual effort: they give the first guess and bounds.
const FIRST_EFFORT: u32 = 10;

/// A thread's own state, and room for a graph for each move.
pub type Desk = (Box<Worker>, Vec<Graph>);

/// The search of one position that has an empty cell.
///
/// The first bounds and the order of the moves owe nothing to earlier searches, and a test names
/// the first move that passes it. So the best move is the same on any number of threads.
pub struct Root<'a, 'b> {
    ground: Ground<'a>,
    /// One for each thread.
    desks: &'a mut [Desk],
    meter: &'a mut Meter<'b>,
    graph: Graph,
    /// The defence of the side to move, and that of the other side.
    pairings: [Pairing; 2],
}

impl<'a, 'b> Root<'a, 'b> {
    pub fn new(
        ground: Ground<'a>,
        desks: &'a mut [Desk],
        meter: &'a mut Meter<'b>,
        graph: Graph,
    ) -> Self {
        for (number, (worker, stack)) in desks.iter_mut().enumerate() {
            worker.random = SplitMix::stream(0, number as u64);
            stack.resize(graph.cells(), graph.clone());
        }
        let dominance = &mut desks[0].0.dominance;
        dominance.take(&graph, ground.layout);
        let by_worth: Vec<_> = Moves::new(graph.empty, dominance, &graph, ground.layout).collect();
        let pairings = [true, false].map(|defender_moves| {
            let mut pairing = Pairing::new(&by_worth);
            pairing.fit(graph.empty, defender_moves);
            pairing
        });
        Self {
            ground,
            desks,
            meter,
            graph,
            pairings,
        }
    }

    /// The search of this thread by itself.
    fn alone(&mut self) -> (Search<'_, 'b>, &Graph, &[Pairing; 2]) {
        let search = Search {
            ground: self.ground,
            team: None,
            worker: &mut self.desks[0].0,
            meter: self.meter,
        };
        (search, &self.graph, &self.pairings)
    }

    /// Brings the bounds in the meter together. `hint` is tried first, and `guess` is the first
    /// target if there are no pairings to give a better one.
    pub fn solve(&mut self, hint: Option<Cell>, guess: i32) -> Result<(), Stopped> {
        let layout = self.ground.layout;
        let hint = hint.map(|cell| layout.number(cell));
        let mut guess = self.bracket(hint.is_none())?.unwrap_or(guess);
        let (mut search, graph, _) = self.alone();
        let dominance = &search.worker.dominance;
        let others =
            dominance.shortlist(graph, layout).candidates & !hint.map_or(0, |cell| 1 << cell);
        let mut others = Moves::new(others, dominance, graph, layout);
        search.weigh(&mut others, graph, guess)?;
        let mut moves: Vec<_> = hint.into_iter().chain(others).collect();
        // A good guess is off by little, so steps from it start small and then double.
        let mut step = 0;
        while !self.meter.outcome.is_exact() {
            self.meter.report()?;
            let before = self.meter.outcome;
            let target = guess.clamp(before.lower + 2, before.upper);
            let target = target + ((target - before.lower) & 1);
            self.narrow(&mut moves, target)?;
            let after = self.meter.outcome;
            let middle = (after.lower + after.upper) / 2;
            guess = if after.lower >= target {
                middle.min(after.lower + step)
            } else {
                middle.max(after.upper - step)
            };
            step = (2 * step + 2).min(before.upper - before.lower);
        }
        Ok(())
    }

    /// Proves first bounds by each side's best pairing, and returns their middle. The lower bound
    /// comes with a move, so it is kept only if `any_move` will do.
    fn bracket(&mut self, any_move: bool) -> Result<Option<i32>, Stopped> {
        let cells = self.graph.cells();
        let Some(scorer) = self.ground.scorer.filter(|_| cells >= PAIRING_CELLS) else {
            return Ok(None);
        };
        // Each bound is recorded once proved, so that even a short solve has something to show.
        let mut conceded = [0; 2];
        for (side, conceded) in conceded.iter_mut().enumerate() {
            let (mut search, graph, pairings) = self.alone();
            let mut annealer = search.annealer(graph, scorer, side, NOBODY);
            *conceded = annealer.concession(&pairings[side])?;
            self.record(side, *conceded, any_move);
        }
        let changes = FIRST_EFFORT * CHANGES.at(cells);
        for (side, conceded) in conceded.iter_mut().enumerate() {
            let mut trial = self.pairings[side].clone();
            loop {
                let (mut search, graph, _) = self.alone();
                let mut annealer = search.annealer(graph, scorer, side, NOBODY);
                let Verdict::Holds(margin) =
                    annealer.improve(&mut trial, None, *conceded - 2, changes)?
                else {
                    break;
                };
                (self.pairings[side], *conceded) = (trial.clone(), margin);
                self.record(side, margin, any_move);
            }
        }
        Ok(Some((conceded[1] - conceded[0]) / 2))
    }

    /// Takes as a bound the margin that the pairing of `side` has `conceded`.
    fn record(&mut self, side: usize, conceded: i32, any_move: bool) {
        let outcome = &mut self.meter.outcome;
        if side == 1 {
            outcome.upper = conceded;
        } else if any_move {
            outcome.lower = -conceded;
            outcome.best = self.pairings[0]
                .first_move()
                .map(|cell| self.ground.layout.cells[cell]);
        }
    }

    /// Moves one of the bounds to `target` or past it. One of `moves` is a best move, and stays so.
    fn narrow(&mut self, moves: &mut Vec<usize>, target: i32) -> Result<(), Stopped> {
        let bound = self.first_to_secure(moves, target, 0)?;
        let outcome = &mut self.meter.outcome;
        match bound.best {
            Some(cell) => {
                (outcome.lower, outcome.best) = (bound.value, Some(self.ground.layout.cells[cell]))
            }
            None => outcome.upper = bound.value.max(outcome.lower),
        }
        Ok(())
    }

    /// Those of `cells` that secure `margin`, which has the parity of a final margin.
    #[cfg(any(feature = "cli", test))]
    pub fn securing(&mut self, cells: &[Cell], margin: i32) -> Result<Vec<Cell>, Stopped> {
        let layout = self.ground.layout;
        let mut moves: Vec<_> = cells.iter().map(|&cell| layout.number(cell)).collect();
        let mut found = Vec::new();
        while self.first_to_secure(&mut moves, margin, 1)?.best.is_some() {
            found.push(layout.cells[moves.remove(0)]);
        }
        Ok(found)
    }

    /// Finds the first of `moves` that secures `target`, and drops those before it.
    fn first_to_secure(
        &mut self,
        moves: &mut Vec<usize>,
        target: i32,
        favourite: usize,
    ) -> Result<Bound, Stopped> {
        let mut bound = self.test(moves, target, favourite)?;
        while let Some(rank) = moves.iter().position(|&cell| Some(cell) == bound.best) {
            // A team may have passed over an earlier one.
            let earlier = if self.desks.len() > 1 { rank } else { 0 };
            let other = self.test(&moves[..earlier], target, 1)?;
            if other.best.is_none() {
                moves.drain(..rank);
                break;
            }
            bound = other;
        }
        Ok(bound)
    }

    /// Tests whether one of `moves` secures `target`.
    fn test(&mut self, moves: &[usize], target: i32, favourite: usize) -> Result<Bound, Stopped> {
        let (ground, graph) = (self.ground, &self.graph);
        let key = graph.key(ground.table.salt());
        let advice = Advice {
            pairings: self.pairings.each_ref(),
            favourite,
            last: NOBODY,
        };
        let open = moves.iter().fold(0, |set, cell| set | 1 << cell);
        let errand = |(worker, stack): &mut Desk, team: Option<&Team>, meter: &mut Meter| {
            let mut search = Search {
                ground,
                team,
                worker,
                meter,
            };
            let node = Node { graph, key, target };
            search.try_moves(node, stack, advice, moves.iter().copied(), open)
        };
        #[cfg(feature = "cli")]
        if self.desks.len() > 1 && open != 0 {
            let errand =
                |desk: &mut _, team: &_, meter: &mut Meter| errand(desk, Some(team), meter);
            return super::team::together(self.desks, self.meter, &errand);
        }
        errand(&mut self.desks[0], None, self.meter)
    }
}
