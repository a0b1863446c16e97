//! The solver against plain minimax.

use std::collections::HashMap;

use super::*;
use crate::game::BoardSize;

/// A seeded xorshift generator.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % limit
    }
}

/// How a random position is laid out.
#[derive(Clone, Copy, Debug)]
enum Shape {
    /// Stones and empty cells anywhere: many small groups.
    Fragmented,
    /// The empty cells lie together.
    Open,
    /// Black has one mass, around most of the empty cells.
    Lopsided,
    /// Each side has one mass, and the empty cells lie along the front between them.
    Front,
}

const SHAPES: [Shape; 4] = [
    Shape::Fragmented,
    Shape::Open,
    Shape::Lopsided,
    Shape::Front,
];

fn random_position(random: &mut Random, side: usize, empty: usize, shape: Shape) -> Position {
    let size = BoardSize::new(side).unwrap();
    let (row, col) = (random.below(side), random.below(side));
    let distance = |cell: Cell| cell.row().abs_diff(row) + cell.col().abs_diff(col);
    let mut cells: Vec<Cell> = size.cells().collect();
    cells.sort_by_cached_key(|&cell| match shape {
        Shape::Fragmented => random.below(1000),
        Shape::Open => 8 * distance(cell) + random.below(12),
        Shape::Lopsided => 8 * distance(cell) + random.below(40),
        Shape::Front => 8 * cell.row().abs_diff(side / 2) + random.below(24),
    });
    let stones = &mut cells[empty.min(side * side)..];
    stones.sort_by_cached_key(|&cell| match shape {
        Shape::Fragmented | Shape::Open => random.below(1000),
        Shape::Lopsided => 8 * distance(cell) + random.below(30),
        Shape::Front => 8 * cell.row() + random.below(24),
    });
    let (black, white) = stones.split_at(stones.len().div_ceil(2));
    (0..stones.len()).fold(Position::new(size), |position, turn| {
        position.after([black, white][turn % 2][turn / 2])
    })
}

/// Minimax that knows only the rules.
#[derive(Default)]
struct Minimax(HashMap<Position, i32>);

impl Minimax {
    fn value(&mut self, position: Position) -> i32 {
        if let Some(&value) = self.0.get(&position) {
            return value;
        }
        let values = position
            .empty_cells()
            .map(|cell| self.after(position, cell));
        let value = values.max().unwrap_or_else(|| position.margin());
        self.0.insert(position, value);
        value
    }

    fn after(&mut self, position: Position, cell: Cell) -> i32 {
        -self.value(position.after(cell))
    }
}

#[test]
fn values_and_moves_agree_with_minimax_on_every_size_and_shape() {
    let mut random = Random(1);
    let mut solver = Solver::new(1 << 16);
    for side in BoardSize::MIN..=BoardSize::MAX {
        for shape in SHAPES {
            for empty in 0..=9 {
                let position = random_position(&mut random, side, empty, shape);
                let mut minimax = Minimax::default();
                let value = minimax.value(position);
                let outcome = solver.solve(&position, None, &mut |_| true);
                assert_eq!((outcome.lower, outcome.upper), (value, value), "{position}");
                let secured = outcome.best.map(|cell| minimax.after(position, cell));
                assert_eq!(secured, (empty > 0).then_some(value), "{position}");
            }
        }
    }
}
