use std::cell::Cell;
use std::sync::atomic::Ordering;

use super::*;

const MIDDLE: &str = "....../....../..BW../..BW../....../......";
const ENDGAME: &str = "WBB.../BWB.../.WB.../WWB.../WWB.../W..B..";

fn query(position: &str) -> Query {
    Query {
        position: position.parse().unwrap(),
        assume: "strong".into(),
        opponent_moves: false,
        lines: 256,
        time: Duration::from_millis(MAX_MS),
        known: Report::default(),
    }
}

/// The reports up to the one that `is_enough`, and those that still come once it has set the stop.
fn reports(query: &Query, is_enough: impl Fn(&Report) -> bool) -> Vec<Report> {
    let (stop, mut reports) = (Arc::default(), Vec::new());
    Analyst::default()
        .study(query, &stop, &|| Duration::ZERO, &mut |report| {
            stop.fetch_or(is_enough(report), Ordering::Relaxed);
            reports.push(report.clone());
        })
        .unwrap();
    reports
}

fn after(mut position: Position, line: &Line) -> Position {
    for &number in &line.moves {
        let cell = crate::numbered_cell(position.size(), number).unwrap();
        position.play(cell).unwrap();
    }
    position
}

#[test]
fn every_move_gets_a_margin_and_no_report_is_shallower_than_the_last() {
    let reports = reports(&query(MIDDLE), |report| report.depth >= 4);
    assert!(reports.is_sorted_by_key(|report| (report.depth, report.nodes)));
    assert_eq!(reports[0].depth, 1);
    for report in &reports {
        assert_eq!((report.lines.len(), report.done), (32, false));
        assert!(report.lines.is_sorted_by_key(|line| -line.margin));
    }
}

#[test]
fn a_best_move_is_proved_before_all_the_others_are() {
    let reports = reports(&query(ENDGAME), |_| false);
    let last = reports.last().unwrap();
    assert!(last.done && last.lines.iter().all(|line| line.exact));
    let first = reports.iter().find(|report| report.lines[0].exact).unwrap();
    assert_eq!(first.lines[0].margin, last.lines[0].margin);
    assert!(first.lines.is_sorted_by_key(|line| -line.margin));
    assert!(!first.lines[1].exact);
}

#[test]
fn every_proved_line_runs_to_the_last_cell_and_ends_on_its_margin() {
    for lines in [1, 5, 256] {
        let query = Query {
            lines,
            ..query("....../.WBW.W/.BBWWW/.WBBBB/..WBWB/..WBBW")
        };
        for line in &reports(&query, |_| false).pop().unwrap().lines {
            let end = after(query.position, line);
            let mover = query.position.to_move();
            assert_eq!((line.exact, end.empty_count()), (true, 0));
            assert_eq!(line.margin, end.points(mover) - end.points(!mover));
        }
    }
}

#[test]
fn a_search_goes_on_from_what_is_known() {
    let known = reports(&query(MIDDLE), |report| report.depth >= 3);
    let query = Query {
        known: known.last().unwrap().clone(),
        ..query(MIDDLE)
    };
    let first = &reports(&query, |_| true)[0];
    assert!(first.nodes > query.known.nodes);
    assert_eq!((first.depth, &first.lines), (3, &query.known.lines));
}

#[test]
fn no_game_is_planned_before_the_server_has_drawn_its_first_move() {
    let query = Query {
        assume: "squares:last".into(),
        opponent_moves: true,
        ..query("..../..../..../....")
    };
    for report in reports(&query, |report| report.depth >= 15) {
        assert!(report.drawn && !report.planned);
    }
}

#[test]
fn a_search_is_done_when_its_time_is_up() {
    let (minutes, mut done) = (Cell::new(0), Vec::new());
    let elapsed = || Duration::from_secs(60 * minutes.get());
    Analyst::default()
        .study(&query(MIDDLE), &Arc::default(), &elapsed, &mut |report| {
            minutes.set(minutes.get() + 5);
            done.push(report.done);
        })
        .unwrap();
    assert_eq!(done.iter().position(|&done| done), Some(done.len() - 1));
}

#[test]
fn the_server_plays_each_planned_game_to_its_margin() {
    let cases = [
        ("liberties:first", false),
        ("contacts:last", true),
        ("area^2*(1+min(diagonal,5)):first", true),
        ("squares:last", false),
    ];
    for (name, opponent_moves) in cases {
        let query = Query {
            assume: name.into(),
            opponent_moves,
            lines: 3,
            ..query(MIDDLE)
        };
        let mut reports = reports(&query, |report| report.planned && report.nodes > 400);
        reports.retain(|report| report.planned);
        let sign = if opponent_moves { -1 } else { 1 };
        assert!(reports.is_sorted_by_key(|report| sign * report.lines[0].margin));
        let (server, mover) = (read_server(name).unwrap(), query.position.to_move());
        for plan in &reports.last().unwrap().lines {
            let mut game = query.position;
            for &number in &plan.moves {
                let cell = crate::numbered_cell(game.size(), number).unwrap();
                if (game.to_move() == mover) == opponent_moves {
                    assert_eq!(server.moves(&game), [cell], "{name} in {game}");
                }
                game.play(cell).unwrap();
            }
            assert_eq!(game.empty_count(), 0);
            assert_eq!(plan.margin, game.points(mover) - game.points(!mover));
        }
    }
}

#[test]
fn no_game_is_planned_against_random_ties() {
    let query = Query {
        assume: "liberties:random".into(),
        ..query("BW../BWW./B.../....")
    };
    for report in reports(&query, |_| false) {
        assert!(!report.planned && report.lines.iter().all(|line| !line.exact));
    }
}
