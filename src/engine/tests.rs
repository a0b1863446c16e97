use super::*;
use crate::game::{Position, SplitMix};

fn think(position: Position, lines: usize, nodes: u64) -> Analysis {
    let options = Options::default();
    let budget = Budget::fixed(
        Allowance {
            nodes,
            ..Allowance::UNLIMITED
        },
        None,
        &position,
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
            nodes: 500,
            ..Allowance::UNLIMITED
        },
        None,
        &position,
        &Options::default().tunables,
    );
    let [without, with] = [
        None,
        Some(Allowance {
            nodes: 1000,
            ..Allowance::UNLIMITED
        }),
    ]
    .map(|solver| {
        Engine::new(&Options::default()).think(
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
            &Options::default().tunables,
        )
    };
    let mut search = Search::new(&Options::default().tunables, 1024, 0);
    let request = Request {
        depth: budget.depth,
        ..Request::new(position)
    };
    let report = search.run(&request, &mut crate::search::Unlimited);
    let goes_on = |best| {
        Warden {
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
    for nodes in (100..4000).step_by(100) {
        let lines = think(position, 4, nodes).lines;
        assert!(lines.is_sorted_by_key(|line| -line.margin), "{lines:?}");
    }
}
