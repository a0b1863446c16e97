//! `pseudotonga solve` and `pseudotonga analyse`, run as a user runs them.
#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use serde_json::{json, Value};

const ENDGAMES: &str = include_str!("data/endgames.tsv");
const ENDGAMES_20: &str = include_str!("data/endgames-20.tsv");
const SMALL: &str = "WBB.../BWBBW./WBWBW./WWWWB./BBWWB./..BBW.";
const SMALL_ANSWER: &str = "-16\t0,3 0,4 5,1\n";

fn start(args: &[&str]) -> Child {
    Command::new(env!("CARGO_BIN_EXE_pseudotonga"))
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The exit status, standard output and standard error.
fn run(args: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut child = start(args);
    // A program that refuses its input need not read all of it.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code().unwrap(),
        text(output.stdout),
        text(output.stderr),
    )
}

fn output(args: &[&str], input: impl AsRef<[u8]>) -> String {
    let (status, output, errors) = run(args, input);
    assert_eq!((status, errors.as_str()), (0, ""));
    output
}

fn last_object(output: &str) -> Value {
    serde_json::from_str(output.lines().last().unwrap()).unwrap()
}

fn empty_board(side: usize) -> String {
    vec![".".repeat(side); side].join("/")
}

#[test]
fn solve_finds_every_value_and_every_best_move_of_the_reference_data() {
    for data in [ENDGAMES, ENDGAMES_20] {
        let expected: Vec<_> = data
            .lines()
            .map(|row| row.split_once('\t').unwrap().1)
            .collect();
        for threads in ["1", "2", "8"] {
            let found = output(&["solve", "--moves", "--threads", threads], data);
            assert_eq!(found.lines().collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn solve_reads_a_file_and_names_one_best_move() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/endgames.tsv");
    let found = output(&["solve", path], "");
    assert_eq!(found.lines().count(), ENDGAMES.lines().count());
    for (answer, row) in found.lines().zip(ENDGAMES.lines()) {
        let (value, cell) = answer.split_once('\t').unwrap();
        let fields: Vec<_> = row.split('\t').collect();
        assert!(
            value == fields[1] && fields[2].split(' ').any(|best| best == cell),
            "{row}"
        );
    }
}

#[test]
fn a_full_board_has_a_value_and_no_move() {
    for args in [&["solve"][..], &["solve", "--moves"]] {
        assert_eq!(output(args, "WWBB/WBWW/BWBB/BWWB"), "-4\t-\n");
    }
}

#[test]
fn positions_read_the_same_however_they_are_typed_or_saved() {
    let rows = SMALL.replace('/', "\n");
    let spaced = |gap: &str| {
        rows.chars()
            .map(|mark| format!("{mark}{gap}"))
            .collect::<String>()
    };
    let utf16 = format!("\u{feff}{SMALL}\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let texts = [
        SMALL.to_lowercase(),
        format!("\u{feff}{SMALL}\r\n"),
        format!("\n# a comment\n  {SMALL}  # another\n \n"),
        format!("{SMALL} \tanything/else\n"),
        rows.replace('\n', "\r\n\r\n"),
        rows.replace('\n', "\r"),
        format!("\"{SMALL}\"\t\"-16\""),
        spaced(" "),
        spaced("\t"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(output(&["solve", "--moves"], &bytes), SMALL_ANSWER);
        let analysis = last_object(&output(&["analyse", "--json", "--depth", "1"], &bytes));
        assert_eq!(analysis["position"], SMALL);
    }
    let table = format!("id,position\n#2,{SMALL}\n#N/A,{SMALL}\n");
    assert_eq!(output(&["solve", "--moves"], table), SMALL_ANSWER.repeat(2));
    let three = format!("{rows}\n\n{SMALL}\n{rows}");
    assert_eq!(output(&["solve", "--moves"], three), SMALL_ANSWER.repeat(3));
}

#[test]
fn solve_takes_a_board_from_a_spreadsheet_from_analyse_or_as_its_argument() {
    const BOARD: &str = "BW./WB./...";
    let answer = output(&["solve"], BOARD);
    assert!(answer.starts_with("5\t"));
    assert_eq!(output(&["solve", BOARD], ""), answer);
    for text in [
        "B\tW\t\nW\tB\t\n\t\t\n",
        "B,W,.\nW,B,.\n.,.,.\n",
        "B;W;\nW;B;\n;;\n",
        "id,position\n1,\"BW./WB./...\"\n",
        &output(&["analyse", BOARD, "--lines", "2"], ""),
    ] {
        assert_eq!(output(&["solve"], text), answer, "{text}");
    }
}

#[test]
fn bad_input_is_refused_with_its_line_and_cause() {
    let cases = [
        ("\r\n\r\nposition\tvalue\n".into(), "line 3: no position"),
        ("# first\nB../.W/...".into(), "line 2: row 1 has 2 cells"),
        ("B..\n\n.W\n...".into(), "line 3: row 1 has 2 cells"),
        (
            "B..\n.W.\n.x.".into(),
            "line 3: row 2 has the character 'x'",
        ),
        ("\nWW/..".into(), "line 2: 0 black and 2 white stones"),
        (
            empty_board(17),
            "line 1: a board has 2 to 16 rows, and this one has 17",
        ),
        (
            empty_board(17).replace('/', "\n"),
            "line 17: a board has at most 16 rows",
        ),
        (
            "XOX/OX/OOX\nBW/..".into(),
            "line 1: row 0 has the character 'X'",
        ),
        ("BW \nWB \n   \n".into(), "line 1: spaces may be cells"),
        (".".repeat(70_000), "line 1: longer than"),
    ];
    for (input, cause) in cases {
        for command in ["solve", "analyse"] {
            let (status, output, errors) = run(&[command], &input);
            assert_eq!((status, output.as_str()), (2, ""));
            assert!(errors.contains(cause), "{errors}");
        }
    }
    for (args, cause) in [
        (&["solve", "missing.tsv"][..], "cannot open missing.tsv"),
        (&["analyse", "missing.tsv"], "neither a file nor a position"),
        (&["analyse"], "no position"),
        (&["solve", "--threads", "0"], "0 is not in 1..=1024"),
        (&["analyse", SMALL, "--hash-mb", "0"], "0 is not in 1..="),
        (&["analyse", SMALL, "--set", "depht=1"], "depht"),
    ] {
        let (status, _, errors) = run(args, "");
        assert!(status == 2 && errors.contains(cause), "{errors}");
    }
}

#[test]
fn solve_keeps_the_answers_before_a_position_that_is_too_large() {
    let (status, output, errors) = run(
        &["solve", "--moves"],
        format!("{SMALL}\n{}", empty_board(9)),
    );
    assert_eq!((status, output.as_str()), (2, SMALL_ANSWER));
    assert!(
        errors.contains("line 2: 81 cells are empty, and the solver takes at most 64"),
        "{errors}"
    );
}

#[test]
fn solve_marks_bounds_when_the_time_runs_out() {
    for side in [8, 16] {
        let answer = output(&["solve", "--time-ms", "1"], empty_board(side));
        let (bounds, _) = answer
            .strip_prefix("bounds ")
            .unwrap()
            .split_once('\t')
            .unwrap();
        let (lower, upper) = bounds.split_once("..").unwrap();
        assert!((lower.parse().unwrap()..upper.parse().unwrap()).contains(&0));
    }
}

#[test]
fn analyse_draws_the_board_and_ends_with_the_exact_best_moves() {
    let text = output(
        &["analyse", SMALL, "--lines", "4", "--nodes", "10000000"],
        "",
    );
    assert!(
        text.starts_with("    0  1  2  3  4  5\n 0  W  B  B  .  .  .\n"),
        "{text}"
    );
    assert!(text.contains("Black is to move"), "{text}");
    let best = text.split_once("Best:").unwrap().1;
    assert_eq!(
        (
            best.matches("-16 exact").count(),
            best.matches("exact").count()
        ),
        (3, 4),
        "{text}"
    );
}

#[test]
fn analyse_proves_the_same_lines_on_any_number_of_threads_unless_the_solver_is_off() {
    let position = ENDGAMES_20.split('\t').next().unwrap();
    let lines = |flags: &[&str]| {
        let common = [
            "analyse", position, "--json", "--lines", "3", "--depth", "20",
        ];
        last_object(&output(&[&common, flags].concat(), ""))["lines"].clone()
    };
    let alone = lines(&["--threads", "1", "--hash-mb", "1"]);
    assert_eq!(alone[2]["exact"], true);
    assert_eq!(lines(&["--threads", "4", "--hash-mb", "1"]), alone);
    let searched = lines(&["--set", "solver=0", "--nodes", "2000"]);
    assert_eq!(searched[0]["exact"], false);
    assert_eq!(lines(&["--nodes", "2000"])[0]["exact"], true);
}

#[test]
fn analyse_reports_each_depth_as_json() {
    let text = output(
        &[
            "analyse",
            &empty_board(8),
            "--json",
            "--depth",
            "3",
            "--lines",
            "2",
        ],
        "",
    );
    let reports: Vec<Value> = text
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let stages: Vec<_> = reports
        .iter()
        .map(|report| json!([report["depth"], report["final"]]))
        .collect();
    assert_eq!(
        json!(stages),
        json!([[1, false], [2, false], [3, false], [3, true]])
    );
    assert!(reports
        .iter()
        .all(|report| report["lines"][1]["exact"] == false));
}

#[test]
fn analyse_gives_no_margin_to_a_move_that_it_has_not_searched() {
    let position = "......../......../......../..BWWB../....BW.B/......../......../........";
    let lines = |limit: &str, value: &str| {
        let args = ["analyse", position, "--json", "--lines", "60", limit, value];
        last_object(&output(&args, ""))["lines"]
            .as_array()
            .unwrap()
            .clone()
    };
    let (cut_short, whole) = (lines("--nodes", "30"), lines("--depth", "1"));
    // One node goes to the position itself.
    assert_eq!((cut_short.len(), whole.len()), (29, 57));
    assert!(cut_short.iter().all(|line| whole.contains(line)));
}

#[test]
fn the_json_of_version_1_is_as_it_was() {
    let mut report = last_object(&output(
        &["analyse", "BW./BW./BW.", "--json", "--depth", "3"],
        "",
    ));
    let fixture = last_object(include_str!("data/analysis-1.json"));
    for key in ["nodes", "time_ms"] {
        assert!(report[key].is_u64());
        report[key] = fixture[key].clone();
    }
    // Any order of the three cells that starts in the middle is best play.
    assert_eq!(report["lines"][0]["moves"][0], json!([1, 2]));
    report["lines"][0]["moves"] = fixture["lines"][0]["moves"].clone();
    assert_eq!(report, fixture);
}

/// Starts an analysis that would take an hour, and waits for its first report.
fn long_analysis() -> (Child, impl Iterator<Item = String>) {
    let mut child = start(&[
        "analyse",
        &empty_board(12),
        "--json",
        "--time-ms",
        "3600000",
    ]);
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    (child, lines.map(Result::unwrap))
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_so_far() {
    let (mut child, lines) = long_analysis();
    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh")
        .args(["-c", &interrupt])
        .status()
        .unwrap()
        .success());
    let result = last_object(&lines.last().unwrap());
    assert!(result["final"] == true && result["lines"][0]["moves"][0].is_array());
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_an_analysis_quietly() {
    let (child, lines) = long_analysis();
    drop(lines);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn what_analyse_prints_reads_back_as_its_positions() {
    let typed = format!("{SMALL}\nWWBB/WBWW/BWBB/BWWB\n{}", empty_board(16));
    let printed = output(&["analyse", "--lines", "2", "--nodes", "20"], &typed);
    let positions = pseudotonga::read_positions(&printed).unwrap();
    let read = positions.iter().map(ToString::to_string);
    assert!(read.eq(typed.lines()), "{printed}");
}
