//! Monte Carlo tree search for the margin, with all-moves-as-first (AMAF) values.

use std::ops::Range;

use pseudotonga::internal::SplitMix;

use super::grid::{Grid, Mark, Spot, empty_spots};
use super::{Choice, Turn, playout};
use crate::board::Colour;
use crate::record::Thought;

/// A node gets children once it has had this many playouts.
const EXPANSION_VISITS: f32 = 6.0;
/// The visits at which a move's own mean counts about as much as its AMAF mean.
const EQUIVALENCE: f32 = 300.0;
/// The weight of exploration, in standard deviations of a playout's margin.
const EXPLORATION: f32 = 0.25;
/// Visits that every move is taken to have had, so that new ones get a finite bonus.
const PRIOR_VISITS: f32 = 10.0;
/// Bounds memory, and keeps counts exact in an `f32`.
const MAX_NODES: usize = 4_000_000;
const MAX_PLAYOUTS: u64 = 4_000_000;
const PLAYOUTS_PER_CLOCK_READING: u64 = 8;
const ROOT: usize = 0;

/// The search tree, as a column for each field so that a node's children can be rated in bulk.
/// Sums are of margins for the side that makes the node's move.
#[derive(Default)]
pub struct Tree {
    spots: Vec<Spot>,
    children: Vec<Range<u32>>,
    visits: Vec<f32>,
    sums: Vec<f32>,
    amaf_visits: Vec<f32>,
    amaf_sums: Vec<f32>,
    ratings: Vec<f32>,
}

impl Tree {
    pub fn choose(
        &mut self,
        Turn {
            board,
            budget,
            mut random,
        }: Turn,
    ) -> Choice {
        let (start, mut candidates) = (Grid::from(board), empty_spots(board));
        let mut random = SplitMix::new(random.below(u32::MAX as usize) as u64);
        self.spots.clear();
        self.fit_columns();
        self.spots.push(Spot::default());
        self.expand(ROOT, candidates.iter().copied());
        let (mut path, mut playouts) = (Vec::new(), 0);
        let (mut sum, mut squares, mut spread) = (0.0, 0.0, 1.0);
        loop {
            let mut grid = start.clone();
            let colour = self.descend(&mut grid, board.to_move(), spread, &mut path);
            let (empty, last) = (
                candidates.len() + 1 - path.len(),
                self.spots[path[path.len() - 1]],
            );
            playout::fill(&mut grid, &mut candidates, empty, colour, last, &mut random);
            let black_margin = playout::black_margin(&grid, board.size().side());
            let margin = if board.to_move() == Colour::Black {
                black_margin
            } else {
                -black_margin
            };
            self.back_up(&path, &grid, board.to_move(), margin as f32);
            playouts += 1;
            sum += f64::from(margin);
            squares += f64::from(margin).powi(2);
            let variance = squares / playouts as f64 - (sum / playouts as f64).powi(2);
            spread = 1.0 + variance.max(0.0).sqrt() as f32;
            if candidates.len() == 1
                || playouts == MAX_PLAYOUTS
                || budget.is_spent(playouts, PLAYOUTS_PER_CLOCK_READING)
            {
                return self.most_visited(playouts);
            }
        }
    }

    fn most_visited(&self, playouts: u64) -> Choice {
        let moves = self.children_of(ROOT);
        let best = moves.start + first_maximum(&self.visits[moves]);
        let margin = (self.sums[best] / self.visits[best]).round() as i32;
        (
            self.spots[best].cell(),
            Some(Thought {
                depth: None,
                nodes: Some(playouts),
                margin: Some(margin),
            }),
        )
    }

    fn children_of(&self, node: usize) -> Range<usize> {
        self.children[node].start as usize..self.children[node].end as usize
    }

    fn fit_columns(&mut self) {
        let length = self.spots.len();
        self.children.resize(length, 0..0);
        for column in [
            &mut self.visits,
            &mut self.sums,
            &mut self.amaf_visits,
            &mut self.amaf_sums,
        ] {
            column.resize(length, 0.0);
        }
    }

    fn expand(&mut self, node: usize, moves: impl Iterator<Item = Spot>) {
        let first = self.spots.len() as u32;
        self.spots.extend(moves);
        self.fit_columns();
        self.children[node] = first..self.spots.len() as u32;
    }

    /// Plays the best-rated moves down to a leaf, and returns whose turn it then is.
    fn descend(
        &mut self,
        grid: &mut Grid,
        mut colour: Colour,
        spread: f32,
        path: &mut Vec<usize>,
    ) -> Colour {
        let mut node = ROOT;
        path.clear();
        path.push(node);
        while !self.children[node].is_empty() {
            let siblings = self.children_of(node);
            node = self.select(node, spread);
            path.push(node);
            grid[self.spots[node]] = colour.into();
            colour = !colour;
            if self.visits[node] == EXPANSION_VISITS && self.spots.len() < MAX_NODES {
                let moves: Vec<Spot> = siblings
                    .filter(|&other| other != node)
                    .map(|other| self.spots[other])
                    .collect();
                self.expand(node, moves.into_iter());
            }
        }
        colour
    }

    fn select(&mut self, parent: usize, spread: f32) -> usize {
        let bonus = EXPLORATION * spread * (self.visits[parent] + 2.0).ln().sqrt();
        let moves = self.children_of(parent);
        let own = self.visits[moves.clone()]
            .iter()
            .zip(&self.sums[moves.clone()]);
        let amaf = self.amaf_visits[moves.clone()]
            .iter()
            .zip(&self.amaf_sums[moves.clone()]);
        self.ratings.clear();
        self.ratings.extend(
            own.zip(amaf)
                .map(|((&visits, &sum), (&amaf_visits, &amaf_sum))| {
                    // Both means in one fraction: each playout of the move itself has this weight.
                    let weight = 1.0 + amaf_visits * (1.0 / EQUIVALENCE);
                    let mean = (amaf_sum + weight * sum) / (amaf_visits + weight * visits);
                    let rating = mean + bonus / (visits + PRIOR_VISITS).sqrt();
                    if amaf_visits == 0.0 {
                        f32::INFINITY
                    } else {
                        rating
                    }
                }),
        );
        moves.start + first_maximum(&self.ratings)
    }

    /// `margin` is for `colour`, who is to move at the root.
    fn back_up(&mut self, path: &[usize], full: &Grid, mut colour: Colour, mut margin: f32) {
        for &node in path {
            self.visits[node] += 1.0;
            self.sums[node] -= margin;
            let moves = self.children_of(node);
            let amaf = self.amaf_visits[moves.clone()]
                .iter_mut()
                .zip(&mut self.amaf_sums[moves.clone()]);
            let mut shares = [0.0; 4];
            shares[Mark::from(colour) as usize] = 1.0;
            for (&spot, (visits, sum)) in self.spots[moves].iter().zip(amaf) {
                let share = shares[full[spot] as usize];
                *visits += share;
                *sum += share * margin;
            }
            (colour, margin) = (!colour, -margin);
        }
    }
}

fn first_maximum(values: &[f32]) -> usize {
    let mut best = (0, f32::MIN);
    for (index, &value) in values.iter().enumerate() {
        if value > best.1 {
            best = (index, value);
        }
    }
    best.0
}
