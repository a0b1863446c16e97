//! The null-window search.
//!
//! A square has the parity of its root, so every final margin has that of the board's side. Targets
//! have it too, and the next margin below a target is two less.

use super::affinity::{Affinity, NOBODY};
use super::annealer::{Annealer, Verdict};
use super::graph::Graph;
use super::influence::influence;
use super::last;
use super::layout::{members, Layout, Set};
use super::meter::{Meter, Stopped, POSITION};
use super::order::Moves;
use super::pairing::Pairing;
use super::scorer::Scorer;
use super::table::Entries;
use super::team::Team;
use super::worker::Worker;

/// With fewer empty cells than this, searching is quicker than looking for a pairing.
pub const PAIRING_CELLS: usize = 8;
/// With fewer empty cells than this, a better order of moves does not repay the sampling.
const SAMPLING_CELLS: usize = 12;
/// With fewer empty cells than this, pairings are too cheap to be worth learning from.
const LEARNING_CELLS: usize = 12;
/// With fewer empty cells than this, a search is over before another thread could join it.
const SHARED_CELLS: usize = 14;
/// The promise that a move gains by being the first of the best pairing found, and by having last
/// refuted the move before.
const FAVOUR: i32 = 100;

/// The changes that one attempt at a pairing tries, by the number of empty cells.
pub const CHANGES: Effort = Effort {
    least: 10,
    growth: 119,
    most: 20_000,
};
/// The random endings that order the moves.
const SAMPLES: Effort = Effort {
    least: 20,
    growth: 132,
    most: 50_000,
};

/// An amount of work that grows with the search that it may save.
pub struct Effort {
    /// The amount at [`PAIRING_CELLS`].
    least: u32,
    /// The factor for each further cell, in percent.
    growth: u32,
    most: u32,
}

impl Effort {
    pub fn at(&self, cells: usize) -> u32 {
        let hundredths = (PAIRING_CELLS..cells).fold(100 * self.least, |amount, _| {
            (100 * self.most).min(amount * self.growth / 100)
        });
        hundredths / 100
    }
}

/// What a position inherits from the one before. It only guides the search.
#[derive(Clone, Copy)]
pub struct Advice<'a> {
    /// Pairings to start from: the defence of the side to move, and that of the other side.
    pub pairings: [&'a Pairing; 2],
    /// Which of those two sides is expected to succeed.
    pub favourite: usize,
    /// The move that led here.
    pub last: usize,
}

/// The answer to a test: a lower bound if it is the target or more, and else an upper bound.
#[derive(Clone, Copy)]
pub struct Bound {
    pub value: i32,
    /// The move that secures a lower bound, if it is known.
    pub best: Option<usize>,
    /// Whether it is a lower bound by the pairing that is now the last move's refutation.
    is_paired: bool,
}

impl Bound {
    fn new(value: i32, best: Option<usize>) -> Self {
        Self {
            value,
            best,
            is_paired: false,
        }
    }
}

/// What all threads share.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub layout: &'a Layout,
    /// Absent if its tables would be too large, or the position is too small to repay them.
    pub scorer: Option<&'a Scorer>,
    pub table: Entries<'a>,
}

/// One thread's search.
pub struct Search<'a, 'b> {
    pub ground: Ground<'a>,
    pub team: Option<&'a Team>,
    pub worker: &'a mut Worker,
    pub meter: &'a mut Meter<'b>,
}

/// A position in the search, and the margin that it is tested for.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub graph: &'a Graph,
    pub key: u64,
    pub target: i32,
}

impl<'a, 'b> Search<'a, 'b> {
    /// Tests whether the value of `graph` is at least `target`. `stack` is room for the graphs
    /// that follow.
    fn test(
        &mut self,
        graph: &Graph,
        stack: &mut [Graph],
        target: i32,
        advice: Advice,
    ) -> Result<Bound, Stopped> {
        self.meter.spend(POSITION)?;
        let Ground { layout, table, .. } = self.ground;
        let by_gain = |gain| Bound::new(graph.margin + gain, None);
        if graph.cells() <= last::CELLS {
            return Ok(by_gain(last::gain(graph, layout)));
        }
        let (key, needed) = (graph.key(table.salt()), target - graph.margin);
        let mut entry = table.get(key);
        if let Some(gain) = entry.settles(needed) {
            return Ok(by_gain(gain));
        }
        let node = Node { graph, key, target };
        let bound = if let Some(team) = self.team_for(graph) {
            self.stop_if_overtaken()?;
            self.worker.path.push((key, needed));
            let bound = self.expand(node, stack, advice, entry.best);
            self.worker.path.pop();
            entry = table.get(key);
            match entry.settles(needed) {
                Some(gain) if !team.is_done() => return Ok(by_gain(gain)),
                _ => bound?,
            }
        } else {
            self.expand(node, stack, advice, entry.best)?
        };
        if bound.value >= target {
            (entry.lower, entry.best) = (bound.value - graph.margin, bound.best);
        } else {
            entry.upper = bound.value - graph.margin;
        }
        table.put(key, graph.cells(), entry);
        Ok(bound)
    }

    /// The team, if there is one and `graph` is worth sharing.
    fn team_for(&self, graph: &Graph) -> Option<&'a Team> {
        self.team.filter(|_| graph.cells() >= SHARED_CELLS)
    }

    /// Stops if another thread has settled a position above this one. [`Self::test`] goes on there.
    fn stop_if_overtaken(&self) -> Result<(), Stopped> {
        let is_open = |&(key, needed): &_| self.ground.table.get(key).settles(needed).is_none();
        let is_wanted = self.worker.path.iter().all(is_open);
        is_wanted.then_some(()).ok_or(Stopped)
    }

    /// Settles a test by twins, by a pairing, or else by trying moves, `known` first.
    fn expand(
        &mut self,
        node: Node,
        stack: &mut [Graph],
        advice: Advice,
        mut known: Option<usize>,
    ) -> Result<Bound, Stopped> {
        let (Node { graph, key, target }, layout) = (node, self.ground.layout);
        let scorer = self
            .ground
            .scorer
            .filter(|_| graph.cells() >= PAIRING_CELLS);
        self.worker.dominance.take(graph, layout);
        let shortlist = self.worker.dominance.shortlist(graph, layout);
        if let Some([ours, theirs]) = shortlist.twins {
            let ([child, grandchild], stack) = stack.split_first_chunk_mut().expect("two cells");
            child.play(graph, ours, layout);
            grandchild.play(child, theirs, layout);
            let bound = self.test(grandchild, stack, target, advice)?;
            return Ok(Bound::new(bound.value, None));
        }
        // Where another thread is already trying a move, it has found no pairing, and needs help.
        let joined = self
            .team_for(graph)
            .and_then(|team| members(shortlist.candidates).find(|&cell| team.is_marked(key, cell)));
        known = joined.or(known);
        let mut pairings;
        let mut advice = advice;
        if let Some(scorer) = scorer {
            pairings = advice.pairings.map(Pairing::clone);
            let attempts = if joined.is_none() && advice.favourite == 0 {
                3
            } else {
                1
            };
            if let Some(bound) = self.pair(node, scorer, &mut pairings, advice, attempts)? {
                return Ok(bound);
            }
            advice.pairings = pairings.each_ref();
        }
        let first = known.map_or(0, |cell| 1 << cell);
        let others = self.order(node, shortlist.candidates & !first, advice)?;
        let moves = known.into_iter().chain(others);
        let bound = self.try_moves(node, stack, advice, moves, shortlist.candidates | first)?;
        if let Some(cell) = bound.best.filter(|_| graph.cells() >= LEARNING_CELLS) {
            self.worker.lessons[graph.mover.index()].replies[advice.last] = cell;
        }
        Ok(bound)
    }

    /// Orders `cells` of the graph last taken, and roughly if all are expected to fail.
    fn order(&mut self, node: Node, cells: Set, advice: Advice) -> Result<Moves, Stopped> {
        let graph = node.graph;
        let mut moves = Moves::new(cells, &self.worker.dominance, graph, self.ground.layout);
        if advice.favourite == 0 && self.weigh(&mut moves, graph, node.target)? {
            let reply = self.worker.lessons[graph.mover.index()].replies[advice.last];
            moves.favour(reply, FAVOUR);
            moves.favour(advice.pairings[0].first_move().unwrap_or(NOBODY), FAVOUR);
        }
        Ok(moves)
    }

    /// Tries `moves`, which are the cells of `open`, until one reaches the target. Those that
    /// another thread is searching come last.
    pub fn try_moves(
        &mut self,
        node: Node,
        stack: &mut [Graph],
        mut advice: Advice,
        mut moves: impl Iterator<Item = usize>,
        mut open: Set,
    ) -> Result<Bound, Stopped> {
        let Node { graph, key, target } = node;
        let (child, stack) = stack.split_first_mut().expect("a graph for each cell");
        let (team, mut best) = (self.team_for(graph), i32::MIN);
        let mut defence = None;
        while open != 0 {
            let is_free = |cell: usize| {
                // A first move that is expected to succeed is for all threads to prove.
                advice.favourite == 0 && best == i32::MIN
                    || team.is_none_or(|team| !team.is_marked(key, cell))
            };
            let next = moves.find(|&cell| open >> cell & 1 != 0 && is_free(cell));
            let cell = next.unwrap_or(open.trailing_zeros() as usize);
            open &= !(1 << cell);
            let _mark = team.and_then(|team| team.mark(key, cell));
            child.play(graph, cell, self.ground.layout);
            let passed_on = Advice {
                pairings: [
                    defence.as_ref().unwrap_or(advice.pairings[1]),
                    advice.pairings[0],
                ],
                favourite: 1 - advice.favourite,
                last: cell,
            };
            let reply = self.test(child, stack, 2 - target, passed_on)?;
            best = best.max(-reply.value);
            if best >= target {
                return Ok(Bound::new(best, Some(cell)));
            }
            advice.favourite = 1;
            if let Some(scorer) = self.ground.scorer.filter(|_| reply.is_paired) {
                // The pairing that refuted one move is the best start against the next.
                let refutations = &self.worker.lessons[child.mover.index()].refutations;
                let pairing = defence.insert(refutations[cell].clone());
                if open.count_ones() > 1 {
                    let mut annealer = self.annealer(graph, scorer, 1, cell);
                    let (harmless, most) = annealer.harmless(pairing, open, target - 2)?;
                    if harmless != 0 {
                        (open, best) = (open & !harmless, best.max(most));
                    }
                }
                pairing.take_back(cell);
            }
        }
        Ok(Bound::new(best, None))
    }

    /// Looks for a pairing that settles a test: for the favourite, then briefly for the other side,
    /// and then for whichever came closer.
    fn pair(
        &mut self,
        Node { graph, target, .. }: Node,
        scorer: &Scorer,
        pairings: &mut [Pairing; 2],
        Advice {
            favourite, last, ..
        }: Advice,
        attempts: usize,
    ) -> Result<Option<Bound>, Stopped> {
        let changes = CHANGES.at(graph.cells());
        let limits = [-target, target - 2];
        let mut excess = [0; 2];
        for attempt in 0..attempts {
            let side = if attempt < 2 {
                let side = favourite ^ attempt;
                pairings[side].fit(graph.empty, side == 0);
                side
            } else {
                usize::from(excess[1] < excess[0])
            };
            let defender = [graph.mover, !graph.mover][side].index();
            let lessons = &mut self.worker.lessons[defender];
            let refutation = (attempt == 0 && side == 0 && graph.cells() >= LEARNING_CELLS)
                .then_some((&lessons.refutations[last], graph.empty));
            let mut annealer = Annealer {
                attacker: scorer.view(graph, [!graph.mover, graph.mover][side]),
                affinity: &lessons.affinity,
                last,
                changes: &mut self.worker.changes,
                random: &mut self.worker.random,
                meter: self.meter,
            };
            let changes = if attempt == 1 { changes / 4 } else { changes };
            let pairing = &mut pairings[side];
            match annealer.improve(pairing, refutation, limits[side], changes)? {
                Verdict::Holds(margin) => {
                    if graph.cells() >= LEARNING_CELLS {
                        lessons.affinity.learn(pairing, graph.empty, last);
                        self.meter.spend(graph.cells() as u64)?;
                    }
                    if side == 1 {
                        return Ok(Some(Bound::new(margin, None)));
                    }
                    lessons.refutations[last].clone_from(pairing);
                    return Ok(Some(Bound {
                        is_paired: true,
                        ..Bound::new(-margin, pairing.first_move())
                    }));
                }
                Verdict::Fails(margin) => excess[side] = margin - limits[side],
            }
        }
        Ok(None)
    }

    /// An annealer that has learnt nothing, for the defence of the side to move (`side` 0) or of the
    /// other (1).
    pub fn annealer<'c>(
        &'c mut self,
        graph: &Graph,
        scorer: &'c Scorer,
        side: usize,
        last: usize,
    ) -> Annealer<'c, 'b> {
        Annealer {
            attacker: scorer.view(graph, [!graph.mover, graph.mover][side]),
            affinity: &Affinity::BLANK,
            last,
            changes: &mut self.worker.changes,
            random: &mut self.worker.random,
            meter: self.meter,
        }
    }

    /// Blends into `moves` their influence on a test against `target`, if that is worth measuring.
    pub fn weigh(
        &mut self,
        moves: &mut Moves,
        graph: &Graph,
        target: i32,
    ) -> Result<bool, Stopped> {
        let Some(scorer) = self
            .ground
            .scorer
            .filter(|_| graph.cells() >= SAMPLING_CELLS)
        else {
            return Ok(false);
        };
        let (mover, samples) = (scorer.view(graph, graph.mover), SAMPLES.at(graph.cells()));
        let (random, meter) = (&mut self.worker.random, &mut *self.meter);
        moves.weigh(&influence(
            mover,
            graph.empty,
            target,
            samples,
            random,
            meter,
        )?);
        Ok(true)
    }
}
