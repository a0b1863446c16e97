use std::io::{BufReader, Read};

use super::*;

/// The moves written, and the fault if there was one.
fn run(input: impl Read) -> (String, Option<String>) {
    let options = Options {
        depth: Some(2),
        ..Options::default()
    };
    let mut output = Vec::new();
    let fault = play(
        |size| Bot::new(&options, size),
        BufReader::new(input),
        &mut output,
    )
    .err();
    (
        String::from_utf8(output).unwrap(),
        fault.map(|fault| fault.to_string()),
    )
}

#[test]
fn spacing_and_a_byte_order_mark_make_no_difference() {
    let clean = run("6\nstone 0 0\nclock 900 0\n0 1\n5 0\n".as_bytes());
    assert_eq!((clean.0.lines().count(), &clean.1), (2, &None));
    for input in [
        "\u{feff}6\r\nstone 0 0\r\nclock 900 0\r\n0 1\r\n5 0\r\n",
        "\u{feff}\n\n 6 stone\t0\n0 clock\r900 0 0\n1   5\t0",
    ] {
        assert_eq!(run(input.as_bytes()), clean, "{input:?}");
    }
}

#[test]
fn the_end_of_input_between_turns_is_clean() {
    for input in ["", "\n", "6", "6 stone 1 1", "6 clock 1000 0"] {
        assert_eq!(run(input.as_bytes()), (String::new(), None), "{input:?}");
    }
}

#[test]
fn a_full_board_ends_the_game_without_more_reading() {
    assert_eq!(
        run("2 stone 0 0 stone 0 1 1 0 rubbish".as_bytes()),
        ("1 1\n".into(), None)
    );
    assert_eq!(
        run("2 stone 0 0 stone 0 1 stone 1 1 1 0 rubbish".as_bytes()),
        (String::new(), None)
    );
}

#[test]
fn each_fault_names_its_cause() {
    for (input, cause) in [
        ("1", "size 1 is not from 2 to 16"),
        ("17", "size 17 is not from 2 to 16"),
        (
            "six",
            "expected the board size, from 2 to 16, found \"six\"",
        ),
        ("6 6 0", "cell 6 0 is off the board"),
        ("6 -1 2", "cell -1 2 is off the board"),
        ("6 stone 1 1 1 1", "cell 1 1 is already taken"),
        ("3 stone 1 1 0 0 1 1", "cell 1 1 is already taken"),
        ("6 pass", "found \"pass\""),
        (
            "6 1 99999999999",
            "expected a column, found \"99999999999\"",
        ),
        ("6 clock -5 0", "expected the clock's limit in ms"),
        ("6 2", "before a column"),
        ("6 stone 2", "before a stone's column"),
        (
            "6 -1 -1 -1 -1",
            "`-1 -1` is not allowed once the bot has moved",
        ),
        ("6 -1 -1 stone 0 0", "`stone` is not allowed"),
    ] {
        let fault = run(input.as_bytes()).1.unwrap_or_default();
        assert!(fault.contains(cause), "{input:?} gave {fault:?}");
    }
}

#[test]
fn an_endless_token_is_refused_at_once() {
    assert_eq!(
        run(io::repeat(b'7')).1.unwrap(),
        "a token is longer than 32 bytes"
    );
}
