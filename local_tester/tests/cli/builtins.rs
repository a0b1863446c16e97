//! The built-in players.

use crate::sandbox::Sandbox;

const SEARCHERS: [&str; 5] = [
    "bot --nodes 200",
    "server-squares",
    "server-liberties",
    "classic --nodes 2000",
    "mcts --nodes 200",
];

#[test]
fn mirror_draws_exactly_against_everyone_with_either_colour() {
    let sandbox = Sandbox::new();
    for other in SEARCHERS.iter().chain(&["mirror --seed 5", "random"]) {
        let options = "--opening 0 --sizes 2,4,6,8,10 --pairs 2 --ms 600000 --json";
        let overall = &sandbox
            .run(&format!("match builtin:mirror 'builtin:{other}' {options}"))
            .json()["overall"];
        assert_eq!([&overall["games"], &overall["draws"]], [20, 20], "{other}");
    }
}

#[test]
fn every_searcher_is_far_ahead_of_random_and_repeats_its_games() {
    let sandbox = Sandbox::new();
    for player in SEARCHERS {
        let arguments = format!(
            "match 'builtin:{player}' builtin:random --sizes 7,8 --pairs 3 --ms 600000 --json"
        );
        let report = sandbox.run(&arguments).repeatable();
        assert!(
            report["overall"]["margin"].as_f64().unwrap() > 0.4,
            "{report}"
        );
        assert_eq!(
            report,
            sandbox
                .run(&format!("{arguments} --threads 1"))
                .repeatable()
        );
    }
}

#[test]
fn our_bots_thoughts_are_recorded_but_not_shown() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.run("run -exec 'builtin:bot --nodes 200' -N 4 -novis --out game");
    assert_eq!(outcome.stderr, "");
    let record = &sandbox.records("game")[0];
    let first = record["black"]["player"].as_u64().unwrap() as usize;
    for (turn, thought) in record["thoughts"].as_array().unwrap().iter().enumerate() {
        let is_full = ["depth", "nodes", "margin"]
            .iter()
            .all(|key| thought[key].is_i64());
        assert_eq!(is_full, turn % 2 == first, "{record}");
    }
}
