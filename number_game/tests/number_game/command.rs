//! The `number-game` binary, as a user runs it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_number-game"));
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn send(child: &mut Child, text: &str) {
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
}

fn run(arguments: &[&str]) -> Output {
    spawn(arguments).wait_with_output().unwrap()
}

#[track_caller]
fn assert_prints(output: &Output, expected: &str) {
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    assert!(output.status.success());
}

#[test]
fn cases_are_read_from_a_file() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("number-game.in");
    std::fs::write(
        &path,
        "19 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20\n0\n",
    )
    .unwrap();
    let expected = "Test Case #1\nThe winning moves are: 5 7 12 16 18 19\n\n";
    assert_prints(&run(&[path.to_str().unwrap()]), expected);
}

#[test]
fn a_case_is_answered_before_the_next_is_sent() {
    let mut child = spawn(&[]);
    send(&mut child, "1 2\r\n");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.nth(1).unwrap().unwrap(), "The winning moves are: 2");
    send(&mut child, "oops");
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = spawn(&[]);
    drop(child.stdout.take());
    send(&mut child, "1 2\n");
    assert_prints(&child.wait_with_output().unwrap(), "");
}

#[test]
fn sylver_prints_all_moves_the_first_or_none() {
    assert_prints(&run(&["sylver", "10", "11"]), "24 28 47\n");
    assert_prints(&run(&["sylver", "--first", "10", "11"]), "24\n");
    assert_prints(&run(&["sylver", "2", "3", "--first"]), "none\n");
}

#[test]
fn refusals_name_their_cause() {
    for (arguments, cause) in [
        (
            "sylver 6 9",
            "common factor 3, which leaves infinitely many moves",
        ),
        ("sylver 16", "common factor 16"),
        ("sylver 1 5", "1 is not a move"),
        ("sylver 5 six", "'six'"),
        ("sylver -5 6", "a move is a whole number from 2"),
        ("sylver 100 101", "above 1023"),
        ("sylver 3 500 --memory-mb 0", "--memory-mb"),
        (
            "sylver 17 24 39 --memory-mb 1",
            "with --memory-mb 1 (winning moves found so far: 11",
        ),
        ("no-such-file", "cannot open no-such-file"),
    ] {
        let output = run(&arguments.split(' ').collect::<Vec<_>>());
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains(cause), "{arguments}: {message}");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    }
}
