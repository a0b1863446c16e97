use super::*;
use crate::random::SplitMix;

fn budget(clock: &Clock, side: usize, empty: usize) -> Budget {
    budget_against(Style::Strong, clock, side, empty)
}

fn budget_against(opponent: Style, clock: &Clock, side: usize, empty: usize) -> Budget {
    let situation = Situation {
        limit: &Limit::Clock(clock.clone()),
        position: &SplitMix::new(0).position(side, empty),
        node_time: Duration::from_micros(20),
        tunables: &Tunables::default(),
    };
    situation.budget(opponent)
}

fn hard_bound(budget: Budget) -> Duration {
    budget.solver.unwrap_or(budget.search).time
}

/// What a referee charges for a game whose every move takes `thought(budget)`.
fn charged(limit_ms: u64, side: usize, thought: impl Fn(Budget) -> Duration) -> Duration {
    let mut clock = Clock::new(Duration::from_millis(limit_ms));
    for empty in (1..=side * side).rev().step_by(2) {
        clock.charge(thought(budget(&clock, side, empty)));
    }
    clock.used()
}

#[test]
fn the_hard_bounds_keep_a_game_within_the_aim() {
    for side in 2..=16 {
        for limit_ms in [200, 1000, 20_000, 3_600_000] {
            let used = charged(limit_ms, side, hard_bound);
            assert!(
                used <= Duration::from_millis(limit_ms * 96 / 100),
                "{used:?} of {limit_ms} ms on {side}"
            );
        }
    }
}

#[test]
fn little_is_left_over_even_if_every_search_stops_at_the_soft_bound_and_solving_is_free() {
    for side in 10..=16 {
        let used = charged(20_000, side, |budget| budget.soft);
        assert!(used >= Duration::from_millis(18_500), "{used:?} on {side}");
    }
}

#[test]
fn a_lag_that_the_referee_shows_is_reserved_for_the_moves_to_come() {
    let limit = Duration::from_secs(1);
    for (side, first_late_move, start_up) in [(16, 0, 0), (16, 0, 40), (16, 15, 0), (10, 0, 0)] {
        let (mut clock, mut used) = (Clock::new(limit), Duration::ZERO);
        for (number, empty) in (1..=side * side).rev().step_by(2).enumerate() {
            clock.correct(limit, Duration::from_millis(used.as_millis() as u64));
            let thought = hard_bound(budget(&clock, side, empty));
            clock.charge(thought);
            let lag = if number >= first_late_move { 5 } else { 0 }
                + if number == 0 { start_up } else { 0 };
            used += thought + Duration::from_millis(lag);
        }
        assert!(
            (900..=965).contains(&used.as_millis()),
            "{used:?} on {side}"
        );
    }
}

#[test]
fn solves_that_fail_leave_time_for_the_next_moves() {
    let (mut clock, mut attempts) = (Clock::new(Duration::from_secs(3)), Vec::new());
    for empty in (1..=64).rev().step_by(2) {
        let budget = budget(&clock, 8, empty);
        attempts.extend(budget.solver.map(|solver| (empty, solver.time)));
        clock.charge(budget.solver.map_or(budget.soft, |solver| solver.time));
    }
    assert!(attempts[0].0 >= 26, "{attempts:?}");
    let halves_at_most = |pair: &[(usize, Duration)]| 2 * pair[1].1 > pair[0].1;
    assert!(attempts[..6].windows(2).all(halves_at_most), "{attempts:?}");
}

#[test]
fn searches_before_solves_that_succeed_leave_time_for_the_last_move() {
    let mut clock = Clock::new(Duration::from_secs(3));
    let endgame = Duration::from_millis(600);
    clock.charge(clock.aim() - endgame);
    for empty in (2..=26).rev().step_by(2) {
        let budget = budget(&clock, 8, empty);
        assert!(budget.solver.is_some(), "{empty}");
        clock.charge(budget.search.time);
    }
    let left = clock.aim() - clock.used();
    assert!(left > endgame / 2, "{left:?}");
}

#[test]
fn the_referee_is_believed() {
    let mut clock = Clock::new(Duration::from_secs(20));
    let fresh = budget(&clock, 10, 100);
    clock.correct(Duration::from_secs(20), Duration::from_secs(25));
    assert_eq!(budget(&clock, 10, 100).search.time, Duration::ZERO);
    clock.correct(Duration::from_secs(20), Duration::ZERO);
    assert_eq!(budget(&clock, 10, 100), fresh);
    clock.correct(Duration::from_millis(u64::MAX), Duration::ZERO);
    assert!(budget(&clock, 10, 100).soft > fresh.soft);
}

#[test]
fn on_a_small_board_a_shallow_opponent_delays_the_solver() {
    let (clock, shallow) = (Clock::new(Duration::from_secs(20)), Style::Shallow(1));
    for (opponent, side, empty, solves) in [
        (Style::Strong, 6, 16, true),
        (shallow, 6, 16, false),
        (shallow, 8, 9, false),
        (shallow, 8, 8, true),
        (shallow, 10, 16, true),
    ] {
        let budget = budget_against(opponent, &clock, side, empty);
        assert_eq!(budget.solver.is_some(), solves, "{side}, {empty}");
    }
}

#[test]
fn puct_gets_open_boards_against_a_strong_opponent_and_spends_by_its_doubt() {
    let clock = Clock::new(Duration::from_secs(20));
    for (opponent, side, empty) in [(Style::Shallow(1), 12, 100), (Style::Strong, 6, 36)] {
        assert!(!budget_against(opponent, &clock, side, empty).suits_puct);
    }
    let open = budget(&clock, 12, 100);
    assert!(open.suits_puct);
    let bound = open.search;
    let goes_on = |doubt| bound.permits_in_doubt(doubt, 0, bound.time / 3);
    assert_eq!([0.1, 0.5].map(goes_on), [false, true]);
    assert!(!bound.permits_in_doubt(1.0, 0, bound.time));
}

#[test]
fn pvs_has_a_limited_depth_a_hasty_move_a_solve_and_a_search_without_pruning() {
    for (nodes, depth, pruning, suits_puct) in [
        (12, None, 1, true),
        (12, Some(9), 1, false),
        (11, None, 1, false),
        (u64::MAX, None, 1, false),
        (12, None, 0, false),
    ] {
        let total = Bound::of_nodes(nodes);
        let situation = Situation {
            limit: &Limit::Fixed { total, depth },
            position: &SplitMix::new(1).position(8, 50),
            node_time: Duration::from_micros(20),
            tunables: &Tunables {
                pruning,
                ..Tunables::default()
            },
        };
        let budget = situation.budget(Style::Strong);
        assert_eq!(budget.suits_puct, suits_puct, "{nodes} {depth:?} {pruning}");
    }
}

#[test]
fn no_time_goes_on_weighing_when_a_move_cannot_afford_a_verdict() {
    let situation = Situation {
        limit: &Limit::Clock(Clock::new(Duration::from_millis(80))),
        position: &SplitMix::new(1).position(16, 200),
        node_time: Duration::from_micros(60),
        tunables: &Tunables::default(),
    };
    assert!(!situation.tree().time.is_zero());
    assert!(situation.weighing().time.is_zero());
}

#[test]
fn a_stall_at_any_move_leaves_time_for_the_next_and_keeps_to_the_limit() {
    let (limit, stall) = (Duration::from_secs(20), Duration::from_millis(500));
    for side in [6, 8, 14] {
        for stalled in (2..=side * side).step_by(2) {
            let mut clock = Clock::new(limit);
            for empty in (1..=side * side).rev().step_by(2) {
                let thought = hard_bound(budget(&clock, side, empty));
                let is_next = empty + 2 == stalled;
                assert!(
                    !is_next || thought > Duration::from_millis(2),
                    "{side} {empty}"
                );
                clock.charge(thought + stall * u32::from(empty == stalled));
            }
            assert!(
                clock.used() + Duration::from_millis(30) < limit,
                "{side} {stalled}"
            );
        }
    }
}

#[test]
fn less_time_on_the_referees_clock_is_less_time_to_think_and_never_none() {
    let limit = Duration::from_secs(20);
    let left = |used| {
        let mut clock = Clock::new(limit);
        clock.correct(limit, Duration::from_millis(used));
        clock.left(7)
    };
    for used in 18_000..19_995 {
        let (more, less) = (left(used), left(used + 1));
        assert!(
            less <= more && more - less <= Duration::from_millis(1),
            "{used}"
        );
        assert!(!less.is_zero() && less < limit - Duration::from_millis(used));
    }
    assert!(left(19_900) < Duration::from_millis(20));
}

#[test]
fn weighing_has_an_end_even_if_only_the_depth_is_limited() {
    let (total, depth) = (Bound::NONE, Some(1));
    let situation = Situation {
        limit: &Limit::Fixed { total, depth },
        position: &SplitMix::new(1).position(8, 50),
        node_time: Duration::from_micros(20),
        tunables: &Tunables::default(),
    };
    assert!(situation.weighing().nodes <= 1000);
}
