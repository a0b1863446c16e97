//! `report`, on records of format version 1.

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};

/// Two pairs on 4×4. The first player's margins are 16, -8, -64 (a forfeit) and 0.
const RECORDS: &str = include_str!("../fixtures/records-v1.jsonl");

fn report(files: &[&str]) -> Outcome {
    let sandbox = Sandbox::new();
    let names: Vec<String> = (0..files.len()).map(|index| index.to_string()).collect();
    names
        .iter()
        .zip(files)
        .for_each(|(name, text)| sandbox.write(name, text));
    sandbox.run(&format!("report --json {}", names.join(" ")))
}

#[test]
fn version_one_is_read_and_reported_as_ever() {
    let expected: Value = serde_json::from_str(include_str!("../fixtures/report-v1.json")).unwrap();
    assert_eq!(report(&[RECORDS]).json(), expected);
}

#[test]
fn a_game_counts_once_whatever_the_order_of_files_lines_and_players() {
    let swap = |line: &str| {
        let mut record: Value = serde_json::from_str(line).unwrap();
        record["players"].as_array_mut().unwrap().reverse();
        for colour in ["black", "white"] {
            record[colour]["player"] = (1 - record[colour]["player"].as_i64().unwrap()).into();
        }
        format!("{record}\r\n\r\n")
    };
    let (first, _) = RECORDS.split_once('\n').unwrap();
    let swapped: String = RECORDS.lines().rev().map(swap).collect();
    let merged = report(&[first, &format!("\u{feff}{swapped}"), RECORDS]);
    assert_eq!(
        (merged.json(), merged.stderr.as_str()),
        (report(&[RECORDS]).json(), "")
    );
}

#[test]
fn other_settings_clocks_and_builds_are_kept_apart() {
    for (old, new) in [
        ("\"plain\":false", "\"plain\":true"),
        ("\"limit_ms\":500", "\"limit_ms\":50"),
        ("\"hash\":\"0", "\"hash\":\"f"),
    ] {
        let merged = report(&[RECORDS, &RECORDS.replace(old, new)]).json();
        let games: Vec<_> = merged["events"]
            .as_array()
            .unwrap()
            .iter()
            .map(|event| &event["overall"]["games"])
            .collect();
        assert_eq!(games, [4, 4]);
    }
}

#[test]
fn damage_is_reported_by_line_and_a_missing_game_is_no_draw() {
    let (whole, last) = RECORDS.trim_end().rsplit_once('\n').unwrap();
    for (damaged, reason) in [
        (last[..50].into(), "cut short"),
        (
            last.replace("\"version\":1", "\"version\":3"),
            "format version 3",
        ),
        (
            last.replace("\"points\":", "\"points\":1"),
            "points do not fit",
        ),
        (
            last.replace("\"player\":1", "\"player\":7"),
            "do not fit its players",
        ),
        (last.replace("\"size\":4", "\"size\":2"), "off the board"),
        ("my notes".into(), "not JSON at column 1"),
        (
            last.replace("\"seed\"", "\"sed\""),
            "missing field `seed`\n",
        ),
        ("x".repeat(5 << 20), "over 4 MB"),
    ] {
        let outcome = report(&[&format!("{whole}\n{damaged}")]);
        assert!(
            outcome.stderr.contains("0, line 4: ") && outcome.stderr.contains(reason),
            "{outcome:?}"
        );
        let overall = &outcome.json()["overall"];
        assert_eq!(
            json!([overall["games"], overall["pairs"], overall["draws"]]),
            json!([3, 1, 0])
        );
    }
}

#[test]
fn a_missing_or_empty_file_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("empty", "");
    sandbox.refuses("report missing", "cannot read missing");
    sandbox.refuses("report empty", "no record");
}

#[test]
fn the_scores_of_shards_reach_a_bests_file_as_those_of_one_run_do() {
    let sandbox = Sandbox::new();
    let run = "run -exec builtin:random -N 4 -seed 1,6";
    sandbox.run(&format!(
        "{run} -bests whole.bests -saveScores whole.scores"
    ));
    sandbox.run(&format!("{run} --shard 1/2 --out one"));
    sandbox.run(&format!("{run} --shard 2/2 --out two"));
    sandbox.run("report one two --bests merged.bests --save-scores merged.scores");
    for kind in ["bests", "bests.opponent", "scores"] {
        let [whole, merged] =
            ["whole", "merged"].map(|name| sandbox.read(&format!("{name}.{kind}")));
        assert!(whole == merged && !whole.is_empty(), "{kind}: {merged}");
    }
    sandbox.refuses(
        "report one two --save-scores two",
        "is not a file of scores",
    );
    sandbox.write("match", RECORDS);
    sandbox.refuses("report match --bests merged.bests", "records of `run`");
}
