//! Which games are one run, what it is called, and the rule for repeats.

use std::io::Write;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::sandbox::Sandbox;

const RUN: &str = "run -N 4 -no -ns";
/// It draws as `mirror`, and loses as `random`.
const BOT: &str = "-exec 'sh bot.sh' -seed 1,12";
const VERSION_1: &str = include_str!("../fixtures/contest-v1.jsonl");
const VERSION_2: &str = include_str!("../fixtures/contest-v2.jsonl");

/// A bot that reads a file which its command does not name.
fn with_hidden_parameter() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.script("exec \"$TESTER\" player ${STYLE:-$(cat params)} --seed 1");
    sandbox
}

fn play(sandbox: &Sandbox, style: &str, flags: &str) {
    sandbox.write("params", style);
    sandbox.run(&format!("{RUN} {BOT} {flags}"));
}

fn of_runs(document: &Value, field: &str) -> Value {
    let runs = document["runs"].as_array().unwrap().iter();
    runs.map(|run| run[field].clone()).collect()
}

fn listed(sandbox: &Sandbox, sources: &str, field: &str) -> Value {
    of_runs(
        &sandbox.run(&format!("list {sources} --json")).json(),
        field,
    )
}

fn compared(sandbox: &Sandbox, arguments: &str) -> Value {
    let document = sandbox.run(&format!("compare {arguments} --json")).json();
    json!([
        of_runs(&document, "name"),
        document["comparisons"][0]["verdict"]
    ])
}

#[test]
fn a_change_that_is_undone_is_a_third_run() {
    let sandbox = Sandbox::new();
    for style in ["random", "mirror", "random"] {
        sandbox.script(&format!("exec \"$TESTER\" player {style} --seed 1"));
        sandbox.run(&format!("{RUN} {BOT}"));
    }
    for arguments in ["records --last 2", ""] {
        assert_eq!(
            compared(&sandbox, arguments),
            json!([["run-0002", "run-0003"], "worse"])
        );
    }
    let same = sandbox.run("compare run-0001 run-0003").stdout;
    assert!(same.contains("they played the same games"), "{same}");
}

#[test]
fn a_change_that_no_hash_sees_is_another_run_for_every_command() {
    let sandbox = with_hidden_parameter();
    play(&sandbox, "mirror", "");
    play(&sandbox, "random", "");
    assert_eq!(compared(&sandbox, "records --last 2")[1], "worse");
    sandbox.shell(&format!("STYLE=mirror \"$TESTER\" {RUN} {BOT}"));
    assert_eq!(compared(&sandbox, "records --last 2")[1], "better");

    let report = sandbox.run("report records --json").json();
    let events = report["events"].as_array().unwrap().iter();
    let scores = Value::from_iter(events.map(|event| event["overall"]["score"].clone()));
    assert_eq!(scores, listed(&sandbox, "", "score"));
    assert_eq!(sandbox.run("view records").stdout, "records/index.html\n");
    let page = sandbox.block("records/index.html", "data");
    assert_eq!(page["total"], 36);
    assert_eq!(page["contests"][2]["run"], report["events"][2]["run"]);
    assert_eq!(page["games"][35]["contest"], 2);

    play(&sandbox, "random", "-seed 13 --out apart/a.jsonl");
    sandbox.run(&format!(
        "{RUN} -exec 'sh bot.sh' -seed 14,15 --out apart/b.jsonl"
    ));
    assert_eq!(listed(&sandbox, "apart", "name"), json!(["a", "b"]));
}

#[test]
fn a_match_that_goes_another_way_is_another_event() {
    let sandbox = with_hidden_parameter();
    for style in ["mirror", "mirror", "random"] {
        sandbox.write("params", style);
        sandbox.run("match 'sh bot.sh' builtin:server-squares --sizes 4 --pairs 2 --ms 600000");
    }
    let report = sandbox.run("report records --json").json();
    let events = report["events"].as_array().unwrap().iter();
    let games = Vec::from_iter(events.map(|event| &event["overall"]["games"]));
    assert_eq!(games, [4, 4]);
}

#[test]
fn runs_are_in_the_order_of_their_times_and_old_ones_of_their_numbers() {
    let sandbox = with_hidden_parameter();
    for (name, style) in [("v8", "random"), ("v9", "mirror"), ("v10", "random")] {
        play(&sandbox, style, &format!("--out runs/{name}.jsonl"));
    }
    for runs in ["runs", "runs/v10.jsonl runs/v8.jsonl runs/v9.jsonl"] {
        assert_eq!(
            compared(&sandbox, &format!("{runs} --last 2")),
            json!([["v9", "v10"], "worse"])
        );
    }
    play(&sandbox, "mirror", "--out runs/a.jsonl");
    for number in [10, 9] {
        let other_times = VERSION_1.replace("\"used_us\":", &format!("\"used_us\":{number}"));
        sandbox.write(&format!("runs/x{number}.jsonl"), other_times);
    }
    assert_eq!(
        listed(&sandbox, "runs", "name"),
        json!(["x9", "x10", "v8", "v9", "v10", "a"])
    );
}

#[test]
fn deterministic_players_on_a_hundred_seeds_are_two_samples() {
    let sandbox = Sandbox::new();
    let fixed = |name| format!("'builtin:{name} --seed 1'");
    let terms = format!(
        "-seed 1,100 -threads 2 --opponent {}",
        fixed("server-liberties")
    );
    let [_, weak] = ["mirror", "random"].map(|bot| {
        sandbox
            .run(&format!("{RUN} -exec {} {terms} --json", fixed(bot)))
            .json()
    });
    let comparison = &sandbox.run("compare --json").json()["comparisons"][0];
    let overall = &comparison["overall"];
    assert_eq!([&overall["lost"], &overall["repeats"]], [100, 98]);
    assert_eq!(comparison["verdict"], "undecided");
    assert_eq!(weak["overall"]["repeats"], 98);
    let error = |figure: &Value| figure.as_f64().unwrap().round();
    assert_eq!(
        error(&weak["overall"]["score_error95"]),
        error(&overall["error95"])
    );
    assert_eq!(
        listed(&sandbox, "", "error95")[1],
        weak["overall"]["score_error95"]
    );
    for command in ["compare", "report records"] {
        assert!(
            sandbox
                .run(command)
                .stdout
                .contains("narrow no interval: 98 seeds")
        );
    }
}

#[test]
fn every_game_of_a_repeated_seed_counts_and_together_they_are_one_sample() {
    let sandbox = Sandbox::new();
    sandbox.script("[ $(($(wc -l <pids) % 2)) = 0 ] && exit 1; exec \"$TESTER\" player mirror");
    let run = sandbox
        .run("run -exec 'sh bot.sh' -N 4 -seed 7*10 --json --out games.jsonl")
        .json();
    assert_eq!(run["records"], "games.jsonl");
    assert_eq!(
        run["scores"],
        json!([{"seed": 7, "size": 4, "starter": run["scores"][0]["starter"], "games": 10, "forfeits": 5, "score": 5000.0}])
    );
    let overall = &run["overall"];
    assert_eq!(
        json!([
            overall["games"],
            overall["seeds"],
            overall["score"],
            overall["score_error95"]
        ]),
        json!([10, 1, 5000.0, null])
    );
    let report = sandbox.run("report games.jsonl games.jsonl --json").json();
    assert_eq!([&report["overall"], &report["run"]], [overall, &run["run"]]);
    assert_eq!(listed(&sandbox, ".", "forfeits"), json!([5]));
    sandbox.run("view games.jsonl");
    let page = sandbox.block("games.html", "data");
    assert_eq!(page["games"].as_array().unwrap().len(), 10);
    assert_eq!(page["contests"][0]["overall"]["forfeits"], json!([5, 0]));
}

#[test]
fn shards_and_resumes_are_one_run_and_a_second_set_of_shards_another() {
    let sandbox = with_hidden_parameter();
    for (style, set) in [("mirror", "b"), ("random", "a")] {
        for shard in [2, 1] {
            play(
                &sandbox,
                style,
                &format!("--shard {shard}/2 --out shards/{shard}{set}.jsonl"),
            );
        }
    }
    assert_eq!(listed(&sandbox, "shards", "seeds"), json!([12, 12]));
    assert_eq!(compared(&sandbox, "shards")[1], "worse");

    let mirror = format!("{RUN} -exec builtin:mirror");
    for (seeds, shard) in [("7*4", 1), ("7*4", 2), ("1,4", 1), ("2,5", 2)] {
        sandbox.run(&format!("{mirror} -seed {seeds} --shard {shard}/2"));
    }
    assert_eq!(listed(&sandbox, "", "games"), json!([4, 2, 2]));

    let resume = format!("{mirror} --out long --resume -seed");
    sandbox.run(&format!("{resume} 1,2 --name first"));
    sandbox.run(&format!("{resume} 1,4"));
    sandbox.refuses(
        &format!("{resume} 1,5 --name second"),
        "with --name `first`",
    );
    let games = sandbox.records("long");
    assert!(games.len() == 4 && games.iter().all(|game| game["run"] == games[0]["run"]));
    sandbox.run(&format!("{mirror} -seed 5,6 --out more"));
    sandbox.write("long", sandbox.read("long") + &sandbox.read("more"));
    sandbox.refuses(&format!("{resume} 1,7"), "more than one run");
}

#[test]
fn a_file_for_each_seed_makes_a_run_of_its_folder() {
    let sandbox = with_hidden_parameter();
    for (folder, style, seeds) in [("old", "mirror", 1..4), ("new", "random", 4..6)] {
        sandbox.write("params", style);
        for seed in seeds {
            let out = format!("--out tests/{folder}/{seed}.jsonl");
            sandbox.run(&format!(
                "{RUN} -exec 'sh bot.sh' -novis -seed {seed} {out}"
            ));
        }
    }
    let both = "tests/new tests/old";
    assert_eq!(listed(&sandbox, both, "name"), json!(["old", "new"]));
    assert_eq!(listed(&sandbox, both, "seeds"), json!([3, 2]));
}

#[test]
fn records_of_both_versions_open_whole_and_the_shards_of_version_1_are_joined() {
    let sandbox = Sandbox::new();
    for (number, line) in VERSION_1.lines().enumerate() {
        sandbox.write(&format!("shard{number}.jsonl"), line);
    }
    sandbox.write("copy.jsonl", VERSION_1.lines().next().unwrap());
    sandbox.write("today.jsonl", VERSION_2);
    let outcome = sandbox.run("list . --json");
    let field = |name| of_runs(&outcome.json(), name);
    assert_eq!(outcome.stderr, "");
    assert_eq!(field("games"), json!([2, 4]));
    assert_eq!(field("name")[1], "sample");
    assert_eq!(field("comment"), json!([null, "two shards in one file"]));
    assert!(field("began")[0].is_null() && field("began")[1].is_string());
}

#[test]
fn compare_takes_names_and_every_table_shows_them_with_the_time() {
    let sandbox = with_hidden_parameter();
    play(&sandbox, "mirror", "--name params");
    play(&sandbox, "mirror", "-name 'try 2'");
    play(&sandbox, "random", "--name 'try 2' --comment 'less care'");
    // A file of that name, which holds no records, does not hide a run.
    assert_eq!(
        compared(&sandbox, "params 'try 2'"),
        json!([["params", "try 2"], "worse"])
    );
    assert!(
        sandbox
            .run("compare params 'try 2'")
            .stderr
            .contains("2 runs have this name")
    );
    sandbox.refuses(
        "compare params nobody",
        "nobody is neither a file nor the name",
    );

    let began = listed(&sandbox, "", "began")[2].as_str().unwrap()[..19].replace('T', " ");
    for command in ["list", "compare", "report records"] {
        let text = sandbox
            .shell(&format!("TZ=UTC \"$TESTER\" {command}"))
            .stdout;
        let has_all = |line: &str| {
            ["try 2", &began, "less care"]
                .iter()
                .all(|it| line.contains(it))
        };
        assert!(
            text.lines().any(has_all) && !text.contains("build"),
            "{text}"
        );
    }
    for bad in ["''", "'a\nb'", &"x".repeat(61)] {
        sandbox.refuses(&format!("{RUN} {BOT} --name {bad}"), "one line of 1 to 60");
    }
}

#[test]
fn a_run_has_one_summary_and_says_nothing_of_bests_that_there_are_not() {
    let sandbox = Sandbox::new();
    let run = "run -exec builtin:random -N 4 -seed 1,3";
    let plain = sandbox.run(run).stderr;
    assert!(
        plain.contains("Run: run-0001, ") && !plain.contains("Cases"),
        "{plain}"
    );
    let first = sandbox.run(&format!("{run} -bests bests")).stderr;
    assert!(
        first.contains("New Cases: 3") && !first.contains("Current Score"),
        "{first}"
    );
    let help = sandbox.run("run --help").stdout;
    for flag in [
        "saveVis",
        "paintInfo",
        "infoScale",
        "noAntialiasing",
        "noReplay",
        "screen",
        "windowPos",
    ] {
        assert!(!help.contains(flag), "{flag}");
    }
}

#[test]
fn a_jar_that_is_built_again_from_one_source_is_the_same_player() {
    let sandbox = Sandbox::new();
    sandbox.script("play");
    let build = |year, class: &str| {
        let date = DateTime::from_date_and_time(year, 1, 1, 0, 0, 0).unwrap();
        let mut jar = ZipWriter::new(std::fs::File::create(sandbox.path("bot.jar")).unwrap());
        let options = SimpleFileOptions::default().last_modified_time(date);
        jar.start_file("Main.class", options).unwrap();
        jar.write_all(class.as_bytes()).unwrap();
        jar.finish().unwrap();
    };
    let run = format!("{RUN} -exec 'sh bot.sh bot.jar' --out games --resume -seed");
    build(2020, "one");
    sandbox.run(&format!("{run} 1,2"));
    build(2021, "one");
    sandbox.run(&format!("{run} 1,3"));
    build(2021, "two");
    sandbox.refuses(&format!("{run} 1,4"), "has been rebuilt");
    assert_eq!(sandbox.records("games").len(), 3);
}
