//! The solver against known answers, a theorem and a plain recursive solver.

use std::collections::{BTreeSet, HashMap};

use number_game::{Number, Position, PositionError, Settings};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn solve(position: &Position) -> Vec<Number> {
    let standing = position.solve(on_threads(1), |_| true);
    assert_eq!(standing.open, []);
    standing.winning
}

fn on_threads(count: usize) -> Settings {
    let mut settings = Settings::default();
    settings.threads = count.try_into().unwrap();
    settings
}

/// The winning moves, which must be the same on one thread and on three.
fn sylver(named: &[Number]) -> Vec<Number> {
    let position = Position::from_named(named).unwrap();
    let standing = position.solve(on_threads(3), |_| true);
    assert_eq!(
        (&standing.winning, standing.open),
        (&solve(&position), vec![])
    );
    standing.winning
}

type Open = BTreeSet<Number>;

/// The rule, word for word: a number stays open unless it is a multiple plus a closed number.
fn after(open: &Open, named: Number) -> Open {
    let is_sum = |number| {
        (named..=number)
            .step_by(named)
            .any(|multiple| number - multiple != 1 && !open.contains(&(number - multiple)))
    };
    open.iter()
        .copied()
        .filter(|&number| !is_sum(number))
        .collect()
}

fn open_up_to(largest: Number, named: &[Number]) -> Open {
    named.iter().fold((2..=largest).collect(), |open, &number| {
        after(&open, number)
    })
}

/// Tries every move of every position, with no masks, pairs or cut-offs.
fn plain_solve(open: &Open, known: &mut HashMap<Open, Vec<Number>>) -> Vec<Number> {
    if let Some(moves) = known.get(open) {
        return moves.clone();
    }
    let wins = |&named: &Number| plain_solve(&after(open, named), known).is_empty();
    let moves: Vec<_> = open.iter().copied().filter(wins).collect();
    known.insert(open.clone(), moves.clone());
    moves
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1143),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn number_game_agrees_with_a_plain_solver(named in vec(2..=20usize, 0..6)) {
        let open = open_up_to(20, &named);
        let allowed: Vec<_> = open.iter().copied().rev().collect();
        let position = Position::from_allowed(&allowed).unwrap();
        prop_assert_eq!(solve(&position), plain_solve(&open, &mut HashMap::new()));
    }

    #[test]
    fn sylver_agrees_with_a_plain_solver(
        least in 3..=7usize,
        mut named in vec(8..=26usize, 2..5),
    ) {
        named.push(least);
        prop_assume!(named.iter().copied().reduce(num_integer::gcd) == Some(1));
        let open = open_up_to(least * 26, &named);
        prop_assert_eq!(sylver(&named), plain_solve(&open, &mut HashMap::new()));
    }
}

#[test]
fn long_thin_positions_agree_with_a_plain_solver() {
    for named in [[4, 25], [4, 45], [3, 100]] {
        let open = open_up_to(named[0] * named[1], &named);
        assert_eq!(
            sylver(&named),
            plain_solve(&open, &mut HashMap::new()),
            "{named:?}"
        );
    }
}

#[test]
fn reference_table_is_reproduced() {
    let numbers = |text: &str| -> Vec<Number> {
        let words = text.split(' ').filter(|&word| word != "none");
        words.map(|word| word.parse().unwrap()).collect()
    };
    for row in include_str!("sylver.tsv").lines() {
        let (named, moves) = row.split_once('\t').unwrap();
        assert_eq!(sylver(&numbers(named)), numbers(moves), "{named}");
    }
}

/// The solver makes no use of this theorem, so it is an independent check.
#[test]
fn hutchings_two_coprime_numbers_leave_a_winning_move() {
    for b in 3..=14 {
        for a in (2..b).filter(|&a| num_integer::gcd(a, b) == 1) {
            assert_eq!(sylver(&[a, b]).is_empty(), (a, b) == (2, 3), "{a} {b}");
        }
    }
}

#[test]
fn every_width_is_solved_up_to_the_limit() {
    // 2 and an odd number leave open the odd numbers below it, and only 3 ends the game.
    for words in 1..=16 {
        assert_eq!(sylver(&[2, 64 * words - 1]), [3]);
        assert_eq!(sylver(&[2, 64 * words + 1]), [3]);
    }
    for named in [[2, 1027], [1024, 1025], [Number::MAX - 1, Number::MAX]] {
        assert_eq!(Position::from_named(&named), Err(PositionError::TooLarge));
    }
}

#[test]
fn order_and_needless_numbers_do_not_matter() {
    assert_eq!(
        Position::from_named(&[5, Number::MAX, 4, 8, 5]),
        Position::from_named(&[4, 5])
    );
}

#[test]
fn exactly_the_reachable_positions_are_accepted() {
    let accepted = (1..1u32 << 19).filter(|subset| {
        let allowed: Vec<_> = (2..=20)
            .filter(|number| subset >> (number - 2) & 1 == 1)
            .collect();
        Position::from_allowed(&allowed).is_ok()
    });
    assert_eq!(accepted.count(), 3514);
}

#[test]
fn running_out_of_memory_leaves_moves_open() {
    let position = Position::from_named(&[10, 11]).unwrap();
    let mut settings = on_threads(1);
    settings.memory_limit = 256;
    let standing = position.solve(settings, |_| true);
    assert!(
        standing.is_out_of_memory && standing.open.contains(&47),
        "{standing:?}"
    );
}

#[test]
fn a_long_search_reports_progress() {
    let mut counts = Vec::new();
    let position = Position::from_named(&[12, 19]).unwrap();
    let standing = position.solve(on_threads(1), |so_far| {
        counts.push(so_far.lost_positions);
        true
    });
    assert_eq!(standing.winning, [61]);
    assert!(counts.len() > 1 && counts.is_sorted(), "{counts:?}");
}

#[test]
fn any_number_of_threads_finds_the_same_moves_and_true_replies() {
    let position = Position::from_named(&[10, 19]).unwrap();
    let expected = solve(&position);
    for threads in [1, 2, 8, 32] {
        let mut settings = on_threads(threads);
        let standing = position.solve(settings, |_| true);
        assert_eq!(standing.winning, expected);
        assert_eq!(standing.settled.len(), 9 * 18 / 2 - 1);
        for &(named, reply) in standing.settled.iter().step_by(8) {
            let line: Vec<_> = [10, 19, named].into_iter().chain(reply).collect();
            assert_eq!(solve(&Position::from_named(&line).unwrap()), [], "{line:?}");
        }
        settings.first = true;
        assert_eq!(position.solve(settings, |_| true).winning, expected[..1]);
    }
}

#[test]
fn a_stopped_solve_accounts_for_every_move() {
    let position = Position::from_named(&[31, 32]).unwrap();
    let standing = position.solve(on_threads(2), |so_far| so_far.settled.len() < 5);
    assert_eq!(
        (standing.settled.len(), standing.is_out_of_memory),
        (5, false)
    );
    assert_eq!(standing.open.len(), 30 * 31 / 2 - 1 - 5);
}
