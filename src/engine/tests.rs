use super::*;
use crate::game::Cell;
use crate::random::SplitMix;
use crate::search::Monitor;

fn limit(nodes: u64) -> Limit {
    let (total, depth) = (Bound::of_nodes(nodes), None);
    Limit::Fixed { total, depth }
}

fn budget(position: Position, limit: &Limit) -> Budget {
    let engine = Engine::new(&Options::default());
    engine.situation(&position, limit).budget(Style::Strong)
}

fn search(position: Position, budget: &Budget, elapsed: Duration) -> Analysis {
    let mut engine = Engine::new(&Options::default());
    engine.search_and_solve(Request::new(position), budget, &|| elapsed, &mut |_| {})
}

fn think(position: Position, lines: usize, nodes: u64) -> Analysis {
    let request = Request {
        lines,
        ..Request::new(position)
    };
    let mut engine = Engine::new(&Options::default());
    engine.analyse(
        request,
        None,
        &limit(nodes),
        &|| Duration::ZERO,
        &mut |_| {},
    )
}

#[test]
fn exact_lines_have_the_best_values_and_play_out_to_them() {
    let mut random = SplitMix::new(5);
    for (side, lines) in (3..=10).zip([1, 3, 9].into_iter().cycle()) {
        let position = random.position(side, 6);
        let mut values: Vec<_> = position
            .empty_cells()
            .map(|cell| -position.after(cell).minimax())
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
    let mut budget = budget(position, &limit(50));
    let [without, with] = [None, Some(Bound::of_nodes(55))].map(|solver| {
        budget.solver = solver;
        search(position, &budget, Duration::ZERO)
    });
    assert!(with.nodes > without.nodes);
    assert_eq!(with.lines, without.lines);
}

#[test]
fn a_change_of_the_best_move_earns_more_time() {
    let position = SplitMix::new(0).position(4, 16);
    let (mut budget, options) = (budget(position, &limit(u64::MAX)), Options::default());
    budget.soft = Duration::from_secs(10);
    let mut search = Search::new(&options, 1024);
    let request = Request {
        depth: Depth::ONE,
        ..Request::new(position)
    };
    let report = search.run(&request, &mut crate::search::Unlimited);
    let goes_on = |best| {
        let (elapsed, mut on_depth) = (|| budget.soft, |_: &Report| {});
        let mut timekeeper = Timekeeper::new(&budget, &options.tunables, &elapsed, &mut on_depth);
        timekeeper.best = best;
        timekeeper.go_deeper(&report)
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
    let position = SplitMix::new(3).position(8, 50);
    for (millis, nodes) in [(0, 0), (1, 1)] {
        let (total, depth) = (Bound::of_time(Duration::from_millis(millis)), None);
        let budget = budget(position, &Limit::Fixed { total, depth });
        let analysis = search(position, &budget, Duration::from_secs(1));
        assert_eq!((analysis.nodes, analysis.lines.len()), (nodes, 1));
    }
}

/// A move with `nodes`, where the opponent is assumed to be `assumed`.
fn move_against(assumed: &str, engine: &mut Engine, position: Position, nodes: u64) -> Line {
    let mut belief = Belief::new(&Options {
        assume: assumed.parse().unwrap(),
        ..Options::default()
    });
    let mut analysis = engine.choose(position, &mut belief, &limit(nodes), &|| Duration::ZERO);
    analysis.lines.remove(0)
}

fn move_against_server(engine: &mut Engine, position: Position, nodes: u64) -> Line {
    move_against("liberties:first", engine, position, nodes)
}

#[test]
fn the_margin_of_a_complete_plan_never_falls_and_is_the_result() {
    let mut engine = Engine::new(&Options::default());
    let (mut position, mut margins) = (SplitMix::new(1).position(7, 46), Vec::new());
    for nodes in [2000, 200, 1].into_iter().cycle().take(23) {
        let line = move_against_server(&mut engine, position, nodes);
        margins.push(line.margin);
        position = position.after(line.moves[0]).after(line.moves[1]);
    }
    assert!(margins.is_sorted(), "{margins:?}");
    assert_eq!(margins.last(), Some(&position.margin()));
}

#[test]
fn a_plan_is_dropped_when_the_game_leaves_it() {
    let mut engine = Engine::new(&Options::default());
    let start = SplitMix::new(1).position(7, 46);
    let line = move_against_server(&mut engine, start, 500);
    let position = start.after(line.moves[0]).after(line.moves[2]);
    let fresh = move_against_server(&mut engine, position, 20);
    assert!(fresh.moves.len() < position.empty_count());
    assert!(position.empty().contains(fresh.moves[0]));
}

#[test]
fn a_complete_plan_is_followed_when_the_clock_has_run_down() {
    let mut engine = Engine::new(&Options::default());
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
    let mut engine = Engine::new(&Options::default());
    move_against_server(&mut engine, SplitMix::new(1).position(6, 32), 50);
    let late = SplitMix::new(2).position(6, 4);
    assert!(move_against_server(&mut engine, late, 11).exact);
    assert!(engine.planning.is_some());

    assert!(move_against("strong", &mut engine, late, u64::MAX).exact);
    assert!(engine.planning.is_none());
}
