//! The binary, as a referee meets it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

use pseudotonga::{BoardSize, Cell, Position};

fn start(args: &[&str], log_level: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pseudotonga"));
    command
        .args(args)
        .env("RUST_LOG", log_level)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn run(args: &[&str], input: &str) -> Output {
    let mut bot = start(args, "info");
    // A bot that refuses its flags is gone before it can be told anything.
    let _ = bot.stdin.take().unwrap().write_all(input.as_bytes());
    bot.wait_with_output().unwrap()
}

/// Plays a whole game against one who takes the last free cell, and gives the final board.
fn game(args: &[&str], side: usize, bot_starts: bool) -> Position {
    let mut bot = start(args, "off");
    let mut input = bot.stdin.take().unwrap();
    let mut output = BufReader::new(bot.stdout.take().unwrap()).lines();
    let mut position = Position::new(BoardSize::new(side).unwrap());
    writeln!(input, "{side} {}", if bot_starts { "-1 -1" } else { "" }).unwrap();
    for turn in 0..side * side {
        if (turn % 2 == 0) == bot_starts {
            let line = output.next().unwrap().unwrap();
            let (row, col) = line.split_once(' ').unwrap();
            position
                .play(Cell::new(row.parse().unwrap(), col.parse().unwrap()).unwrap())
                .unwrap();
        } else {
            let cell = position.empty_cells().last().unwrap();
            position.play(cell).unwrap();
            writeln!(input, "{} {}", cell.row(), cell.col()).unwrap();
        }
    }
    // Its input is still open, so it is the full board that ends it.
    assert!(bot.wait().unwrap().success());
    assert!(output.next().is_none());
    position
}

#[test]
fn it_plays_every_size_with_either_colour() {
    use pseudotonga::Colour::{Black, White};
    for side in 2..=16 {
        for (colour, other) in [(Black, White), (White, Black)] {
            let end = game(&["--nodes", "3"], side, colour == Black);
            assert!(side < 6 || end.points(colour) > end.points(other), "{end}");
        }
    }
}

#[test]
fn fixed_limits_repeat_exactly_whatever_the_clock() {
    for limit in [["--nodes", "40"], ["--depth", "3"]] {
        let hurried = [&limit[..], &["--time-ms", "0"]].concat();
        assert_eq!(game(&limit, 8, true), game(&hurried, 8, true));
    }
}

#[test]
fn the_log_has_the_drawn_seed_the_belief_and_the_thought() {
    let output = run(&["--depth", "2", "--seed", "random"], "6 -1 -1");
    let log = String::from_utf8(output.stderr).unwrap();
    let words: Vec<_> = log.split_whitespace().collect();
    let ["info", "seed", seed, "info", "belief", "liberties:random", _, "info", "depth", "2", "margin", _, "nodes", _, "time", _, "opponent", "shallow", "pv", first, _] =
        words[..]
    else {
        panic!("{log}");
    };
    assert_eq!(
        output.stdout,
        format!("{}\n", first.replace(',', " ")).as_bytes()
    );
    assert_eq!(
        run(&["--depth", "2", "--seed", seed], "6 -1 -1").stdout,
        output.stdout
    );
}

#[test]
fn a_fault_gets_one_line_and_status_2() {
    for (args, input, message) in [
        (
            &[][..],
            "17",
            "error: the board size 17 is not from 2 to 16\n",
        ),
        (
            &["--set", "killers=2"],
            "6",
            "error: killers goes from 0 to 1\n",
        ),
    ] {
        let output = run(args, input);
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(
            (&output.stdout[..], &output.stderr[..]),
            (&b""[..], message.as_bytes())
        );
    }
}

#[test]
fn a_closed_output_is_no_panic() {
    let mut bot = start(&["--depth", "1"], "off");
    drop(bot.stdout.take());
    bot.stdin.take().unwrap().write_all(b"6 -1 -1\n").unwrap();
    let output = bot.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

const WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/network-1.weights");

#[test]
fn the_assumption_and_the_weights_reach_the_search() {
    let analysis = |flags: &[&str]| {
        let output = run(
            &[&["analyse", "--depth", "1"], flags].concat(),
            &["................"; 16].join("/"),
        );
        let text = String::from_utf8(output.stdout).unwrap();
        let best = text.split_once("Best:").unwrap().1;
        best.split_whitespace().nth(1).unwrap().to_owned()
    };
    let usual = analysis(&[]);
    assert_eq!(analysis(&["--assume", "strong"]), usual);
    assert_ne!(analysis(&["--assume", "shallow"]), usual);
    assert_ne!(analysis(&["--weights", WEIGHTS]), usual);

    let output = run(&["--depth", "1", "--assume", "shallow"], "6 2 2");
    assert!(String::from_utf8(output.stderr)
        .unwrap()
        .contains(" opponent shallow pv "));
}

#[test]
fn bad_weights_are_refused_by_name_and_cause() {
    let long = concat!(env!("CARGO_TARGET_TMPDIR"), "/long.weights");
    std::fs::write(long, std::fs::read(WEIGHTS).unwrap().repeat(20)).unwrap();
    for (file, cause) in [
        ("missing.weights", "os error 2"),
        ("Cargo.toml", "not a weights file"),
        (long, "longer than its header says"),
    ] {
        for command in [&[][..], &["analyse"]] {
            let output = run(&[command, &["--weights", file]].concat(), "");
            let message = String::from_utf8(output.stderr).unwrap();
            assert_eq!(output.status.code(), Some(2));
            assert!(
                message.contains(file) && message.contains(cause),
                "{message}"
            );
        }
    }
}
