use std::sync::Arc;

use super::*;
use crate::description::{Server, Ties};
use crate::random::SplitMix;
use crate::simd::Instructions;

const WAYS: [(Ties, Method); 4] = [
    (Ties::First, Method::Beam),
    (Ties::Last, Method::Beam),
    (Ties::First, Method::Tree),
    (Ties::Random, Method::Tree),
];

fn server() -> Server {
    "liberties".parse().unwrap()
}

fn answers(position: Position, ties: Ties) -> Vec<Cell> {
    let best = server().best_moves(&position, Instructions::Native);
    Vec::from_iter(ties.narrow(best, position.size()))
}

fn plan(position: Position, way: (Ties, Method), nodes: u64, bytes: usize) -> Plan {
    let mut planner = Planner::new(&Options::default(), bytes);
    plan_with(&mut planner, position, way, nodes)
}

fn plan_with(
    planner: &mut Planner,
    position: Position,
    (ties, method): (Ties, Method),
    nodes: u64,
) -> Plan {
    let brief = Brief {
        position,
        moves: position.empty(),
        forecast: &Forecast::of_one(0, Arc::new(server()), ties),
        method,
    };
    planner.plan(brief, &|spent| spent as f32 / nodes as f32)
}

/// Plain expectimax: the mover's margin against the server.
fn value(position: Position, ties: Ties) -> f32 {
    let values = position
        .empty_cells()
        .map(|cell| value_after(position.after(cell), ties));
    values.reduce(f32::max).unwrap_or(position.margin() as f32)
}

/// The same once the move is made.
fn value_after(position: Position, ties: Ties) -> f32 {
    if position.empty_count() == 0 {
        return -position.margin() as f32;
    }
    let answers = answers(position, ties);
    let values = answers
        .iter()
        .map(|&cell| value(position.after(cell), ties));
    values.sum::<f32>() / answers.len() as f32
}

#[test]
fn an_exhaustive_plan_has_the_value_of_plain_expectimax() {
    let mut random = SplitMix::new(3);
    for (side, empty) in (4..=11).zip([7, 6, 5, 1].into_iter().cycle()) {
        let position = random.position(side, empty);
        for way @ (ties, method) in WAYS {
            let plan = plan(position, way, 1 << 30, 1 << 24);
            assert!(plan.is_exhaustive);
            assert_eq!(plan.is_complete, method == Method::Beam);
            assert!(
                (plan.margin - value(position, ties)).abs() < 0.1,
                "{position} {ties:?}"
            );
        }
    }
}

#[test]
fn a_complete_plan_is_the_game_that_the_server_plays_even_in_the_least_memory() {
    let mut random = SplitMix::new(4);
    for (side, empty, bytes) in [(5, 25, 1 << 24), (6, 35, 0), (9, 60, 1 << 24), (16, 256, 0)] {
        let start = random.position(side, empty);
        let plan = plan(start, (Ties::Last, Method::Beam), 3000, bytes);
        assert!(plan.is_complete && plan.nodes <= 3000, "{plan:?}");
        let mut position = start;
        for &cell in &plan.moves {
            assert!(
                position.to_move() == start.to_move() || answers(position, Ties::Last) == [cell]
            );
            position.play(cell).unwrap();
        }
        let bot = start.to_move();
        assert_eq!(position.empty_count(), 0);
        assert_eq!(
            plan.margin,
            (position.points(bot) - position.points(!bot)) as f32
        );
    }
}

#[test]
fn with_no_budget_there_is_still_a_move() {
    let position = SplitMix::new(5).position(8, 50);
    for way in WAYS {
        let plan = plan(position, way, 1, 0);
        assert!(position.empty().contains(plan.moves[0]) && !plan.is_complete);
    }
}

#[test]
fn a_tree_stops_when_its_memory_is_full_and_its_line_is_one_that_the_server_may_play() {
    let start = SplitMix::new(6).position(8, 50);
    let plan = plan(start, (Ties::Random, Method::Tree), 1 << 30, 0);
    assert!(!plan.is_exhaustive && plan.moves.len() > 4, "{plan:?}");
    plan.moves.iter().fold(start, |mut position, &cell| {
        let is_ours = position.to_move() == start.to_move();
        assert!(is_ours || answers(position, Ties::Random).contains(&cell));
        position.play(cell).unwrap();
        position
    });
}

#[test]
fn a_tree_that_sees_a_part_of_the_game_loses_less_with_more_nodes() {
    let mut random = SplitMix::new(7);
    let positions = [(); 40].map(|()| random.position(5, 9));
    let margins = |nodes| -> f32 {
        let margin = |&position: &Position| {
            // A partial tree rests on the network's values, and the fixture's mean nothing.
            let mut planner = Planner::new(&Options::default(), 1 << 20);
            let cell =
                plan_with(&mut planner, position, (Ties::Random, Method::Tree), nodes).moves[0];
            value_after(position.after(cell), Ties::Random)
        };
        positions.iter().map(margin).sum()
    };
    let (few, many) = (margins(1), margins(200));
    assert!(many > few, "{many} against {few}");
}
