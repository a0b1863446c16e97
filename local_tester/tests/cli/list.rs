//! `list`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_covers};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_relative_score_is_of_the_best_on_each_seed_against_the_same_opponent() {
    let sandbox = Sandbox::new();
    let play = |flags| {
        sandbox
            .run(&format!("run -N 4,6 -seed 1,6 --json {flags}"))
            .json()
    };
    let runs = ["-exec builtin:random", "-exec builtin:mirror"].map(play);
    play("-exec builtin:server-liberties --opponent builtin:random --name easy");
    let list = sandbox.run("list --json").json();
    for (row, run) in list["runs"].as_array().unwrap().iter().zip(&runs) {
        let relative = |size: Option<&Value>| {
            let score = |run: &Value, seed: usize| number(&run["scores"][seed]["score"]);
            let seeds =
                (0..6).filter(|&seed| size.is_none_or(|it| run["scores"][seed]["size"] == *it));
            let parts =
                Vec::from_iter(seeds.map(|seed| {
                    score(run, seed) / score(&runs[0], seed).max(score(&runs[1], seed))
                }));
            100.0 * parts.iter().sum::<f64>() / parts.len() as f64
        };
        assert!((number(&row["relative"]) - relative(None)).abs() < 1e-9);
        for of_size in [&row["sizes"][0], &row["sizes"][1]] {
            assert!((number(&of_size["relative"]) - relative(Some(&of_size["size"]))).abs() < 1e-9);
        }
        assert_eq!(row["score"], run["overall"]["score"]);
        assert_eq!(row["most_ms"], run["overall"]["most_ms"][0]);
    }
    assert_eq!(list["runs"][2]["relative"], 100.0);
    let best = sandbox.run("list --best 3 --json").json();
    assert_eq!(best["runs"][2], list["runs"][0]);
    assert!(
        sandbox
            .run("list")
            .stdout
            .contains("builtin:server-liberties")
    );
}

#[test]
fn a_game_that_the_opponent_gave_away_is_no_best() {
    let sandbox = Sandbox::new();
    sandbox.script("[ -e slips ] && { echo 9 9; exec cat >/dev/null; }; play");
    let run = "run -exec builtin:mirror --opponent 'sh bot.sh' -N 4 -seed 1,2";
    sandbox.run(run);
    sandbox.write("slips", "");
    sandbox.run(run);
    let runs = &sandbox.run("list --json").json()["runs"];
    assert_eq!(
        json!([runs[0]["relative"], runs[1]["relative"]]),
        json!([100.0, null])
    );
}

#[test]
fn an_opponent_with_another_clock_is_another_opponent() {
    let sandbox = Sandbox::new();
    sandbox.script("play");
    for (bot, clock) in [("server-liberties", 0), ("random", 600_000)] {
        let opponent = format!("--opponent 'sh bot.sh' -opponentTimeLimit {clock}");
        sandbox.run(&format!(
            "run -exec builtin:{bot} {opponent} -N 6 -seed 1,3"
        ));
    }
    assert_eq!(
        sandbox.run("list --json").json()["runs"][1]["relative"],
        100.0
    );
    assert!(
        sandbox
            .run("compare")
            .stderr
            .contains("the opponent's time limit differs")
    );
}

#[test]
fn a_thousand_runs_are_a_line_each() {
    let sandbox = Sandbox::new();
    let sample = include_str!("../fixtures/contest-v2.jsonl");
    let run = |number| {
        let own = sample.replace("\"id\":\"", &format!("\"id\":\"{number}-"));
        own.replace("\"sample\"", &format!("\"v{number}\""))
    };
    sandbox.write("all.jsonl", String::from_iter((1..=1000).map(run)));
    assert_eq!(sandbox.run("list .").stdout.lines().count(), 1002);
    let last = sandbox.run("list all.jsonl --last 2").stdout;
    assert!(
        last.lines().count() == 3 && last.contains(" v1000 "),
        "{last}"
    );
}

#[test]
fn records_without_a_run_are_an_error() {
    let sandbox = Sandbox::new();
    sandbox.refuses("list", "cannot read records");
    sandbox.write("match", include_str!("../fixtures/records-v1.jsonl"));
    sandbox.refuses("list match", "matches are for `report`");
}

#[test]
fn the_document_keeps_every_field_of_version_1() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "contest-v2.jsonl",
        include_str!("../fixtures/contest-v2.jsonl"),
    );
    let expected = serde_json::from_str(include_str!("../fixtures/list-v1.json")).unwrap();
    assert_covers(
        &sandbox.run("list contest-v2.jsonl --json").json(),
        &expected,
    );
}
