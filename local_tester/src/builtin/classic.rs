//! A reconstruction of the design that came 18th in the contest: iterative-deepening PVS with
//! history, counted killers and null move, no transposition table, and a flood fill at every leaf.

use std::cmp::Reverse;

use super::grid::{Grid, Mark, Spot, Table, empty_spots};
use super::{Budget, Choice, Turn};
use crate::board::Colour;
use crate::record::Thought;

const MAX_DEPTH: usize = 15;
const KILLERS: usize = 4;
/// A null move is searched this much less deep than a real one.
const NULL_REDUCTION: usize = 2;
const INFINITY: i32 = i32::MAX / 2;
const NODES_PER_CLOCK_READING: u64 = 256;

pub fn choose(Turn { board, budget, .. }: Turn) -> Choice {
    let stones = board
        .size()
        .cells()
        .filter(|&cell| board.stone(cell).is_some());
    let spots = empty_spots(board);
    let mut search = Search {
        grid: Grid::from(board),
        stones: stones.map(Spot::of).collect(),
        area: board.size().area(),
        history: [Table::filled(0), Table::filled(0)],
        killers: Default::default(),
        best_move: spots[0],
        spots,
        move_stack: Vec::new(),
        visits: Table::filled(0),
        fills: 0,
        budget,
        nodes: 0,
    };
    let depths = 1..=MAX_DEPTH.min(board.empty_count());
    let root = |depth| Node {
        colour: board.to_move(),
        depth,
        ply: 0,
        may_pass: false,
    };
    let depth = depths
        .take_while(|&depth| search.pvs(root(depth), -INFINITY, INFINITY).is_some())
        .count();
    let thought = Thought {
        depth: Some(depth as u32),
        nodes: Some(search.nodes),
        margin: None,
    };
    (search.best_move.cell(), Some(thought))
}

#[derive(Clone, Copy)]
struct Node {
    colour: Colour,
    depth: usize,
    ply: usize,
    may_pass: bool,
}

impl Node {
    fn child(self) -> Self {
        Self {
            colour: !self.colour,
            depth: self.depth.saturating_sub(1),
            ply: self.ply + 1,
            may_pass: true,
        }
    }
}

/// The moves that were most often best at one ply, with their counts, highest first.
#[derive(Clone, Copy, Default)]
struct Killers([(Spot, u32); KILLERS]);

impl Killers {
    fn credit(&mut self, spot: Spot) {
        match self.0.iter_mut().find(|killer| killer.0 == spot) {
            Some(killer) => killer.1 += 1,
            None => self.0[KILLERS - 1] = (spot, 1),
        }
        self.0.sort_by_key(|&(_, count)| Reverse(count));
    }
}

struct Search {
    grid: Grid,
    stones: Vec<Spot>,
    /// The spots that are empty at the root.
    spots: Vec<Spot>,
    area: usize,
    history: [Table<u64>; 2],
    killers: [Killers; MAX_DEPTH + 1],
    best_move: Spot,
    /// The untried moves of the nodes on the current path, with their priorities.
    move_stack: Vec<(u64, Spot)>,
    /// The number of the flood fill that last reached each spot.
    visits: Table<u64>,
    fills: u64,
    budget: Budget,
    nodes: u64,
}

impl Search {
    /// The value for the side to move, unless the budget ran out.
    fn pvs(&mut self, node: Node, mut alpha: i32, beta: i32) -> Option<i32> {
        self.nodes += 1;
        if self.budget.is_spent(self.nodes, NODES_PER_CLOCK_READING) {
            return None;
        }
        // A lone empty cell is always filled, for the sake of an exact score.
        let empty = self.area - self.stones.len();
        if empty == 0 || (node.depth == 0 && empty > 1) {
            return Some(self.evaluate(node.colour));
        }
        if node.may_pass && node.depth > NULL_REDUCTION && node.depth + 1 < empty {
            let depth = node.depth - 1 - NULL_REDUCTION;
            let value = -self.pvs(
                Node {
                    depth,
                    may_pass: false,
                    ..node.child()
                },
                -beta,
                1 - beta,
            )?;
            if value >= beta {
                return Some(value);
            }
        }
        let base = self.move_stack.len();
        self.push_moves(node);
        let mut best = (-INFINITY, Spot::default());
        while let Some(spot) = (alpha < beta).then(|| self.pop_best_move(base)).flatten() {
            let value = self.try_move(node, spot, best.0 == -INFINITY, alpha, beta)?;
            if value > best.0 {
                best = (value, spot);
                alpha = alpha.max(value);
                if node.ply == 0 {
                    self.best_move = spot;
                }
            }
        }
        self.move_stack.truncate(base);
        self.history[node.colour.index()][best.1] += 1 << node.depth;
        self.killers[node.ply].credit(best.1);
        Some(best.0)
    }

    /// Every move but the first must get past a null window to earn a full one.
    fn try_move(
        &mut self,
        node: Node,
        spot: Spot,
        is_first: bool,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        self.grid[spot] = node.colour.into();
        self.stones.push(spot);
        let ceiling = if is_first { beta } else { alpha + 1 };
        let mut value = -self.pvs(node.child(), -ceiling, -alpha)?;
        if (ceiling..beta).contains(&value) {
            value = -self.pvs(node.child(), -beta, -alpha)?;
        }
        self.stones.pop();
        self.grid[spot] = Mark::Empty;
        Some(value)
    }

    /// The root's best move comes first, then the killers, then the rest by history.
    fn push_moves(&mut self, node: Node) {
        let (history, killers) = (
            &self.history[node.colour.index()],
            &self.killers[node.ply].0,
        );
        let priority = |spot| match killers.iter().position(|killer| killer.0 == spot) {
            _ if node.ply == 0 && spot == self.best_move => u64::MAX,
            Some(rank) => u64::MAX - 1 - rank as u64,
            None => history[spot],
        };
        let moves = self
            .spots
            .iter()
            .rev()
            .filter(|&&spot| self.grid[spot] == Mark::Empty);
        self.move_stack
            .extend(moves.map(|&spot| (priority(spot), spot)));
    }

    fn pop_best_move(&mut self, base: usize) -> Option<Spot> {
        let moves = self.move_stack[base..].iter().enumerate();
        let (index, _) = moves.max_by_key(|(_, entry)| entry.0)?;
        Some(self.move_stack.swap_remove(base + index).1)
    }

    /// A group is worth its area squared, times its liberties until the board is full.
    fn evaluate(&mut self, colour: Colour) -> i32 {
        let (earlier_fills, is_full) = (self.fills, self.stones.len() == self.area);
        let mut balance = 0;
        for &stone in &self.stones {
            if self.visits[stone] <= earlier_fills {
                self.fills += 1;
                let (area, liberties) = flood(&self.grid, &mut self.visits, self.fills, stone);
                let worth = area * area * if is_full { 1 } else { liberties };
                balance += if self.grid[stone] == colour.into() {
                    worth
                } else {
                    -worth
                };
            }
        }
        balance
    }
}

/// The area and the liberties that fill number `fill` has yet to reach from `stone`.
fn flood(grid: &Grid, visits: &mut Table<u64>, fill: u64, stone: Spot) -> (i32, i32) {
    visits[stone] = fill;
    let (mut area, mut liberties) = (1, 0);
    for next in stone.neighbours() {
        if grid[next] == Mark::Empty {
            liberties += i32::from(visits[next] != fill);
            visits[next] = fill;
        } else if grid[next] == grid[stone] && visits[next] != fill {
            let beyond = flood(grid, visits, fill, next);
            area += beyond.0;
            liberties += beyond.1;
        }
    }
    (area, liberties)
}
