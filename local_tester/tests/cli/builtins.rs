//! The built-in players.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

const SEARCHERS: [&str; 5] = [
    "bot --nodes 20",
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
fn the_fixed_depth_players_beat_random_without_a_clock_and_each_in_its_own_way() {
    let sandbox = Sandbox::new();
    let play = |name: &str| {
        let options = "--sizes 12,16 --pairs 1 --ms 1,600000 --threads 1 --json";
        let report = sandbox
            .run(&format!(
                "match builtin:{name} builtin:random {options} --out {name}"
            ))
            .json();
        assert!(report["players"][0]["limit_ms"].is_null(), "{report}");
        assert_eq!(report["overall"]["wins"], 4, "{report}");
        let records = sandbox.records(name);
        Vec::from_iter(records.iter().map(|game| game["moves"].to_string()))
    };
    let names = [
        "server-squares",
        "server-liberties",
        "server-cubes",
        "server-logs",
        "server-capped",
        "shallow",
    ];
    assert_eq!(BTreeSet::from(names.map(play)).len(), names.len());
}

#[test]
fn both_candidates_meet_the_same_members_of_the_shallow_family() {
    let players = "builtin:server-logs builtin:server-logs --versus builtin:shallow";
    let report = Sandbox::new()
        .run(&format!("match {players} --sizes 8,10 --pairs 4 --json"))
        .json();
    let (difference, own) = (&report["overall"], &report["pairings"][0]["overall"]);
    assert_eq!([&difference["margin"], &difference["error95"]], [0.0, 0.0]);
    assert!(own["error95"].as_f64().unwrap() > 0.0, "{report}");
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
