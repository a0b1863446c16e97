//! The solver and its parts against plain minimax.

use super::affinity::{Affinity, NOBODY};
use super::annealer::Annealer;
use super::changes::Changes;
use super::layout::{members, Set};
use super::pairing::Pairing;
use super::*;
use crate::game::{Bitboard, BoardSize, Colour};
use crate::random::SplitMix;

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

fn random_position(random: &mut SplitMix, side: usize, empty: usize, shape: Shape) -> Position {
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

/// Positions of every size and shape, with each of the numbers of `empty` cells that fits.
fn positions(seed: u64, empty: impl Iterator<Item = usize> + Clone) -> Vec<Position> {
    let mut random = SplitMix::new(seed);
    let mut positions = Vec::new();
    for side in BoardSize::MIN..=BoardSize::MAX {
        for shape in SHAPES {
            let counts = empty.clone().filter(|&count| count <= side * side);
            positions.extend(counts.map(|count| random_position(&mut random, side, count, shape)));
        }
    }
    positions
}

/// The final margin of the side to move if it gets the `taken` of the `cells`, by flood fill.
fn final_margin(position: &Position, cells: &[Cell], taken: Set) -> i32 {
    let ours: Bitboard = members(taken).map(|number| cells[number]).collect();
    let points = |stones: Bitboard| {
        stones
            .groups()
            .map(|group| group.count().pow(2) as i32)
            .sum::<i32>()
    };
    let mover = position.to_move();
    points(position.stones(mover) | ours)
        - points(position.stones(!mover) | (position.empty() - ours))
}

/// Minimax that knows only the rules. Values are for the side to move in `position`.
struct Minimax {
    position: Position,
    cells: Vec<Cell>,
    /// Values by the cells' owners, as a number in base 3.
    known: Vec<Option<i32>>,
}

impl Minimax {
    fn new(position: Position) -> Self {
        let cells: Vec<_> = position.empty_cells().collect();
        let known = vec![None; 3_usize.pow(cells.len() as u32)];
        Self {
            position,
            cells,
            known,
        }
    }

    fn value(&mut self, ours: Set, theirs: Set, index: usize) -> i32 {
        if let Some(value) = self.known[index] {
            return value;
        }
        let moves = members(((1 << self.cells.len()) - 1) & !ours & !theirs);
        let digit = |cell: usize| 3_usize.pow(cell as u32);
        let value = if ours.count_ones() == theirs.count_ones() {
            moves
                .map(|cell| self.value(ours | 1 << cell, theirs, index + digit(cell)))
                .max()
        } else {
            moves
                .map(|cell| self.value(ours, theirs | 1 << cell, index + 2 * digit(cell)))
                .min()
        };
        let value = value.unwrap_or_else(|| final_margin(&self.position, &self.cells, ours));
        *self.known[index].insert(value)
    }

    fn best(&mut self) -> i32 {
        self.value(0, 0, 0)
    }

    fn after(&mut self, cell: Cell) -> i32 {
        let number = self.cells.binary_search(&cell).unwrap();
        self.value(1 << number, 0, 3_usize.pow(number as u32))
    }
}

fn solve(solver: &mut Solver, position: &Position) -> Outcome {
    solver.solve(position, None, &mut |_| true)
}

#[test]
fn values_and_best_moves_agree_with_minimax() {
    // So small a table keeps replacing its entries.
    let mut solver = Solver::new(1 << 10);
    for position in positions(1, 0..=11) {
        let mut minimax = Minimax::new(position);
        let value = minimax.best();
        let best: Vec<_> = position
            .empty_cells()
            .filter(|&cell| minimax.after(cell) == value)
            .collect();
        let outcome = solve(&mut solver, &position);
        assert_eq!((outcome.lower, outcome.upper), (value, value), "{position}");
        assert!(
            outcome
                .best
                .map_or(best.is_empty(), |cell| best.contains(&cell)),
            "{position}"
        );
        assert_eq!(
            solver.best_moves(&position, outcome, &mut |_| true),
            Some(best),
            "{position}"
        );
    }
}

#[test]
fn a_hint_is_kept_if_and_only_if_it_is_a_best_move() {
    let mut solver = Solver::new(1 << 16);
    for position in positions(2, [3, 9].into_iter()) {
        let mut minimax = Minimax::new(position);
        let value = minimax.best();
        for (cell, margin) in position
            .empty_cells()
            .zip([0, i32::MIN, i32::MAX, 7].into_iter().cycle())
        {
            let outcome = solver.solve(&position, Some((cell, margin)), &mut |_| true);
            assert_eq!(minimax.after(outcome.best.unwrap()), value, "{position}");
            assert_eq!(
                outcome.best == Some(cell),
                minimax.after(cell) == value,
                "{position}"
            );
        }
    }
}

#[test]
fn the_bounds_hold_at_every_report_and_the_move_secures_the_lower() {
    for position in positions(3, 10..=10) {
        let mut minimax = Minimax::new(position);
        let hint = position
            .empty_cells()
            .last()
            .filter(|_| position.size().side() % 2 == 0);
        Solver::new(1 << 16).solve(&position, hint.map(|cell| (cell, 0)), &mut |so_far| {
            assert!(
                minimax.after(so_far.best.unwrap()) >= so_far.lower,
                "{position}"
            );
            assert!(minimax.best() <= so_far.upper, "{position}");
            true
        });
    }
}

#[test]
fn the_search_without_pairings_finds_the_same_values() {
    let mut solver = Solver::new(1 << 20);
    for position in positions(4, [13, 14].into_iter()) {
        let mut plain = Solver::new(1 << 20);
        (plain.layout, plain.scorer_fits) = (Some(Layout::new(&position)), Some(false));
        plain.table.renew(position.empty_count());
        assert_eq!(
            solve(&mut solver, &position).lower,
            solve(&mut plain, &position).lower,
            "{position}"
        );
    }
}

#[test]
fn best_play_keeps_the_value_and_reuses_the_table() {
    let (mut kept_positions, mut fresh_positions) = (0, 0);
    for mut position in positions(5, 15..=15).into_iter().step_by(3) {
        let mut solver = Solver::new(1 << 20);
        let mut outcome = solve(&mut solver, &position);
        while let Some(cell) = outcome.best {
            let value = -outcome.lower;
            position = position.after(cell);
            outcome = solve(&mut solver, &position);
            assert_eq!(outcome.lower, value, "{position}");
            kept_positions += outcome.positions;
            fresh_positions += solve(&mut Solver::new(1 << 20), &position).positions;
        }
        assert_eq!(outcome.lower, position.margin());
    }
    assert!(kept_positions < fresh_positions);
}

#[test]
fn a_solve_stopped_anywhere_leaves_the_solver_sound() {
    let position = random_position(&mut SplitMix::new(6), 6, 17, Shape::Open);
    let whole = solve(&mut Solver::new(1 << 20), &position);
    assert_eq!(solve(&mut Solver::new(1 << 20), &position), whole);
    for allowed in (0..whole.positions / 2).step_by(whole.positions as usize / 16) {
        let mut solver = Solver::new(1 << 20);
        let cut = solver.solve(&position, None, &mut |so_far| so_far.positions < allowed);
        assert!(!cut.is_exact() && (cut.lower..=cut.upper).contains(&whole.lower));
        assert!(cut.positions < allowed + 300);
        assert_eq!(solve(&mut solver, &position).lower, whole.lower);
    }
}

#[test]
fn hopeless_positions_stop_when_told_with_bounds_around_the_draw() {
    for side in [6, 8, 16] {
        let empty_board = Position::new(BoardSize::new(side).unwrap());
        let outcome =
            Solver::new(1 << 16).solve(&empty_board, None, &mut |so_far| so_far.positions < 5000);
        assert!(outcome.lower <= 0 && 0 <= outcome.upper && outcome.positions < 5300);
        assert!(outcome.best.is_some());
    }
}

#[test]
fn a_short_solve_of_a_large_position_tightens_both_bounds() {
    let position = random_position(&mut SplitMix::new(9), 12, 30, Shape::Fragmented);
    let obvious = Outcome::obvious(&position);
    let cut = Solver::new(1 << 16).solve(&position, None, &mut |so_far| so_far.positions < 6000);
    assert!(
        obvious.lower < cut.lower && cut.upper < obvious.upper && !cut.is_exact(),
        "{cut:?}"
    );
}

#[test]
fn the_scorer_agrees_with_flood_fill() {
    let (mut random, mut scorer) = (SplitMix::new(7), Scorer::new().unwrap());
    let mut keep_going = |_: &Outcome| true;
    let mut largest = 0;
    for position in positions(7, [1, 8, 9, 17, 25, 33, 41].into_iter())
        .into_iter()
        .step_by(5)
    {
        let layout = Layout::new(&position);
        let mut meter = Meter::new(Outcome::obvious(&position), &mut keep_going);
        if scorer.build(&layout, &mut meter).unwrap() {
            largest = largest.max(position.empty_count());
            let graph = Graph::new(&position, &layout);
            for _ in 0..20 {
                let taken = random.draw() & graph.empty;
                let margin = final_margin(&position, &layout.cells, taken);
                assert_eq!(
                    scorer.view(&graph, graph.mover).margin(taken),
                    margin,
                    "{position}"
                );
                assert_eq!(
                    scorer
                        .view(&graph, !graph.mover)
                        .margin(graph.empty ^ taken),
                    -margin
                );
            }
        }
    }
    assert_eq!(largest, 41);
}

#[test]
fn a_move_that_is_called_harmless_stays_within_its_bound() {
    let (mut random, mut scorer) = (SplitMix::new(10), Scorer::new().unwrap());
    let mut keep_going = |_: &Outcome| true;
    let (mut cleared, mut kept) = (0, 0);
    for position in positions(10, 8..=9) {
        let layout = Layout::new(&position);
        let graph = Graph::new(&position, &layout);
        let mut meter = Meter::new(Outcome::obvious(&position), &mut keep_going);
        assert!(scorer.build(&layout, &mut meter).unwrap());
        let last = random.below(graph.cells());
        let child = Graph::new(&position.after(layout.cells[last]), &layout);
        let mut pairing = Pairing::new(&[]);
        pairing.fit(child.empty, true);
        let mut annealer = Annealer {
            attacker: scorer.view(&child, graph.mover),
            affinity: &Affinity::BLANK,
            last,
            changes: &mut Changes::new(),
            random: &mut random,
            meter: &mut meter,
        };
        let limit = annealer.concession(&pairing).unwrap();
        annealer.attacker = scorer.view(&graph, graph.mover);
        let (harmless, most) = annealer.harmless(&pairing, child.empty, limit).unwrap();
        let mut minimax = Minimax::new(position);
        for cell in members(harmless) {
            assert!(
                most <= limit && minimax.after(layout.cells[cell]) <= limit,
                "{position}"
            );
        }
        cleared += harmless.count_ones();
        kept += (child.empty & !harmless).count_ones();
    }
    assert!(cleared > 100 && kept > 100, "{cleared} {kept}");
}

#[cfg(feature = "cli")]
#[test]
fn threads_change_no_value_and_no_move() {
    // The smaller table keeps losing what the threads tell each other.
    let mut solvers = [(1, 1 << 20), (2, 1 << 20), (8, 1 << 11)].map(|(threads, bytes)| {
        let mut solver = Solver::new(bytes);
        solver.set_threads(threads);
        solver
    });
    for position in positions(11, TEAM_CELLS..=TEAM_CELLS + 1)
        .into_iter()
        .step_by(7)
    {
        let answers = solvers.each_mut().map(|solver| {
            let outcome = solve(solver, &position);
            let moves = solver.best_moves(&position, outcome, &mut |_| true);
            assert_eq!(solver.desks.len(), solver.threads);
            (outcome.lower, outcome.upper, outcome.best, moves)
        });
        assert!(answers.iter().all(|all| *all == answers[0]), "{position}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn a_team_stops_when_told_and_leaves_the_solver_sound() {
    let position = random_position(&mut SplitMix::new(6), 6, 20, Shape::Open);
    let whole = solve(&mut Solver::new(1 << 20), &position);
    for allowed in (0..whole.positions / 2).step_by(whole.positions as usize / 8) {
        let (mut solver, mut refusals) = (Solver::new(1 << 20), 0);
        solver.set_threads(4);
        let cut = solver.solve(&position, None, &mut |so_far| {
            refusals += u32::from(so_far.positions >= allowed);
            refusals == 0
        });
        assert!((cut.lower..=cut.upper).contains(&whole.lower));
        // The others may finish while the caller's thread waits for a core.
        assert!(refusals > 0 || cut.is_exact());
        assert_eq!(solve(&mut solver, &position).best, whole.best);
    }
}

#[cfg(feature = "cli")]
#[test]
fn all_threads_work_at_once_until_one_answers_or_the_caller_stops_them() {
    for answerer in [Some(3), None] {
        let all_started = std::sync::Barrier::new(4);
        let mut keep_going = |_: &Outcome| answerer.is_some();
        let mut meter = Meter::new(Outcome::obvious(&"../..".parse().unwrap()), &mut keep_going);
        let answer = team::together(&mut [0, 1, 2, 3], &mut meter, &|&mut number, _, meter| {
            all_started.wait();
            meter.spend(10 * POSITION)?;
            while Some(number) != answerer {
                meter.spend(POSITION)?;
            }
            Ok(number)
        });
        assert_eq!(answer.ok(), answerer);
        assert!(meter.total().positions >= 40);
    }
}

#[test]
fn any_pairing_bounds_the_value() {
    let (mut random, mut scorer) = (SplitMix::new(8), Scorer::new().unwrap());
    let mut keep_going = |_: &Outcome| true;
    for position in positions(8, 7..=8) {
        let layout = Layout::new(&position);
        let graph = Graph::new(&position, &layout);
        let mut meter = Meter::new(Outcome::obvious(&position), &mut keep_going);
        assert!(scorer.build(&layout, &mut meter).unwrap());
        let mut minimax = Minimax::new(position);
        for attacker in [Colour::Black, Colour::White] {
            let mut cells: Vec<_> = members(graph.empty).collect();
            random.shuffle(&mut cells);
            let mut pairing = Pairing::new(&cells);
            pairing.fit(graph.empty, attacker != graph.mover);
            let mut annealer = Annealer {
                attacker: scorer.view(&graph, attacker),
                affinity: &Affinity::BLANK,
                last: NOBODY,
                changes: &mut Changes::new(),
                random: &mut random,
                meter: &mut meter,
            };
            // No pairing meets this limit, so every change is tried.
            annealer.improve(&mut pairing, None, -20_000, 20).unwrap();
            let conceded = annealer.concession(&pairing).unwrap();
            match pairing.first_move() {
                Some(cell) => assert!(minimax.after(layout.cells[cell]) >= -conceded, "{position}"),
                None => assert!(minimax.best() <= conceded, "{position}"),
            }
            assert_eq!(pairing.first_move().is_some(), attacker != graph.mover);
        }
    }
}
