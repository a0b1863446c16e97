//! A verdict needs evidence: repeated pairs, broken players and changed files give none.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Two players that always play the same game from the same position.
const FIXED: &str = "'builtin:server-squares --seed 1' 'builtin:server-liberties --seed 1'";
const BOOK: &str =
    "B..../...../..W../...../.....\n.B.../...../...../...W./.....\n...../.BW../...../...../.....\n";

fn figures(report: &Value) -> Value {
    let names = ["pairs", "margin", "error95", "elo", "elo_error95"];
    names.map(|name| report["overall"][name].clone()).into()
}

#[test]
fn a_match_that_only_repeats_itself_stops_without_a_verdict() {
    let sandbox = Sandbox::new();
    let options = "--opening 0 --sizes 4,5 --sprt 0,0.01 --threads 1 --out games";
    let outcome = sandbox.try_run(&format!("match {FIXED} {options} --json"));
    let report = outcome.json();
    assert_eq!(outcome.status, Some(3));
    assert!(outcome.stderr.contains("only repeat their games"));
    let overall = &report["overall"];
    assert_eq!(
        [
            &overall["pairs"],
            &overall["repeats"],
            &report["sprt"]["pairs"]
        ],
        [2, 10, 2]
    );
    assert!(report["sizes"][0]["error95"].is_null());
    let resumed = sandbox.try_run(&format!("match {FIXED} {options} --resume"));
    assert!(resumed.stdout.contains("left out: 10 pairs"), "{resumed:?}");
    assert_eq!(sandbox.records("games").len(), 24);
}

#[test]
fn repeats_are_left_out_of_a_difference_and_of_standings() {
    let sandbox = Sandbox::new();
    let (third, options) = (
        "'builtin:random --seed 1'",
        "--opening 0 --sizes 4 --pairs 3 --json",
    );
    let versus = sandbox.run(&format!("match {FIXED} --versus {third} {options}"));
    let round_robin = sandbox.run(&format!("match {FIXED} {third} {options}"));
    for (estimate, pairs) in [
        (&versus.json()["overall"], 1),
        (&versus.json()["opponents"][0], 1),
        (&round_robin.json()["standings"][0], 2),
    ] {
        assert_eq!(
            [&estimate["pairs"], &estimate["repeats"]],
            [pairs, 2 * pairs]
        );
        assert!(estimate["error95"].is_null());
    }
}

#[test]
fn a_book_played_again_narrows_no_interval() {
    let sandbox = Sandbox::new();
    sandbox.write("book", BOOK);
    let play = |options: &str| {
        let arguments = format!("match {FIXED} --openings book --json {options}");
        sandbox.run(&arguments).json()
    };
    let once = play("--out first");
    play("--seed 2 --out second");
    let merged = sandbox.run("report first second --json").json();
    for (report, repeats) in [(merged, 3), (play("--pairs 8"), 5)] {
        assert_eq!(figures(&report), figures(&once));
        assert_eq!(report["overall"]["repeats"], repeats);
    }
}

#[test]
fn a_position_of_a_book_is_one_sample_though_its_games_differ() {
    let sandbox = Sandbox::new();
    sandbox.write("book", BOOK);
    let duel = "match builtin:server-squares builtin:random --ms 600000 --openings book --json";
    let overall = &sandbox
        .run(&format!("{duel} --pairs 15 --out games"))
        .json()["overall"];
    assert_eq!([&overall["pairs"], &overall["openings"]], [15, 3]);
    for arguments in ["report games --json", &format!("{duel} --pairs 15")] {
        let outcome = sandbox.try_run(&format!("{arguments} --sprt 0,0.01"));
        assert_eq!(outcome.status, Some(3));
        assert_eq!(outcome.json()["sprt"]["pairs"], 3);
    }
}

#[test]
fn random_games_that_happen_to_be_equal_all_count() {
    for stones in [0, 3] {
        let options = format!("--sizes 2 --opening {stones} --pairs 30 --ms 600000 --json");
        let outcome = Sandbox::new().run(&format!("match builtin:random builtin:mirror {options}"));
        let overall = &outcome.json()["overall"];
        assert!(
            overall["pairs"] == 30 && overall["repeats"].is_null(),
            "{overall}"
        );
    }
}

#[test]
fn a_player_that_never_moves_is_an_error_and_leaves_no_record() {
    let sandbox = Sandbox::new();
    sandbox.script("echo 'No module named nobot' >&2; exit 1");
    for arguments in [
        "match builtin:server-squares 'sh bot.sh' --ms 600000 --sprt 0,0.01",
        "run -exec 'sh bot.sh' -seed 1,100 -threads 2 -no -N 4",
    ] {
        sandbox.refuses(&format!("{arguments} --out games"), "No module named nobot");
        assert_eq!(sandbox.read("games"), "");
    }
    sandbox.refuses("match false false --ms 600000", "made no move");
}

#[test]
fn a_player_that_dies_in_each_of_a_few_games_is_an_error() {
    let sandbox = Sandbox::new();
    for series in [
        "match builtin:server-squares 'sh bot.sh' --sizes 4 --pairs 1 --ms 600000",
        "run -exec 'sh bot.sh' -N 4 -no -novis",
        "run -exec builtin:random --opponent 'sh bot.sh' -N 4 -seed 1,4",
    ] {
        sandbox.script("echo 'No module named nobot' >&2; exit 1");
        let outcome = sandbox.try_run(series);
        let is_explained = ["`sh bot.sh` made no move in", "No module named nobot"]
            .map(|words| outcome.stderr.contains(words));
        assert_eq!((outcome.status, is_explained), (Some(2), [true; 2]));
    }
}

#[test]
fn records_of_a_player_that_never_moved_get_no_verdict() {
    let sandbox = Sandbox::new();
    let duel = "match builtin:server-squares false --sizes 4 --pairs 2 --ms 600000";
    sandbox.try_run(&format!("{duel} --out first"));
    sandbox.try_run(&format!("{duel} --out second --seed 2"));
    sandbox.refuses("report first second --sprt 0,0.01", "`false` made no move");
}

#[test]
fn a_player_that_fails_to_start_only_now_and_then_forfeits() {
    let sandbox = Sandbox::new();
    sandbox.script("[ $1 -eq 5 ] && play");
    let outcome = sandbox.run("run -exec 'sh bot.sh {seed}' -seed 1,11 -threads 2 -N 4");
    assert_eq!(outcome.stdout.matches("Score = -1.0").count(), 10);
}

#[test]
fn forfeits_alone_give_no_elo() {
    let outcome = Sandbox::new().run("match yes yes --sizes 4 --pairs 2 --ms 600000 --json");
    let overall = &outcome.json()["overall"];
    assert_eq!(json!([overall["wins"], overall["elo"]]), json!([2, null]));
}

#[test]
fn a_lopsided_test_ends_after_a_dozen_pairs() {
    let sandbox = Sandbox::new();
    sandbox.script("play | { read move; echo $move; read move; echo oops; }");
    let duel = "match builtin:server-squares 'sh bot.sh' --sizes 4 --ms 600000";
    let outcome = sandbox.run(&format!("{duel} --sprt 0,0.01 --pairs 20 --json"));
    let (test, overall) = (&outcome.json()["sprt"], &outcome.json()["overall"]);
    assert_eq!(
        json!([
            test["pairs"],
            test["verdict"],
            test["lopsided"],
            overall["elo"]
        ]),
        json!([12, "M1", true, null])
    );
}

#[test]
fn a_file_that_a_command_names_is_part_of_the_player() {
    let sandbox = Sandbox::new();
    sandbox.script("play");
    for player in [
        "sh bot.sh --weights=net",
        "sh bot.sh --weights net",
        "sh bot.sh -wnet",
        "sh -c \"sh bot.sh --weights net\"",
    ] {
        let duel = format!("match '{player}' builtin:random --sizes 4 --pairs 1 --ms 600000");
        sandbox.write("net", "one");
        sandbox.run(&format!("{duel} --out old --overwrite"));
        sandbox.run(&format!("{duel} --out old --resume"));
        sandbox.write("net", "two");
        sandbox.refuses(
            &format!("{duel} --out old --resume"),
            "net, which is part of",
        );
        sandbox.run(&format!("{duel} --out new --overwrite"));
        assert!(sandbox.run("report old new --json").json()["events"].is_array());
    }
}

#[test]
fn the_weights_of_our_bot_are_part_of_it() {
    let sandbox = Sandbox::new();
    let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/../src/eval/network.weights");
    fs::copy(weights, sandbox.path("net")).unwrap();
    let duel = "match 'builtin:bot --weights=net --nodes 1' builtin:server-squares --sizes 4 --out games --resume";
    sandbox.run(&format!("{duel} --pairs 1"));
    sandbox.write("net", "another network");
    sandbox.refuses(&format!("{duel} --pairs 2"), "net, which is part of");
}

#[test]
fn a_named_file_may_not_change_during_a_match_unless_the_player_writes_it() {
    let sandbox = Sandbox::new();
    sandbox.script("echo more >>$1; [ $(wc -l <pids) -eq 5 ] && echo two >$2; play");
    sandbox.write("net", "one");
    sandbox.write("trace", "");
    let duel = "match 'sh bot.sh trace net' builtin:random --sizes 4 --ms 600000 --threads 1 --out games --resume";
    let first = sandbox.run(&format!("{duel} --pairs 1"));
    assert!(first.stderr.contains("trace changed during the first game"));
    sandbox.refuses(&format!("{duel} --pairs 3"), "net, which is part of");
    assert_eq!(sandbox.records("games").len(), 4);
}

#[test]
fn words_that_together_name_a_file_are_ambiguous() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("bot v2")).unwrap();
    for name in ["bot", "bot v2/run"] {
        let tester = env!("CARGO_BIN_EXE_pseudotonga-tester");
        std::os::unix::fs::symlink(tester, sandbox.path(name)).unwrap();
    }
    for (command, quoted) in [
        ("./bot v2/run", "\"'./bot v2/run'\""),
        (
            "./bot v2/run player random",
            "\"'./bot v2/run' player random\"",
        ),
        ("env ./bot v2/run", "\"env './bot v2/run'\""),
    ] {
        sandbox.refuses(&format!("run -exec '{command}' -novis"), quoted);
    }
    sandbox.run("run -exec \"'./bot v2/run' player random\" -novis -N 4");
}
