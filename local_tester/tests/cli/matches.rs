//! `match`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const DUEL: &str = "match builtin:server-liberties builtin:random --ms 600000 --json";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn each_opening_is_played_with_both_colours_and_the_figures_follow_from_the_records() {
    let sandbox = Sandbox::new();
    let report = sandbox
        .run(&format!(
            "{DUEL} --sizes 6 --pairs 5 --threads 1 --out games"
        ))
        .json();
    let margin = |pair: &[Value]| {
        assert_eq!(pair[0]["opening"], pair[1]["opening"]);
        assert_eq!(pair[0]["opening"].as_array().unwrap().len(), 4);
        assert_eq!(
            [&pair[0]["black"]["player"], &pair[1]["white"]["player"]],
            [0, 0]
        );
        let lead =
            |game: &Value| number(&game["black"]["points"]) - number(&game["white"]["points"]);
        (lead(&pair[0]) - lead(&pair[1])) / 2.0 / 324.0
    };
    let margins: Vec<f64> = sandbox.records("games").chunks(2).map(margin).collect();
    let mean = margins.iter().sum::<f64>() / 5.0;
    let variance = margins
        .iter()
        .map(|margin| (margin - mean).powi(2))
        .sum::<f64>()
        / 4.0;
    for figures in [&report["overall"], &report["sizes"][0]] {
        assert_eq!(figures["pairs"], 5);
        assert!((number(&figures["margin"]) - mean).abs() < 1e-12);
        assert!((number(&figures["error95"]) - 2.7764 * (variance / 5.0).sqrt()).abs() < 1e-4);
    }
    assert_eq!(report, sandbox.run("report games --json").json());
}

#[test]
fn shards_add_up_to_the_whole_match_and_other_seeds_add_to_it() {
    let sandbox = Sandbox::new();
    let duel = format!("{DUEL} --sizes 4,5,6 --pairs 4");
    let whole = sandbox.run(&format!("{duel} --out whole")).repeatable();
    for shard in 1..=3 {
        let share = sandbox
            .run(&format!("{duel} --shard {shard}/3 --out part{shard}"))
            .json();
        assert_eq!(share["overall"]["pairs"], 4);
    }
    assert_eq!(
        sandbox.run("report part3 part1 part2 --json").repeatable(),
        whole
    );
    sandbox.run(&format!("{duel} --seed 2 --out more"));
    assert_eq!(
        sandbox.run("report whole more part1 --json").json()["overall"]["pairs"],
        24
    );
}

#[test]
fn a_player_can_meet_itself_at_time_odds() {
    let sandbox = Sandbox::new();
    sandbox.script("tee -a input | play");
    let report = sandbox
        .run("match 'sh bot.sh' 'sh bot.sh' --ms 70000,80000 --sizes 4 --pairs 1 --json")
        .json();
    assert_eq!(report["players"][1]["name"], "sh bot.sh (2)");
    assert_eq!(
        [&report["overall"]["pairs"], &report["overall"]["margin"]],
        [&json!(1), &json!(0.0)]
    );
    let input = sandbox.read("input");
    assert_eq!(
        ["clock 70000", "clock 80000", "stone"].map(|word| input.matches(word).count()),
        [12, 12, 16]
    );
}

#[test]
fn a_forfeit_is_a_margin_of_minus_one() {
    let sandbox = Sandbox::new();
    sandbox.script("play | { read move; echo $move; kill -9 $$; }");
    let outcome = sandbox
        .run("match 'sh bot.sh' builtin:server-squares --ms 600000 --sizes 6 --pairs 2 --json");
    let overall = &outcome.json()["overall"];
    assert_eq!(overall["margin"], -1.0);
    assert_eq!(overall["forfeits"], json!([{"crash": 4}, {}]));
    assert!(
        outcome
            .stderr
            .contains("`sh bot.sh` forfeits as White (crash)")
    );
}

#[test]
fn three_players_make_a_round_robin() {
    let sandbox = Sandbox::new();
    let players = "builtin:random 'builtin:mcts --nodes 500' builtin:server-squares";
    let table = sandbox
        .run(&format!(
            "match {players} --sizes 6 --pairs 4 --ms 600000 --out games"
        ))
        .stdout;
    assert!(
        ["A against B", "A against C", "B against C", "Cross table"]
            .iter()
            .all(|title| table.contains(title))
    );
    let report = sandbox.run("report games --json").json();
    let standings = report["standings"].as_array().unwrap();
    assert_eq!(
        standings
            .iter()
            .map(|row| &row["player"])
            .collect::<Vec<_>>(),
        [1, 2, 0]
    );
    assert!(
        standings
            .iter()
            .map(|row| number(&row["margin"]))
            .sum::<f64>()
            .abs()
            < 1e-12
    );
}

#[test]
fn versus_reports_the_difference_on_the_same_seeds() {
    let sandbox = Sandbox::new();
    let options =
        "--versus builtin:server-squares builtin:random --sizes 6 --pairs 4 --ms 600000 --json";
    let arguments = format!("match 'builtin:mcts --nodes 100' builtin:mirror {options}");
    let report = sandbox
        .run(&format!("{arguments} --out games"))
        .repeatable();
    let margins: Vec<f64> = (0..4)
        .map(|index| number(&report["pairings"][index]["overall"]["margin"]))
        .collect();
    assert!(
        margins[0] > 0.0 && margins[2..] == [0.0, 0.0],
        "{margins:?}"
    );
    assert!((number(&report["overall"]["margin"]) - (margins[0] + margins[1]) / 2.0).abs() < 1e-12);
    assert!(
        sandbox
            .records("games")
            .iter()
            .all(|game| game["opening"] == json!([]))
    );
    assert_eq!(sandbox.run(&arguments).repeatable(), report);
    let same = sandbox
        .run(&format!("match builtin:random builtin:random {options}"))
        .json();
    assert_eq!(
        same["overall"],
        json!({"pairs": 4, "margin": 0.0, "error95": 0.0})
    );
}

#[test]
fn the_sequential_test_gives_its_verdict_as_the_exit_status() {
    let sandbox = Sandbox::new();
    let test = |options: &str| sandbox.try_run(&format!("{DUEL} --sizes 6 {options}"));
    let stronger = test("--sprt -0.1,0.1 --out games");
    assert_eq!(stronger.status, Some(0));
    assert_eq!(test("--sprt 0.8,1").status, Some(1));
    assert_eq!(test("--sprt 0,0.1 --pairs 3").status, Some(3));
    let played = sandbox.read("games");
    assert!(played.lines().count() < 2000);
    assert_eq!(
        test("--sprt -0.1,0.1 --out games --resume").json()["sprt"],
        stronger.json()["sprt"]
    );
    assert_eq!(sandbox.read("games"), played);
    assert_eq!(
        sandbox.run("report games --sprt -0.1,0.1 --json").json()["sprt"],
        stronger.json()["sprt"]
    );
}

#[test]
fn an_untidy_opening_file_reads_as_a_clean_one() {
    let sandbox = Sandbox::new();
    sandbox.write("clean", "B../.W./...\nBB../..W./..../....\n");
    sandbox.write(
        "untidy",
        "\u{feff}# mine\r\n\r\n B../.W./... # small\r\nbb../..w./..../....",
    );
    let report = |file: &str| {
        sandbox
            .run(&format!(
                "{DUEL} --openings {file} --threads 1 --out {file}.games"
            ))
            .repeatable()
    };
    let clean = report("clean");
    assert_eq!(report("untidy"), clean);
    sandbox.write("latin", b"# caf\xe9\nB../.W./...\nBB../..W./..../....\n");
    assert_eq!(report("latin"), clean);
    sandbox.write("mac", "B../.W./... # small\rB,B,,\r,,W,\r,,,\r,,,\r");
    assert_eq!(report("mac"), clean);
    let games = sandbox.records("untidy.games");
    assert_eq!(
        (games.len(), &games[2]["opening"]),
        (4, &json!([[0, 0], [1, 2], [0, 1]]))
    );
}

#[test]
fn bad_options_stop_the_match() {
    let sandbox = Sandbox::new();
    sandbox.write("ragged", "# fine\nB./..\n\nB./...\n");
    sandbox.write("full", "BW/WB");
    sandbox.write("empty", "# nothing\n");
    for (options, message) in [
        ("--openings ragged", "ragged: line 4: row 1 has 3 cells"),
        ("--openings full", "line 1: the board is full"),
        ("--openings empty", "no position"),
        ("--openings missing", "cannot open missing"),
        ("--sizes 2", "leave no move"),
        ("--pairs 0", "--pairs"),
        ("--ms 1,2", "one for each"),
        ("--shard 0/2", "from 1 to K"),
        ("--sprt 0.1,0", "smaller first"),
        ("builtin:mirror --sprt 0,0.1", "exactly two"),
        ("--resume", "--out"),
    ] {
        sandbox.refuses(&format!("{DUEL} {options}"), message);
    }
}

#[test]
fn more_games_than_cores_draw_a_warning() {
    let warns = |threads: &str| {
        Sandbox::new()
            .run(&format!("{DUEL} --sizes 4 --pairs 1 {threads}"))
            .stderr
            .contains("warning")
    };
    let cores = std::thread::available_parallelism().unwrap().get();
    assert!(warns(&format!("--threads {}", cores + 1)) && !warns(""));
}

#[test]
fn an_opening_file_keeps_the_hash_that_stored_records_know_it_by() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "book",
        "B../.W./...\nB.../..../..../....\n..../.B../.W../....\n",
    );
    sandbox.run(&format!("{DUEL} --openings book --out games"));
    let settings = &sandbox.records("games")[0]["settings"];
    assert_eq!(settings["openings"]["file"], "ab1ff524c2dc9d48");
}
