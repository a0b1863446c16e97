//! `tune`, with a script in Python's place. `.ci/checks/guide` runs the real Optuna.

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};

const TUNE: &str = "tune -exec 'sh bot.sh {level} {seed}' level=1:0..3 -N 6 -seed 1,12 -tl 0 --opponent builtin:random --final-seeds 8";
const FIXTURE: &str = include_str!("../fixtures/trials-v1.json");

/// Level 0 cannot start, 1 draws, 2 wins and 3 draws. The trials have levels 1, 0, 2, 3 and 2.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.script(
        r#"echo "$1 $2" >>games
        [ "$1 $2" != "$STOP_AT" ] || { kill $PPID; sleep 60; }
        case $1 in 0) exit 1 ;; 2) exec "$TESTER" player server-squares ;; esac
        exec "$TESTER" player mirror"#,
    );
    sandbox.write(
        "python3",
        r#"#!/bin/sh
        case $(tr -cd '[' | wc -c | tr -d ' ') in 3) level=0 ;; 5) level=3 ;; *) level=2 ;; esac
        echo "{\"level\": $level}""#,
    );
    sandbox.shell("chmod +x python3");
    sandbox
}

fn tune(sandbox: &Sandbox, variables: &str, flags: &str) -> Outcome {
    sandbox.shell(&format!(
        r#"PATH="$PWD:$PATH" {variables} "$TESTER" {TUNE} {flags}"#
    ))
}

fn trials(sandbox: &Sandbox, folder: &str) -> Value {
    sandbox.records(&format!("{folder}/trials.json"))[0]["trials"].take()
}

#[test]
fn hopeless_trials_are_dropped_and_the_best_is_proved_on_unused_seeds() {
    let sandbox = sandbox();
    let outcome = tune(&sandbox, "", "--trials 5 -threads 1");
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    assert!(
        outcome.stdout.contains("better than A, at 95%"),
        "{outcome:?}"
    );
    assert!(outcome.stdout.ends_with("\nsh bot.sh 2 {seed}\n"));
    let played = |level, seeds: std::ops::RangeInclusive<u32>| {
        String::from_iter(seeds.map(|seed| format!("{level} {seed}\n")))
    };
    let expected = [
        played(1, 1..=12),
        played(0, 1..=1),
        played(2, 1..=12),
        played(3, 1..=8),
        played(1, 13..=20),
        played(2, 13..=20),
    ];
    assert_eq!(sandbox.read("games"), expected.concat());
    let trials = trials(&sandbox, "tuning/1");
    assert_eq!(trials[0]["score"], 10_000.0);
    assert_eq!(trials[1]["score"], 0.0);
    assert_eq!(trials[4], trials[2]);
}

#[test]
fn an_interrupted_study_ends_as_one_on_several_threads_does() {
    let sandbox = sandbox();
    tune(&sandbox, "", "--trials 4 -threads 2 --out whole");
    sandbox.write("games", "");
    let flags = "--trials 4 -threads 1 --out 'my study'";
    let stopped = tune(&sandbox, "STOP_AT='2 5'", flags);
    assert_eq!(stopped.status, Some(130), "{stopped:?}");
    assert!(stopped.stderr.contains("--resume --out 'my study'"));
    assert!(tune(&sandbox, "", flags).stderr.contains("with --resume"));
    let resumed = tune(&sandbox, "", &format!("{flags} --resume"));
    assert_eq!(resumed.status, Some(0), "{resumed:?}");
    assert_eq!(trials(&sandbox, "my study"), trials(&sandbox, "whole"));
    assert_eq!(sandbox.read("games").matches("2 4\n").count(), 1);

    sandbox.script("play");
    let changed = tune(&sandbox, "", &format!("{flags} --resume"));
    assert!(changed.stderr.contains("another build"), "{changed:?}");
}

#[test]
fn the_trials_of_version_1_go_on() {
    let sandbox = sandbox();
    tune(&sandbox, "", "--trials 2 --out old");
    let mut old: Value = serde_json::from_str(FIXTURE).unwrap();
    old["terms"]["hashes"] = sandbox.records("old/trials.json")[0]["terms"]["hashes"].take();
    sandbox.write("old/trials.json", old.to_string());
    let outcome = tune(&sandbox, "", "--trials 3 --out old --resume");
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    let now = trials(&sandbox, "old");
    assert_eq!(json!([now[0], now[1]]), old["trials"]);
    let first_scores = &now[2]["scores"].as_array().unwrap()[..4];
    assert_eq!(json!(first_scores), old["open"]["scores"]);
}

#[test]
fn a_command_that_cannot_start_is_an_error() {
    let sandbox = sandbox();
    sandbox.script("echo no such module >&2; exit 1");
    let outcome = tune(&sandbox, "", "");
    assert_eq!(outcome.status, Some(2), "{outcome:?}");
    assert!(outcome.stderr.contains("no such module"), "{outcome:?}");
    assert!(!sandbox.path("tuning/1/trials.json").exists());
}

#[test]
fn placeholders_and_ranges_must_match() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("'echo {a} {b}' a=1:0..2", "{b} has no range"),
        ("'echo {a} ${b}' a=1:0..2 c=1:0..2", "has no {c}"),
        ("'echo {a}' a=1:0..2 a=1:0..3", "a has two ranges"),
        ("'echo {a}' a=1:0..2 -seed '7*9'", "a seed is repeated"),
    ] {
        sandbox.refuses(&format!("tune -exec {arguments}"), cause);
    }
    assert!(!sandbox.path("tuning").exists());
}
