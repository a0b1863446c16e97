use std::sync::Arc;

use super::*;
use crate::eval::Style;
use crate::game::Position;
use crate::opponent::{Order, Replica};
use crate::options::{Server, Ties};
use crate::random::SplitMix;

fn think(position: Position, lines: usize, nodes: u64) -> Analysis {
    let options = Options::for_tests();
    let budget = Budget::fixed(
        Allowance {
            nodes,
            ..Allowance::UNLIMITED
        },
        None,
        &position,
        Style::Strong,
        &options.tunables,
    );
    Engine::new(&options).think(
        Request {
            lines,
            ..Request::new(position)
        },
        budget,
        &|| Duration::ZERO,
        None,
    )
}

fn value(position: Position) -> i32 {
    let values = position
        .empty_cells()
        .map(|cell| -value(position.after(cell)));
    values.max().unwrap_or_else(|| position.margin())
}

#[test]
fn exact_lines_have_the_best_values_and_play_out_to_them() {
    let mut random = SplitMix::new(5);
    for (side, lines) in (3..=10).zip([1, 3, 9].into_iter().cycle()) {
        let position = random.position(side, 6);
        let mut values: Vec<_> = position
            .empty_cells()
            .map(|cell| -value(position.after(cell)))
            .collect();
        values.sort_by(|a, b| b.cmp(a));
        values.truncate(lines);

        let analysis = think(position, lines, u64::MAX);
        assert_eq!(
            Vec::from_iter(analysis.lines.iter().map(|line| line.margin)),
            values,
            "{position}"
        );
        for line in analysis.lines {
            let end = line
                .moves
                .iter()
                .fold(position, |position, &cell| position.after(cell));
            assert_eq!(
                (line.exact, end.empty_count(), end.margin()),
                (true, 0, line.margin)
            );
        }
    }
}

#[test]
fn a_solve_that_is_cut_short_leaves_the_searched_move() {
    let position = SplitMix::new(6).position(8, 50);
    let searched = Budget::fixed(
        Allowance {
            nodes: 50,
            ..Allowance::UNLIMITED
        },
        None,
        &position,
        Style::Strong,
        &Options::for_tests().tunables,
    );
    let [without, with] = [
        None,
        Some(Allowance {
            nodes: 55,
            ..Allowance::UNLIMITED
        }),
    ]
    .map(|solver| {
        Engine::new(&Options::for_tests()).think(
            Request::new(position),
            Budget { solver, ..searched },
            &|| Duration::ZERO,
            None,
        )
    });
    assert!(with.nodes > without.nodes);
    assert_eq!(with.lines, without.lines);
}

#[test]
fn a_change_of_the_best_move_earns_more_time() {
    let position = SplitMix::new(0).position(4, 16);
    let soft = Duration::from_secs(10);
    let budget = Budget {
        soft,
        ..Budget::fixed(
            Allowance::UNLIMITED,
            Some(1),
            &position,
            Style::Strong,
            &Options::for_tests().tunables,
        )
    };
    let mut search = Search::new(&Options::for_tests(), 1024);
    let request = Request {
        depth: budget.depth,
        ..Request::new(position)
    };
    let report = search.run(&request, &mut crate::search::Unlimited);
    let goes_on = |best| {
        Timekeeper {
            budget,
            elapsed: &|| soft,
            on_depth: None,
            unsettled_time: 0.5,
            best,
            unrest: 0.0,
        }
        .go_deeper(&report)
    };
    assert!(!goes_on(Some(report.moves[0].cell)));
    assert!(goes_on(Cell::new(9, 9)));
}

#[test]
fn lines_are_best_first_wherever_the_search_stops() {
    let position = SplitMix::new(9).position(8, 56);
    for nodes in (1..300).step_by(7) {
        let lines = think(position, 4, nodes).lines;
        assert!(lines.is_sorted_by_key(|line| -line.margin), "{lines:?}");
    }
}

#[test]
fn a_late_start_still_asks_the_policy_unless_the_clock_is_gone() {
    let (position, options) = (SplitMix::new(3).position(8, 50), Options::for_tests());
    for (millis, nodes) in [(0, 0), (1, 1)] {
        let total = Allowance::of_time(Duration::from_millis(millis));
        let budget = Budget::fixed(total, None, &position, Style::Strong, &options.tunables);
        let late = || Duration::from_secs(1);
        let analysis = Engine::new(&options).think(Request::new(position), budget, &late, None);
        assert_eq!((analysis.nodes, analysis.lines.len()), (nodes, 1));
    }
}

/// A move against `liberties` with ties to the first cell, with `nodes` for a plan and for a search.
fn move_against_server(engine: &mut Engine, position: Position, nodes: u64) -> Line {
    move_against_ties(engine, position, nodes, Ties::First)
}

fn move_against_ties(engine: &mut Engine, position: Position, nodes: u64, ties: Ties) -> Line {
    let server = Arc::new(Replica::of_server(Server::Liberties));
    let forecast = Forecast::of_one(0, server, Order::of(ties));
    let total = Allowance {
        nodes,
        ..Allowance::UNLIMITED
    };
    let tunables = &engine.options.tunables;
    let budget = Budget::fixed(total, None, &position, Style::Strong, tunables);
    let forecast = Some((
        forecast,
        PlanBudget::fixed(total, Duration::from_micros(20)),
    ));
    let request = Request::new(position);
    let mut analysis = engine.choose(request, budget, forecast, &|| Duration::ZERO, None);
    analysis.lines.remove(0)
}

#[test]
fn a_complete_plan_is_followed_when_the_clock_has_run_down() {
    let mut engine = Engine::new(&Options::for_tests());
    let mut position = SplitMix::new(1).position(6, 32);
    let plan = move_against_server(&mut engine, position, 1000);
    assert_eq!(plan.moves.len(), 32);
    for played in (2..32).step_by(2) {
        position = position.after(plan.moves[played - 2]);
        position = position.after(plan.moves[played - 1]);
        let line = move_against_server(&mut engine, position, 1);
        assert!(line.margin >= plan.margin, "{line:?}");
        assert_eq!(line.moves, plan.moves[played..]);
    }
}

#[test]
fn memory_goes_back_to_the_solver_when_the_replicas_are_refuted_and_not_in_a_hurry() {
    let mut engine = Engine::new(&Options::for_tests());
    move_against_server(&mut engine, SplitMix::new(1).position(6, 32), 50);
    let late = SplitMix::new(2).position(6, 4);
    assert!(move_against_server(&mut engine, late, 11).exact);
    assert!(engine.planning.is_some());

    let tunables = &engine.options.tunables;
    let budget = Budget::fixed(Allowance::UNLIMITED, None, &late, Style::Strong, tunables);
    let analysis = engine.choose(Request::new(late), budget, None, &|| Duration::ZERO, None);
    assert!(analysis.lines[0].exact && engine.planning.is_none());
}

#[test]
fn a_won_game_is_not_staked_on_a_doubtful_answer() {
    let mut random = SplitMix::new(7);
    let mut solver = Solver::new(1 << 20);
    let mut value = |position| solver.solve(&position, None, &mut |_| true).lower;
    let mut gambles = [0, 0];
    for side in [5, 6].into_iter().cycle().take(60) {
        let position = random.position(side, 14);
        if value(position) <= 0 {
            continue;
        }
        for (has_solver, gambles) in (0..).zip(&mut gambles) {
            let mut options = Options::for_tests();
            options.tunables.solver = has_solver;
            let line = move_against_ties(&mut Engine::new(&options), position, 300, Ties::Random);
            *gambles += u32::from(value(position.after(line.moves[0])) >= 0);
        }
    }
    let [unguarded, guarded] = gambles;
    assert!(unguarded > 0 && guarded == 0, "{gambles:?}");
}
