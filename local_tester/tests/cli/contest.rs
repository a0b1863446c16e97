//! `run`.

use serde_json::json;

use crate::sandbox::{Outcome, Sandbox};

#[test]
fn a_seed_fixes_the_size_the_starter_and_the_servers_moves_for_ever() {
    let sandbox = Sandbox::new();
    let outcome = sandbox
        .run("run -exec builtin:random --opponent builtin:server-squares -seed 1+6 --out games");
    let drawn: Vec<_> = sandbox
        .records("games")
        .iter()
        .map(|game| json!([game["size"], game["black"]["player"]]))
        .collect();
    assert_eq!(
        json!(drawn),
        json!([[12, 0], [14, 1], [6, 1], [16, 0], [16, 1], [10, 0]])
    );
    let scores = [5251, 2357, 6543, 6555, 4379, 7024];
    let lines = (1..)
        .zip(scores)
        .map(|(seed, score)| format!("Seed = {seed}, Score = {score}.0\n"));
    assert_eq!(outcome.stdout, lines.collect::<String>());
}

#[test]
fn the_score_follows_from_the_points() {
    let sandbox = Sandbox::new();
    let outcome =
        sandbox.run("-exec builtin:server-liberties --N 6 --seed 3 -pr --novis --out game");
    let game = &sandbox.records("game")[0];
    let sign = if game["black"]["player"] == 0 {
        1.0
    } else {
        -1.0
    };
    let margin = sign
        * (game["black"]["points"].as_f64().unwrap() - game["white"]["points"].as_f64().unwrap());
    let start = format!(
        "Score = {:.1}, RunTime = ",
        (10_000.0 * (1.0 + margin / 324.0)).round()
    );
    let time = outcome
        .stdout
        .strip_prefix(&start)
        .and_then(|rest| rest.strip_suffix(" ms\n"));
    assert!(
        time.is_some_and(|time| time.parse::<u64>().is_ok()),
        "{outcome:?}"
    );
}

#[test]
fn clock_is_sent_only_under_another_limit_and_never_when_plain() {
    let sandbox = Sandbox::new();
    let input = |options: &str| {
        sandbox.run(&format!(
            "run -exec builtin:random -N 4 -novis -saveAll saved {options}"
        ));
        sandbox.read("saved/1.in")
    };
    let contest = input("");
    assert!(
        contest.starts_with("4\n-1 -1\n")
            && contest
                .split_whitespace()
                .all(|word| word.parse::<i32>().is_ok())
    );
    assert_eq!(input("-timeLimit 20000"), contest);
    assert_eq!(input("-timeLimit 90000 --plain"), contest);
    assert_eq!(input("-timeLimit 90000").matches("clock 90000 ").count(), 8);
    assert_eq!(sandbox.read("saved/1.out").lines().count(), 8);
    assert_eq!(sandbox.records("records/run-0004.jsonl").len(), 1);
}

#[test]
fn errors_are_shown_hidden_and_saved() {
    let sandbox = Sandbox::new();
    sandbox.script("echo \"my seed is $1\" >&2; play");
    let run = "run -exec 'sh bot.sh {seed}' -N 4 -seed 7 -novis";
    assert!(sandbox.run(run).stderr.contains("my seed is 7\n"));
    let hidden = sandbox.run(&format!("{run} -noOutput -saveSolError errors -debug"));
    assert!(!hidden.stderr.contains("my seed") && hidden.stdout.contains("\nScore = "));
    assert_eq!(hidden.stdout.matches(" plays ").count(), 16);
    assert_eq!(sandbox.read("errors/7.err"), "my seed is 7\n");
}

#[test]
fn bad_flags_stop_the_run() {
    let sandbox = Sandbox::new();
    for (flags, message) in [
        ("-seed 9,1", "ends before"),
        ("-seed x", "not a seed"),
        ("-N 17", "from 2 to 16"),
        ("-N 10,6", "range"),
        ("-seed 1*0", "count"),
        ("-timeLimit soon", "milliseconds"),
        ("-bests same -saveScores same", "is also in use"),
        ("-threads 0", "from 1"),
        ("-bogus", "bogus"),
    ] {
        sandbox.refuses(&format!("run -exec builtin:random {flags}"), message);
    }
    assert!(!sandbox.path("records").exists());
}

#[test]
fn a_closed_output_pipe_ends_the_run_quietly() {
    let sandbox = Sandbox::new();
    let mut tester = sandbox.start("run -exec builtin:random -N 4 -seed 1,100000");
    tester.stdout = None;
    let outcome = Outcome::of(tester);
    assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(141), ""));
}

#[test]
fn the_opponent_counts_liberties_unless_a_resumed_file_began_against_squares() {
    let sandbox = Sandbox::new();
    let opponents = |file| {
        let records = sandbox.records(file);
        json!(Vec::from_iter(
            records.iter().map(|game| &game["players"][1]["command"])
        ))
    };
    let run = "run -exec builtin:random -N 4 -seed 1,3 --resume --out";
    sandbox.run(&format!("{run} new"));
    assert_eq!(opponents("new"), json!(vec!["builtin:server-liberties"; 3]));

    sandbox.write("old", include_str!("../fixtures/contest-v1.jsonl"));
    sandbox.refuses(
        &format!("{run} old --opponent builtin:server-liberties"),
        "builtin:server-squares",
    );
    let resumed = sandbox.run(&format!("{run} old"));
    assert!(
        resumed
            .stderr
            .contains("old goes on against builtin:server-squares")
    );
    assert!(resumed.stdout.starts_with("Seed = 3, "));
    assert_eq!(opponents("old"), json!(vec!["builtin:server-squares"; 3]));
    assert_eq!(
        sandbox.run("report old --json").json()["overall"]["games"],
        3
    );
}

#[test]
fn a_single_seed_shows_cpu_time_and_memory_beside_the_time() {
    let outcome = Sandbox::new().run("run -exec builtin:random -N 4");
    let line = outcome.stderr.lines().next().unwrap();
    assert_eq!(
        line.replace(char::is_numeric, ""),
        "Time:  ms, CPU time:  ms, peak memory:  MB"
    );
}
