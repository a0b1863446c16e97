//! `compare`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_covers};

const FIRST_RELEASE: &str = include_str!("../fixtures/contest-v1.jsonl");

/// Plays a run on 4×4, and returns its scores as printed.
fn play(sandbox: &Sandbox, file: &str, flags: &str) -> Vec<f64> {
    let printed = sandbox
        .run(&format!("run -N 4 -novis --out {file} {flags}"))
        .stdout;
    let scores = printed
        .lines()
        .filter_map(|line| line.split_once("Score = "));
    scores.map(|(_, score)| score.parse().unwrap()).collect()
}

fn assert_near(found: &Value, expected: f64) {
    // The printed scores are rounded.
    assert!(
        (found.as_f64().unwrap() - expected).abs() < 1.0,
        "{found} is not {expected}"
    );
}

#[test]
fn the_figures_follow_from_the_scores_that_run_printed() {
    let sandbox = Sandbox::new();
    play(&sandbox, "old", "-exec builtin:mirror -seed 1,10");
    let scores = play(&sandbox, "new", "-exec builtin:random -seed 1,10");
    let outcome = sandbox.run("compare old new --json --worst 3");
    assert_eq!(outcome.stderr, "");
    let comparison = &outcome.json()["comparisons"][0];

    let mean = scores.iter().sum::<f64>() / 10.0;
    let variance = scores
        .iter()
        .map(|score| (score - mean).powi(2))
        .sum::<f64>()
        / 9.0;
    assert_near(&comparison["overall"]["difference"], mean - 10_000.0);
    assert_near(
        &comparison["overall"]["error95"],
        2.262_157 * (variance / 10.0).sqrt(),
    );
    assert_eq!(comparison["verdict"], "worse");

    let mut lost = Vec::from_iter((1..).zip(scores).filter(|&(_, score)| score < 10_000.0));
    assert_eq!(
        comparison["seeds_lost"],
        json!(Vec::from_iter(lost.iter().map(|lost| lost.0)))
    );
    lost.sort_by(|a, b| a.1.total_cmp(&b.1));
    let regressions = comparison["regressions"].as_array().unwrap();
    assert_eq!(regressions.len(), 3);
    for (regression, (seed, _)) in regressions.iter().zip(lost) {
        assert_eq!(regression["seed"], seed);
        let [old, new] =
            ["old", "new"].map(|file| sandbox.records(file)[seed - 1]["moves"].clone());
        let parting = (0..16).find(|&index| old[index] != new[index]).unwrap();
        assert_eq!(regression["parting_move"], parting + 1);
    }
    let text = sandbox.run("compare new old new").stdout;
    assert!(
        text.contains("B is better than A") && text.contains("C and A score the same"),
        "{text}"
    );
}

#[test]
fn each_difference_in_the_terms_is_a_warning() {
    let sandbox = Sandbox::new();
    play(&sandbox, "old", "-exec builtin:mirror -seed 1,2");
    for (flags, warning) in [
        ("--opponent builtin:server-squares", "the opponent differs"),
        (
            "-timeLimit 0",
            "the time limit differs: A had 20000 ms, and B none",
        ),
        ("-memoryLimit 900", "the memory limit differs"),
        ("--plain", "the protocol differs"),
        ("-seed 2,4", "1 seed of A and 2 of B are left out"),
    ] {
        let seeds = if flags.contains("-seed") {
            ""
        } else {
            "-seed 1,2"
        };
        play(
            &sandbox,
            "new",
            &format!("-exec builtin:mirror --overwrite {seeds} {flags}"),
        );
        let outcome = sandbox.run("compare old new --json");
        assert!(outcome.stderr.contains(warning), "{outcome:?}");
        assert_eq!(
            outcome.json()["comparisons"][0]["warnings"]
                .as_array()
                .unwrap()
                .len(),
            1
        );
    }
}

#[test]
fn records_of_the_first_release_compare_with_their_new_figures_blank() {
    let sandbox = Sandbox::new();
    sandbox.write("old", FIRST_RELEASE);
    play(
        &sandbox,
        "new",
        "-exec builtin:random -seed 1,2 --opponent builtin:server-squares",
    );
    let outcome = sandbox.run("compare old new --json");
    let (document, warnings) = (outcome.json(), outcome.stderr);
    assert_eq!(
        (&document["comparisons"][0]["verdict"], &*warnings),
        (&json!("same"), "")
    );
    for figure in ["most_cpu_ms", "most_mb"] {
        assert!(document["runs"][0][figure].is_null() && document["runs"][1][figure].is_f64());
    }
}

#[test]
fn the_document_keeps_every_field_of_version_1() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "old.jsonl",
        include_str!("../fixtures/contest-v1-mirror.jsonl"),
    );
    sandbox.write("new.jsonl", FIRST_RELEASE);
    let expected = serde_json::from_str(include_str!("../fixtures/compare-v1.json")).unwrap();
    assert_covers(
        &sandbox.run("compare old.jsonl new.jsonl --json").json(),
        &expected,
    );
}

#[test]
fn a_folder_joins_its_files_and_a_repeated_seed_counts_once_at_its_mean() {
    let sandbox = Sandbox::new();
    // It forfeits the first game that it plays.
    sandbox
        .script("if mkdir once; then read size; read move; echo 9 9; cat >/dev/null; else \"$TESTER\" player mirror; fi");
    play(&sandbox, "old", "-exec builtin:mirror -seed 1,2");
    play(&sandbox, "new/1.jsonl", "-exec 'sh bot.sh' -seed 1*4");
    play(&sandbox, "new/2.jsonl", "-exec 'sh bot.sh' -seed 2");
    let document = sandbox.run("compare old new --json").json();
    let comparison = &document["comparisons"][0];
    assert_eq!(
        [
            &document["runs"][1]["games"],
            &document["runs"][1]["forfeits"]
        ],
        [5, 1]
    );
    assert_eq!(comparison["overall"]["difference"], -1250.0);
    assert_eq!(comparison["regressions"][0]["forfeit"], "illegal-move");
    assert_eq!(comparison["verdict"], "undecided");
}

#[test]
fn a_folder_of_many_versions_gives_its_newest_and_a_stray_run_is_only_a_warning() {
    let sandbox = Sandbox::new();
    let version = |number| FIRST_RELEASE.replace("builtin:random", &format!("./v{number}"));
    let versions = (1..=30).map(version);
    sandbox.write("all", String::from_iter(versions));
    sandbox.refuses("compare all", "30 runs");
    let document = sandbox.run("compare all --last 3 --json").json();
    let runs = document["runs"].as_array().unwrap().iter();
    assert_eq!(
        json!(Vec::from_iter(
            runs.map(|run| [&run["label"], &run["bot"]["command"]])
        )),
        json!([["A", "./v28"], ["B", "./v29"], ["C", "./v30"]])
    );

    sandbox.write("old", FIRST_RELEASE);
    play(&sandbox, "stray", "-exec builtin:mirror -seed 3");
    let outcome = sandbox.run("compare old stray old");
    assert!(
        outcome.stdout.contains("C and A score the same")
            && outcome
                .stderr
                .contains("A (old) and B (stray) have none in common"),
        "{outcome:?}"
    );
}

#[test]
fn a_newer_tester_does_not_split_a_run_in_two() {
    let sandbox = Sandbox::new();
    let server = r#"server-squares","hash":""#;
    let halves = FIRST_RELEASE.replacen(server, &format!("{server}0"), 1);
    assert_ne!(halves, FIRST_RELEASE);
    sandbox.write("halves", halves);
    sandbox.refuses("compare halves", "of one run");
}

#[test]
fn what_cannot_be_compared_is_refused_and_costs_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("old", FIRST_RELEASE);
    sandbox.write("empty", "");
    sandbox.write("match", include_str!("../fixtures/records-v1.jsonl"));
    play(&sandbox, "other", "-exec builtin:mirror -seed 3");
    for (arguments, message) in [
        ("old", "of one run"),
        ("old missing", "cannot read missing"),
        ("old empty", "empty holds no game"),
        ("old match", "matches are for `report`"),
        ("old other", "none in common"),
        ("old old -o old", "old exists and is not a page"),
        ("old old -o old/page.html", "cannot write old/page.html"),
        (&"old ".repeat(27), "more than 26"),
    ] {
        sandbox.refuses(&format!("compare {arguments}"), message);
    }
    assert_eq!(sandbox.read("old"), FIRST_RELEASE);
}
