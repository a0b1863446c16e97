//! `view`, as far as it can be checked without a browser.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Two pairs on 4×4. The first player's margins are 16, -8, -64 (a forfeit) and 0.
const RECORDS: &str = include_str!("../fixtures/records-v1.jsonl");

fn with_records() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games.jsonl", RECORDS);
    sandbox
}

/// One field of every game in the list of `games.html`.
fn listed(sandbox: &Sandbox, field: &str) -> Value {
    let data = sandbox.block("games.html", "data");
    data["games"]
        .as_array()
        .unwrap()
        .iter()
        .map(|game| game[field].clone())
        .collect()
}

#[test]
fn a_game_counts_once_and_for_the_same_player_whatever_order_names_them() {
    let sandbox = with_records();
    let swapped = sandbox
        .records("games.jsonl")
        .into_iter()
        .map(|mut record| {
            record["players"].as_array_mut().unwrap().reverse();
            for colour in ["black", "white"] {
                record[colour]["player"] = u8::from(record[colour]["player"] == 0).into();
            }
            format!("{record}\n")
        });
    sandbox.write("swapped", swapped.collect::<String>());
    sandbox.write("first", RECORDS.lines().next().unwrap());
    let outcome = sandbox.run("view first swapped games.jsonl -o games.html");
    assert_eq!(outcome.stdout, "games.html\n");
    assert!(outcome.stderr.contains("left out 5 games"), "{outcome:?}");
    assert_eq!(listed(&sandbox, "margin"), json!([0.25, -0.125, -1.0, 0.0]));
    let overall = &sandbox.block("games.html", "data")["contests"][0]["overall"];
    let report = sandbox.run("report games.jsonl --json").json();
    for figure in ["games", "margin", "error95", "wins", "draws", "losses"] {
        assert_eq!(overall[figure], report["overall"][figure], "{figure}");
    }
}

#[test]
fn damage_is_named_with_its_line_and_the_rest_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "games.jsonl",
        RECORDS.replacen('\n', "\n{\"version\":1,\n", 1),
    );
    let outcome = sandbox.run("view ./games.jsonl");
    assert!(
        outcome.stderr.contains("games.jsonl, line 2"),
        "{outcome:?}"
    );
    assert_eq!(listed(&sandbox, "number"), json!([1, 3, 4, 5]));
    assert_eq!(
        sandbox.block("games.html", "data")["damaged"],
        json!(["games.jsonl, line 2: damaged record: the line is cut short"])
    );
}

#[test]
fn games_are_chosen_for_the_page_and_for_review() {
    let sandbox = with_records();
    sandbox.run("view games.jsonl --seeds 1000001 --sizes 4,6");
    assert_eq!(listed(&sandbox, "number"), json!([3, 4]));
    sandbox.run("view games.jsonl --review=2,4 --review-nodes 500");
    assert_eq!(
        listed(&sandbox, "reviewed"),
        json!([false, true, false, true])
    );
    let game = sandbox.block("games.html", "game-4");
    assert_eq!(game["review"]["margins"][16], 0);
}

#[test]
fn either_players_worst_games_can_be_reviewed() {
    let sandbox = Sandbox::new();
    let players = "builtin:random 'builtin:bot --nodes 50' --names weak,strong";
    sandbox.run(&format!(
        "match {players} --sizes 4 --pairs 5 --ms 60000 --out games.jsonl"
    ));
    for (player, sign) in [("weak", 1.0), ("strong", -1.0)] {
        sandbox.run(&format!(
            "view games.jsonl --review --review-nodes 1 --review-player {player}"
        ));
        let (margins, reviewed) = (listed(&sandbox, "margin"), listed(&sandbox, "reviewed"));
        let own_margins = |is_reviewed: bool| -> Vec<f64> {
            let games = (0..10).filter(|&game| reviewed[game] == is_reviewed);
            games
                .map(|game| sign * margins[game].as_f64().unwrap())
                .collect()
        };
        let (worst, rest) = (own_margins(true), own_margins(false));
        assert_eq!(worst.len(), 5);
        assert!(
            worst
                .iter()
                .all(|bad| rest.iter().all(|other| bad <= other))
        );
    }
    sandbox.refuses(
        "view games.jsonl --review --review-player nobody",
        "`strong`, `weak`",
    );
}

#[test]
fn bad_requests_are_refused_and_cost_no_file() {
    let sandbox = with_records();
    sandbox.write("junk", "not a record\n");
    sandbox.refuses("view games.jsonl -o games.jsonl", "is not a page");
    sandbox.refuses("view /dev/null", "name the page with -o");
    sandbox.refuses("view missing.jsonl", "cannot read missing.jsonl");
    sandbox.refuses("view junk", "no game to show");
    sandbox.refuses("view games.jsonl --sizes 8", "with those sizes");
    sandbox.refuses("view games.jsonl --board javascript:0", "http://");
    sandbox.refuses("view games.jsonl --review=9", "game 9");
    sandbox.refuses("view games.jsonl --review=best", "`worst`, `all`");
    sandbox.refuses(
        "view games.jsonl -o junk/page.html",
        "cannot write junk/page.html",
    );
    assert_eq!(sandbox.read("games.jsonl"), RECORDS);
    assert!(!sandbox.path("games.html").exists());
}

#[test]
fn html_that_the_tester_did_not_write_is_kept() {
    let sandbox = with_records();
    let notes = "<!doctype html><title>My notes</title>";
    sandbox.write("games.html", notes);
    sandbox.refuses("view games.jsonl", "is not a page");
    let outcome = sandbox.run("run -exec builtin:random -N 6 --out games.ndjson");
    assert!(outcome.stderr.contains("is in the way"), "{outcome:?}");
    assert_eq!(sandbox.read("games.html"), notes);
}

#[test]
fn run_writes_a_page_for_one_seed_unless_told_not_to() {
    let sandbox = Sandbox::new();
    let run = |flags| {
        sandbox
            .run(&format!("run -exec builtin:random -N 6 {flags}"))
            .stderr
    };
    assert!(run("-seed 7 --out games.jsonl").contains("Page: games.html\n"));
    assert_eq!(listed(&sandbox, "seed"), json!(["7"]));
    for flags in ["-novis", "-seed 1,2", "--out /dev/null"] {
        assert!(!run(flags).contains("Page"), "{flags}");
    }
}
