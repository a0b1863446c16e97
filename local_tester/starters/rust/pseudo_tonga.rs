//! The bot. It takes the cell that is worth most at once: to itself, or to the opponent.

use std::collections::{BTreeMap, BTreeSet};
use std::env;

type Cell = (i32, i32);

#[derive(Default)]
pub struct PseudoTonga {
    /// What a point that is kept from the opponent is worth.
    block: f64,
    /// What each step from the edge is worth.
    centre: f64,
    size: i32,
    mine: Side,
    theirs: Side,
    nodes: usize,
    time_left_ms: u64,
}

impl PseudoTonga {
    /// The first turn. `row` and `col` are the opponent's move, or -1 if there is none.
    pub fn init(&mut self, n: i32, row: i32, col: i32) -> Cell {
        // Two numbers to tune, which the environment can set.
        self.block = setting("BLOCK", 1.0);
        self.centre = setting("CENTRE", 0.0);
        self.size = n;
        self.r#move(row, col)
    }

    /// Every later turn. Both return the bot's move as `(row, col)`.
    pub fn r#move(&mut self, row: i32, col: i32) -> Cell {
        if row >= 0 {
            self.theirs.place((row, col));
        }
        let empty: Vec<Cell> = (0..self.size * self.size)
            .map(|index| (index / self.size, index % self.size))
            .filter(|&cell| !self.mine.holds(cell) && !self.theirs.holds(cell))
            .collect();
        self.nodes = empty.len();
        let best = empty
            .into_iter()
            .min_by(|&one, &other| self.worth(other).total_cmp(&self.worth(one)))
            .expect("the board has an empty cell");
        self.mine.place(best);
        best
    }

    fn worth(&self, cell @ (row, col): Cell) -> f64 {
        let from_edge = row.min(col).min(self.size - 1 - row.max(col));
        f64::from(self.mine.gain(cell))
            + self.block * f64::from(self.theirs.gain(cell))
            + self.centre * f64::from(from_edge)
    }

    // The contest had none of the next three, and main.rs does without those that are missing.

    /// A stone of a forced opening, before `init`.
    pub fn forced_stone(&mut self, row: i32, col: i32, mine: bool) {
        if mine {
            self.mine.place((row, col));
        } else {
            self.theirs.place((row, col));
        }
    }

    /// The time that is left for the whole game, before each turn. A search would share it out.
    pub fn set_time_left(&mut self, ms: u64) {
        self.time_left_ms = ms;
    }

    /// What to log about the move just chosen. The tester keeps `depth`, `nodes` and `margin`.
    pub fn search_info(&self) -> String {
        format!("depth 1 nodes {} left {}", self.nodes, self.time_left_ms)
    }
}

fn setting(name: &str, fallback: f64) -> f64 {
    env::var(name).map_or(fallback, |text| text.parse().expect("a number"))
}

/// The stones of one player.
#[derive(Default)]
struct Side {
    /// For each stone, an index into `areas`.
    group_of: BTreeMap<Cell, usize>,
    areas: Vec<i32>,
}

impl Side {
    fn holds(&self, cell: Cell) -> bool {
        self.group_of.contains_key(&cell)
    }

    fn groups_beside(&self, (row, col): Cell) -> BTreeSet<usize> {
        [(-1, 0), (1, 0), (0, -1), (0, 1)]
            .iter()
            .filter_map(|(down, right)| self.group_of.get(&(row + down, col + right)).copied())
            .collect()
    }

    /// The points that a stone on this cell would add.
    fn gain(&self, cell: Cell) -> i32 {
        let (mut area, mut before) = (1, 0);
        for group in self.groups_beside(cell) {
            area += self.areas[group];
            before += self.areas[group].pow(2);
        }
        area * area - before
    }

    fn place(&mut self, cell: Cell) {
        let (joined, merged) = (self.groups_beside(cell), self.areas.len());
        let area: i32 = joined.iter().map(|&group| self.areas[group]).sum();
        self.areas.push(area + 1);
        for group in self.group_of.values_mut() {
            if joined.contains(group) {
                *group = merged;
            }
        }
        self.group_of.insert(cell, merged);
    }
}
