//! How often a comparison finds a difference where there is none.

use std::rc::Rc;

use serde_json::json;

use super::comparison::{Comparison, Verdict};
use super::runs::{Outcome, Replay, Run};
use crate::board::{Board, Colour, Size};
use crate::random::{Purpose, Random};
use crate::record::{self, Player};
use crate::schedule::{contest_fixture, random_opening};
use crate::stats::{Case, SeedResult, Starter};

const TRIALS: usize = 2000;
const SEEDS: u64 = 100;
/// The number of games that a simulated one is drawn from.
const POOL: usize = 2000;

/// The scores of games between players that move at random.
fn pool() -> Vec<f64> {
    let size = Size::CONTEST[0];
    let score = |seed| {
        let board = Board::after(size, random_opening(size, size.area(), seed)).unwrap();
        let margin = board.points(Colour::Black) - board.points(Colour::White);
        10_000.0 * (1.0 + f64::from(margin) / f64::from(size.most_points()))
    };
    (0..POOL as u64).map(score).collect()
}

fn cases(size: Option<Size>) -> Vec<Case> {
    let case = |seed| {
        let fixture = contest_fixture(seed, size);
        let starter = [Starter::Bot, Starter::Opponent][usize::from(fixture.seats[0])];
        let size = fixture.round.size;
        Case {
            seed,
            size,
            starter,
        }
    };
    (1..=SEEDS).map(case).collect()
}

/// A run in which each case goes as the game of `pool` that `play` picks.
fn run(cases: &[Case], pool: &[f64], mut play: impl FnMut(Case) -> usize) -> Run {
    let player = json!({ "name": "", "command": "", "hash": "", "limit_ms": null });
    let player: Player = serde_json::from_value(player).unwrap();
    let game = Rc::new(Replay {
        moves: [].into(),
        forfeit: None,
    });
    let outcome = |&case| {
        let course = play(case);
        let result = SeedResult {
            case,
            games: 1,
            forfeits: 0,
            score: pool[course],
            is_gift: false,
            course: course as u64,
            worst_game: 0,
        };
        Outcome {
            result,
            game: game.clone(),
        }
    };
    Run {
        label: 'A',
        title: record::Run::new(None, "".as_ref()),
        source: String::new(),
        bot: player.clone(),
        opponent: player,
        plain: false,
        games: cases.len(),
        forfeits: 0,
        most_ms: 0.0,
        most_cpu_ms: None,
        most_mb: None,
        outcomes: cases.iter().map(outcome).collect(),
    }
}

#[test]
fn at_most_six_in_a_hundred_comparisons_of_equals_get_a_verdict() {
    let (pool, mut random) = (pool(), Random::new(1, Purpose::Contest));
    // A player has so many games for each size and colour, and its rival the same or others.
    for (name, size, games, is_itself) in [
        ("a random bot and itself", None, POOL, true),
        ("a bot with three games a start, and itself", None, 3, true),
        ("a deterministic bot and itself", None, 1, true),
        (
            "two deterministic equals on one size",
            Some(Size::CONTEST[1]),
            1,
            false,
        ),
        ("two deterministic equals on all sizes", None, 1, false),
    ] {
        let cases = cases(size);
        let mut has_verdict = || {
            let mut draw = || [(); 2 * Size::MAX + 2].map(|()| random.below(POOL));
            let own = draw();
            let [a, b] = [own, if is_itself { own } else { draw() }].map(|first_games| {
                run(&cases, &pool, |case| {
                    let first = first_games[2 * case.size.side() + case.starter as usize];
                    (first + random.below(games)) % POOL
                })
            });
            let verdict = Comparison::new(&a, &b, 0).unwrap().verdict;
            verdict == Verdict::Better || verdict == Verdict::Worse
        };
        let verdicts = (0..TRIALS).filter(|_| has_verdict()).count();
        println!("{name}: {verdicts} verdicts in {TRIALS}");
        assert!(100 * verdicts <= 6 * TRIALS, "{name}: {verdicts}");
    }
}
